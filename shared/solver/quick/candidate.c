#include "shared/solver/quick/candidate.h"

#include "shared/run/operation.h"

enum { MAX_SUMMANDS = 64 };

void candidate_reset(Candidate *candidate) {
    simplex_reset(&candidate->simplex);
    candidate->question++;
    candidate->version++;
    candidate->note_count = candidate->leaf_count = candidate->difference_count = 0;
}

static Number fail(Candidate *candidate) {
    candidate->simplex.has_failed = true;
    return 0;
}

TermNote *candidate_note(Candidate *candidate, Term term) {
    for (uint32_t place = term->id;; place += 61) {
        TermNote *note = &candidate->notes[place % TERM_NOTES];
        bool is_void = note->question != candidate->question;
        if (!is_void && note->term == term) {
            return note;
        }
        if (is_void || candidate->note_count > TERM_NOTES / 2) {
            candidate->simplex.has_failed |= ++candidate->note_count > TERM_NOTES / 2;
            *note =
                (TermNote){.term = term, .question = candidate->question, .unknown = NO_UNKNOWN};
            return note;
        }
    }
}

/* The same select with another array at its bottom. */
static Term select_from(Term select, Term bottom, Term array) {
    return select == bottom ? array
                            : term_select(select_from(select->arguments[0], bottom, array),
                                          select->arguments[1]);
}

Term select_lifted(Term select) {
    Term inner = select;
    while (inner->arguments[0]->kind == TERM_SELECT) {
        inner = inner->arguments[0];
    }
    Term const *parts = inner->arguments[0]->arguments;
    Term index = inner->arguments[1];
    switch (inner->arguments[0]->kind) {
    case TERM_STORE:
        return term_choice(term_equal(index, parts[1]), select_from(select, inner, parts[2]),
                           select_from(select, inner, term_select(parts[0], index)));
    case TERM_CHOICE:
        return term_choice(parts[0], select_from(select, inner, term_select(parts[1], index)),
                           select_from(select, inner, term_select(parts[2], index)));
    case TERM_FILLED: return select_from(select, inner, parts[0]);
    default: return select;
    }
}

/* Its variable is NULL if the term is no variable or cell. */
static Cell cell_of(Candidate *candidate, Term term) {
    Cell cell = {0};
    Term array = term;
    for (; array->kind == TERM_SELECT; array = array->arguments[0]) {
        cell.index_count++;
    }
    if (array->kind != TERM_VARIABLE || cell.index_count > MAX_QUICK_DIMENSIONS) {
        candidate->simplex.has_failed |= array->kind == TERM_VARIABLE;
        return (Cell){0};
    }
    cell.variable = array;
    for (unsigned i = cell.index_count; i-- > 0; term = term->arguments[0]) {
        cell.indices[i] = term->arguments[1];
    }
    return cell;
}

const Leaf *candidate_first_alias(Candidate *candidate, const Cell *cell) {
    candidate->simplex.work += candidate->leaf_count / 4;
    for (const Leaf *leaf = candidate->leaves; leaf < candidate->leaves + candidate->leaf_count;
         leaf++) {
        bool is_alias = leaf->cell.variable == cell->variable;
        for (unsigned i = 0; is_alias && i < cell->index_count; i++) {
            is_alias = candidate_value(candidate, leaf->cell.indices[i]) ==
                       candidate_value(candidate, cell->indices[i]);
        }
        if (is_alias) {
            return leaf;
        }
    }
    return NULL;
}

static Number select_value(Candidate *candidate, Term select) {
    Cell cell = cell_of(candidate, select);
    if (cell.variable != NULL) {
        const Leaf *alias = candidate_first_alias(candidate, &cell);
        return alias == NULL ? 0 : simplex_floor(&candidate->simplex, alias->unknown);
    }
    Term lifted = select_lifted(select);
    candidate->simplex.work += 20;
    return lifted == select ? fail(candidate) : candidate_value(candidate, lifted);
}

