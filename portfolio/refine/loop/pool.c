#include "portfolio/refine/loop/pool.h"

#include "portfolio/invariants/formula.h"

enum { MAX_POOLED = 50000, MAX_SENT_SIZE = 200 };

struct Pool {
    Port *port;
    GHashTable *by_step; /* StepId to a GArray of Triple */
    guint count;
};

Pool *pool_new(Port *port) {
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){port, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref), 0};
    return pool;
}

void pool_free(Pool *pool) {
    g_hash_table_unref(pool->by_step);
    g_free(pool);
}

/* Predicates that only unroll a loop would keep others from finding its invariant. */
static bool is_worth_sending(const Proof *proof, const Lesson *lesson) {
    const Topic *topic = &lesson->question->topic;
    PredicateSet general = lesson->given;
    predicate_set_subtract(&general, &proof->unrolled);
    return topic->sleeper == NULL && predicate_set_is_within(&lesson->given, &general) &&
           (topic->after == NO_ID || !predicate_set_has(&proof->unrolled, topic->after));
}

void pool_publish(Pool *pool, Proof *proof) {
    for (guint i = 0; i < proof->news->len; i++) {
        const Lesson *lesson = &g_array_index(proof->news, Lesson, i);
        if (!is_worth_sending(proof, lesson)) {
            continue;
        }
        const Topic *topic = &lesson->question->topic;
        Triple triple = {proof_formula(proof, &lesson->given), topic->action->transition.thread,
                         topic->action->transition.step,
                         topic->after == NO_ID ? term_false()
                                               : proof->predicates[topic->after].formula};
        if (term_size(triple.before) <= MAX_SENT_SIZE) {
            pool->port->send(pool->port, &triple);
            pool->port->count(pool->port, "triples_sent", 1);
        }
    }
    g_array_set_size(proof->news, 0);
}

static void take_in(Pool *pool) {
    g_autoptr(GArray) arrived = g_array_new(false, false, sizeof(Triple));
    pool->port->receive(pool->port, arrived);
    for (guint i = 0; i < arrived->len && pool->count < MAX_POOLED; i++, pool->count++) {
        const Triple *triple = &g_array_index(arrived, Triple, i);
        GArray *triples = g_hash_table_lookup(pool->by_step, GUINT_TO_POINTER(triple->step));
        if (triples == NULL) {
            triples = g_array_new(false, false, sizeof(Triple));
            g_hash_table_insert(pool->by_step, GUINT_TO_POINTER(triple->step), triples);
        }
        g_array_append_vals(triples, triple, 1);
    }
}

/* How the pool's triples derive a fact at some place of the path. */
typedef struct Derivation Derivation;
struct Derivation {
    Term fact;
    bool is_needed;
    uint32_t premise_count;
    Derivation *premises[];
};

/* A pass along the path, which takes every triple at its word. */
typedef struct {
    GHashTable *facts;      /* that hold at the present place, to their derivations */
    GPtrArray *derivations; /* each after its premises */
} Chase;

/* Adds a derivation if the triple's precondition is among the facts. */
static void apply_triple(Chase *chase, const Triple *triple) {
    uint32_t count = term_conjunct_count(triple->before);
    for (uint32_t i = 0; i < count; i++) {
        if (!g_hash_table_contains(chase->facts, term_conjunct(triple->before, i))) {
            return;
        }
    }
    Derivation *derivation = g_malloc(sizeof(Derivation) + count * sizeof(Derivation *));
    *derivation = (Derivation){triple->after, false, count};
    for (uint32_t i = 0; i < count; i++) {
        derivation->premises[i] =
            g_hash_table_lookup(chase->facts, term_conjunct(triple->before, i));
    }
    g_ptr_array_add(chase->derivations, derivation);
}

static gboolean is_overwritten(gpointer fact, gpointer derivation G_GNUC_UNUSED, gpointer data) {
    const Transition *transition = data;
    for (uint32_t i = 0; i < transition->update_count; i++) {
        if (term_mentions(fact, transition->updates[i].variable)) {
            return true;
        }
    }
    return false;
}

static void cross(Chase *chase, const Pool *pool, const Transition *transition) {
    const GArray *triples = g_hash_table_lookup(pool->by_step, GUINT_TO_POINTER(transition->step));
    guint first = chase->derivations->len;
    for (guint i = 0; triples != NULL && i < triples->len; i++) {
        if (g_array_index(triples, Triple, i).thread == transition->thread) {
            apply_triple(chase, &g_array_index(triples, Triple, i));
        }
    }
    g_hash_table_foreach_remove(chase->facts, is_overwritten, (gpointer)transition);
    for (guint i = first; i < chase->derivations->len; i++) {
        Derivation *derivation = chase->derivations->pdata[i];
        if (!g_hash_table_contains(chase->facts, derivation->fact)) {
            g_hash_table_insert(chase->facts, (gpointer)derivation->fact, derivation);
        }
    }
}

/* Adds the facts that `last` rests on to `predicates`, and returns how many triples that takes. */
static unsigned list_needs(const Chase *chase, Derivation *last, GPtrArray *predicates) {
    unsigned count = 0;
    last->is_needed = true;
    for (guint i = chase->derivations->len; i-- > 0;) {
        const Derivation *derivation = chase->derivations->pdata[i];
        count += derivation->is_needed;
        for (uint32_t j = 0; derivation->is_needed && j < derivation->premise_count; j++) {
            derivation->premises[j]->is_needed = true;
            terms_add(predicates, derivation->premises[j]->fact);
        }
    }
    return count;
}

unsigned pool_find_refutation(Pool *pool, const GArray *path, GPtrArray *predicates) {
    take_in(pool);
    g_autoptr(GHashTable) facts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) derivations = g_ptr_array_new_with_free_func(g_free);
    Chase chase = {facts, derivations};
    Derivation *absurdity = NULL;
    for (guint i = 0; pool->count > 0 && absurdity == NULL && i < path->len; i++) {
        cross(&chase, pool, &path_leg(path, i)->action->transition);
        absurdity = g_hash_table_lookup(facts, term_false());
    }
    return absurdity == NULL ? 0 : list_needs(&chase, absurdity, predicates);
}
