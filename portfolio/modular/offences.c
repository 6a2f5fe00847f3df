/* Steps that would hurt the holder of a claim, and whether there can be one. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

typedef struct {
    ClaimKind kind;
    Term resource;
    LocationId location;
    State *state; /* foreign; in it, the step offends at the cell that Claims.offended gives */
} Offence;

static void clear_offence(void *offence) { state_free(((Offence *)offence)->state); }

GArray *offences_new(void) {
    GArray *offences = g_array_new(FALSE, FALSE, sizeof(Offence));
    g_array_set_clear_func(offences, clear_offence);
    return offences;
}

void offences_note(Analysis *analysis, const State *state, const Action *action, ClaimKind kind,
                   Term resource, Term condition) {
    if (!analysis->is_recording || (state->claims & COMPANY) == 0 ||
        facts_refute(state->facts, condition, analysis->effort->proof_depth + 2)) {
        return;
    }
    g_autoptr(Facts) facts = facts_copy(state->facts);
    facts_assume(facts, condition);
    Offence offence = {kind, resource, action->step->from,
                       state_new(foreign_facts(analysis->model, facts), state->claims)};
    g_array_append_val(analysis->offences, offence);
}

/* That the offence concerns the very cell that is held. */
static Term hits(const Analysis *analysis, const Offence *offence, const State *holder,
                 const Claim *claim) {
    const Claims *claims = analysis->claims;
    Term hit = term_true();
    for (unsigned i = 0; claim->kind == CLAIM_LOCK && i < claim->key_count; i++) {
        Term offended = foreign_term(analysis->model, claims->offended[i]);
        hit = term_and(hit, term_equal(claim->keys[i], offended));
        if (i == 0) {
            hit = term_and(hit, claims_secrecy(claims, holder->claims, false, offended));
            hit =
                term_and(hit, claims_secrecy(claims, offence->state->claims, true, claim->keys[0]));
        }
    }
    return hit;
}

static bool may_hurt(Analysis *analysis, const Offence *offence, LocationId location,
                     const State *holder) {
    ClaimSet held =
        claims_select(analysis->claims, holder->claims, offence->kind, offence->resource);
    if (held == 0 || !analysis_may_meet(analysis, location, holder->claims, offence->location,
                                        offence->state->claims)) {
        return false;
    }
    g_autoptr(State) sample = analysis_sample(analysis, holder, UINT64_MAX);
    g_autoptr(Facts) both = analysis_conjoin(analysis, sample, offence->state);
    for (; held != 0; held &= held - 1) {
        Term hit = hits(analysis, offence, holder, claims_first(analysis->claims, held));
        if (!analysis_excludes(analysis, both, hit)) {
            return true;
        }
    }
    return false;
}

static bool may_hurt_anyone(Analysis *analysis, const Offence *offence) {
    for (LocationId id = 0; id < analysis->program->locations->len; id++) {
        const Bag *reached = analysis->reached[id];
        for (guint i = 0;
             program_location(analysis->program, id)->step_count > 0 && i < reached->len; i++) {
            if (analysis_is_exhausted(analysis) ||
                may_hurt(analysis, offence, id, bag_at(reached, i))) {
                return true;
            }
        }
    }
    return false;
}

void offences_judge(Analysis *analysis) {
    for (guint i = 0; i < analysis->offences->len; i++) {
        const Offence *offence = &g_array_index(analysis->offences, Offence, i);
        bool *admits = &claims_resource(analysis->claims, offence->resource)->admits[offence->kind];
        if (*admits && may_hurt_anyone(analysis, offence)) {
            *admits = false;
            analysis->must_restart = true;
        }
    }
}
