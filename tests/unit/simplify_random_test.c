/* The simplifier against the oracle: `simplify_random_test [FIRST COUNT]`.
 *
 * A draft has many probes that fail, and any one would hide the loss of another. So each probe gets
 * a tag in its position, and the tags of those that fail must be the same before and after. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/message/codec.h"
#include "shared/program/queries.h"
#include "shared/run/replay.h"
#include "shared/simplify/edit.h"
#include "shared/simplify/simplify.h"
#include "tests/support/draft.h"
#include "tests/support/generator.h"
#include "tests/support/oracle.h"

enum { MAX_STATES = 4 * GENERATED_STATES, MAX_TAGS = 1024 };

static uint32_t first_seed = 0;
static uint32_t seed_count = 150;

typedef struct {
    bool fails[MAX_TAGS];
} Failures;

static Failures failures_of(const Program *program, const OracleAnswer *answer) {
    Failures failures = {0};
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (step->kind == STEP_FAIL && answer->hits[id] > 0) {
            failures.fails[step->position.column % MAX_TAGS] = true;
        }
    }
    return failures;
}

static void tag_probes(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        program_step(program, id)->position.column = id;
    }
}

/* The oracle knows no roles, so what they mean is written into the guards. */
static void spell_out_leaks(Program *program) {
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (step->violated != PROPERTY_VALID_MEMTRACK) {
            continue;
        }
        Term is_live = term_false();
        for (VariableId variable = 0; variable < program->variables->len; variable++) {
            VariableRole role = program_variable(program, variable)->role;
            Term value = step_value_for(step, variable);
            value = value != NULL ? value : program_term(program, variable);
            if (role == ROLE_LIVE_BLOCK) {
                is_live = term_not(term_equal(value, term_integer(0)));
            } else if (role == ROLE_POINTER) {
                step->guard = term_and(step->guard, term_not(term_equal(value, term_integer(1))));
            }
        }
        step->guard = term_and(step->guard, is_live);
        step->violated = PROPERTY_UNREACH_CALL;
        step->assignment_count = 0;
    }
    program_seal(program);
}

static const char *relaxation_fault(const Program *program, const OracleAnswer *answer) {
    g_autoptr(Program) relaxed = program_relax(program);
    g_autoptr(OracleAnswer) weaker = oracle_decide(relaxed, GENERATED_STATES);
    if (weaker->breaks_range) {
        return "relaxing breaks a range";
    }
    bool loses_error = weaker->is_complete && (answer->violated & ~weaker->violated) != 0;
    return loses_error ? "relaxing loses an error" : NULL;
}

static const char *fault_of(const Program *program, const OracleAnswer *before, Failures expected) {
    g_autoptr(OracleAnswer) after = oracle_decide(program, MAX_STATES);
    Failures found = failures_of(program, after);
    if (after->breaks_range) {
        return "a range is broken";
    }
    if (after->counterexample != NULL &&
        replay(program, after->counterexample, NULL, NULL).status != REPLAY_VIOLATION) {
        return "a counterexample does not replay";
    }
    if (after->is_complete &&
        (after->violated != before->violated || memcmp(&found, &expected, sizeof found) != 0)) {
        return "the errors differ";
    }
    return relaxation_fault(program, after);
}

typedef Program *(*Source)(uint32_t seed);

static void try_seed(Source source, uint32_t seed) {
    g_autoptr(Program) raw = source(seed);
    tag_probes(raw);
    g_autoptr(GBytes) bytes = program_encode(raw);
    g_autoptr(Program) judged = program_decode(bytes, NULL);
    spell_out_leaks(judged);
    g_autoptr(OracleAnswer) before = oracle_decide(judged, GENERATED_STATES);
    if (!before->is_complete) {
        return;
    }
    Failures expected = failures_of(judged, before);
    g_autoptr(Program) simplified = program_simplify(g_steal_pointer(&raw));
    spell_out_leaks(simplified);
    const char *fault = fault_of(simplified, before, expected);
    if (fault != NULL) {
        g_autoptr(Program) again = source(seed);
        program_dump(again, stdout);
        program_dump(simplified, stdout);
        fail_msg("seed %u: %s", seed, fault);
    }
}