Number candidate_due_value(Candidate *candidate, Term leaf) {
    Term const *arguments = leaf->arguments;
    Number result = leaf->value;
    switch (leaf->kind) {
    case TERM_VARIABLE: return sort_dimensions(leaf->sort) > 0 ? fail(candidate) : 0;
    case TERM_SUM:
        for (uint32_t i = 0; i < leaf->arity; i++) {
            if (!operation_add_summand(leaf, i, candidate_value(candidate, arguments[i]),
                                       &result)) {
                return fail(candidate);
            }
        }
        return result;
    case TERM_AND:
    case TERM_OR:
        for (uint32_t i = 0; i < leaf->arity; i++) {
            if ((candidate_value(candidate, arguments[i]) != 0) == (leaf->kind == TERM_OR)) {
                return leaf->kind == TERM_OR;
            }
        }
        return leaf->kind == TERM_AND;
    case TERM_CHOICE:
        return candidate_value(candidate,
                               arguments[candidate_value(candidate, arguments[0]) ? 1 : 2]);
    case TERM_SELECT: return select_value(candidate, leaf);
    default: {
        Number left = candidate_value(candidate, arguments[0]);
        Number right = leaf->arity > 1 ? candidate_value(candidate, arguments[1]) : 0;
        return operation_apply(leaf, left, right, &result) ? result : fail(candidate);
    }
    }
}

Number candidate_value(Candidate *candidate, Term term) {
    if (term->kind == TERM_CONSTANT) {
        return term->value == NUMBER_MIN ? fail(candidate) : term->value;
    }
    if (sort_dimensions(term->sort) > 0 || candidate->simplex.has_failed) {
        return fail(candidate);
    }
    TermNote *note = candidate_note(candidate, term);
    if (note->version != candidate->version) {
        candidate->simplex.work++;
        note->value = note->unknown != NO_UNKNOWN
                          ? simplex_floor(&candidate->simplex, note->unknown)
                          : candidate_due_value(candidate, term);
        note->version = candidate->version;
    }
    return note->value;
}

/* A sum of active leaves. */
typedef struct {
    unsigned count;
    Number factors[MAX_SUMMANDS];
    Unknown summands[MAX_SUMMANDS];
} Combination;

static void add_term(Candidate *candidate, Combination *combination, int sign, Term term);

/* A cell's indices become active first, so that comparing cells never needs another comparison. */
static Unknown activate(Candidate *candidate, Term term) {
    if (candidate_note(candidate, term)->unknown != NO_UNKNOWN) {
        return candidate_note(candidate, term)->unknown;
    }
    Cell cell = cell_of(candidate, term);
    for (unsigned i = 0; i < cell.index_count; i++) {
        add_term(candidate, NULL, 1, cell.indices[i]);
    }
    bool is_boolean = term->sort == SORT_BOOLEAN;
    Unknown unknown = simplex_add_column(&candidate->simplex, candidate_value(candidate, term),
                                         is_boolean ? 0 : term->low, is_boolean ? 1 : term->high);
    if (!candidate->simplex.has_failed) {
        candidate->leaves[candidate->leaf_count++] = (Leaf){term, unknown, false, cell};
        candidate_note(candidate, term)->unknown = unknown;
    }
    return unknown;
}

static void add_summand(Candidate *candidate, Combination *combination, Number factor,
                        Unknown summand) {
    if (combination != NULL && combination->count == MAX_SUMMANDS) {
        fail(candidate);
    } else if (combination != NULL) {
        combination->factors[combination->count] = factor;
        combination->summands[combination->count++] = summand;
    }
}

/* Activates the term's leaves, and adds them to `combination` unless that is NULL. */
static void add_term(Candidate *candidate, Combination *combination, int sign, Term term) {
    if (term->kind == TERM_SUM) {
        for (uint32_t i = 0; i < term->arity; i++) {
            Unknown summand = activate(candidate, term->arguments[i]);
            add_summand(candidate, combination, sign * term->coefficients[i], summand);
        }
    } else if (term->kind != TERM_CONSTANT) {
        add_summand(candidate, combination, sign, activate(candidate, term));
    }
}

