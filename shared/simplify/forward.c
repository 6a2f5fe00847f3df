/* After `t := e`, t equals e until this thread assigns t or a variable of e, or stands where
 * another thread could. One pass in order finds the equations that hold on every path. */
#include "shared/program/liveness.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"
#include "shared/simplify/sharing.h"

enum { MAX_OPERANDS = 4, MAX_TERM_DEPTH = 8, MAX_EQUATIONS = 48 };

typedef struct {
    VariableId variables[1 + MAX_OPERANDS]; /* the local, then those in its value */
    uint32_t variable_count;                /* may exceed the room */
    Term value;
} Equation;

typedef struct {
    Equation *items;
    uint32_t count;
    bool is_reached;
} Equations;

typedef struct {
    Program *program;
    Sharing *sharing;
    Liveness *liveness;
    Equations *at;           /* by location */
    GHashTable *loop_writes; /* see loop_key */
    LocationId *loop_entry;  /* by component: 1 + its only way in, or NO_ID if it has several */
} Forwarder;

static void *loop_key(const Forwarder *forwarder, LocationId at, VariableId variable) {
    uint64_t component = program_location(forwarder->program, at)->component;
    return GSIZE_TO_POINTER(component << 32U | variable);
}

static void add_loop_entry(Forwarder *forwarder, LocationId at) {
    LocationId *entry = &forwarder->loop_entry[program_location(forwarder->program, at)->component];
    *entry = *entry == 0 || *entry == at + 1 ? at + 1 : NO_ID;
}

static void survey_loops(Forwarder *forwarder) {
    const Program *program = forwarder->program;
    for (RoutineId id = 0; id < program->routines->len; id++) {
        add_loop_entry(forwarder, program_routine(program, id)->entry);
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step_is_probe(step)) {
            continue;
        }
        if (program_location(program, step->from)->component !=
            program_location(program, step->to)->component) {
            add_loop_entry(forwarder, step->to);
            continue;
        }
        for (uint32_t i = 0; i < step->write_count; i++) {
            g_hash_table_add(forwarder->loop_writes,
                             loop_key(forwarder, step->to, step->writes[i]));
        }
    }
}

static bool survives_loop(const Forwarder *forwarder, const Equation *equation, LocationId head) {
    bool does =
        forwarder->loop_entry[program_location(forwarder->program, head)->component] != NO_ID;
    for (uint32_t i = 0; does && i < equation->variable_count; i++) {
        VariableId variable = equation->variables[i];
        does = sharing_is_settled(forwarder->sharing, variable) &&
               !g_hash_table_contains(forwarder->loop_writes, loop_key(forwarder, head, variable));
    }
    return does;
}

/* Whether the step and the other threads leave the variables from index `first` on alone. */
static bool survives_step(const Forwarder *forwarder, const Equation *equation, const Step *step,
                          uint32_t first) {
    bool does = liveness_has(forwarder->liveness, step->to, equation->variables[0]);
    for (uint32_t i = first; does && i < equation->variable_count; i++) {
        VariableId variable = equation->variables[i];
        does = find_id(step->writes, step->write_count, variable) == NO_ID &&
               !variable_is_input(program_variable(forwarder->program, variable)) &&
               sharing_is_stable(forwarder->sharing, step->to, variable);
    }
    return does;
}

static Term value_by(Term variable, void *context) {
    const Equations *equations = context;
    for (uint32_t i = 0; i < equations->count; i++) {
        if (equations->items[i].variables[0] == variable->symbol.variable) {
            return equations->items[i].value;
        }
    }
    return NULL;
}

static void add_operand(Term variable, void *context) {
    Equation *equation = context;
    if (equation->variable_count++ <= MAX_OPERANDS) {
        equation->variables[equation->variable_count - 1] = variable->symbol.variable;
    }
}

static bool is_named(const Program *program, VariableId variable) {
    return program_variable(program, variable)->is_named_in_source;
}

