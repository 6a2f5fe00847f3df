#include "portfolio/ranking/rule_json.h"

#include "shared/message/term_json.h"

json_t *rule_uses_to_json(const GArray *uses) {
    json_t *rules = json_array();
    for (guint i = 0; i < uses->len; i++) {
        const RuleUse *use = &g_array_index(uses, RuleUse, i);
        json_t *terms = terms_to_json(use->terms->len, (const Term *)use->terms->pdata);
        json_array_append_new(
            rules, json_pack("{so}", use->rule == RULE_SPLIT ? "split" : "descent", terms));
    }
    return rules;
}

const char *rule_uses_from_json(const json_t *json, GArray *uses) {
    const char *fault = NULL;
    for (size_t i = 0; fault == NULL && i < json_array_size(json); i++) {
        const json_t *split = json_object_get(json_array_get(json, i), "split");
        RuleUse use = {.rule = split != NULL ? RULE_SPLIT : RULE_DESCENT,
                       .terms = g_ptr_array_new()};
        g_array_append_val(uses, use);
        fault = terms_from_json(split != NULL ? split
                                              : json_object_get(json_array_get(json, i), "descent"),
                                NULL, use.terms);
    }
    return fault;
}
