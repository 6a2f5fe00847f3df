#include "portfolio/termination/subject.h"

#include "portfolio/invariants/formula.h"
#include "shared/message/term_json.h"

Subject *subject_new(const Program *program, const Recursion *recursion, GPtrArray *claims,
                     TrackingLevel level, const char **reason) {
    g_autoptr(Subject) subject = g_new0(Subject, 1);
    subject->claims = claims;
    if (claims != NULL) {
        program = subject->flattened = recursion_remove(recursion, claims);
    }
    if (program == NULL) {
        *reason = "the summary of a call is malformed";
        return NULL;
    }
    subject->argument = argument_new(program, level, reason);
    return subject->argument == NULL ? NULL : g_steal_pointer(&subject);
}

void subject_free(Subject *subject) {
    if (subject != NULL) {
        argument_free(subject->argument);
        program_free(subject->flattened);
        g_clear_pointer(&subject->claims, g_ptr_array_unref);
        g_free(subject);
    }
}

json_t *subject_to_json(const Subject *subject) {
    json_t *proof = argument_to_json(subject->argument);
    json_t *calls = json_array();
    for (guint i = 0; subject->claims != NULL && i < subject->claims->len; i++) {
        const GPtrArray *claims = subject->claims->pdata[i];
        json_array_append_new(calls, terms_to_json(claims->len, (const Term *)claims->pdata));
    }
    json_object_set_new(proof, "calls", calls);
    return proof;
}

const char *subject_check(const Program *program, TrackingLevel level, const json_t *proof) {
    const json_t *calls = json_object_get(proof, "calls");
    size_t count = json_array_size(calls);
    g_autoptr(Recursion) recursion = count == 0 ? NULL : recursion_new(program);
    if (count != (recursion == NULL ? 0 : recursion->calls->len)) {
        return "the summaries are not one for each recursive call";
    }
    g_autoptr(GPtrArray) claims = count == 0 ? NULL : term_lists_new(count);
    const char *fault = NULL;
    for (size_t i = 0; fault == NULL && i < count; i++) {
        fault = terms_from_json(json_array_get(calls, i), recursion->frame, claims->pdata[i]);
    }
    g_autoptr(Subject) subject =
        fault != NULL ? NULL
                      : subject_new(program, recursion, g_steal_pointer(&claims), level, &fault);
    return subject == NULL ? fault : argument_check(subject->argument, proof);
}
