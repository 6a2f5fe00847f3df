#include "portfolio/refine/certificate/certificate.h"
#include "portfolio/refine/proof/premises.h"
#include "shared/message/term_json.h"

enum { EFFORT_MS = 10000, MAX_CAP = 2 * MAX_THREADS };

/* The oracle of a check. */
typedef struct {
    Oracle oracle;
    Proof *proof;
    Solver *solver;
    const json_t *claims;
    size_t confirmed;
    const char *objection;
} Checker;

static bool set_from_json(const Proof *proof, const json_t *json, PredicateSet *set) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *member = json_array_get(json, i);
        json_int_t number = json_integer_value(member);
        if (!json_is_integer(member) || number < 0 || number >= proof->predicate_count) {
            return false;
        }
        predicate_set_add(set, (unsigned)number);
    }
    return json_is_array(json);
}

static bool confirm(Checker *checker, Question *question, const json_t *given) {
    PredicateSet core = {0};
    uint16_t list[MAX_PREDICATES];
    if (!set_from_json(checker->proof, given, &core)) {
        return false;
    }
    solver_push(checker->solver);
    SolverAnswer answer = premises_check(checker->solver, checker->proof, question->violation,
                                         predicate_set_list(&core, list), list);
    solver_pop(checker->solver);
    if (answer == SOLVER_UNSAT) {
        proof_learn(checker->proof, question, &core);
    }
    return answer == SOLVER_UNSAT;
}

/* Confirms all claims about a question when it first comes up. */
static void consider(Oracle *oracle, Question *question, const PredicateSet *known G_GNUC_UNUSED) {
    Checker *checker = (Checker *)oracle;
    if (question->notes != NULL) {
        return;
    }
    question->notes = checker;
    g_autofree char *key = claim_key(&question->topic);
    const json_t *cores = json_object_get(checker->claims, key);
    checker->confirmed += json_array_size(cores) > 0;
    for (size_t i = 0; checker->objection == NULL && i < json_array_size(cores); i++) {
        if (!confirm(checker, question, json_array_get(cores, i))) {
            g_autofree char *text = g_strdup_printf("the claim \"%s\" does not hold", key);
            checker->objection = g_intern_string(text);
        }
    }
}

static const char *read_predicates(Proof *proof, const json_t *certificate) {
    g_autoptr(GPtrArray) formulas = g_ptr_array_new();
    const char *fault =
        terms_from_json(json_object_get(certificate, "predicates"), proof->program, formulas);
    for (guint i = 0; fault == NULL && i < formulas->len; i++) {
        Term formula = formulas->pdata[i];
        if (formula->sort != SORT_BOOLEAN || proof_add(proof, formula) != i) {
            fault = "a predicate is repeated, or is no formula over the state";
        }
    }
    if (fault == NULL &&
        !set_from_json(proof, json_object_get(certificate, "lingering"), &proof->lingering)) {
        fault = "the list of lingering predicates is malformed";
    }
    return fault;
}

static const char *check_product(Product *product, const json_t *claims) {
    g_autoptr(Solver) solver = solver_new(EFFORT_MS);
    solver_ask_only_z3(solver);
    solver_set_manner(solver, SOLVER_REWRITING);
    Checker checker = {{consider}, product->proof, solver, claims, 0, NULL};
    product->proof->oracle = &checker.oracle;
    product_restart(product);
    uint64_t state_count = 0;
    g_autoptr(GArray) path = search_for_alarm(product, &state_count);
    product->proof->oracle = NULL;
    if (checker.objection != NULL) {
        return checker.objection;
    }
    if (path != NULL) {
        return "the claims do not rule out every bad state";
    }
    return checker.confirmed == json_object_size(claims) ? NULL : "a claim is no part of the proof";
}

static bool read_relaxation(Relaxation *relaxation, const json_t *certificate) {
    const json_t *pairs = json_object_get(certificate, "ignored");
    relaxation->is_real = !json_is_true(json_object_get(certificate, "relaxed"));
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        json_int_t step = 0;
        json_int_t conjunct = 0;
        if (json_unpack(json_array_get(pairs, i), "[II]", &step, &conjunct) != 0 || step < 0 ||
            step >= relaxation->real->steps->len || conjunct < 0 || conjunct >= 64) {
            return false;
        }
        relaxation->ignored[step] |= UINT64_C(1) << conjunct;
    }
    return true;
}

const char *refinement_check(const Program *program, const Strategy *strategy,
                             const json_t *proof) {
    json_int_t cap = json_integer_value(json_object_get(proof, "cap"));
    const json_t *claims = json_object_get(proof, "claims");
    g_auto(Relaxation) relaxation = relaxation_new(program);
    if (!read_relaxation(&relaxation, proof) ||
        json_integer_value(json_object_get(proof, "format")) != CERTIFICATE_FORMAT || cap < 1 ||
        cap > MAX_CAP || !json_is_object(claims)) {
        return "it is no proof of engine=refine in this format";
    }
    g_autoptr(Program) relaxed = relaxation_apply(&relaxation);
    Product *product =
        product_new(relaxed != NULL ? relaxed : relaxation.real, strategy, (unsigned)cap);
    const char *objection = read_predicates(product->proof, proof);
    objection = objection != NULL ? objection : check_product(product, claims);
    product_free(product);
    return objection;
}
