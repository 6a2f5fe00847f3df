#include "portfolio/termination/automaton.h"

#include "shared/program/ltl.h"

enum { MAX_EXPANSIONS = 100000 };

/* A bit for each node of the formula. */
__extension__ typedef unsigned __int128 FormulaSet;

typedef struct {
    FormulaSet now;
    FormulaSet waiting; /* must hold at the next position */
    bool is_last;       /* the clock is guessed never to change again */
    bool clock;         /* in the letter before; false where that does not matter */
} State;

typedef struct {
    const Ltl *ltl;
    const Term *atoms;
    Automaton *automaton;
    GArray *states;                   /* State */
    unsigned promises[MAX_LTL_NODES]; /* the bit of each "until" that the root has */
    Obligations patience;             /* the promise not to wait for the next position for ever */
    FormulaSet constraints;           /* the parts that no finite word decides either way */
    unsigned expansions;
} Tableau;

/* One way to satisfy a state, while it is being chosen. */
typedef struct {
    FormulaSet open, done;
    State next;
    Term letter;
    Obligations put_off;
} Branch;

static FormulaSet only(uint32_t node) { return (FormulaSet)1 << node; }

static uint32_t state_number(Tableau *tableau, State state) {
    /* What a "release" of the set demands at once need not be listed beside it. */
    for (uint32_t id = 0; id < tableau->ltl->node_count; id++) {
        if ((state.now & only(id)) && tableau->ltl->nodes[id].kind == LTL_RELEASE) {
            state.now &= ~only(tableau->ltl->nodes[id].right);
        }
    }
    state.clock &= state.waiting != 0 || state.is_last;
    for (guint i = 0; i < tableau->states->len; i++) {
        State other = g_array_index(tableau->states, State, i);
        if (other.now == state.now && other.waiting == state.waiting &&
            other.is_last == state.is_last && other.clock == state.clock) {
            return i;
        }
    }
    g_array_append_val(tableau->states, state);
    return tableau->states->len - 1;
}

static void add_edge(Tableau *tableau, const Branch *branch, GArray *edges) {
    Obligations all = obligation_bit(tableau->automaton->promise_count) - 1;
    uint32_t target = state_number(tableau, branch->next);
    State next = g_array_index(tableau->states, State, target);
    AutomatonEdge edge = {branch->letter, target, all & ~branch->put_off,
                          ((next.now & ~tableau->constraints) | next.waiting) == 0};
    for (guint i = 0; i < edges->len; i++) {
        AutomatonEdge *other = &g_array_index(edges, AutomatonEdge, i);
        if (other->target == edge.target && other->kept == edge.kept) {
            other->letter = term_or(other->letter, edge.letter);
            return;
        }
    }
    g_array_append_val(edges, edge);
}

static Branch with(Branch branch, FormulaSet more) {
    branch.open |= more & ~branch.done;
    return branch;
}

static void expand(Tableau *tableau, Branch branch, GArray *edges) {
    if (term_is_false(branch.letter) || ++tableau->expansions > MAX_EXPANSIONS) {
        return;
    }
    if (branch.open == 0) {
        add_edge(tableau, &branch, edges);
        return;
    }
    uint32_t id = 0;
    while (!(branch.open & only(id))) {
        id++;
    }
    branch.open &= ~only(id);
    branch.done |= only(id);
    LtlNode node = tableau->ltl->nodes[id];
    FormulaSet rest = 0;
    switch (node.kind) {
    case LTL_TRUE: break;
    case LTL_FALSE: return;
    case LTL_ATOM: branch.letter = term_and(branch.letter, tableau->atoms[node.left]); break;
    case LTL_NOT_ATOM:
        branch.letter = term_and(branch.letter, term_not(tableau->atoms[node.left]));
        break;
    case LTL_AND: rest = only(node.left) | only(node.right); break;
    case LTL_OR:
        expand(tableau, with(branch, only(node.left)), edges);
        rest = only(node.right);
        break;
    case LTL_UNTIL:
        expand(tableau, with(branch, only(node.right)), edges);
        rest = only(node.left);
        branch.next.now |= only(id);
        branch.put_off |= obligation_bit(tableau->promises[id]);
        break;
    case LTL_RELEASE:
        expand(tableau, with(branch, only(node.left) | only(node.right)), edges);
        rest = only(node.right);
        branch.next.now |= only(id);
        break;
    case LTL_NEXT:
    case LTL_DUAL_NEXT:
        *(branch.next.is_last ? &rest : &branch.next.waiting) |= only(node.left);
        break;
    }
    expand(tableau, with(branch, rest), edges);
}

