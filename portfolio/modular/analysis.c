/* Setting an analysis up, and its rounds. */
#include "portfolio/modular/analysis.h"

static Bag **new_bags(guint count) {
    Bag **bags = g_new(Bag *, count);
    for (guint i = 0; i < count; i++) {
        bags[i] = bag_new();
    }
    return bags;
}

static void free_bags(Bag **bags, guint count) {
    for (guint i = 0; i < count; i++) {
        g_ptr_array_unref(bags[i]);
    }
    g_free((void *)bags);
}

static void free_list(void *list) { g_clear_pointer(&list, g_ptr_array_unref); }

Analysis *analysis_new(const Program *program, const Effort *effort, const bool *settled,
                       const Hints *hints) {
    Analysis *analysis = g_new(Analysis, 1);
    Model *model = modular_model_new(program, settled, effort->detail >= DETAIL_INVARIANTS);
    *analysis = (Analysis){.program = program,
                           .effort = effort,
                           .hints = hints,
                           .model = model,
                           .conjectures = g_ptr_array_copy(hints->conjectures, NULL, NULL),
                           .ends = new_bags(program->routines->len),
                           .claims = claims_new(model),
                           .overlap = overlap_new(program),
                           .thresholds = thresholds_new(),
                           .locks = g_ptr_array_new(),
                           .fields = g_ptr_array_new(),
                           .holders = g_ptr_array_new(),
                           .sources = g_hash_table_new_full(NULL, NULL, NULL, free_list),
                           .origins = g_new0(uint64_t, program->variables->len),
                           .totals = totals_new(),
                           .census = g_new0(Term, program->locations->len),
                           .flow = flow_new(program),
                           .entries = new_bags(program->routines->len),
                           .reached = new_bags(program->locations->len),
                           .refuted = g_ptr_array_new(),
                           .offences = offences_new()};
    locks_find(analysis);
    if (analysis_has(analysis, DETAIL_INVARIANTS)) {
        fresh_find(analysis);
        blanks_find(analysis);
    }
    if (analysis_has(analysis, DETAIL_COUNTERS)) {
        counters_find(analysis);
        threads_count_unjoined(analysis);
    } else {
        prefixes_count(analysis->model);
    }
    analysis->is_idle = (effort->detail == DETAIL_DRIFT && !drift_prepare(analysis)) ||
                        (effort->detail == DETAIL_CENSUS && !census_prepare(analysis));
    if (analysis->drift != NULL) {
        totals_prepare(analysis, settled);
    } else {
        totals_follow(analysis);
    }
    return analysis;
}

void analysis_free(Analysis *analysis) {
    g_array_unref(analysis->totals);
    g_array_unref(analysis->offences);
    g_ptr_array_unref(analysis->refuted);
    free_bags(analysis->reached, analysis->program->locations->len);
    free_bags(analysis->entries, analysis->program->routines->len);
    free_bags(analysis->ends, analysis->program->routines->len);
    g_ptr_array_unref(analysis->conjectures);
    g_clear_pointer(&analysis->drift, drift_free);
    g_hash_table_unref(analysis->sources);
    g_free((void *)analysis->census);
    g_free(analysis->origins);
    flow_free(analysis->flow);
    g_ptr_array_unref(analysis->locks);
    g_ptr_array_unref(analysis->fields);
    g_ptr_array_unref(analysis->holders);
    g_clear_pointer(&analysis->invariants, invariants_free);
    g_clear_pointer(&analysis->interference, interference_free);
    thresholds_free(analysis->thresholds);
    overlap_free(analysis->overlap);
    claims_free(analysis->claims);
    modular_model_free(analysis->model);
    g_free(analysis);
}

static void run_round(Analysis *analysis) {
    const Program *program = analysis->program;
    analysis->round++;
    analysis->has_changed = false;
    analysis->is_uneven = false;
    g_ptr_array_set_size(analysis->refuted, 0);
    g_array_set_size(analysis->offences, 0);
    for (LocationId id = 0; id < program->locations->len; id++) {
        g_ptr_array_set_size(analysis->reached[id], 0);
    }
    for (RoutineId id = 0; id < program->routines->len; id++) {
        analysis->routine = id;
        flow_interpret(analysis, id);
        threads_note_ends(analysis);
    }
    if (!analysis->is_uneven) {
        offences_judge(analysis);
        conjectures_judge(analysis);
    }
}

/* Forgets all that was found, but not which resources were given up. */
static void restart(Analysis *analysis) {
    g_clear_pointer(&analysis->invariants, invariants_free);
    g_clear_pointer(&analysis->interference, interference_free);
    analysis->invariants = invariants_new();
    analysis->interference = interference_new();
    for (guint i = 0; i < analysis->locks->len; i++) {
        if (claims_admit(analysis->claims, analysis->locks->pdata[i], CLAIM_LOCK)) {
            invariants_add_lock(analysis, analysis->locks->pdata[i]);
        }
    }
    for (RoutineId id = 0; id < analysis->program->routines->len; id++) {
        g_ptr_array_set_size(analysis->entries[id], 0);
        g_ptr_array_set_size(analysis->ends[id], 0);
    }
    g_ptr_array_add(analysis->entries[0], threads_first_state(analysis));
    anchors_find(analysis);
    analysis->must_restart = false;
}

bool analysis_run(Analysis *analysis, uint64_t work) {
    analysis->work_limit = facts_work + work;
    restart(analysis);
    do {
        if (analysis->must_restart) {
            restart(analysis);
        }
        run_round(analysis);
    } while ((analysis->has_changed || analysis->must_restart) && !analysis_is_exhausted(analysis));
    return !analysis_is_exhausted(analysis);
}

bool analysis_may_meet(const Analysis *analysis, LocationId first, ClaimSet first_claims,
                       LocationId second, ClaimSet second_claims) {
    ClaimSet common = first_claims & second_claims;
    return (common & COMPANY) != 0 && ((first_claims | second_claims) & CHILD) != 0 &&
           (common & analysis->claims->exclusive) == 0 &&
           overlap_is_possible(analysis->overlap, first, second);
}

State *analysis_sample(Analysis *analysis, const State *state, uint64_t mask) {
    State *sample = state_copy(state);
    invariants_sample(analysis, sample, mask);
    claims_assume(analysis->claims, sample, mask);
    return sample;
}

Facts *analysis_conjoin(const Analysis *analysis, const State *own, const State *foreign) {
    Facts *both = facts_copy(own->facts);
    facts_add_all(both, foreign->facts);
    facts_assume(both, claims_exclusion(analysis->claims, own->claims, foreign->claims));
    return both;
}

bool analysis_excludes(const Analysis *analysis, const Facts *both, Term formula) {
    unsigned depth = analysis->effort->proof_depth;
    return facts_refute(both, formula, depth + 2) || facts_are_refuted(both, UINT64_MAX, depth / 2);
}
