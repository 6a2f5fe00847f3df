#include "shared/solver/quick/quick.h"

#include "shared/solver/quick/goals.h"
#include "shared/solver/work.h"

enum { MAX_TERM_DEPTH = 200, MAX_PRODUCT_SPLITS = 24, MAX_CASES = 2 * MAX_QUICK_DIMENSIONS + 1 };

/* One case of a split: two formulas, and low <= left - right <= high. Any may be missing (NULL). */
typedef struct {
    Literal literals[2];
    Term left, right;
    Number low, high;
    Unknown unknown; /* bounded in place of the difference, if `is_of_unknown` */
    bool is_of_unknown;
} Case;

/* Cases of which one must hold, given `reasons`. */
typedef struct {
    Reasons reasons;
    Literal disjunction; /* if it has a term, its arguments are the cases */
    unsigned count;
    Case cases[MAX_CASES];
} Split;

static bool search(Goals *goals, unsigned depth, Reasons *conflict);

static Case case_at(const Split *split, unsigned index) {
    Literal whole = split->disjunction;
    return whole.term == NULL ? split->cases[index]
                              : (Case){.literals = {{whole.term->arguments[index], whole.value}}};
}

static bool enter(Goals *goals, const Case *entered, const Reasons *reasons, Reasons *conflict) {
    for (unsigned i = 0; i < 2 && entered->literals[i].term != NULL; i++) {
        if (!goals_add(goals, entered->literals[i], reasons, conflict)) {
            return false;
        }
    }
    if (entered->is_of_unknown) {
        return simplex_bound(&goals->candidate.simplex, entered->unknown, entered->low,
                             entered->high, reasons, conflict);
    }
    return entered->left == NULL ||
           candidate_bound(&goals->candidate, entered->left, entered->right, entered->low,
                           entered->high, reasons, conflict);
}

/* A conflict that does not rest on its case refutes the other cases too. */
static bool try_cases(Goals *goals, const Split *split, unsigned depth, Reasons *conflict) {
    Simplex *simplex = &goals->candidate.simplex;
    Reasons refuted = split->reasons;
    Reasons chosen = {0};
    simplex->has_failed |= depth == MAX_SPLITS;
    for (unsigned i = 0; i < split->count && !simplex->has_failed; i++) {
        GoalsMark mark = goals_mark(goals);
        Case entered = case_at(split, i);
        reasons_add(&chosen, depth);
        if (enter(goals, &entered, &chosen, conflict) && search(goals, depth + 1, conflict)) {
            return true;
        }
        goals_backtrack(goals, mark);
        if (!reasons_have(conflict, depth)) {
            return false;
        }
        reasons_remove(conflict, depth);
        reasons_unite(&refuted, conflict);
        Literal opposite = {entered.literals[0].term, !entered.literals[0].value};
        if (split->disjunction.term != NULL && !goals_add(goals, opposite, &refuted, conflict)) {
            return false;
        }
    }
    *conflict = refuted;
    return false;
}

static void add_case(Split *split, Case added) { split->cases[split->count++] = added; }

static void add_unequal(Split *split, Term left, Term right) {
    add_case(split, (Case){.left = left, .right = right, .low = 1, .high = NUMBER_MAX});
    add_case(split, (Case){.left = left, .right = right, .low = NUMBER_MIN, .high = -1});
}

static void split_goal(const Goal *goal, Split *split) {
    Term term = goal->literal.term;
    bool value = goal->literal.value;
    split->reasons = goal->reasons;
    if (term->kind == TERM_IS_ZERO) {
        add_unequal(split, term->arguments[0], NULL);
    } else if (term->kind == TERM_SAME || term->kind == TERM_CHOICE) {
        bool is_same = term->kind == TERM_SAME;
        add_case(split,
                 (Case){.literals = {{term->arguments[0], true}, {term->arguments[1], value}}});
        add_case(split, (Case){.literals = {{term->arguments[0], false},
                                            {term->arguments[is_same ? 1 : 2], value != is_same}}});
    } else {
        split->disjunction = goal->literal;
        split->count = term->arity;
    }
}

