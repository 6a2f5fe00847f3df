/* A variable is needed if a guard, a probe or a thread's id reads it, or if it flows into one that
 * is needed. Nothing else bears on which steps can be taken, or on which states are bad. */
#include "shared/program/queries.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

/* A term whose value flows into a variable. */
typedef struct {
    Term value;
    uint32_t next; /* 1 + the index of the next flow into that variable, or 0 */
} Flow;

typedef struct {
    const Program *program;
    bool *is_needed;      /* by variable */
    uint32_t *first_flow; /* by variable, as in Flow */
    GArray *flows;        /* Flow */
    GArray *queue;        /* VariableId */
} Needs;

static void need(Needs *needs, VariableId variable) {
    if (!needs->is_needed[variable]) {
        needs->is_needed[variable] = true;
        g_array_append_val(needs->queue, variable);
    }
}

static void need_variable(Term variable, void *needs) { need(needs, variable->symbol.variable); }
static void need_term(Term term, void *needs) { visit_variables(term, need_variable, needs); }

static void add_flow(Needs *needs, VariableId target, Term value) {
    if (value->variable_mask != 0) {
        Flow flow = {value, needs->first_flow[target]};
        g_array_append_val(needs->flows, flow);
        needs->first_flow[target] = needs->flows->len;
    }
}

static void add_result_flows(Needs *needs, const Step *join) {
    const Program *program = needs->program;
    for (RoutineId id = 0; id < program->routines->len; id++) {
        const Routine *routine = program_routine(program, id);
        for (uint32_t i = 0; i < MIN(join->result_count, routine->result_count); i++) {
            add_flow(needs, join->results[i], program_term(program, routine->results[i]));
        }
    }
}

static void add_step(Needs *needs, const Step *step, bool needs_arguments) {
    Step rest = *step;
    rest.assignment_count = 0;
    rest.argument_count = needs_arguments ? step->argument_count : 0;
    step_visit_terms(&rest, need_term, needs);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        add_flow(needs, step->assignments[i].variable, step->assignments[i].value);
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        add_flow(needs, program_routine(needs->program, step->started)->parameters[i],
                 step->arguments[i]);
    }
    if (step->result_count > 0) {
        add_result_flows(needs, step);
    }
}

/* By variable. */
static bool *find_needed(const Program *program, bool needs_arguments) {
    g_autofree uint32_t *first_flow = g_new0(uint32_t, program->variables->len);
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(Flow));
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(VariableId));
    Needs needs = {program, g_new0(bool, program->variables->len), first_flow, flows, queue};
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (program_variable(program, id)->role != ROLE_NONE) {
            need(&needs, id);
        }
    }
    for (uint32_t i = 0; i < program->temporal.atom_count; i++) {
        need_term(program->temporal.atoms[i], &needs);
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        if (!step_is_impossible(program_step(program, id))) {
            add_step(&needs, program_step(program, id), needs_arguments);
        }
    }
    for (guint i = 0; i < queue->len; i++) {
        for (uint32_t link = first_flow[g_array_index(queue, VariableId, i)]; link != 0;
             link = g_array_index(flows, Flow, link - 1).next) {
            need_term(g_array_index(flows, Flow, link - 1).value, &needs);
        }
    }
    return needs.is_needed;
}

static bool is_marked(VariableId variable, const void *marks) {
    return ((const bool *)marks)[variable];
}

static void drop_assignments(Program *program, const bool *is_needed) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            if (is_needed[step->assignments[i].variable]) {
                step_assignments(step)[kept++] = step->assignments[i];
            }
        }
        step->assignment_count = kept;
        step_censor_notes(step, is_marked, is_needed);
    }
}

void prune_assignments(Program *program) {
    g_autofree bool *is_needed = find_needed(program, true);
    drop_assignments(program, is_needed);
}

static void drop_parameters(Program *program, const bool *is_needed) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < step->argument_count; i++) {
            if (is_needed[program_routine(program, step->started)->parameters[i]]) {
                ((Term *)step->arguments)[kept++] = step->arguments[i];
            }
        }
        step->argument_count = kept;
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        Routine *routine = program_routine(program, id);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < routine->parameter_count; i++) {
            if (is_needed[routine->parameters[i]]) {
                ((VariableId *)routine->parameters)[kept++] = routine->parameters[i];
            }
        }
        routine->parameter_count = kept;
    }
}

/* A join without results matches any thread, so they can go only if it does that already. */
static bool can_drop_results(const Program *program, const Step *join, const bool *is_needed) {
    bool can = true;
    for (uint32_t i = 0; i < join->result_count; i++) {
        can &= !is_needed[join->results[i]];
    }
    for (StepId id = 0; can && id < program->steps->len; id++) {
        const Step *create = program_step(program, id);
        if (create->kind != STEP_CREATE) {
            continue;
        }
        const Routine *routine = program_routine(program, create->started);
        can = routine->result_count == join->result_count;
        for (uint32_t i = 0; can && i < join->result_count; i++) {
            can = program_variable(program, routine->results[i])->sort ==
                  program_variable(program, join->results[i])->sort;
        }
    }
    return can;
}

static void drop_results(Program *program, const bool *is_needed) {
    bool has_results = false;
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (step->result_count > 0 && can_drop_results(program, step, is_needed)) {
            step->result_count = 0;
        }
        has_results |= step->result_count > 0;
    }
    for (RoutineId id = 0; !has_results && id < program->routines->len; id++) {
        program_routine(program, id)->result_count = 0;
    }
}

static void drop_memory_role(Variable *variable) {
    variable->role = variable->role == ROLE_OBSERVED ? ROLE_OBSERVED : ROLE_NONE;
}

/* Nothing is lost unless some block can be live, and roles serve only to say what is lost. */
static void drop_idle_probes(Program *program) {
    bool has_block = false;
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *variable = program_variable(program, id);
        if (sort_leaf(variable->sort) == SORT_INTEGER && variable->low == 0 &&
            variable->high == 0) {
            drop_memory_role(variable);
        }
        has_block |= variable->role == ROLE_LIVE_BLOCK;
    }
    bool needs_waits =
        is_for_liveness(program) || (program->properties & PROPERTY_NO_DEADLOCK) != 0;
    bool needs_roles = false;
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        bool tracks = step->kind == STEP_FAIL && (step->violated & PROPERTY_VALID_MEMTRACK) != 0;
        if ((tracks && !has_block) || (step->kind == STEP_BLOCKED && !needs_waits)) {
            step->guard = term_false();
        }
        needs_roles |= tracks && !step_is_impossible(step);
    }
    for (VariableId id = 0; !needs_roles && id < program->variables->len; id++) {
        drop_memory_role(program_variable(program, id));
    }
}

/* Only a join reads an id. */
static void drop_ids(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        for (uint32_t i = 0; i < step->thread_id_length; i++) {
            ((Term *)step->thread_id)[i] = term_integer(0);
        }
    }
}

void prune_program(Program *program) {
    program_drop_unreachable(program);
    drop_idle_probes(program);
    if (!program_has_step(program, STEP_JOIN)) {
        drop_ids(program);
    }
    g_autofree bool *is_needed = find_needed(program, false);
    drop_assignments(program, is_needed);
    drop_parameters(program, is_needed);
    drop_results(program, is_needed);
    program_sweep(program);
}
