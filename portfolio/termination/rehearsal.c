#include "portfolio/termination/rehearsal.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/support.h"
#include "portfolio/termination/transcript.h"
#include "shared/run/replay.h"

enum { MAX_LINKS = 300, MAX_LENGTH = 600, TRIES_FOR_A_LINK = 24, MAX_BITS = 8 };

typedef struct {
    Graph *graph;
    GRand *random;
    Exits exits;
    const GPtrArray *live;
    unsigned effort; /* what is left */
    /* Of one run. */
    GHashTable *values; /* from a variable, or an input of the link in hand, to its value */
    GPtrArray *picks;   /* Term: that each input and arbitrary start has the value that it got */
    GArray *taken;      /* Link, without guard and changes */
    Link past;          /* likewise, all of them as one */
} Rehearsal;

/* NULL for an array, which ends the run. */
static Term pick_value(const Rehearsal *rehearsal, Term variable) {
    const Variable *declared = formula_declaration(rehearsal->graph->program, variable);
    if (declared == NULL || variable->sort != SORT_INTEGER) {
        return variable->sort == SORT_BOOLEAN ? term_boolean(g_rand_boolean(rehearsal->random))
                                              : NULL;
    }
    gint32 limit = 2 << g_rand_int_range(rehearsal->random, 0, MAX_BITS);
    Number value = g_rand_int_range(rehearsal->random, -limit / 2, limit);
    return term_integer(CLAMP(value, declared->low, declared->high));
}

static Term value_of(Term variable, void *context) {
    Rehearsal *rehearsal = context;
    Term value = g_hash_table_lookup(rehearsal->values, variable);
    if (value == NULL && (value = pick_value(rehearsal, variable)) != NULL) {
        g_hash_table_insert(rehearsal->values, (gpointer)variable, (gpointer)value);
        terms_append(rehearsal->picks,
                     graph_after(rehearsal->graph, &rehearsal->past, term_equal(variable, value)));
    }
    return value;
}

static gboolean is_input(gpointer variable, gpointer value G_GNUC_UNUSED,
                         gpointer context G_GNUC_UNUSED) {
    return ((Term)variable)->symbol.version != 0;
}

static void take(Rehearsal *rehearsal, const Link *link) {
    g_autofree Term *next = g_new(Term, link->change_count);
    for (uint32_t i = 0; i < link->change_count; i++) {
        next[i] = term_substitute(link->changes[i].value, value_of, rehearsal);
    }
    for (uint32_t i = 0; i < link->change_count; i++) {
        g_hash_table_insert(rehearsal->values, (gpointer)link->changes[i].variable,
                            (gpointer)next[i]);
    }
    Link bare = {link->from, link->to, term_true(), .label = link->label, .grants = link->grants};
    g_array_append_val(rehearsal->taken, bare);
    rehearsal->past = graph_compose(rehearsal->graph, &rehearsal->past, &bare);
}

static bool take_some_link(Rehearsal *rehearsal) {
    gint32 first = (gint32)rehearsal->exits.starts[rehearsal->past.to];
    gint32 end = (gint32)rehearsal->exits.starts[rehearsal->past.to + 1];
    bool is_taken = false;
    for (unsigned i = 0; !is_taken && first < end && i < TRIES_FOR_A_LINK && rehearsal->effort > 0;
         i++, rehearsal->effort--) {
        const Link *link =
            links_at(rehearsal->graph->system.links,
                     rehearsal->exits.order[g_rand_int_range(rehearsal->random, first, end)]);
        guint pick_count = rehearsal->picks->len;
        is_taken = link->to != NODE_DOUBT &&
                   term_is_true(term_substitute(link->guard, value_of, rehearsal));
        if (is_taken) {
            take(rehearsal, link);
        } else {
            g_ptr_array_set_size(rehearsal->picks, (gint)pick_count);
        }
        g_hash_table_foreach_remove(rehearsal->values, is_input, NULL);
    }
    return is_taken;
}

/* That each live variable has its present value; NULL unless all are numbers of a modest size. */
static Term present_state(Rehearsal *rehearsal) {
    const GPtrArray *live = rehearsal->live->pdata[rehearsal->past.to];
    g_autoptr(GPtrArray) equalities = g_ptr_array_new();
    for (guint i = 0; i < live->len; i++) {
        Term value = value_of(terms_at(live, i), rehearsal);
        if (value == NULL || !term_is_constant(value) || ABS(value->value) > UINT64_MAX) {
            return NULL;
        }
        terms_append(equalities, term_equal(terms_at(live, i), value));
    }
    return terms_conjunction(equalities);
}

static Link joined(const Rehearsal *rehearsal, guint first, guint end) {
    Link link = {.guard = term_true()};
    for (guint i = first; i < end; i++) {
        link = graph_compose(rehearsal->graph, &link, links_at(rehearsal->taken, i));
    }
    return link;
}

/* The replay judges whether the loop is fair and breaks the property. */
static Schedule *lasso_from(const Rehearsal *rehearsal, guint loop_start, Term state) {
    Link stem = joined(rehearsal, 0, loop_start);
    Link loop = joined(rehearsal, loop_start, rehearsal->taken->len);
    g_autoptr(Solver) solver = solver_new(0);
    solver_assert(solver, terms_conjunction(rehearsal->picks));
    if (!(loop.grants & obligation_bit(OBLIGATION_PROGRESS)) ||
        solver_check(solver, 0, NULL) != SOLVER_SAT) {
        return NULL;
    }
    g_autoptr(GHashTable) no_rules = g_hash_table_new(NULL, NULL);
    g_autoptr(Schedule) schedule =
        transcript_of_lasso(rehearsal->graph, solver, &stem, &loop, state, no_rules);
    return replay(rehearsal->graph->program, schedule, NULL, NULL).status == REPLAY_VIOLATION
               ? g_steal_pointer(&schedule)
               : NULL;
}

static Schedule *run_once(Rehearsal *rehearsal) {
    g_autoptr(GHashTable) values = rehearsal->values = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) picks = rehearsal->picks = g_ptr_array_new();
    g_autoptr(GArray) taken = rehearsal->taken = g_array_new(false, false, sizeof(Link));
    g_autoptr(GHashTable) times = g_hash_table_new(NULL, NULL); /* of each node and state */
    rehearsal->past = (Link){.guard = term_true()};
    for (Term state = present_state(rehearsal); state != NULL && taken->len < MAX_LENGTH;
         state = take_some_link(rehearsal) ? present_state(rehearsal) : NULL) {
        gpointer key = GSIZE_TO_POINTER((gsize)state->id << 32U | rehearsal->past.to);
        if (g_hash_table_contains(times, key)) {
            rehearsal->effort -= MIN(rehearsal->effort, MAX_LENGTH);
            return lasso_from(rehearsal, GPOINTER_TO_UINT(g_hash_table_lookup(times, key)), state);
        }
        g_hash_table_insert(times, key, GUINT_TO_POINTER(taken->len));
    }
    return NULL;
}

Schedule *rehearsal_run(Graph *graph, GRand *random, unsigned effort) {
    const FairSystem *system = &graph->system;
    if (system->links->len > MAX_LINKS) {
        return NULL;
    }
    g_auto(Exits) exits = exits_new(system->node_count, system->links);
    g_autoptr(GPtrArray) live = support_live_variables(system);
    Rehearsal rehearsal = {graph, random, exits, live, .effort = effort};
    Schedule *schedule = NULL;
    while (schedule == NULL && rehearsal.effort > 0) {
        rehearsal.effort--;
        schedule = run_once(&rehearsal);
    }
    return schedule;
}
