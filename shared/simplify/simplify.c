/* The passes feed one another, so they are repeated while that pays. */
#include "shared/simplify/simplify.h"

#include "shared/program/queries.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"

enum { MAX_ROUNDS = 12 };

bool program_can_fail(const Program *program) {
    bool asks_deadlock = (program->properties & PROPERTY_NO_DEADLOCK) != 0;
    return program_has_step(program, STEP_FAIL) || program_has_step(program, STEP_ACCESS) ||
           (asks_deadlock &&
            (program_has_step(program, STEP_BLOCKED) || program_has_step(program, STEP_JOIN)));
}

static bool is_decided(Program *program) {
    return !is_for_liveness(program) && !program_can_fail(program);
}

static size_t size_of(const Program *program) {
    size_t size = program->locations->len;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        size += 1 + step->read_count + step->write_count + !term_is_true(step->defined);
    }
    return size;
}

/* Says whether another round is likely to find more. */
static bool run_round(Program *program, Number *last_name) {
    static void (*const passes[])(Program *program) = {
        drop_harmless_accesses, localise_variables, forward_definitions,
        prune_program,          merge_steps,        take_shortcuts,
        prune_program,          bound_tallies,      narrow_periodic_inputs,
        propagate_ranges,       prune_program,
    };
    size_t size = size_of(program);
    for (size_t i = 0; i < G_N_ELEMENTS(passes) && !is_decided(program); i++) {
        passes[i](program);
    }
    if (is_decided(program)) {
        return false;
    }
    /* A large program is not worth a round for the sake of a few steps. */
    bool has_shrunk = size_of(program) < size - (size / 128);
    bool has_changed = drop_idle_loops(program);
    has_changed |= unroll_loops(program);
    has_changed |= clone_routines(program);
    has_changed |= name_single_draws(program, last_name);
    has_changed |= split_arrays(program);
    return has_shrunk || has_changed;
}

Program *program_simplify(Program *program) {
    prune_program(program);
    Number last_name = FIRST_FRESH;
    for (unsigned round = 0; round < MAX_ROUNDS && run_round(program, &last_name); round++) {
    }
    if (is_decided(program)) {
        g_array_set_size(program->steps, 0);
        program_reseal(program);
    }
    fold_entries(program);
    prune_program(program);
    Program *compact = compact_program(program);
    program_free(program);
    return compact;
}
