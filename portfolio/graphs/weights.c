#include "portfolio/graphs/weights.h"

enum { SOLVER_EFFORT_MS = 20000, MAX_USES = 10000 };

/* The weight of the constant 1 at a location. */
#define CONSTANT NO_ID

typedef struct {
    const Transfers *transfers;
    const Tail *tail;
    Solver *solver;
    GHashTable *totals; /* unknown -> its value, summed over the solutions so far */
} Weigher;

static Term weight(const Weigher *weigher, uint32_t place, uint32_t node) {
    if (node != CONSTANT &&
        term_is_constant(counter_at(weigher->transfers, weigher->tail->origins[place], node))) {
        return term_integer(0);
    }
    Term unknown =
        term_variable((Symbol){.variable = node + 1, .version = place + 1}, SORT_INTEGER);
    if (!g_hash_table_contains(weigher->totals, unknown)) {
        g_hash_table_insert(weigher->totals, (void *)unknown, (void *)term_integer(0));
        solver_assert(weigher->solver, term_at_most(term_integer(0), unknown));
    }
    return unknown;
}

/* Asserts that the link does not raise the sum, and returns by how much it certainly lowers it. */
static Term constrain(const Weigher *weigher, const Link *link) {
    const Transfer *transfer = &g_array_index(weigher->transfers->transfers, Transfer, link->label);
    Term fall =
        term_subtract(weight(weigher, link->from, CONSTANT), weight(weigher, link->to, CONSTANT));
    for (guint i = 0; i < transfer->shares->len; i++) {
        const Share *share = share_at(transfer, i);
        Term before =
            share->origin == NO_ID ? term_integer(0) : weight(weigher, link->from, share->origin);
        Term after =
            share->target == NO_ID ? term_integer(0) : weight(weigher, link->to, share->target);
        Term count = share->kind == SHARE_REST
                         ? counter_at(weigher->transfers, transfer->from, share->origin)
                         : NULL;
        if (share->kind == SHARE_ONE || count == term_integer(1)) {
            fall = term_add(fall, term_subtract(before, after));
        } else if (count != term_integer(0)) {
            solver_assert(weigher->solver, term_at_most(after, before));
        }
    }
    solver_assert(weigher->solver, term_at_most(term_integer(0), fall));
    return fall;
}

/* Adds a solution in which one of `falls` is positive, and removes those that are. */
static bool add_solution(const Weigher *weigher, GPtrArray *falls) {
    Term sum = term_integer(0);
    for (guint i = 0; i < falls->len; i++) {
        sum = term_add(sum, falls->pdata[i]);
    }
    if (solver_check(weigher->solver, 1, (Term[]){term_less(term_integer(0), sum)}) != SOLVER_SAT) {
        return false;
    }
    GHashTableIter entries;
    void *unknown = NULL;
    void *total = NULL;
    for (g_hash_table_iter_init(&entries, weigher->totals);
         g_hash_table_iter_next(&entries, &unknown, &total);) {
        g_hash_table_iter_replace(&entries,
                                  (void *)term_add(total, solver_value(weigher->solver, unknown)));
    }
    for (guint i = falls->len; i-- > 0;) {
        if (solver_value(weigher->solver, falls->pdata[i]) != term_integer(0)) {
            g_ptr_array_remove_index_fast(falls, i);
        }
    }
    return true;
}

static Term total_of(const Weigher *weigher, uint32_t place, uint32_t node) {
    Term total = g_hash_table_lookup(weigher->totals, weight(weigher, place, node));
    return total != NULL ? total : term_integer(0);
}

static GPtrArray *function_of(const Weigher *weigher) {
    GPtrArray *function = g_ptr_array_new();
    for (uint32_t place = 0; place < weigher->tail->node_count; place++) {
        uint32_t location = weigher->tail->origins[place];
        const NestedGraph *graph = weigher->transfers->cover->pdata[location];
        Term sum = total_of(weigher, place, CONSTANT);
        for (uint32_t node = 0; node < graph->count; node++) {
            sum = term_add(sum, term_multiply(total_of(weigher, place, node),
                                              counter_at(weigher->transfers, location, node)));
        }
        g_ptr_array_add(function, (void *)sum);
    }
    return function;
}

/* The sum of two solutions is one, so this finds a function that falls wherever any can. */
static GPtrArray *find_function(const Transfers *transfers, const Tail *tail) {
    g_autoptr(Solver) solver = solver_new(SOLVER_EFFORT_MS);
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) falls = g_ptr_array_new();
    Weigher weigher = {transfers, tail, solver, totals};
    for (guint i = 0; i < tail->links->len; i++) {
        if (links_at(tail->links, i)->label != NO_ID) {
            g_ptr_array_add(falls, (void *)constrain(&weigher, links_at(tail->links, i)));
        }
    }
    guint count = falls->len;
    while (falls->len > 0 && add_solution(&weigher, falls)) {
    }
    return falls->len < count ? function_of(&weigher) : NULL;
}

bool weights_prove(Inquiry *inquiry, const Transfers *transfers, GArray *uses) {
    g_autoptr(GPtrArray) tails = tails_of_system(inquiry);
    while (tails->len > 0 && uses->len < MAX_USES) {
        g_autoptr(GPtrArray) owner = tails_new();
        const Tail *tail = g_ptr_array_steal_index(tails, tails->len - 1);
        g_ptr_array_add(owner, (void *)tail);
        RuleUse use = {RULE_DESCENT, find_function(transfers, tail), tail->origins[0]};
        if (use.terms == NULL) {
            return false;
        }
        g_array_append_val(uses, use);
        if (!tail_apply(inquiry, tail, &use, tails)) {
            return false;
        }
    }
    return tails->len == 0;
}
