#include "portfolio/refine/certificate/certificate.h"

#include "portfolio/refine/certificate/invariant_text.h"
#include "shared/message/term_json.h"

char *claim_key(const Topic *topic) {
    g_autofree char *action = action_name(topic->action);
    if (topic->sleeper != NULL) {
        g_autofree char *sleeper = action_name(topic->sleeper);
        return g_strdup_printf("%s yields to %s%s", action, sleeper,
                               topic->is_abstract ? " abstractly" : "");
    }
    return topic->after == NO_ID ? g_strdup_printf("%s is disabled", action)
                                 : g_strdup_printf("%s gives %u", action, (unsigned)topic->after);
}

static json_t *set_to_json(const PredicateSet *set) {
    uint16_t list[MAX_PREDICATES];
    json_t *numbers = json_array();
    for (unsigned i = 0, count = predicate_set_list(set, list); i < count; i++) {
        json_array_append_new(numbers, json_integer(list[i]));
    }
    return numbers;
}

static json_t *claims_to_json(const Proof *proof) {
    json_t *claims = json_object();
    for (guint i = 0; i < proof->questions->len; i++) {
        const Question *question = proof->questions->pdata[i];
        json_t *cores = NULL;
        for (uint32_t j = 0; j < question->core_count; j++) {
            if (question->cores[j].is_used) {
                cores = cores != NULL ? cores : json_array();
                json_array_append_new(cores, set_to_json(&question->cores[j].given));
            }
        }
        if (cores != NULL) {
            g_autofree char *key = claim_key(&question->topic);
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

static json_t *ignored_to_json(const Relaxation *relaxation) {
    json_t *pairs = json_array();
    for (StepId id = 0; !relaxation->is_real && id < relaxation->real->steps->len; id++) {
        for (uint64_t rest = relaxation->ignored[id]; rest != 0; rest &= rest - 1) {
            json_array_append_new(pairs, json_pack("[ii]", (int)id, __builtin_ctzll(rest)));
        }
    }
    return pairs;
}

/* Without the oracle, the product gets exactly the answers that a check will get. */
bool refinement_certify(Product *product, Scope scope, Outcome *outcome) {
    Proof *proof = product->proof;
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(State));
    Oracle *oracle = g_steal_pointer(&proof->oracle);
    product_forget(product);
    bool is_safe = search_is_safe(product, states);
    proof->oracle = oracle;
    if (!is_safe) {
        product_forget(product);
        return false;
    }
    outcome->invariants = invariant_text(product, states);
    outcome->proof =
        json_pack("{si sb so si so so so}", "format", CERTIFICATE_FORMAT, "relaxed",
                  !scope.relaxation->is_real, "ignored", ignored_to_json(scope.relaxation), "cap",
                  (int)scope.cap, "predicates", predicates_to_json(proof), "lingering",
                  set_to_json(&proof->lingering), "claims", claims_to_json(proof));
    return true;
}
