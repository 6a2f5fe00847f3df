#include "portfolio/refine/proof/decider.h"

#include "portfolio/refine/proof/premises.h"
#include "portfolio/refine/proof/samples.h"

enum { EFFORT_MS = 100, MAX_CONJUNCTS = 16 };

/* What the decider keeps with a question. */
typedef struct {
    uint64_t mask;
    guint mask_age; /* how many variables the proof mentioned when `mask` was made */
    SampleId witness;
    /* Sets that did not exclude it, where no sample shows that; NULL while there are none. */
    GArray *too_weak;
    unsigned row_count;
    Row *rows[]; /* of the violation's conjuncts */
} Notes;

struct Decider {
    Oracle oracle;
    Proof *proof;
    Samples *samples;
    Solver *solver;
    Row *predicate_rows[MAX_PREDICATES];
    GPtrArray *notes;
    uint64_t solver_calls;
};

/* A question, with the known predicates that matter to it. */
typedef struct {
    Question *question;
    Notes *notes;
    unsigned count;
    uint16_t given[MAX_PREDICATES];
} Query;

static void free_notes(gpointer data) {
    Notes *notes = data;
    if (notes->too_weak != NULL) {
        g_array_unref(notes->too_weak);
    }
    g_free(notes);
}

static Notes *notes_of(Decider *decider, Question *question) {
    Notes *notes = question->notes;
    Term violation = question->violation;
    if (notes == NULL) {
        bool splits = violation->kind == TERM_AND && violation->arity <= MAX_CONJUNCTS;
        unsigned count = splits ? violation->arity : 1;
        notes = question->notes = g_malloc0(sizeof(Notes) + count * sizeof(Row *));
        notes->witness = NO_ID;
        notes->row_count = count;
        for (unsigned i = 0; i < count; i++) {
            notes->rows[i] =
                samples_row(decider->samples, splits ? violation->arguments[i] : violation);
        }
        g_ptr_array_add(decider->notes, notes);
    }
    if (notes->mask_age != g_hash_table_size(decider->proof->mentioned)) {
        notes->mask_age = g_hash_table_size(decider->proof->mentioned);
        notes->mask = proof_mask(decider->proof, violation);
    }
    return notes;
}

static Row *premise_row(Decider *decider, const Query *query, unsigned predicate) {
    Row **row = &decider->predicate_rows[predicate];
    if (*row == NULL || decider->proof->predicates[predicate].is_universal) {
        *row = samples_row(decider->samples,
                           premise_for(decider->proof, predicate, query->question->violation));
    }
    return *row;
}

static bool has_witness(Decider *decider, const Query *query) {
    Row *rows[MAX_CONJUNCTS + MAX_PREDICATES];
    for (unsigned i = 0; i < query->count; i++) {
        rows[i] = premise_row(decider, query, query->given[i]);
    }
    Notes *notes = query->notes;
    for (unsigned i = 0; i < notes->row_count; i++) {
        rows[query->count + i] = notes->rows[i];
    }
    SampleId found =
        samples_find(decider->samples, query->count + notes->row_count, rows, notes->witness);
    notes->witness = found != NO_ID ? found : notes->witness;
    return found != NO_ID;
}

static PredicateSet given_set(const Query *query) {
    PredicateSet given = {0};
    for (unsigned i = 0; i < query->count; i++) {
        predicate_set_add(&given, query->given[i]);
    }
    return given;
}

static bool is_too_weak(const Query *query) {
    const GArray *too_weak = query->notes->too_weak;
    PredicateSet given = given_set(query);
    for (guint i = 0; too_weak != NULL && i < too_weak->len; i++) {
        if (predicate_set_is_within(&given, &g_array_index(too_weak, PredicateSet, i))) {
            return true;
        }
    }
    return false;
}

static void note_too_weak(const Query *query) {
    if (query->notes->too_weak == NULL) {
        query->notes->too_weak = g_array_new(false, false, sizeof(PredicateSet));
    }
    PredicateSet given = given_set(query);
    g_array_append_val(query->notes->too_weak, given);
}