/* A variable of the source gives way only to a constant, or a linear term in one other such. */
static bool is_worth_forwarding(const Program *program, const Equation *equation) {
    if (!is_named(program, equation->variables[0]) || equation->variable_count == 1) {
        return equation->variable_count <= 1 + MAX_OPERANDS;
    }
    Term value = equation->value;
    return equation->variable_count == 2 && is_named(program, equation->variables[1]) &&
           (value->kind == TERM_VARIABLE || (value->kind == TERM_SUM && value->depth == 1));
}

/* The equation that holds after an assignment, if there is a useful one. */
static bool derive(const Forwarder *forwarder, const Step *step, Assignment assignment,
                   Equation *equation) {
    const Program *program = forwarder->program;
    VariableId target = assignment.variable;
    Term value = assignment.value;
    if (!is_local(program, target) || value->depth > MAX_TERM_DEPTH) {
        return false;
    }
    VariableId source = value->kind == TERM_VARIABLE ? value->symbol.variable : NO_ID;
    if (source != NO_ID && is_named(program, target) && is_local(program, source) &&
        !is_named(program, source)) {
        *equation = (Equation){{source, target}, 2, program_term(program, target)};
        return find_id(step->writes, step->write_count, source) == NO_ID &&
               liveness_has(forwarder->liveness, step->to, source);
    }
    *equation = (Equation){{target}, 1, value};
    visit_variables(value, add_operand, equation);
    return is_worth_forwarding(program, equation) && survives_step(forwarder, equation, step, 1);
}

static void arrive(Forwarder *forwarder, Equations *brought, LocationId at) {
    Equations *known = &forwarder->at[at];
    if (!known->is_reached) {
        *known = (Equations){g_memdup2(brought->items, brought->count * sizeof(Equation)),
                             brought->count, true};
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        Term local = program_term(forwarder->program, known->items[i].variables[0]);
        if (value_by(local, brought) == known->items[i].value) {
            known->items[kept++] = known->items[i];
        }
    }
    known->count = kept;
}

static void follow(Forwarder *forwarder, const Equations *before, const Step *step) {
    Equation items[MAX_EQUATIONS];
    Equations after = {items, 0, true};
    for (uint32_t i = 0; i < step->assignment_count && after.count < MAX_EQUATIONS; i++) {
        after.count += derive(forwarder, step, step->assignments[i], &items[after.count]);
    }
    for (uint32_t i = 0; i < before->count && after.count < MAX_EQUATIONS; i++) {
        if (survives_step(forwarder, &before->items[i], step, 0)) {
            items[after.count++] = before->items[i];
        }
    }
    arrive(forwarder, &after, step->to);
}

static void visit(Forwarder *forwarder, const Order *order, LocationId at) {
    Equations *known = &forwarder->at[at];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        if (!order->is_head[at] || survives_loop(forwarder, &known->items[i], at)) {
            known->items[kept++] = known->items[i];
        }
    }
    known->count = kept;
    const Program *program = forwarder->program;
    for (Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (known->count > 0) {
            step_substitute(step, value_by, known);
        }
        if (!step_is_probe(step) && order->rank[step->to] != NO_ID &&
            order->rank[step->to] > order->rank[at]) {
            follow(forwarder, known, step);
        }
    }
    g_clear_pointer(&known->items, g_free);
}

void forward_definitions(Program *program) {
    g_auto(Order) order = order_of(program);
    g_autoptr(Sharing) sharing = sharing_new(program);
    g_autofree Equations *at = g_new0(Equations, program->locations->len);
    g_autoptr(GHashTable) loop_writes = g_hash_table_new(NULL, NULL);
    g_autofree LocationId *loop_entry = g_new0(LocationId, program->locations->len + 1);
    Forwarder forwarder = {program, sharing, liveness_new(program), at, loop_writes, loop_entry};
    survey_loops(&forwarder);
    for (uint32_t i = 0; i < order.count; i++) {
        visit(&forwarder, &order, order.locations[i]);
    }
    liveness_free(forwarder.liveness);
    program_sweep(program);
}