static bool is_wrong(Candidate *candidate, const Leaf *leaf) {
    return leaf->term->kind != TERM_VARIABLE &&
           candidate_due_value(candidate, leaf->term) != candidate_value(candidate, leaf->term);
}

/* Splits on a choice, or on a select that amounts to one, that has the wrong value. */
static bool split_choice(Goals *goals, Split *split) {
    Candidate *candidate = &goals->candidate;
    for (unsigned i = 0; i < candidate->leaf_count; i++) {
        const Leaf *leaf = &candidate->leaves[i];
        Term term = leaf->term;
        bool chooses = term->kind == TERM_CHOICE || term->kind == TERM_SELECT;
        if (!chooses || leaf->cell.variable != NULL || goals->is_leaf_settled[i] ||
            !is_wrong(candidate, leaf)) {
            continue;
        }
        goals_settle(goals, &goals->is_leaf_settled[i]);
        Term choice = term->kind == TERM_SELECT ? select_lifted(term) : term;
        if (choice->kind != TERM_CHOICE) {
            add_case(split, (Case){.left = term, .right = choice});
            return true;
        }
        bool holds = candidate_value(candidate, choice->arguments[0]) != 0;
        for (; split->count < 2; holds = !holds) {
            add_case(split, (Case){.literals = {{choice->arguments[0], holds}},
                                   .left = term,
                                   .right = choice->arguments[holds ? 1 : 2]});
        }
        return true;
    }
    return false;
}

/* Splits on a variable that is no integer: a quotient if there is one, since they have few values.
 */
static bool split_fraction(Simplex *simplex, Split *split) {
    Unknown chosen = NO_UNKNOWN;
    for (Unknown unknown = (Unknown)simplex_size(simplex); unknown-- > 0;) {
        if (simplex_is_integral(simplex, unknown)) {
            continue;
        }
        Reasons conflict;
        if (simplex_is_indivisible(simplex, unknown, &conflict)) {
            split->reasons = conflict;
            return true;
        }
        if (chosen == NO_UNKNOWN || !simplex->unknowns[chosen].is_reluctant) {
            chosen = unknown;
        }
    }
    if (chosen != NO_UNKNOWN) {
        chosen = simplex_fractional_part(simplex, chosen);
        Number floor = simplex_floor(simplex, chosen);
        Case below = {.low = NUMBER_MIN, .high = floor, .unknown = chosen, .is_of_unknown = true};
        Case above = {
            .low = floor + 1, .high = NUMBER_MAX, .unknown = chosen, .is_of_unknown = true};
        add_case(split, floor >= 0 ? below : above);
        add_case(split, floor >= 0 ? above : below);
    }
    return chosen != NO_UNKNOWN;
}

/* Two reads of one cell have the same value, unless their indices differ. */
static bool split_alias(Candidate *candidate, Split *split) {
    for (unsigned i = 0; i < candidate->leaf_count; i++) {
        const Leaf *leaf = &candidate->leaves[i];
        if (leaf->cell.index_count > 0 && is_wrong(candidate, leaf)) {
            const Leaf *alias = candidate_first_alias(candidate, &leaf->cell);
            for (unsigned j = 0; j < leaf->cell.index_count; j++) {
                if (leaf->cell.indices[j] != alias->cell.indices[j]) {
                    add_unequal(split, leaf->cell.indices[j], alias->cell.indices[j]);
                }
            }
            add_case(split, (Case){.left = leaf->term, .right = alias->term});
            return true;
        }
    }
    return false;
}

/* A product is linear once one factor is fixed. This finds most models, but refutes only products
 * with a factor of few values, so it is tried a few times only. */
