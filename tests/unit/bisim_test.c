/* engine=bisim against a search of all states, on random systems with unbounded counters and on
 * random finite programs with temporal properties.
 *
 *     bisim_test [FIRST_SEED COUNT] */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/bisim/diagram.h"
#include "portfolio/bisim/quotient.h"
#include "portfolio/strategy.h"
#include "shared/run/replay.h"
#include "tests/support/spinner.h"

enum { LOCATIONS = 4, COUNTERS = 3, RULES = 7, MAX_CLASSES = 120, DEPTH = 14, DEPTHS_OF_K = 3 };

static unsigned first_seed = 0;
static unsigned seed_count = 60;

static int pick(GRand *random, int low, int high) {
    return g_rand_int_range(random, low, high + 1);
}

/* Variable COUNTERS is control. */
static Program *program_with_counters(void) {
    Program *program = program_new(PROPERTY_UNREACH_CALL);
    for (int i = 0; i < COUNTERS; i++) {
        program_add_variable(program,
                             &(Variable){.name = "counter", .low = NUMBER_MIN, .high = NUMBER_MAX});
    }
    program_add_variable(program, &(Variable){.name = "flag", .high = 1});
    return program;
}

static Term some_counter(const Program *program, GRand *random) {
    return program_term(program, (VariableId)pick(random, 0, COUNTERS - 1));
}

static Term some_test(const Program *program, GRand *random) {
    Term counter = some_counter(program, random);
    Term other = some_counter(program, random);
    Term distance = term_subtract(counter, other);
    Term constant = term_integer(pick(random, 0, 2));
    switch (pick(random, 0, 6)) {
    case 0: return term_equal(distance, constant);
    case 1: return term_equal(term_mod(counter, term_integer(3)), constant);
    case 2: return term_equal(program_term(program, COUNTERS), term_integer(1));
    case 3: return term_at_most(term_scale(3, constant), counter);
    default: return term_within(distance, -1, constant->value);
    }
}

static Term some_value(const Program *program, GRand *random, Term variable) {
    switch (pick(random, 0, 5)) {
    case 0: return term_integer(pick(random, 0, 1));
    case 1: return some_counter(program, random);
    case 2:
        return term_choice(some_test(program, random), variable,
                           term_add(variable, term_integer(2)));
    default: return term_add(variable, term_integer(1));
    }
}

/* Link 0 leaves location 0 and sets each variable; no other link touches that location. */
static GArray *random_links(const Program *program, GRand *random,
                            Change changes[RULES][COUNTERS + 1]) {
    GArray *links = g_array_new(false, false, sizeof(Link));
    for (int i = 0; i < RULES; i++) {
        Link link = {0, 1, term_true(), .changes = changes[i]};
        if (i > 0) {
            link.from = (uint32_t)pick(random, 1, MIN(i, LOCATIONS - 1));
            link.to = (uint32_t)pick(random, 1, LOCATIONS - 1);
            link.guard = some_test(program, random);
        }
        for (VariableId id = 0; id <= COUNTERS; id++) {
            Term variable = program_term(program, id);
            Term value = id < COUNTERS ? some_value(program, random, variable)
                                       : term_choice(some_test(program, random), term_integer(1),
                                                     term_integer(0));
            if (i == 0 || g_rand_boolean(random)) {
                changes[i][link.change_count++] =
                    (Change){variable, i == 0 ? term_integer(0) : value};
            }
        }
        g_array_append_val(links, link);
    }
    return links;
}

typedef struct {
    const GArray *links;
    const GArray *edges;
    GHashTable *seen;
} Comparison;

static uint32_t class_after(const GArray *edges, uint32_t class, uint32_t label) {
    for (guint i = 0; i < edges->len; i++) {
        if (links_at(edges, i)->from == class && links_at(edges, i)->label == label) {
            return links_at(edges, i)->to;
        }
    }
    return NO_ID;
}

/* Whether the concrete state and the class can take the same links, again and again. */
static bool are_bisimilar(Comparison *comparison, uint32_t location, Change *values, uint32_t class,
                          uint32_t depth) {
    uint32_t key[COUNTERS + 3] = {class, depth};
    for (int i = 0; i <= COUNTERS; i++) {
        key[i + 2] = values[i].value->id;
    }
    if (depth == 0 || !g_hash_table_add(comparison->seen, g_bytes_new(key, sizeof key))) {
        return true;
    }
    Link state = {.changes = values, .change_count = COUNTERS + 1};
    for (guint i = 0; i < comparison->links->len; i++) {
        const Link *link = links_at(comparison->links, i);
        uint32_t target = class_after(comparison->edges, class, i);
        bool is_enabled = link->from == location && term_is_true(link_apply(&state, link->guard));
        Change after[COUNTERS + 1];
        for (int j = 0; is_enabled && j <= COUNTERS; j++) {
            after[j] = (Change){values[j].variable,
                                link_apply(&state, link_apply(link, values[j].variable))};
        }
        if (is_enabled != (target != NO_ID) ||
            (is_enabled && !are_bisimilar(comparison, link->to, after, target, depth - 1))) {
            return false;
        }
    }
    return true;
}

