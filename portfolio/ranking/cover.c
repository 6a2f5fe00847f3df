/* A safety proof by predicate abstraction. The functions' values are saved at some visit, and each
 * predicate compares a present value with a saved one. */
#include "portfolio/ranking/cover.h"

#include "portfolio/invariants/formula.h"

enum { MAX_STATES = 300 };

/* A bit for each predicate that is known to hold. */
typedef uint64_t Knowledge;

typedef struct {
    uint32_t node;
    Knowledge knowledge;
    bool is_subsumed;
} State;

typedef struct {
    Inquiry *inquiry;
    /* First, for each function, that its saved value is not negative and that it has fallen. */
    GPtrArray *predicates;
    guint function_count;
    GArray *states;
} Closure;

/* An input, so no link changes it and no function mentions it; and none that a link reads. */
static Term saved_value(guint function) {
    return formula_auxiliary(UINT32_MAX - function, SORT_INTEGER);
}

static void list_predicates(const GPtrArray *functions, GPtrArray *predicates) {
    for (guint i = 0; i < functions->len; i++) {
        terms_append(predicates, term_at_most(term_integer(0), saved_value(i)));
        terms_append(predicates, term_less(terms_at(functions, i), saved_value(i)));
    }
    /* As many of these as a Knowledge has room for. */
    static const Number offsets[] = {0, -1, 1, -2};
    guint count = functions->len;
    for (size_t next = 0; next < G_N_ELEMENTS(offsets) && predicates->len + count * count <= 64;
         next++) {
        for (guint i = 0; i < count * count; i++) {
            Term bound = term_add(saved_value(i % count), term_integer(offsets[next]));
            terms_add(predicates, term_at_most(terms_at(functions, i / count), bound));
        }
    }
}

static Term formula_of(const Closure *closure, Knowledge knowledge) {
    Term formula = term_true();
    for (guint i = 0; i < closure->predicates->len; i++) {
        if (knowledge >> i & 1U) {
            formula = term_and(formula, terms_at(closure->predicates, i));
        }
    }
    return formula;
}

static bool is_covered(const Closure *closure, Knowledge knowledge) {
    bool has_relation = false;
    for (guint i = 0; i < closure->function_count; i++) {
        has_relation |= (knowledge >> (2 * i) & 3U) == 3;
    }
    return has_relation;
}

/* Adds the state that the solver's model has after the link. False if that ends the proof. */
static bool add_state(Closure *closure, const Link *link) {
    State state = {link->to, 0, false};
    for (guint i = 0; i < closure->predicates->len; i++) {
        Term after = link_apply(link, terms_at(closure->predicates, i));
        state.knowledge |= (Knowledge)(solver_value(closure->inquiry->solver, after) == term_true())
                           << i;
    }
    for (guint i = 0; i < closure->states->len; i++) {
        State *other = &g_array_index(closure->states, State, i);
        other->is_subsumed |= other->node == state.node &&
                              (state.knowledge & ~other->knowledge) == 0 &&
                              state.knowledge != other->knowledge;
    }
    g_array_append_val(closure->states, state);
    return closure->states->len < MAX_STATES &&
           (state.node != 0 || is_covered(closure, state.knowledge));
}

/* Adds states until they hold all that the link leads to from `premise`. */
static bool follow(Closure *closure, Term premise, const Link *link) {
    for (;;) {
        Term is_new = term_and(premise, link->guard);
        for (guint i = 0; i < closure->states->len; i++) {
            State state = g_array_index(closure->states, State, i);
            if (state.node == link->to && !state.is_subsumed) {
                is_new = term_and(is_new,
                                  term_not(link_apply(link, formula_of(closure, state.knowledge))));
            }
        }
        SolverAnswer answer = inquiry_open(closure->inquiry, is_new);
        bool goes_on = answer == SOLVER_SAT && add_state(closure, link);
        solver_pop(closure->inquiry->solver);
        if (!goes_on) {
            return answer == SOLVER_UNSAT;
        }
    }
}

static bool follow_all(Closure *closure, const Tail *tail, uint32_t node, Term premise) {
    for (guint i = 0; i < tail->links->len; i++) {
        const Link *link = links_at(tail->links, i);
        if (link->from == node && !follow(closure, premise, link)) {
            return false;
        }
    }
    return true;
}

bool tail_is_covered(Inquiry *inquiry, const Tail *tail, const GPtrArray *functions) {
    if (functions->len > MAX_COVERING_FUNCTIONS) {
        return false;
    }
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(State));
    Closure closure = {inquiry, predicates, functions->len, states};
    list_predicates(functions, predicates);
    Term saving = term_true();
    for (guint i = 0; i < functions->len; i++) {
        saving = term_and(saving, term_equal(terms_at(functions, i), saved_value(i)));
    }
    bool holds = follow_all(&closure, tail, 0, saving);
    for (guint i = 0; holds && i < states->len; i++) {
        State state = g_array_index(states, State, i);
        holds = state.is_subsumed ||
                follow_all(&closure, tail, state.node, formula_of(&closure, state.knowledge));
    }
    return holds;
}