/* Some uses of the first scalar become uses of a lock, which is then read and freed by anyone. */
static void abuse_lock(Program *program, GRand *random) {
    VariableId lock = 0;
    while (!g_str_equal(program_variable(program, lock)->name, "lock")) {
        lock++;
    }
    program_variable(program, lock)->high = GREATEST_VALUE;
    Replacement alias = {program_term(program, 0), program_term(program, lock)};
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (step->kind == STEP_BLOCKED || g_rand_int_range(random, 0, 3) != 0) {
            continue;
        }
        step_substitute(step, replace_one, &alias);
        if (step->assignment_count == 1 && step->assignments[0].variable == 0) {
            step_assignments(step)->variable = lock;
        }
    }
}

/* Atomic sections begin and end anywhere, even round creates and joins. A thread that waits inside
 * one may then wait before it, so deadlock is not asked. */
static void scatter_sections(Program *program, GRand *random) {
    program->properties &= ~(PropertySet)PROPERTY_NO_DEADLOCK;
    for (LocationId id = program->routines->len; id < program->locations->len; id++) {
        Location *location = program_location(program, id);
        if (location->kind == LOCATION_PLAIN && g_rand_int_range(random, 0, 3) == 0) {
            location->kind = LOCATION_ATOMIC;
        }
    }
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        step->access.is_atomic |= program_location(program, step->from)->kind == LOCATION_ATOMIC;
    }
}

/* A few accesses, so that one race does not hide another. */
static void thin_accesses(Program *program, GRand *random) {
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == STEP_ACCESS && g_rand_int_range(random, 0, 3) != 0) {
            program_step(program, id)->guard = term_false();
        }
    }
}

/* More is forwarded of what is not named in the source. */
static void forget_names(Program *program, GRand *random) {
    for (VariableId id = 0; id < program->variables->len; id++) {
        program_variable(program, id)->is_named_in_source = g_rand_boolean(random);
    }
}

/* Fewer failures leave more that is faint. */
static void thin_failures(Program *program, GRand *random) {
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == STEP_FAIL && g_rand_int_range(random, 0, 4) != 0) {
            program_step(program, id)->guard = term_false();
        }
    }
}

/* The first thread's registers say whether block 1 is live, and point to it or not. */
static void track_memory(Program *program, GRand *random G_GNUC_UNUSED) {
    VariableId first = 0;
    while (!is_local(program, first)) {
        first++;
    }
    program_variable(program, first)->role = ROLE_LIVE_BLOCK;
    program_variable(program, first)->object = 1;
    program_variable(program, first + 1)->role = ROLE_POINTER;
    for (StepId id = 0; id < program->steps->len; id++) {
        Step *step = program_step(program, id);
        if (step->kind == STEP_FAIL && program_location(program, step->from)->routine == 0) {
            step->violated = PROPERTY_VALID_MEMTRACK;
            step->assignments = program_keep(
                program, &(Assignment){first + (id % 2), term_integer(2)}, sizeof(Assignment));
            step->assignment_count = id % 3 == 0;
        }
    }
}

/* As for termination, but the probes stay to be compared. */
static void ask_liveness(Program *program, GRand *random) {
    program->properties |= g_rand_boolean(random) ? PROPERTY_TERMINATION : 0;
}

/* Tallies are bounded only for this property. */
static void ask_overflow(Program *program, G_GNUC_UNUSED GRand *random) {
    program->properties |= PROPERTY_NO_OVERFLOW;
}

static Program *draft_for(uint32_t seed) {
    static void (*const changes[])(Program *program, GRand *random) = {
        abuse_lock,    scatter_sections, thin_accesses, forget_names,
        thin_failures, track_memory,     ask_liveness,  ask_overflow};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Program *program = draft_program(random);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        if (g_rand_boolean(random)) {
            changes[i](program, random);
        }
    }
    program_seal(program);
    return program;
}

static void each_assertion_fails_as_before(void **state G_GNUC_UNUSED) {
    for (uint32_t i = 0; i < seed_count; i++) {
        try_seed(draft_for, first_seed + i);
    }
}

static void rare_errors_stay_and_none_appear(void **state G_GNUC_UNUSED) {
    for (uint32_t i = 0; i < seed_count; i++) {
        try_seed(generate_program, first_seed + i);
    }
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = (uint32_t)g_ascii_strtoull(argv[1], NULL, 10);
        seed_count = (uint32_t)g_ascii_strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_assertion_fails_as_before),
                                       cmocka_unit_test(rare_errors_stay_and_none_appear)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
