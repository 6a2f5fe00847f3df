/* A term on a tape: how many of its subterms are new, each of those, and then its own place. */
#include "shared/message/tape.h"

/* Terms in normal form hardly need flattening, so input that does is refused before it costs much.
 */
enum { MAX_EXPANSION = 1 << 22, MAX_SORT = UINT8_MAX - 2 };

static uint32_t term_place(const Tape *tape, Term term) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(tape->term_places, term));
}

/* Everything but the lists. */
static void transfer_head(Tape *tape, struct TermNode *node) {
    node->kind = (TermKind)tape_choice(tape, node->kind, TERM_FILLED);
    if (node->kind == TERM_CONSTANT || node->kind == TERM_VARIABLE) {
        node->sort = (Sort)tape_choice(tape, node->sort, MAX_SORT);
    } else {
        node->arity = tape_length(tape, node->arity, 1);
    }
    if (node->kind == TERM_CONSTANT || node->kind == TERM_SUM) {
        tape_number(tape, &node->value);
    } else if (node->kind == TERM_VARIABLE) {
        tape_id(tape, &node->symbol.variable);
        tape_thread(tape, &node->symbol.owner);
        tape_id(tape, &node->symbol.version);
    } else if (node->kind == TERM_WRAP || node->kind == TERM_BIT_AND) {
        node->width = (uint8_t)tape_choice(tape, node->width, 64);
        tape_flag(tape, &node->is_signed);
    }
}

static bool is_unwritten(Term term, void *tape) { return term_place(tape, term) == 0; }

static void give_place(Term term, void *context) {
    Tape *tape = context;
    g_hash_table_insert(tape->term_places, (gpointer)term, GUINT_TO_POINTER(tape->terms->len));
    g_ptr_array_add(tape->terms, (gpointer)term);
}

static void write_term(Tape *tape, Term term) {
    guint first = tape->terms->len;
    if (term != NULL) {
        term_walk(term, is_unwritten, give_place, tape);
    }
    tape_length(tape, tape->terms->len - first, 1);
    for (guint place = first; place < tape->terms->len; place++) {
        struct TermNode node = *(Term)g_ptr_array_index(tape->terms, place);
        transfer_head(tape, &node);
        for (uint32_t i = 0; i < node.arity; i++) {
            tape_choice(tape, term_place(tape, node.arguments[i]), UINT32_MAX);
            if (node.kind == TERM_SUM) {
                tape_number(tape, &(Number){node.coefficients[i]});
            }
        }
    }
    tape_choice(tape, term_place(tape, term), UINT32_MAX);
}

static bool are_all(Term node, Sort sort) {
    for (uint32_t i = 0; i < node->arity; i++) {
        if (node->arguments[i]->sort != sort) {
            return false;
        }
    }
    return true;
}

static bool is_cell(Term node) {
    return sort_dimensions(node->arguments[0]->sort) > 0 &&
           node->arguments[1]->sort == SORT_INTEGER;
}

static bool is_well_sorted(Term node) {
    const Term *parts = node->arguments;
    switch (node->kind) {
    case TERM_CONSTANT:
        return node->sort == SORT_INTEGER ||
               (node->sort == SORT_BOOLEAN && (node->value == 0 || node->value == 1));
    case TERM_VARIABLE: return true;
    case TERM_SUM: return are_all(node, SORT_INTEGER);
    case TERM_PRODUCT:
    case TERM_DIV:
    case TERM_MOD: return node->arity == 2 && are_all(node, SORT_INTEGER);
    case TERM_WRAP: return node->arity == 1 && node->width > 0 && are_all(node, SORT_INTEGER);
    case TERM_BIT_AND: return node->arity == 2 && node->width > 0 && are_all(node, SORT_INTEGER);
    case TERM_POWER_OF_TWO:
    case TERM_IS_ZERO:
    case TERM_AT_MOST_ZERO: return node->arity == 1 && are_all(node, SORT_INTEGER);
    case TERM_SAME: return node->arity == 2 && parts[0]->sort == parts[1]->sort;
    case TERM_NOT: return node->arity == 1 && are_all(node, SORT_BOOLEAN);
    case TERM_AND:
    case TERM_OR: return are_all(node, SORT_BOOLEAN);
    case TERM_CHOICE:
        return node->arity == 3 && parts[0]->sort == SORT_BOOLEAN &&
               parts[1]->sort == parts[2]->sort;
    case TERM_SELECT: return node->arity == 2 && is_cell(node);
    case TERM_STORE:
        return node->arity == 3 && is_cell(node) && sort_element(parts[0]->sort) == parts[2]->sort;
    case TERM_FILLED: return node->arity == 1 && parts[0]->sort <= MAX_SORT;
    }
    return false;
}

static bool is_known_variable(const Program *program, Term node) {
    return program == NULL ||
           (node->symbol.variable < program->variables->len &&
            program_variable(program, node->symbol.variable)->sort == node->sort);
}

static Term build(Tape *tape, Term node) {
    if (node->kind == TERM_VARIABLE) {
        tape_require(tape, is_known_variable(tape->program, node),
                     "a variable is not the program's");
        return term_variable(node->symbol, node->sort);
    }
    if (node->kind == TERM_CONSTANT) {
        return node->sort == SORT_INTEGER ? term_integer(node->value)
                                          : term_boolean(node->value != 0);
    }
    return term_rebuild(node, node->arguments);
}

static Term read_place(Tape *tape) {
    return g_ptr_array_index(tape->terms, tape_choice(tape, 0, tape->terms->len - 1));
}

static void read_node(Tape *tape) {
    struct TermNode node = {0};
    transfer_head(tape, &node);
    g_autofree Term *arguments = g_new(Term, node.arity);
    g_autofree Number *coefficients = g_new0(Number, node.kind == TERM_SUM ? node.arity : 0);
    for (uint32_t i = 0; i < node.arity; i++) {
        arguments[i] = read_place(tape);
        if (arguments[i] == NULL) {
            tape_require(tape, false, "an argument is missing");
            return;
        }
        if (node.kind == TERM_SUM) {
            tape_number(tape, &coefficients[i]);
        }
        bool is_flattened = node.kind == TERM_SUM || node.kind == TERM_AND || node.kind == TERM_OR;
        tape->expansion +=
            is_flattened && arguments[i]->kind == node.kind ? arguments[i]->arity : 0;
    }
    node.arguments = arguments;
    node.coefficients = coefficients;
    if (tape_require(tape, is_well_sorted(&node), "a term is ill-sorted") &&
        tape_require(tape, tape->expansion <= MAX_EXPANSION,
                     "the terms are far from normal form")) {
        g_ptr_array_add(tape->terms, (gpointer)build(tape, &node));
    }
}

void tape_term(Tape *tape, Term *term) {
    if (!tape->is_reading) {
        write_term(tape, *term);
        return;
    }
    for (uint32_t left = tape_length(tape, 0, 1); left > 0 && tape->fault == NULL; left--) {
        read_node(tape);
    }
    *term = read_place(tape);
}
