/* After `t := e`, t equals e until this thread assigns t or a variable of e, or stands where
 * another thread could. One pass in order finds the equations that hold on every path. */
#include "shared/program/liveness.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"
#include "shared/simplify/sharing.h"

enum { MAX_OPERANDS = 4, MAX_TERM_DEPTH = 8, MAX_EQUATIONS = 48 };

typedef struct {
    VariableId variables[1 + MAX_OPERANDS]; /* the one assigned, then those in its value */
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
    Order order;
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
    VariableId target = equation->variables[0];
    bool does = is_shared(forwarder->program, target) ||
                liveness_has(forwarder->liveness, step->to, target);
    for (uint32_t i = first; does && i < equation->variable_count; i++) {
        VariableId variable = equation->variables[i];
        does = !step_writes(step, variable) &&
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
        return true;
    }
    Term value = equation->value;
    return equation->variable_count == 2 && is_named(program, equation->variables[1]) &&
           (value->kind == TERM_VARIABLE || (value->kind == TERM_SUM && value->depth == 1));
}

/* The variable that best holds an input after the step: a shared one, or else a named one. */
static VariableId holder_of(const Forwarder *forwarder, const Step *step, Term input) {
    VariableId best = NO_ID;
    for (uint32_t i = 0, best_merit = 0; i < step->assignment_count; i++) {
        VariableId id = step->assignments[i].variable;
        uint32_t merit =
            1 + is_named(forwarder->program, id) + (2 * is_shared(forwarder->program, id));
        if (step->assignments[i].value == input && merit > best_merit &&
            sharing_is_stable(forwarder->sharing, step->to, id)) {
            best = id;
            best_merit = merit;
        }
    }
    return best;
}

static bool replace_inputs(const Forwarder *forwarder, const Step *step, Equation *equation) {
    const Program *program = forwarder->program;
    for (uint32_t i = 1; i < equation->variable_count; i++) {
        if (variable_is_input(program_variable(program, equation->variables[i]))) {
            Term input = program_term(program, equation->variables[i]);
            VariableId holder = holder_of(forwarder, step, input);
            if (holder == NO_ID || holder == equation->variables[0]) {
                return false;
            }
            equation->variables[i] = holder;
            equation->value = term_substitute(equation->value, replace_one,
                                              &(Replacement){input, program_term(program, holder)});
        }
    }
    return true;
}

/* The equation that holds after an assignment, if there is a useful one. */
static bool derive(const Forwarder *forwarder, const Step *step, Assignment assignment,
                   Equation *equation) {
    const Program *program = forwarder->program;
    VariableId target = assignment.variable;
    Term value = assignment.value;
    bool is_bookkeeping = !is_named(program, target) && value->variable_mask != 0 &&
                          sharing_is_settled(forwarder->sharing, target);
    if ((is_shared(program, target) && !is_bookkeeping) || value->depth > MAX_TERM_DEPTH) {
        return false;
    }
    VariableId source = value->kind == TERM_VARIABLE ? value->symbol.variable : NO_ID;
    if (source != NO_ID && is_named(program, target) && is_local(program, source) &&
        !is_named(program, source)) {
        *equation = (Equation){{source, target}, 2, program_term(program, target)};
        return !step_writes(step, source) && liveness_has(forwarder->liveness, step->to, source);
    }
    *equation = (Equation){{target}, 1, value};
    visit_variables(value, add_operand, equation);
    return equation->variable_count <= 1 + MAX_OPERANDS &&
           survives_step(forwarder, equation, step, 1) &&
           replace_inputs(forwarder, step, equation) && is_worth_forwarding(program, equation);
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

/* A new thread inherits what is known of variables that nobody writes while it exists. */
static void bequeath(Forwarder *forwarder, Equations *known, RoutineId routine) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        bool is_kept = true;
        for (uint32_t j = 0; j < known->items[i].variable_count; j++) {
            VariableId id = known->items[i].variables[j];
            is_kept &=
                is_shared(forwarder->program, id) && sharing_is_settled(forwarder->sharing, id);
        }
        if (is_kept) {
            known->items[kept++] = known->items[i];
        }
    }
    known->count = kept;
    arrive(forwarder, known, program_routine(forwarder->program, routine)->entry);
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
    if (forwarder->order.rank[step->to] > forwarder->order.rank[step->from]) {
        arrive(forwarder, &after, step->to);
    }
    if (step->kind == STEP_CREATE) {
        bequeath(forwarder, &after, step->started);
    }
}

static void visit(Forwarder *forwarder, LocationId at) {
    Equations *known = &forwarder->at[at];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        if (!forwarder->order.is_head[at] || survives_loop(forwarder, &known->items[i], at)) {
            known->items[kept++] = known->items[i];
        }
    }
    known->count = kept;
    const Program *program = forwarder->program;
    for (Step *step = steps_begin(program, at); step < steps_end(program, at); step++) {
        if (known->count > 0) {
            step_substitute(step, value_by, known);
        }
        if (!step_is_probe(step)) {
            follow(forwarder, known, step);
        }
    }
    g_clear_pointer(&known->items, g_free);
    known->count = 0;
    known->is_reached = true;
}

/* A routine that may be started from a later place is visited before all its creates are. */
static void disinherit_late_children(Forwarder *forwarder) {
    const Program *program = forwarder->program;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_CREATE) {
            LocationId entry = program_routine(program, step->started)->entry;
            forwarder->at[entry].is_reached |=
                forwarder->order.rank[entry] <= forwarder->order.rank[step->from];
        }
    }
}

void forward_definitions(Program *program) {
    g_auto(Order) order = order_of(program);
    g_autoptr(Sharing) sharing = sharing_new(program);
    g_autofree Equations *at = g_new0(Equations, program->locations->len);
    g_autoptr(GHashTable) loop_writes = g_hash_table_new(NULL, NULL);
    g_autofree LocationId *loop_entry = g_new0(LocationId, program->locations->len + 1);
    Forwarder forwarder = {program, order,       sharing,   liveness_new_rough(program, false),
                           at,      loop_writes, loop_entry};
    survey_loops(&forwarder);
    disinherit_late_children(&forwarder);
    for (uint32_t i = 0; i < order.count; i++) {
        visit(&forwarder, order.locations[i]);
    }
    for (LocationId id = 0; id < program->locations->len; id++) {
        g_free(at[id].items);
    }
    liveness_free(forwarder.liveness);
    program_sweep(program);
}
