/* Copies a program with only the routines and variables that it uses. */
#include "shared/program/liveness.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

typedef struct {
    const Program *old;
    Program *new;
    /* The new numbers, or NO_ID. */
    RoutineId *routines;
    VariableId *variables;
    const Liveness *liveness;
    const Step *step; /* being copied */
} Compactor;

static void mark(uint32_t *numbers, const uint32_t *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        numbers[ids[i]] = 0;
    }
}

static void mark_variable(Term variable, void *numbers) {
    mark(numbers, &variable->symbol.variable, 1);
}

/* Marks what is used with 0. */
static void mark_used(Compactor *compactor) {
    const Program *old = compactor->old;
    compactor->routines[0] = 0;
    for (uint32_t i = 0; i < old->temporal.atom_count; i++) {
        visit_variables(old->temporal.atoms[i], mark_variable, compactor->variables);
    }
    for (StepId id = 0; id < old->steps->len; id++) {
        const Step *step = program_step(old, id);
        mark(compactor->variables, step->reads, step->read_count);
        mark(compactor->variables, step->writes, step->write_count);
        mark(compactor->routines, &step->started, step->kind == STEP_CREATE);
    }
    for (RoutineId id = 0; id < old->routines->len; id++) {
        const Routine *routine = program_routine(old, id);
        if (compactor->routines[id] != NO_ID) {
            mark(compactor->variables, routine->parameters, routine->parameter_count);
            mark(compactor->variables, routine->results, routine->result_count);
        }
    }
    for (VariableId id = 0; id < old->variables->len; id++) {
        const Variable *variable = program_variable(old, id);
        bool exists = !is_local(old, id) || compactor->routines[variable->routine] != NO_ID;
        mark(compactor->variables, &id, variable->role != ROLE_NONE && exists);
    }
}

static void renumber(const Compactor *compactor, const VariableId *ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ((VariableId *)ids)[i] = compactor->variables[ids[i]];
    }
}

static void copy_variables_and_routines(Compactor *compactor) {
    const Program *old = compactor->old;
    for (RoutineId id = 0; id < old->routines->len; id++) {
        if (compactor->routines[id] != NO_ID) {
            compactor->routines[id] = program_add_routine(compactor->new, program_routine(old, id));
        }
    }
    for (VariableId id = 0; id < old->variables->len; id++) {
        if (compactor->variables[id] != NO_ID) {
            Variable variable = *program_variable(old, id);
            variable.routine = is_local(old, id) ? compactor->routines[variable.routine] : 0;
            compactor->variables[id] = program_add_variable(compactor->new, &variable);
        }
    }
    for (RoutineId id = 0; id < compactor->new->routines->len; id++) {
        const Routine *routine = program_routine(compactor->new, id);
        renumber(compactor, routine->parameters, routine->parameter_count);
        renumber(compactor, routine->results, routine->result_count);
    }
}

static bool is_known(VariableId variable, const void *context) {
    const Compactor *compactor = context;
    const Step *step = compactor->step;
    return compactor->variables[variable] != NO_ID &&
           (is_shared(compactor->old, variable) || step_reads(step, variable) ||
            liveness_has(compactor->liveness, step->from, variable));
}

static Term renumber_variable(Term variable, void *context) {
    const Compactor *compactor = context;
    return program_term(compactor->new, compactor->variables[variable->symbol.variable]);
}

static void copy_step(Compactor *compactor, const Step *original) {
    compactor->step = original;
    program_add_step(compactor->new, original);
    Step *step = program_step(compactor->new, compactor->new->steps->len - 1);
    step_censor_notes(step, is_known, compactor);
    step_substitute(step, renumber_variable, compactor);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        renumber(compactor, &step->assignments[i].variable, 1);
    }
    renumber(compactor, step->results, step->result_count);
    step->started = step->kind == STEP_CREATE ? compactor->routines[step->started] : 0;
}

Program *compact_program(const Program *old) {
    g_autofree RoutineId *routines = g_new(RoutineId, old->routines->len);
    g_autofree VariableId *variables = g_new(VariableId, old->variables->len + 1);
    memset(routines, 0xFF, old->routines->len * sizeof(RoutineId));
    memset(variables, 0xFF, old->variables->len * sizeof(VariableId));
    Liveness *liveness = liveness_new_rough(old, true);
    Compactor compactor = {old, program_new_like(old), routines, variables, liveness, NULL};
    mark_used(&compactor);
    copy_variables_and_routines(&compactor);
    /* After `prune_program`, the entries of unused routines are the last locations. */
    for (LocationId id = 0; id < old->locations->len; id++) {
        const Location *location = program_location(old, id);
        if (routines[location->routine] != NO_ID) {
            g_assert(compactor.new->locations->len == id);
            program_add_location(compactor.new, routines[location->routine], location->kind);
        }
    }
    for (StepId id = 0; id < old->steps->len; id++) {
        copy_step(&compactor, program_step(old, id));
    }
    Term *atoms = (Term *)compactor.new->temporal.atoms;
    for (uint32_t i = 0; i < old->temporal.atom_count; i++) {
        atoms[i] = term_substitute(atoms[i], renumber_variable, &compactor);
    }
    liveness_free(liveness);
    program_seal(compactor.new);
    return compactor.new;
}
