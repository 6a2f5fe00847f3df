/* engine=horn against the oracle, on random programs that start four alike threads in a loop: more
 * than any view holds. Many of their steps commute, so that sleep sets have something to prune.
 *
 *     horn_test [FIRST_SEED COUNT] */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/strategy.h"
#include "tests/support/oracle.h"

enum { THREADS = 4, WORKER_STEPS = 3, MAX_STATES = 50000 };
enum { STARTED, X, Y, OWN };

static unsigned first_seed = 0;
static unsigned seed_count = 60;

static int pick(GRand *random, int low, int high) {
    return g_rand_int_range(random, low, high + 1);
}

static Term some_variable(const Program *program, GRand *random, VariableId last) {
    return program_term(program, (VariableId)pick(random, X, (int)last));
}

static Term some_sum(const Program *program, GRand *random, VariableId last) {
    Term sum = term_scale(g_rand_boolean(random) ? 1 : -1, some_variable(program, random, last));
    return g_rand_boolean(random) ? sum : term_subtract(sum, some_variable(program, random, last));
}

static void add_worker_step(Program *program, GRand *random, LocationId from, LocationId to) {
    Term variable = some_variable(program, random, OWN);
    Term value = pick(random, 0, 2) == 0 ? some_variable(program, random, OWN) : variable;
    Assignment assignment = {variable->symbol.variable,
                             term_add(value, term_integer(g_rand_boolean(random) ? 1 : -1))};
    Term guard = pick(random, 0, 3) == 0
                     ? term_at_most(some_sum(program, random, OWN), term_integer(0))
                     : NULL;
    program_add_step(program, &(Step){STEP_MOVE, from, to, guard, .assignments = &assignment,
                                      .assignment_count = 1});
}

static void add_variables(Program *program) {
    for (VariableId id = STARTED; id <= OWN; id++) {
        program_add_variable(program,
                             &(Variable){.name = "v",
                                         .kind = id == OWN ? VARIABLE_LOCAL : VARIABLE_SHARED,
                                         .routine = id == OWN ? 1 : NO_ID,
                                         .low = NUMBER_MIN,
                                         .high = NUMBER_MAX,
                                         .initial = term_integer(0)});
    }
}

/* The program fails where some sum reaches `bound`; all else depends on the seed alone. */
static Program *random_program(unsigned seed, int bound) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Program *program = program_new(PROPERTY_UNREACH_CALL);
    add_variables(program);
    /* Location 0 is the first thread's only one; the worker's follow. */
    for (LocationId id = 0; id <= WORKER_STEPS + 1; id++) {
        program_add_location(program, MIN(id, 1),
                             id > WORKER_STEPS ? LOCATION_FINISHED : LOCATION_PLAIN);
    }
    program_add_routine(program, &(Routine){.name = "main", .entry = 0});
    program_add_routine(program, &(Routine){.name = "worker", .entry = 1});
    Term started = program_term(program, STARTED);
    Assignment count = {STARTED, term_add(started, term_integer(1))};
    program_add_step(program, &(Step){STEP_CREATE, 0, 0, term_less(started, term_integer(THREADS)),
                                      .assignments = &count, .assignment_count = 1,
                                      .thread_id = &started, .thread_id_length = 1, .started = 1});
    for (LocationId id = 1; id <= WORKER_STEPS; id++) {
        add_worker_step(program, random, id, id + 1);
    }
    LocationId place = (LocationId)pick(random, 0, WORKER_STEPS);
    program_add_step(program, &(Step){STEP_FAIL, place, NO_ID,
                                      term_at_most(term_integer(bound),
                                                   some_sum(program, random, place == 0 ? Y : OWN)),
                                      .violated = PROPERTY_UNREACH_CALL});
    program_seal(program);
    return program;
}

static void count_nothing(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                          uint64_t amount G_GNUC_UNUSED) {}

static bool proves(const Program *program, const char *choices) {
    g_autofree char *spec = g_strconcat("engine=horn,solve=guess,probes=all,", choices, NULL);
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    Port port = {.count = count_nothing};
    return strategy.engine->search(program, &strategy, &port).verdict == VERDICT_TRUE;
}

static bool fails(unsigned seed, int bound) {
    g_autoptr(Program) program = random_program(seed, bound);
    g_autoptr(OracleAnswer) answer = oracle_decide(program, MAX_STATES);
    return answer->violated != 0;
}

/* The greatest bound that is reached needs the rarest schedules, so it shows a lost one best. */
static void a_bound_is_proved_only_if_it_holds(void **state G_GNUC_UNUSED) {
    static const char *const choices[] = {"width=1,ghosts=none", "width=1,ghosts=both",
                                          "width=2,ghosts=sleep", "width=2,ghosts=counters",
                                          "width=3,ghosts=none"};
    unsigned proofs = 0;
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        int unreached = 0;
        while (fails(seed, unreached)) {
            unreached++;
        }
        g_autoptr(Program) safe = random_program(seed, unreached);
        g_autoptr(Program) broken = unreached == 0 ? NULL : random_program(seed, unreached - 1);
        for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
            proofs += proves(safe, choices[i]);
            if (broken != NULL && proves(broken, choices[i])) {
                program_dump(broken, stdout);
                fail_msg("seed %u, %s: a program that fails is proved", seed, choices[i]);
            }
        }
    }
    print_message("%u proofs of %u programs\n", proofs, seed_count);
    assert_true(proofs >= seed_count);
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = (unsigned)g_ascii_strtoull(words[1], NULL, 10);
        seed_count = (unsigned)g_ascii_strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bound_is_proved_only_if_it_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