static bool split_product(Goals *goals, Split *split) {
    Candidate *candidate = &goals->candidate;
    for (unsigned i = 0; i < candidate->leaf_count; i++) {
        Term term = candidate->leaves[i].term;
        if (term->kind == TERM_PRODUCT && is_wrong(candidate, &candidate->leaves[i])) {
            Number values[] = {candidate_value(candidate, term->arguments[0]),
                               candidate_value(candidate, term->arguments[1])};
            bool fixed = ABS(values[1]) < ABS(values[0]);
            Term value = term_integer(values[fixed]);
            add_case(split, (Case){.literals = {{term_equal(term->arguments[fixed], value), true}},
                                   .left = term,
                                   .right = term_multiply(value, term->arguments[!fixed])});
            add_unequal(split, term->arguments[fixed], value);
            return ++goals->product_splits <= MAX_PRODUCT_SPLITS;
        }
    }
    return false;
}

static bool define_wrong_leaves(Candidate *candidate) {
    bool has_defined = false;
    for (unsigned i = 0, count = candidate->leaf_count; i < count; i++) {
        Leaf *leaf = &candidate->leaves[i];
        TermKind kind = leaf->term->kind;
        if (kind >= TERM_DIV && kind <= TERM_WRAP && !leaf->is_defined &&
            is_wrong(candidate, leaf)) {
            has_defined |= candidate_define(candidate, leaf);
        }
    }
    return has_defined;
}

static bool has_wrong_leaf(Candidate *candidate) {
    for (unsigned i = 0; i < candidate->leaf_count; i++) {
        if (is_wrong(candidate, &candidate->leaves[i])) {
            return true;
        }
    }
    return false;
}

/* True if the candidate has become a model. Else sets `conflict`, unless the simplex has failed. */
static bool search(Goals *goals, unsigned depth, Reasons *conflict) {
    Candidate *candidate = &goals->candidate;
    Survey survey;
    do {
        if (!simplex_solve(&candidate->simplex, conflict)) {
            return false;
        }
        candidate_touch(candidate);
        if (!goals_enforce(goals, &survey, conflict)) {
            return false;
        }
    } while (survey.has_enforced || define_wrong_leaves(candidate));
    if (survey.are_all_met && !has_wrong_leaf(candidate)) {
        return true;
    }
    Split split = {0};
    if (survey.open != NULL) {
        goals_settle(goals, &survey.open->is_settled);
        split_goal(survey.open, &split);
    } else if (!split_choice(goals, &split) && !split_fraction(&candidate->simplex, &split) &&
               !split_alias(candidate, &split) && !split_product(goals, &split)) {
        candidate->simplex.has_failed = true;
    }
    return try_cases(goals, &split, depth, conflict);
}

static bool add_formula(Goals *goals, Term formula, const Reasons *reasons, Reasons *conflict) {
    goals->candidate.simplex.has_failed |= formula->depth > MAX_TERM_DEPTH;
    return !goals->candidate.simplex.has_failed &&
           goals_add(goals, (Literal){formula, true}, reasons, conflict);
}

SolverAnswer quick_check(const QuickQuestion *question, Reasons *core, Solution *solution) {
    static Goals goals; /* large, and of no use between questions */
    goals_reset(&goals);
    bool is_open = true;
    for (size_t i = 0; is_open && i < question->assertion_count; i++) {
        is_open = add_formula(&goals, question->assertions[i], &(Reasons){0}, core);
    }
    for (size_t i = 0; is_open && i < question->assumption_count; i++) {
        Reasons reasons = {0};
        reasons_add(&reasons, reason_of_assumption(i));
        is_open = add_formula(&goals, question->assumptions[i], &reasons, core);
    }
    bool is_satisfied = is_open && search(&goals, 0, core);
    if (is_satisfied) {
        solution_read(solution, &goals.candidate);
    }
    work_add(WORK_OF_QUICK_QUESTION + (goals.candidate.simplex.work * WORK_OF_SIMPLEX_STEP));
    if (goals.candidate.simplex.has_failed) {
        return SOLVER_UNKNOWN;
    }
    return is_satisfied ? SOLVER_SAT : SOLVER_UNSAT;
}