/* Adds the edges for the letters in which the clock has this value. */
static void expand_timed(Tableau *tableau, State state, bool value, GArray *edges) {
    Term clock = tableau->atoms[ltl_clock(tableau->ltl)];
    Branch branch = {.open = state.now | state.waiting,
                     .next = {.clock = value},
                     .letter = value ? clock : term_not(clock)};
    bool is_same_position = value == state.clock && (state.waiting != 0 || state.is_last);
    if (is_same_position || !state.is_last) {
        branch.next.is_last = is_same_position;
        expand(tableau, branch, edges);
    }
    if (is_same_position && !state.is_last) {
        branch.open = state.now;
        branch.next = (State){.waiting = state.waiting, .clock = value};
        branch.put_off = tableau->patience;
        expand(tableau, branch, edges);
    }
}

static void number_promises(Tableau *tableau) {
    FormulaSet used = only(tableau->ltl->root);
    for (uint32_t id = tableau->ltl->node_count; id-- > 0;) {
        LtlNode node = tableau->ltl->nodes[id];
        if ((used & only(id)) && node.kind >= LTL_AND) {
            used |= only(node.left) | only(node.right);
            if (node.kind == LTL_UNTIL) {
                tableau->promises[id] = tableau->automaton->promise_count++;
            }
        }
    }
    if (tableau->ltl->has_next) {
        tableau->patience = obligation_bit(tableau->automaton->promise_count++);
    }
}

static bool is_unary(const Ltl *ltl, LtlNode node) {
    return (node.kind == LTL_UNTIL && ltl->nodes[node.left].kind == LTL_TRUE) ||
           (node.kind == LTL_RELEASE && ltl->nodes[node.left].kind == LTL_FALSE);
}

/* Constraints are made of GF and FG, and stand before the negated property in a conjunction. */
static FormulaSet find_constraints(const Ltl *ltl) {
    LtlNode root = ltl->nodes[ltl->root];
    FormulaSet constraints = 0;
    for (uint32_t id = 0; root.kind == LTL_AND && id <= (root.left | 1U); id++) {
        LtlNode node = ltl->nodes[id];
        if (is_unary(ltl, node) && is_unary(ltl, ltl->nodes[node.right]) &&
            ltl->nodes[node.right].kind != node.kind) {
            constraints |= only(id);
        }
    }
    return constraints;
}

static bool fill(Automaton *automaton, const Ltl *ltl, const Term *atoms) {
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(State));
    Tableau tableau = {.ltl = ltl, .atoms = atoms, .automaton = automaton, .states = states};
    tableau.constraints = find_constraints(ltl);
    number_promises(&tableau);
    if (automaton->promise_count > MAX_PROMISES) {
        return false;
    }
    state_number(&tableau,
                 (State){.now = ltl->nodes[ltl->root].kind == LTL_TRUE ? 0 : only(ltl->root)});
    for (guint i = 0; i < states->len; i++) {
        GArray *edges = g_array_new(false, false, sizeof(AutomatonEdge));
        g_ptr_array_add(automaton->edges, edges);
        State state = g_array_index(states, State, i);
        if (ltl->has_next) {
            expand_timed(&tableau, state, false, edges);
            expand_timed(&tableau, state, true, edges);
        } else {
            expand(&tableau, (Branch){.open = state.now, .letter = term_true()}, edges);
        }
    }
    return tableau.expansions <= MAX_EXPANSIONS;
}

Automaton *automaton_new(const Temporal *temporal, const char **reason) {
    LtlFault fault;
    g_autoptr(Ltl) ltl = ltl_parse(temporal->formula != NULL ? temporal->formula : "true", &fault);
    if (ltl == NULL || ltl_atom_count(ltl) != temporal->atom_count) {
        *reason = "the program's formula is malformed";
        return NULL;
    }
    Automaton *automaton = g_new0(Automaton, 1);
    automaton->edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    if (!fill(automaton, ltl, temporal->atoms)) {
        *reason = "the formula's automaton is too large";
        g_clear_pointer(&automaton, automaton_free);
    }
    return automaton;
}

void automaton_free(Automaton *automaton) {
    if (automaton != NULL) {
        g_ptr_array_unref(automaton->edges);
        g_free(automaton);
    }
}
