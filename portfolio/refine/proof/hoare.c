#include "portfolio/refine/proof/hoare.h"

#include <string.h>

#include "portfolio/refine/predicates/path.h"

/* How one action bears on the predicates. */
typedef struct {
    Question *disabled;
    uint64_t guard_mask;
    uint32_t predicates_seen;
    PredicateSet changed; /* those with a variable that it assigns */
    PredicateSet dying;   /* those with a local that is dead after it */
    Question **triples;   /* by predicate; NULL until asked */
    GHashTable *results;  /* of hoare_after, by the set known before */
} Bearing;

struct Hoare {
    Proof *proof;
    const Instances *instances;
    GPtrArray *bearings; /* by action; NULL until asked */
    GHashTable *sets;
    PredicateSet nothing;
};

static guint hash_set(gconstpointer key) {
    const PredicateSet *set = key;
    uint64_t hash = 0;
    for (unsigned i = 0; i < PREDICATE_WORDS; i++) {
        hash = (hash ^ set->words[i] ^ (set->words[i] >> 32U)) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (guint)(hash >> 32U);
}

static gboolean sets_are_equal(gconstpointer left, gconstpointer right) {
    return memcmp(left, right, sizeof(PredicateSet)) == 0;
}

static void free_bearing(gpointer data) {
    Bearing *bearing = data;
    if (bearing != NULL) {
        g_free((gpointer)bearing->triples);
        g_hash_table_unref(bearing->results);
        g_free(bearing);
    }
}

Hoare *hoare_new(Proof *proof, const Instances *instances) {
    Hoare *hoare = g_new0(Hoare, 1);
    hoare->proof = proof;
    hoare->instances = instances;
    hoare->bearings = g_ptr_array_new_with_free_func(free_bearing);
    hoare->sets = g_hash_table_new_full(hash_set, sets_are_equal, g_free, NULL);
    return hoare;
}

void hoare_free(Hoare *hoare) {
    g_ptr_array_unref(hoare->bearings);
    g_hash_table_unref(hoare->sets);
    g_free(hoare);
}

void hoare_restart(Hoare *hoare) {
    for (guint i = 0; i < hoare->bearings->len; i++) {
        Bearing *bearing = hoare->bearings->pdata[i];
        if (bearing != NULL) {
            g_hash_table_remove_all(bearing->results);
        }
    }
    g_hash_table_remove_all(hoare->sets);
}

const PredicateSet *hoare_nothing(const Hoare *hoare) { return &hoare->nothing; }

static const PredicateSet *intern(Hoare *hoare, const PredicateSet *set) {
    if (sets_are_equal(set, &hoare->nothing)) {
        return &hoare->nothing;
    }
    PredicateSet *kept = g_hash_table_lookup(hoare->sets, set);
    if (kept == NULL) {
        kept = g_memdup2(set, sizeof *set);
        g_hash_table_add(hoare->sets, kept);
    }
    return kept;
}

static bool is_dead_after(const Instances *instances, const Action *action, Symbol symbol) {
    if (action->kind != ACTION_MOVE || symbol.owner == THREAD_NONE) {
        return false;
    }
    if (symbol.owner == action->transition.thread) {
        return symbol.variable < instances->first_added &&
               !liveness_has(instances->liveness, action->step->to, symbol.variable);
    }
    if (action->step->kind != STEP_JOIN) {
        return false;
    }
    const Instance *joined = &instances->slots[thread_set_first(action_partners(action))];
    return symbol.owner == joined->name &&
           symbol.variable != instances->fresh_counter[joined->routine];
}

static void classify(const Hoare *hoare, const Action *action, Bearing *bearing, uint32_t number) {
    const GPtrArray *variables = hoare->proof->predicates[number].variables;
    for (guint i = 0; i < variables->len; i++) {
        Term variable = variables->pdata[i];
        if (is_dead_after(hoare->instances, action, variable->symbol)) {
            predicate_set_add(&bearing->dying, number);
        }
        for (uint32_t j = 0; j < action->transition.update_count; j++) {
            if (action->transition.updates[j].variable == variable) {
                predicate_set_add(&bearing->changed, number);
            }
        }
    }
}

static Bearing *bearing_of(Hoare *hoare, const Action *action) {
    if (action->id >= hoare->bearings->len) {
        g_ptr_array_set_size(hoare->bearings, (gint)action->id + 1);
    }
    Bearing *bearing = hoare->bearings->pdata[action->id];
    if (bearing == NULL) {
        bearing = hoare->bearings->pdata[action->id] = g_new0(Bearing, 1);
        bearing->disabled = proof_question(hoare->proof, (Topic){.action = action, .after = NO_ID},
                                           action->transition.guard);
        bearing->results = g_hash_table_new(NULL, NULL);
    }
    return bearing;
}

static void catch_up(Hoare *hoare, const Action *action, Bearing *bearing) {
    uint32_t count = hoare->proof->predicate_count;
    if (bearing->predicates_seen < count) {
        bearing->guard_mask = proof_mask(hoare->proof, action->transition.guard);
        bearing->triples = g_renew(Question *, bearing->triples, count);
    }
    for (; bearing->predicates_seen < count; bearing->predicates_seen++) {
        bearing->triples[bearing->predicates_seen] = NULL;
        classify(hoare, action, bearing, bearing->predicates_seen);
    }
}

bool hoare_disables(Hoare *hoare, const PredicateSet *known, const Action *action) {
    return proof_excludes(hoare->proof, bearing_of(hoare, action)->disabled, known);
}

static Question *triple_for(Hoare *hoare, const Action *action, Bearing *bearing, uint32_t after) {
    if (bearing->triples[after] == NULL) {
        Term holds = transition_apply(&action->transition, hoare->proof->predicates[after].formula);
        bearing->triples[after] =
            proof_question(hoare->proof, (Topic){.action = action, .after = after},
                           term_and(action->transition.guard, term_not(holds)));
    }
    return bearing->triples[after];
}

/* A predicate can come to hold only if its variables change, or if the guard bears on them.
 * It may also have been implied all along by predicates that are now `lost`. */
static PredicateSet worth_asking(const Hoare *hoare, const Bearing *bearing,
                                 const PredicateSet *known, const PredicateSet *lost) {
    PredicateSet open = {0};
    uint64_t reach = bearing->guard_mask;
    uint16_t list[MAX_PREDICATES];
    for (unsigned i = predicate_set_list(lost, list); i-- > 0;) {
        reach |= hoare->proof->predicates[list[i]].mask;
    }
    if (reach != 0) {
        proof_keep_linked(hoare->proof, list, predicate_set_list(known, list), &reach);
        for (uint32_t number = 0; number < hoare->proof->predicate_count; number++) {
            if (hoare->proof->predicates[number].mask & reach) {
                predicate_set_add(&open, number);
            }
        }
        predicate_set_subtract(&open, known);
    }
    predicate_set_unite(&open, &bearing->changed);
    return open;
}

static const PredicateSet *compute_after(Hoare *hoare, const PredicateSet *known,
                                         const Action *action, Bearing *bearing) {
    if (proof_excludes(hoare->proof, bearing->disabled, known)) {
        return NULL;
    }
    catch_up(hoare, action, bearing);
    PredicateSet forgotten = bearing->dying;
    predicate_set_subtract(&forgotten, &hoare->proof->lingering);
    /* The frame rule: a predicate none of whose variables is assigned goes on holding. */
    PredicateSet after = *known;
    predicate_set_subtract(&after, &bearing->changed);
    predicate_set_subtract(&after, &forgotten);
    PredicateSet lost = *known;
    predicate_set_subtract(&lost, &after);
    PredicateSet open = worth_asking(hoare, bearing, known, &lost);
    predicate_set_subtract(&open, &forgotten);
    uint16_t list[MAX_PREDICATES];
    for (unsigned i = 0, count = predicate_set_list(&open, list); i < count; i++) {
        if (proof_excludes(hoare->proof, triple_for(hoare, action, bearing, list[i]), known)) {
            predicate_set_add(&after, list[i]);
        }
    }
    return intern(hoare, &after);
}

const PredicateSet *hoare_after(Hoare *hoare, const PredicateSet *known, const Action *action) {
    Bearing *bearing = bearing_of(hoare, action);
    gpointer after = NULL;
    if (!g_hash_table_lookup_extended(bearing->results, known, NULL, &after)) {
        after = (gpointer)compute_after(hoare, known, action, bearing);
        g_hash_table_insert(bearing->results, (gpointer)known, after);
    }
    return after;
}
