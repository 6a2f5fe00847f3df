/* Random assertions nearly always fail, and in many states, which even a faulty search would see.
 * So a draft has many probes, and the oracle says which to keep: those that hold, and perhaps the
 * one that fails most rarely. */
#include "tests/support/generator.h"

#include "tests/support/draft.h"
#include "tests/support/oracle.h"

enum { FEWEST_STATES = 20 };

/* NO_ID if no probe of the kind fails. */
static StepId rarest_error(const Program *program, const OracleAnswer *answer, StepKind kind) {
    StepId rarest = NO_ID;
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == kind && answer->hits[id] > 0 &&
            (rarest == NO_ID || answer->hits[id] < answer->hits[rarest])) {
            rarest = id;
        }
    }
    return rarest;
}

static void drop_errors(Program *program, const OracleAnswer *answer, StepId kept) {
    bool is_race = kept != NO_ID && program_step(program, kept)->kind == STEP_ACCESS;
    StepId rival = is_race ? answer->rivals[kept] : NO_ID;
    bool asks_deadlock = (program->properties & PROPERTY_NO_DEADLOCK) != 0;
    for (StepId id = program->steps->len; id-- > 0;) {
        if ((answer->hits[id] > 0 && id != kept && id != rival) ||
            (program_step(program, id)->kind == STEP_BLOCKED && !asks_deadlock)) {
            g_array_remove_index(program->steps, id);
        }
    }
    program_seal(program);
}

static void choose_error(Program *program, const OracleAnswer *answer, GRand *random) {
    bool is_safe = g_rand_int_range(random, 0, 100) < 45;
    bool has_deadlock = (answer->violated & PROPERTY_NO_DEADLOCK) != 0;
    bool wants_deadlock = g_rand_boolean(random);
    if (!wants_deadlock || (has_deadlock && is_safe)) {
        program->properties &= ~(PropertySet)PROPERTY_NO_DEADLOCK;
    }
    StepId kept = NO_ID;
    if (!is_safe && !(has_deadlock && wants_deadlock)) {
        kept = rarest_error(program, answer, STEP_ACCESS);
        kept = kept != NO_ID ? kept : rarest_error(program, answer, STEP_FAIL);
    }
    if (kept != NO_ID && g_rand_int_range(random, 0, 25) == 0) {
        program_step(program, kept)->violated = 0;
    }
    drop_errors(program, answer, kept);
}

Program *generate_program(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (;;) {
        g_autoptr(Program) program = draft_program(random);
        g_autoptr(OracleAnswer) answer = oracle_decide(program, GENERATED_STATES);
        if (answer->is_complete && answer->state_count >= FEWEST_STATES) {
            choose_error(program, answer, random);
            return g_steal_pointer(&program);
        }
    }
}