/* Returns whether the quotient is finite. */
static bool compare_quotient(const Program *program, const GArray *links, unsigned k,
                             unsigned seed) {
    g_autoptr(Solver) solver = solver_new(0);
    const char *reason = NULL;
    g_autoptr(Diagram) diagram = diagram_new(program, links, solver, &reason);
    assert_non_null(diagram);
    g_autoptr(Templates) templates = templates_new(diagram, LOCATIONS, k);
    g_autoptr(Quotient) quotient = quotient_new(diagram, templates, solver, NULL);
    if (quotient_grow(quotient, NO_ID, MAX_CLASSES >> (2 * k)) != QUOTIENT_COMPLETE) {
        return false;
    }
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Change values[COUNTERS + 1];
    memcpy(values, links_at(links, 0)->changes, sizeof values);
    if (!are_bisimilar(&(Comparison){links, quotient_edges(quotient), seen}, 0, values, 0, DEPTH)) {
        fail_msg("seed %u, k=%u: the quotient is not bisimilar to the system", seed, k);
    }
    return true;
}

static void quotients_are_bisimilar(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = program_with_counters();
    unsigned finite[DEPTHS_OF_K] = {0};
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Change changes[RULES][COUNTERS + 1];
        g_autoptr(GArray) links = random_links(program, random, changes);
        for (unsigned k = 0; k < DEPTHS_OF_K; k++) {
            finite[k] += compare_quotient(program, links, k, seed);
        }
    }
    print_message("%u, %u and %u of %u quotients are small\n", finite[0], finite[1], finite[2],
                  seed_count);
    assert_true(MIN(finite[0], finite[1]) >= seed_count / 4);
}

static bool is_in_class(const Program *program, Term first, Term second) {
    Term counter = program_term(program, 0);
    Change changes[] = {{counter, first}, {counter, second}};
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_array_append_vals(links, &(Link){.guard = term_true(), &changes[i], 1}, 1);
    }
    g_autoptr(Solver) solver = solver_new(0);
    const char *reason = NULL;
    g_autoptr(Diagram) diagram = diagram_new(program, links, solver, &reason);
    return diagram != NULL;
}

static void the_class_is_recognised(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = program_with_counters();
    Term x = program_term(program, 0);
    Term next = term_add(x, term_integer(1));
    assert_true(is_in_class(program, next, term_add(x, term_integer(-5))));
    assert_true(is_in_class(program, term_scale(2, x), term_scale(3, x)));
    assert_false(is_in_class(program, next, term_scale(2, x)));
    assert_false(is_in_class(program, next, term_add(x, program_term(program, 1))));
    assert_false(
        is_in_class(program, next, term_wrap(next, 32, true))); /* they differ only near 2^31 */
}

static void count_nothing(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                          uint64_t amount G_GNUC_UNUSED) {}
static void yield_to_nobody(Port *port G_GNUC_UNUSED) {}

static void temporal_verdicts_agree_with_brute_force(void **state G_GNUC_UNUSED) {
    unsigned verdicts[VERDICT_FALSE + 1] = {0};
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Goal goal = GOAL_ANY_RUN;
        g_autoptr(Program) program = spinner_generate(random, &goal);
        bool fails = spinner_has_counterexample(program, goal);
        Strategy strategy;
        assert_true(strategy_parse(seed % 2 == 0 ? "engine=bisim,k=0" : "engine=bisim,k=1",
                                   &strategy, NULL));
        Port port = {.count = count_nothing, .yield = yield_to_nobody, .wants_proof = true};
        Outcome outcome = strategy.engine->search(program, &strategy, &port);
        verdicts[outcome.verdict]++;
        if (outcome.verdict == (fails ? VERDICT_TRUE : VERDICT_FALSE)) {
            fail_msg("seed %u: the verdict is wrong", seed);
        } else if (outcome.verdict == VERDICT_TRUE) {
            assert_null(strategy.engine->check(program, &strategy, outcome.proof));
            assert_non_null(strategy.engine->check(program, &strategy, NULL));
        } else if (outcome.verdict == VERDICT_FALSE) {
            assert_int_equal(replay(program, outcome.counterexample, NULL, NULL).status,
                             REPLAY_VIOLATION);
        }
        schedule_free(outcome.counterexample);
        json_decref(outcome.proof);
        g_free(outcome.invariants);
    }
    print_message("%u TRUE, %u FALSE, %u UNKNOWN\n", verdicts[VERDICT_TRUE],
                  verdicts[VERDICT_FALSE], verdicts[VERDICT_UNKNOWN]);
    assert_true(verdicts[VERDICT_UNKNOWN] <= seed_count / 4);
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = (unsigned)g_ascii_strtoull(words[1], NULL, 10);
        seed_count = (unsigned)g_ascii_strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_class_is_recognised),
        cmocka_unit_test(quotients_are_bisimilar),
        cmocka_unit_test(temporal_verdicts_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
