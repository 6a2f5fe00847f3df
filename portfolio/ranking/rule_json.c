#include "portfolio/ranking/rule_json.h"

#include "shared/message/term_json.h"

static const char *const KEYS[RULE_COUNT] = {[RULE_DESCENT] = "descent",
                                             [RULE_SPLIT] = "split",
                                             [RULE_UNION] = "union",
                                             [RULE_ONWARD] = "onward"};

json_t *rule_uses_to_json(const GArray *uses) {
    json_t *rules = json_array();
    for (guint i = 0; i < uses->len; i++) {
        const RuleUse *use = &g_array_index(uses, RuleUse, i);
        json_t *terms = terms_to_json(use->terms->len, (const Term *)use->terms->pdata);
        json_array_append_new(rules, json_pack("{so}", KEYS[use->rule], terms));
    }
    return rules;
}

const char *rule_uses_from_json(const json_t *json, GArray *uses) {
    const char *fault = NULL;
    for (size_t i = 0; fault == NULL && i < json_array_size(json); i++) {
        const json_t *entry = json_array_get(json, i);
        RuleUse use = {.rule = RULE_DESCENT, .terms = g_ptr_array_new()};
        while (use.rule + 1 < RULE_COUNT && json_object_get(entry, KEYS[use.rule]) == NULL) {
            use.rule++;
        }
        g_array_append_val(uses, use);
        fault = terms_from_json(json_object_get(entry, KEYS[use.rule]), NULL, use.terms);
    }
    return fault;
}
