/* Certificates of generated programs, changed at random. Arguments: FIRST COUNT, for other seeds.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/refine/checker/checker.h"
#include "portfolio/strategy.h"
#include "shared/message/term_json.h"
#include "shared/simplify/edit.h"
#include "shared/system/json.h"
#include "tests/support/generator.h"
#include "tests/support/rows.h"
#include "tests/support/trial.h"

enum { MUTANTS = 6, FORGERIES = 8, MOST_CHANGES = 3, MOST_STATES = 300 };
enum { STATE_KNOWN, STATE_LEVEL, STATE_ASLEEP_ABSTRACTLY, STATE_ASLEEP, STATE_TURNS };

static unsigned first_seed = 0;
static unsigned seed_count = 40;

/* A safe program and its certificate. */
typedef struct {
    uint32_t seed;
    Program *program;
    Strategy strategy;
    json_t *proof;
    GRand *random;
} Sample;

static void sample_clear(Sample *sample) {
    g_clear_pointer(&sample->program, program_free);
    json_decref(sample->proof);
    g_rand_free(sample->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static size_t pick(const Sample *sample, size_t count) {
    return (size_t)g_rand_int_range(sample->random, 0, (gint32)MAX(count, 1));
}

static const char *objection_to(const Sample *sample, const Program *program, const json_t *proof) {
    return sample->strategy.engine->check(program, &sample->strategy, proof);
}

/* Its proof is NULL if the program fails, or the proof would make the test slow. */
static Sample sample_new(uint32_t seed, const char *spec) {
    Sample sample = {seed, generate_program(seed), .random = g_rand_new_with_seed(seed)};
    g_autoptr(OracleAnswer) answer = oracle_decide(sample.program, GENERATED_STATES);
    assert_true(strategy_parse(spec, &sample.strategy, NULL));
    if (answer->violated == 0 && !answer->reaches_unsupported) {
        sample.proof = trial_prove(&(Trial){sample.program, answer, .strategy = sample.strategy});
    }
    if (json_array_size(json_object_get(sample.proof, "states")) > MOST_STATES) {
        g_clear_pointer(&sample.proof, json_decref);
    }
    if (sample.proof != NULL) {
        assert_null(objection_to(&sample, sample.program, sample.proof));
    }
    return sample;
}

static Sample refinement_sample(uint32_t seed) {
    static const char *const specs[] = {
        "engine=refine,order=seq,commute=stratified,sleep=membrane",
        "engine=refine,order=lockstep,commute=conditional,sleep=sets",
        "engine=refine,order=random:1,commute=abstract,sleep=revisit",
    };
    return sample_new(seed, specs[seed % G_N_ELEMENTS(specs)]);
}

static json_t *any_item(const Sample *sample, const json_t *array) {
    return json_array_get(array, pick(sample, json_array_size(array)));
}

static json_t *any_state(const Sample *sample, const json_t *proof) {
    return any_item(sample, json_object_get(proof, "states"));
}

static const char *any_key(const Sample *sample, json_t *object) {
    void *place = json_object_iter(object);
    for (size_t left = pick(sample, json_object_size(object)); left > 0; left--) {
        place = json_object_iter_next(object, place);
    }
    return json_object_iter_key(place);
}

static json_t *state_at(const json_t *proof, size_t number) {
    return json_array_get(json_object_get(proof, "states"), number);
}

static GPtrArray *predicates_of(const json_t *proof) {
    GPtrArray *predicates = g_ptr_array_new();
    assert_null(terms_from_json(json_object_get(proof, "predicates"), NULL, predicates));
    return predicates;
}

static void set_predicates(json_t *proof, const GPtrArray *predicates) {
    json_object_set_new(proof, "predicates",
                        terms_to_json(predicates->len, (const Term *)predicates->pdata));
}

/* These changes each make a proof invalid. They return false where they have nothing to change. */

/* One that holds at the start. */
static bool negate_a_predicate(const Sample *sample, json_t *proof) {
    const json_t *start = state_at(proof, 0);
    json_int_t set = json_integer_value(json_array_get(start, STATE_KNOWN));
    const json_t *number =
        any_item(sample, json_array_get(json_object_get(proof, "sets"), (size_t)set));
    if (number == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) predicates = predicates_of(proof);
    gpointer *predicate = &predicates->pdata[json_integer_value(number)];
    *predicate = (gpointer)term_not(*predicate);
    set_predicates(proof, predicates);
    return true;
}

static bool add_a_pair(const Sample *sample G_GNUC_UNUSED, json_t *proof) {
    return json_object_set_new(json_object_get(proof, "claims"),
                               "thread 1 step 0 yields to thread 1 step 0", json_pack("[[]]")) == 0;
}

static bool drop_a_triple(const Sample *sample, json_t *proof) {
    json_t *claims = json_object_get(proof, "claims");
    const char *key = any_key(sample, claims);
    return key != NULL && strstr(key, " gives ") != NULL && json_object_del(claims, key) == 0;
}

static bool drop_an_edge(const Sample *sample, json_t *proof) {
    json_t *turn = any_item(sample, json_array_get(any_state(sample, proof), STATE_TURNS));
    return turn != NULL && json_array_remove(turn, json_array_size(turn) - 1) == 0;
}

static bool drop_a_state(const Sample *sample G_GNUC_UNUSED, json_t *proof) {
    json_t *states = json_object_get(proof, "states");
    return json_array_remove(states, json_array_size(states) - 1) == 0;
}

static bool put_main_to_sleep(const Sample *sample G_GNUC_UNUSED, json_t *proof) {
    const json_t *start = state_at(proof, 0);
    return json_array_append_new(json_array_get(start, STATE_ASLEEP), json_integer(0)) == 0;
}

static bool lead_back_to_the_start(const Sample *sample G_GNUC_UNUSED, json_t *proof) {
    const json_t *turn = json_array_get(json_array_get(state_at(proof, 0), STATE_TURNS), 0);
    return json_array_set_new(json_array_get(turn, 1), 1, json_integer(0)) == 0;
}

static bool raise_a_level(const Sample *sample G_GNUC_UNUSED, json_t *proof) {
    return json_array_set_new(state_at(proof, 0), STATE_LEVEL, json_integer(0)) == 0 &&
           json_array_set_new(state_at(proof, 1), STATE_LEVEL, json_integer(1)) == 0;
}

static bool let_a_state_know_false(const Sample *sample G_GNUC_UNUSED, json_t *proof) {
    g_autoptr(GPtrArray) predicates = predicates_of(proof);
    json_t *sets = json_object_get(proof, "sets");
    json_array_append_new(sets, json_pack("[i]", (int)predicates->len));
    g_ptr_array_add(predicates, (gpointer)term_false());
    set_predicates(proof, predicates);
    return json_array_set_new(state_at(proof, 1), STATE_KNOWN,
                              json_integer((json_int_t)json_array_size(sets) - 1)) == 0;
}

static const struct {
    bool (*apply)(const Sample *sample, json_t *proof);
    const char *objection; /* a part of it */
} changes[] = {
    {negate_a_predicate, ""},
    {add_a_pair, "no part of the proof"},
    {drop_a_triple, "need not hold"},
    {drop_an_edge, "an edge is missing"},
    {drop_a_state, ""},
    {put_main_to_sleep, "asleep at the start"},
    {lead_back_to_the_start, "state 0: an edge leads to a state that does not fit"},
    {raise_a_level, "state 0: an edge leads to a state that does not fit"},
    {let_a_state_know_false, "state 0: an edge leads to a state that does not fit"},
};

/* False if there was nothing to change. */
static bool try_change(const Sample *sample, size_t index) {
    g_autoptr(json_t) changed = json_deep_copy(sample->proof);
    if (!changes[index].apply(sample, changed)) {
        return false;
    }
    const char *objection = objection_to(sample, sample->program, changed);
    if (objection == NULL || strstr(objection, changes[index].objection) == NULL) {
        fail_msg("seed %u, change %zu: %s", sample->seed, index,
                 objection != NULL ? objection : "accepted");
    }
    return true;
}

static void an_invalid_proof_is_rejected(void **state G_GNUC_UNUSED) {
    unsigned counts[G_N_ELEMENTS(changes)] = {0};
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_auto(Sample) sample = refinement_sample(seed);
        for (size_t i = 0; sample.proof != NULL && i < G_N_ELEMENTS(changes); i++) {
            counts[i] += try_change(&sample, i);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        assert_true(counts[i] > 0);
    }
}

/* A forger would remove the claims that are no longer needed. */
static bool passes_as_forgery(const Sample *sample, const Program *program, json_t *proof) {
    if (sample->strategy.engine->check == refinement_check) {
        refinement_trim(program, &sample->strategy, proof);
    }
    return objection_to(sample, program, proof) == NULL;
}

/* Two variables start at 0, a thread sets one to 1, and the first must be 0 at the end. */
static Program *setter_of(size_t index) {
    Program *program = rows_new();
    Term variables[2];
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        variables[i] = rows_add_variable(program, "x", 0, 1);
        program_variable(program, variables[i]->symbol.variable)->initial = term_integer(0);
    }
    rows_add_thread(program, 1, &(RowStep){NULL, variables[index], term_integer(1)});
    rows_finish(program, term_not(term_equal(variables[0], term_integer(0))));
    return program;
}

static void a_claim_counts_only_where_its_predicates_hold(void **state G_GNUC_UNUSED) {
    g_auto(Sample) sample = {.program = setter_of(1), .random = g_rand_new_with_seed(0)};
    g_autoptr(Program) failing = setter_of(0);
    assert_true(strategy_parse("engine=refine", &sample.strategy, NULL));
    sample.proof = trial_prove(&(Trial){sample.program, .strategy = sample.strategy});
    assert_true(passes_as_forgery(&sample, sample.program, sample.proof));
    assert_false(passes_as_forgery(&sample, failing, sample.proof));

    const json_t *sets = json_object_get(sample.proof, "sets");
    for (size_t i = 0; i < json_array_size(sets); i++) {
        json_array_clear(json_array_get(sets, i));
    }
    assert_false(passes_as_forgery(&sample, failing, sample.proof));
}

/* The alarm is new, so it cannot be said to stay off. */
static void a_new_thread_may_fail_at_once(void **state G_GNUC_UNUSED) {
    g_auto(Sample) sample = {.program = setter_of(1), .random = g_rand_new_with_seed(0)};
    assert_true(strategy_parse("engine=refine", &sample.strategy, NULL));
    sample.proof = trial_prove(&(Trial){sample.program, .strategy = sample.strategy});
    g_autoptr(Program) failing = program_copy(sample.program);
    program_add_step(failing, &(Step){.kind = STEP_FAIL,
                                      .from = program_routine(failing, 1)->entry,
                                      .to = NO_ID,
                                      .violated = PROPERTY_UNREACH_CALL});
    program_seal(failing);
    assert_string_equal(objection_to(&sample, failing, sample.proof),
                        "state 0: a move may lead to a bad state");
}

/* The program with another guard or assigned value in one step, if that makes it fail; else NULL.
 */
static Program *failing_mutant(const Sample *sample) {
    g_autoptr(Program) mutant = program_copy(sample->program);
    Step *step = program_step(mutant, (StepId)pick(sample, mutant->steps->len));
    if (step->assignment_count > 0 && g_rand_boolean(sample->random)) {
        step->assignment_count--;
    } else if (step->kind != STEP_JOIN) {
        step->guard = g_rand_boolean(sample->random) ? term_true() : term_not(step->guard);
    }
    program_seal(mutant);
    g_autoptr(OracleAnswer) answer = oracle_decide(mutant, GENERATED_STATES);
    return answer->violated != 0 && !answer->breaks_range ? g_steal_pointer(&mutant) : NULL;
}

/* Goes down to some array within `json`, and removes, repeats or replaces an item there. */
static void garble(const Sample *sample, json_t *json) {
    json_t *inner = json_is_object(json) ? json_object_get(json, any_key(sample, json))
                                         : any_item(sample, json);
    if (json_is_object(json) || (json_is_array(inner) && pick(sample, 4) > 0)) {
        garble(sample, inner);
        return;
    }
    size_t place = pick(sample, json_array_size(json));
    json_int_t near = json_integer_value(json_array_get(json, place));
    switch (pick(sample, 4)) {
    case 0: json_array_remove(json, place); break;
    case 1: json_array_insert_new(json, place, json_deep_copy(inner)); break;
    case 2: json_array_set_new(json, place, json_null()); break;
    default: json_array_set_new(json, place, json_integer(near - 2 + (json_int_t)pick(sample, 5)));
    }
}

/* Returns how many certificates were tried on programs that fail. */
static unsigned try_forgeries(const Sample *sample) {
    unsigned count = 0;
    for (unsigned i = 0; sample->proof != NULL && i < MUTANTS; i++) {
        g_autoptr(Program) mutant = failing_mutant(sample);
        for (unsigned j = 0; mutant != NULL && j < FORGERIES; j++, count++) {
            g_autoptr(json_t) forged = json_deep_copy(sample->proof);
            for (size_t left = j == 0 ? 0 : 1 + pick(sample, MOST_CHANGES); left > 0; left--) {
                garble(sample, forged);
            }
            if (passes_as_forgery(sample, mutant, forged)) {
                fail_msg("seed %u: a program that fails has a certificate", sample->seed);
            }
        }
    }
    return count;
}

static void no_proof_passes_for_a_program_that_fails(void **state G_GNUC_UNUSED) {
    unsigned count = 0;
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_auto(Sample) sample = refinement_sample(seed);
        count += try_forgeries(&sample);
    }
    print_message("%u forgeries\n", count);
    assert_true(count > 0);
}

static void no_quotient_passes_for_a_program_that_fails(void **state G_GNUC_UNUSED) {
    unsigned count = 0;
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_auto(Sample) sample = sample_new(seed, "engine=bisim");
        count += try_forgeries(&sample);
        json_t *targets = json_object_get(sample.proof, "targets");
        /* Only the start is like class 0. */
        if (json_array_set_new(targets, pick(&sample, json_array_size(targets)), json_integer(0)) ==
            0) {
            assert_non_null(objection_to(&sample, sample.program, sample.proof));
        }
    }
    print_message("%u forgeries\n", count);
    assert_true(count > 0);
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = (unsigned)g_ascii_strtoull(words[1], NULL, 10);
        seed_count = (unsigned)g_ascii_strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_invalid_proof_is_rejected),
        cmocka_unit_test(a_claim_counts_only_where_its_predicates_hold),
        cmocka_unit_test(a_new_thread_may_fail_at_once),
        cmocka_unit_test(no_proof_passes_for_a_program_that_fails),
        cmocka_unit_test(no_quotient_passes_for_a_program_that_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