static Number constant_of(Term term) {
    return term != NULL && (term->kind == TERM_SUM || term->kind == TERM_CONSTANT) ? term->value
                                                                                   : 0;
}

static Difference difference_of(Candidate *candidate, Term left, Term right) {
    for (unsigned i = 0; i < candidate->difference_count; i++) {
        if (candidate->differences[i].left == left && candidate->differences[i].right == right) {
            return candidate->differences[i];
        }
    }
    Combination sum;
    sum.count = 0;
    add_term(candidate, &sum, 1, left);
    if (right != NULL) {
        add_term(candidate, &sum, -1, right);
    }
    if (sum.count == 1 && (sum.factors[0] == 1 || sum.factors[0] == -1)) {
        return (Difference){left, right, sum.summands[0], (int)sum.factors[0]};
    }
    Unknown row = simplex_add_row(&candidate->simplex, sum.count, sum.factors, sum.summands,
                                  NUMBER_MIN, NUMBER_MAX);
    Difference difference = {left, right, row, 1};
    if (!candidate->simplex.has_failed) {
        candidate->differences[candidate->difference_count++] = difference;
    }
    return difference;
}

/* (bound - left + right) * sign, where NUMBER_MIN and NUMBER_MAX are no bound. */
static Number shifted(Candidate *candidate, Number bound, Number left, Number right, int sign) {
    if (bound == NUMBER_MIN || bound == NUMBER_MAX) {
        return (bound == NUMBER_MAX) == (sign > 0) ? NUMBER_MAX : NUMBER_MIN;
    }
    bool fits = left != NUMBER_MIN && number_add(bound, -left, &bound) &&
                number_add(bound, right, &bound) && bound * sign != NUMBER_MAX;
    return fits ? bound * sign : fail(candidate);
}

bool candidate_bound(Candidate *candidate, Term left, Term right, Number low, Number high,
                     const Reasons *reasons, Reasons *conflict) {
    Difference difference = difference_of(candidate, left, right);
    low = shifted(candidate, low, constant_of(left), constant_of(right), difference.sign);
    high = shifted(candidate, high, constant_of(left), constant_of(right), difference.sign);
    return !candidate->simplex.has_failed &&
           simplex_bound(&candidate->simplex, difference.unknown, MIN(low, high), MAX(low, high),
                         reasons, conflict);
}

/* The number that a leaf divides its argument by, or 0 if that is no positive constant. */
static Number modulus_of(Term term) {
    if (term->kind == TERM_WRAP) {
        return number_power_of_two(term->width);
    }
    bool divides = term->kind == TERM_DIV || term->kind == TERM_MOD;
    return divides && term_is_constant(term->arguments[1]) ? MAX(term->arguments[1]->value, 0) : 0;
}

/* argument = modulus * quotient + remainder. The leaf's own bounds confine a wrap or remainder. */
bool candidate_define(Candidate *candidate, Leaf *leaf) {
    Simplex *simplex = &candidate->simplex;
    Number modulus = modulus_of(leaf->term);
    if (modulus == 0 || leaf->is_defined) {
        return false;
    }
    leaf->is_defined = true;
    Term argument = leaf->term->arguments[0];
    bool is_quotient = leaf->term->kind == TERM_DIV;
    Combination sum;
    sum.count = 0;
    add_term(candidate, &sum, 1, argument);
    add_summand(candidate, &sum, is_quotient ? -modulus : -1, leaf->unknown);
    if (!is_quotient) {
        Unknown quotient = simplex_add_column(simplex, 0, NUMBER_MIN, NUMBER_MAX);
        simplex->unknowns[quotient].is_reluctant = true;
        add_summand(candidate, &sum, -modulus, quotient);
    }
    simplex_add_row(simplex, sum.count, sum.factors, sum.summands,
                    shifted(candidate, 0, constant_of(argument), 0, 1),
                    shifted(candidate, is_quotient ? modulus - 1 : 0, constant_of(argument), 0, 1));
    return true;
}