/* Learns a core of one predicate, where the term constructors see the contradiction. */
static bool learn_plain_core(Decider *decider, const Query *query) {
    for (unsigned i = 0; i < query->count; i++) {
        const Predicate *predicate = &decider->proof->predicates[query->given[i]];
        if ((predicate->mask & ~query->notes->mask) == 0 &&
            term_is_false(term_and(predicate->formula, query->question->violation))) {
            PredicateSet core = {0};
            predicate_set_add(&core, query->given[i]);
            proof_learn(decider->proof, query->question, &core);
            return true;
        }
    }
    return false;
}

static void learn_core(Decider *decider, const Query *query) {
    bool in_core[MAX_PREDICATES];
    solver_core(decider->solver, in_core);
    PredicateSet core = {0};
    for (unsigned i = 0; i < query->count; i++) {
        if (in_core[i]) {
            predicate_set_add(&core, query->given[i]);
        }
    }
    proof_learn(decider->proof, query->question, &core);
}

/* Keeps the model, and the state that the action leads to, which later questions tend to be about.
 */
static void learn_model(Decider *decider, const Query *query) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(query->question->violation, variables);
    for (unsigned i = 0; i < query->count; i++) {
        term_collect_variables(decider->proof->predicates[query->given[i]].formula, variables);
    }
    g_autofree Update *values = g_new(Update, variables->len);
    uint32_t count = 0;
    for (guint i = 0; i < variables->len; i++) {
        values[count] =
            (Update){variables->pdata[i], solver_value(decider->solver, variables->pdata[i])};
        count += values[count].value != NULL;
    }
    query->notes->witness = samples_add(decider->samples, count, values);
    const Topic *topic = &query->question->topic;
    if (topic->sleeper == NULL && topic->action->transition.update_count > 0) {
        samples_add_successor(decider->samples, query->notes->witness, &topic->action->transition);
    }
}

static void ask_solver(Decider *decider, const Query *query) {
    decider->solver_calls++;
    solver_push(decider->solver);
    SolverAnswer answer = premises_check(decider->solver, decider->proof,
                                         query->question->violation, query->count, query->given);
    if (answer == SOLVER_UNSAT) {
        learn_core(decider, query);
    } else if (answer == SOLVER_SAT) {
        learn_model(decider, query);
    }
    solver_pop(decider->solver);
    if (answer != SOLVER_UNSAT && !has_witness(decider, query)) {
        note_too_weak(query);
    }
}

static void consider(Oracle *oracle, Question *question, const PredicateSet *known) {
    Decider *decider = (Decider *)oracle;
    Query query;
    query.question = question;
    query.notes = notes_of(decider, question);
    uint64_t mask = query.notes->mask;
    query.count = proof_keep_linked(decider->proof, query.given,
                                    predicate_set_list(known, query.given), &mask);
    if (!has_witness(decider, &query) && !is_too_weak(&query) &&
        !learn_plain_core(decider, &query)) {
        ask_solver(decider, &query);
    }
}

Decider *decider_new(Proof *proof) {
    Decider *decider = g_new0(Decider, 1);
    decider->oracle.consider = consider;
    decider->proof = proof;
    decider->samples = samples_new(proof->program);
    decider->solver = solver_new(EFFORT_MS);
    solver_set_manner(decider->solver, SOLVER_LINEAR);
    decider->notes = g_ptr_array_new_with_free_func(free_notes);
    samples_add(decider->samples, 0, NULL);
    proof->oracle = &decider->oracle;
    return decider;
}

void decider_free(Decider *decider) {
    samples_free(decider->samples);
    solver_free(decider->solver);
    g_ptr_array_unref(decider->notes);
    g_free(decider);
}

uint64_t decider_solver_calls(const Decider *decider) { return decider->solver_calls; }
