#include "portfolio/refine/certificate/certificate.h"

#include "portfolio/refine/certificate/invariant_text.h"
#include "portfolio/refine/certificate/listing.h"
#include "portfolio/refine/checker/checker.h"
#include "shared/message/term_json.h"

static char *claim_name(const Topic *topic) {
    return topic->sleeper != NULL ? pair_name(topic->action, topic->sleeper, topic->is_abstract)
                                  : triple_name(topic->action, topic->after);
}

static json_t *claims_to_json(const Proof *proof) {
    json_t *claims = json_object();
    for (guint i = 0; i < proof->questions->len; i++) {
        const Question *question = proof->questions->pdata[i];
        json_t *cores = NULL;
        for (uint32_t j = 0; j < question->core_count; j++) {
            if (question->cores[j].is_used) {
                cores = cores != NULL ? cores : json_array();
                json_array_append_new(cores, predicate_set_to_json(&question->cores[j].given));
            }
        }
        if (cores != NULL) {
            g_autofree char *key = claim_name(&question->topic);
            json_object_set_new(claims, key, cores);
        }
    }
    return claims;
}

static json_t *predicates_to_json(const Proof *proof) {
    Term formulas[MAX_PREDICATES];
    for (uint32_t i = 0; i < proof->predicate_count; i++) {
        formulas[i] = proof->predicates[i].formula;
    }
    return terms_to_json(proof->predicate_count, formulas);
}

static json_t *relaxation_to_json(const Relaxation *relaxation) {
    if (relaxation->is_real) {
        return json_null();
    }
    json_t *pairs = json_array();
    for (StepId id = 0; id < relaxation->real->steps->len; id++) {
        for (uint64_t rest = relaxation->ignored[id]; rest != 0; rest &= rest - 1) {
            json_array_append_new(pairs, json_pack("[ii]", (int)id, __builtin_ctzll(rest)));
        }
    }
    return pairs;
}

static void write_certificate(Product *product, Scope scope, const GArray *states,
                              Outcome *outcome) {
    json_t *certificate = json_pack(
        "{so si sb so}", "relaxed", relaxation_to_json(scope.relaxation), "cap", (int)scope.cap,
        "twins", product->twins.all != 0, "predicates", predicates_to_json(product->proof));
    listing_write(product, states, certificate);
    json_object_set_new(certificate, "claims", claims_to_json(product->proof));
    const char *fault = refinement_trim(scope.relaxation->real, scope.strategy, certificate);
    if (fault == NULL) {
        outcome->proof = certificate;
        return;
    }
    g_autofree char *reason = g_strconcat("internal error: a proof fails its check: ", fault, NULL);
    json_decref(certificate);
    *outcome = (Outcome){.reason = g_intern_string(reason)};
}

/* Without the oracle, the product rests on the cores that it has, and marks those that it uses. */
bool refinement_certify(Product *product, Scope scope, Outcome *outcome) {
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(State));
    Oracle *oracle = g_steal_pointer(&product->proof->oracle);
    product_forget(product);
    bool is_safe = search_is_safe(product, states);
    if (is_safe && scope.wants_certificate) {
        write_certificate(product, scope, states, outcome);
    }
    if (is_safe && outcome->verdict == VERDICT_TRUE) {
        outcome->invariants = invariant_text(product, states);
    }
    product->proof->oracle = oracle;
    product_forget(product);
    return is_safe;
}
