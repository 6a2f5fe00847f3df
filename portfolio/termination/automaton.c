#include "portfolio/termination/automaton.h"

#include "shared/program/ltl.h"

enum { MAX_EXPANSIONS = 100000 };

/* A bit for each node of the formula. */
__extension__ typedef unsigned __int128 FormulaSet;

typedef struct {
    const Ltl *ltl;
    const Term *atoms;
    Automaton *automaton;
    GArray *states;                   /* FormulaSet */
    unsigned promises[MAX_LTL_NODES]; /* the bit of each "until" that the root has */
    unsigned expansions;
} Tableau;

/* One way to satisfy a state, while it is being chosen. */
typedef struct {
    FormulaSet open, done, next;
    Term letter;
    Obligations put_off;
} Branch;

static FormulaSet only(uint32_t node) { return (FormulaSet)1 << node; }

static uint32_t state_number(Tableau *tableau, FormulaSet set) {
    /* What a "release" of the set demands at once need not be listed beside it. */
    for (uint32_t id = 0; id < tableau->ltl->node_count; id++) {
        if ((set & only(id)) && tableau->ltl->nodes[id].kind == LTL_RELEASE) {
            set &= ~only(tableau->ltl->nodes[id].right);
        }
    }
    for (guint i = 0; i < tableau->states->len; i++) {
        if (g_array_index(tableau->states, FormulaSet, i) == set) {
            return i;
        }
    }
    g_array_append_val(tableau->states, set);
    return tableau->states->len - 1;
}

static void add_edge(Tableau *tableau, const Branch *branch, GArray *edges) {
    Obligations all = obligation_bit(tableau->automaton->promise_count) - 1;
    AutomatonEdge edge = {branch->letter, state_number(tableau, branch->next),
                          all & ~branch->put_off};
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
        branch.next |= only(id);
        branch.put_off |= obligation_bit(tableau->promises[id]);
        break;
    case LTL_RELEASE:
        expand(tableau, with(branch, only(node.left) | only(node.right)), edges);
        rest = only(node.right);
        branch.next |= only(id);
        break;
    }
    expand(tableau, with(branch, rest), edges);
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
}

static bool fill(Automaton *automaton, const Ltl *ltl, const Term *atoms) {
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(FormulaSet));
    Tableau tableau = {.ltl = ltl, .atoms = atoms, .automaton = automaton, .states = states};
    number_promises(&tableau);
    if (automaton->promise_count > MAX_PROMISES) {
        return false;
    }
    state_number(&tableau, ltl->nodes[ltl->root].kind == LTL_TRUE ? 0 : only(ltl->root));
    for (guint i = 0; i < states->len; i++) {
        GArray *edges = g_array_new(false, false, sizeof(AutomatonEdge));
        g_ptr_array_add(automaton->edges, edges);
        expand(&tableau,
               (Branch){.open = g_array_index(states, FormulaSet, i), .letter = term_true()},
               edges);
    }
    return tableau.expansions <= MAX_EXPANSIONS;
}

Automaton *automaton_new(const Temporal *temporal, const char **reason) {
    LtlFault fault;
    g_autoptr(Ltl) ltl = ltl_parse(temporal->formula != NULL ? temporal->formula : "true", &fault);
    if (ltl == NULL || ltl->has_next || ltl->atoms->len != temporal->atom_count) {
        *reason = ltl != NULL && ltl->has_next ? "unsupported: the operator X"
                                               : "the program's formula is malformed";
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
