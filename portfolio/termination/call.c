#include "portfolio/termination/call.h"

#include "portfolio/termination/rewrite.h"

void effect_take_step(Effect *effect, const Program *program, const Step *step) {
    g_autofree Term *values = g_new(Term, step->assignment_count);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        values[i] = effect_apply(effect, step->assignments[i].value);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        effect_assign(effect, program_term(program, step->assignments[i].variable), values[i]);
    }
}

bool term_reads_input(const Program *program, Term term) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    terms_add_transients(inputs, program, term);
    return inputs->len > 0;
}

static const Step *pop_for(const Program *program, const Step *push) {
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->call == -push->call) {
            return program_step(program, id);
        }
    }
    return NULL;
}

/* The only step that can follow this one, unless other steps lead to the same place. */
static const Step *sole_successor(const Program *program, const Step *step) {
    const Location *location = program_location(program, step->to);
    unsigned arrivals = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        arrivals += program_step(program, id)->to == step->to;
    }
    const Step *next = arrivals == 1 && location->step_count == 1
                           ? program_step(program, location->first_step)
                           : NULL;
    return next != NULL && next->kind == STEP_MOVE && next->call == 0 ? next : NULL;
}

/* A search of the locations that a call can reach before it returns. It follows the value of one
 * variable, the site to return to, so as not to leave by the return of the outermost call. */
typedef struct {
    const Program *program;
    Term site;         /* may be NULL */
    GPtrArray *values; /* by location: the constants that `site` has there, and itself for any */
    GArray *pending;   /* Visit */
} Scan;

typedef struct {
    LocationId location;
    Term value;
} Visit;

static void reach(Scan *scan, LocationId location, Term value) {
    value = value != NULL && term_is_constant(value) ? value : scan->site;
    GPtrArray *values = scan->values->pdata[location];
    if (!terms_have(values, value) && !terms_have(values, scan->site)) {
        terms_append(values, values->len < scan->program->locations->len ? value : scan->site);
        g_array_append_val(scan->pending, ((Visit){location, terms_at(values, values->len - 1)}));
    }
}

/* An inner call is entered, and also passed over: a pop finds the stack as its push left it. */
static void follow_step(Scan *scan, const Step *step, Effect *effect) {
    const Step *pop = step->call > 0 ? pop_for(scan->program, step) : NULL;
    effect_take_step(effect, scan->program, step);
    Term value = scan->site == NULL ? NULL : effect_apply(effect, scan->site);
    if (step->call >= 0 || scan->site == NULL || !step_writes(step, scan->site->symbol.variable)) {
        reach(scan, step->to, step->kind == STEP_JOIN ? NULL : value);
    }
    if (pop != NULL && scan->site != NULL && step_writes(pop, scan->site->symbol.variable)) {
        effect_assign(effect, scan->site, scan->site);
        effect_take_step(effect, scan->program, pop);
        reach(scan, pop->to, effect_apply(effect, scan->site));
    }
}

static void scan_callee(const Program *program, Call *call, Term site) {
    g_autoptr(GPtrArray) values = term_lists_new(program->locations->len);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Visit));
    g_autofree bool *is_modified = g_new0(bool, program->variables->len);
    Scan scan = {program, site, values, pending};
    reach(&scan, call->push->to, NULL);
    for (guint next = 0; next < pending->len; next++) {
        Visit visit = g_array_index(pending, Visit, next);
        const Location *location = program_location(program, visit.location);
        for (uint32_t i = 0; i < location->step_count; i++) {
            const Step *step = program_step(program, location->first_step + i);
            Effect effect = effect_new();
            if (site != NULL) {
                effect_assign(&effect, site, visit.value);
            }
            if (!step_is_probe(step) && !term_is_false(effect_apply(&effect, step->guard))) {
                call->is_private &= step->kind == STEP_MOVE;
                for (uint32_t j = 0; j < step->write_count; j++) {
                    is_modified[step->writes[j]] = true;
                }
                follow_step(&scan, step, &effect);
            }
            effect_clear(&effect);
        }
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (is_modified[id]) {
            g_array_append_val(call->modified, id);
            call->is_private &= program_variable(program, id)->kind != VARIABLE_SHARED;
        }
    }
}

/* Any variable would be sound; this is the one that the call sets to a constant and restores. */
static Term site_of(const Program *program, const Call *call, const Effect *entering) {
    for (guint i = 0; call->pop != NULL && i < entering->assigned->len; i++) {
        Term variable = terms_at(entering->assigned, i);
        if (term_is_constant(effect_apply(entering, variable)) &&
            step_writes(call->pop, variable->symbol.variable) &&
            !program_variable(program, variable->symbol.variable)->is_named_in_source) {
            return variable;
        }
    }
    return NULL;
}

Call call_at(const Program *program, const Liveness *liveness, const Step *push, Program *frame) {
    const Location *from = program_location(program, push->from);
    Call call = {push, pop_for(program, push), g_array_new(false, false, sizeof(VariableId)),
                 g_array_new(false, false, sizeof(CallArgument)), from->kind == LOCATION_PLAIN};
    Effect entering = effect_new();
    LocationId entry = NO_ID;
    for (const Step *step = push; step != NULL; step = sole_successor(program, step)) {
        effect_take_step(&entering, program, step);
        entry = step->to;
    }
    Term site = site_of(program, &call, &entering);
    scan_callee(program, &call, site);
    /* Any terms over the state before the push would be sound here. */
    for (guint i = 0; i < call.modified->len; i++) {
        VariableId id = g_array_index(call.modified, VariableId, i);
        Term parameter = program_term(program, id);
        Term value = effect_apply(&entering, parameter);
        bool is_read = program_variable(program, id)->kind == VARIABLE_SHARED ||
                       liveness_has(liveness, entry, id);
        if (is_read && parameter->sort == SORT_INTEGER && parameter != site &&
            !step_writes(push, id) && !term_reads_input(program, value)) {
            VariableId copy =
                rewrite_add_twin(frame, id, VARIABLE_LOCAL, from->routine)->symbol.variable;
            program_variable(frame, copy)->low = NUMBER_MIN;
            program_variable(frame, copy)->high = NUMBER_MAX;
            g_array_append_val(call.arguments, ((CallArgument){id, copy, value}));
        }
    }
    effect_clear(&entering);
    return call;
}

void call_clear(Call *call) {
    g_array_unref(call->modified);
    g_array_unref(call->arguments);
}
