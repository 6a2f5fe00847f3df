#include "shared/solver/quick/goals.h"

void goals_reset(Goals *goals) {
    goals_backtrack(goals, (GoalsMark){0, 0, goals->candidate.simplex.change_count});
    goals->product_splits = 0;
    candidate_reset(&goals->candidate);
}

GoalsMark goals_mark(const Goals *goals) {
    return (GoalsMark){goals->count, goals->settled_count, goals->candidate.simplex.change_count};
}

void goals_backtrack(Goals *goals, GoalsMark mark) {
    goals->count = mark.count;
    while (goals->settled_count > mark.settled_count) {
        *goals->settled[--goals->settled_count] = false;
    }
    simplex_backtrack(&goals->candidate.simplex, mark.change_count);
}

void goals_settle(Goals *goals, bool *is_settled) {
    *is_settled = true;
    goals->settled[goals->settled_count++] = is_settled;
}

static Literal without_negation(Literal literal) {
    return literal.term->kind == TERM_NOT ? (Literal){literal.term->arguments[0], !literal.value}
                                          : literal;
}

static const Goal *find(Goals *goals, Term term, bool value) {
    unsigned index = candidate_note(&goals->candidate, term)->goals[value];
    const Goal *goal = &goals->list[index];
    return index < goals->count && goal->literal.term == term && goal->literal.value == value
               ? goal
               : NULL;
}

bool goals_add(Goals *goals, Literal literal, const Reasons *reasons, Reasons *conflict) {
    literal = without_negation(literal);
    Term term = literal.term;
    Simplex *simplex = &goals->candidate.simplex;
    simplex->has_failed |= goals->count == MAX_GOALS || ++simplex->work > WORK_LIMIT;
    if (term->kind == TERM_CONSTANT || simplex->has_failed) {
        *conflict = *reasons;
        return !simplex->has_failed && (term->value != 0) == literal.value;
    }
    if (term->kind == (literal.value ? TERM_AND : TERM_OR)) {
        bool is_open = true;
        for (uint32_t i = 0; is_open && i < term->arity; i++) {
            is_open =
                goals_add(goals, (Literal){term->arguments[i], literal.value}, reasons, conflict);
        }
        return is_open;
    }
    const Goal *opposite = find(goals, term, !literal.value);
    if (opposite != NULL) {
        *conflict = *reasons;
        reasons_unite(conflict, &opposite->reasons);
        return false;
    }
    if (find(goals, term, literal.value) == NULL) {
        candidate_note(&goals->candidate, term)->goals[literal.value] = (uint16_t)goals->count;
        goals->list[goals->count++] = (Goal){literal, false, *reasons};
    }
    return true;
}

/* How many cases of a disjunction no goal contradicts. The last of them goes to `left`, and the
 * reasons against the others to `reasons`. */
static unsigned count_cases(Goals *goals, Literal disjunction, Literal *left, Reasons *reasons) {
    unsigned count = 0;
    for (uint32_t i = 0; i < disjunction.term->arity; i++) {
        Literal part =
            without_negation((Literal){disjunction.term->arguments[i], disjunction.value});
        const Goal *opposite = find(goals, part.term, !part.value);
        if (opposite != NULL) {
            reasons_unite(reasons, &opposite->reasons);
        } else {
            *left = part;
            count++;
        }
    }
    goals->candidate.simplex.work += disjunction.term->arity;
    return count;
}

/* Sets `cases` to how many the goal has. If that is at most 1, it has been enforced. */
static bool enforce(Goals *goals, const Goal *goal, unsigned *cases, Reasons *conflict) {
    Candidate *candidate = &goals->candidate;
    Term term = goal->literal.term;
    bool value = goal->literal.value;
    Reasons reasons = goal->reasons;
    Literal left = {term_false(), true};
    *cases = 1;
    switch (term->kind) {
    case TERM_AT_MOST_ZERO:
        return candidate_bound(candidate, term->arguments[0], NULL, value ? NUMBER_MIN : 1,
                               value ? 0 : NUMBER_MAX, &reasons, conflict);
    case TERM_IS_ZERO:
        *cases = value ? 1 : 2;
        return !value ||
               candidate_bound(candidate, term->arguments[0], NULL, 0, 0, &reasons, conflict);
    case TERM_VARIABLE:
    case TERM_SELECT:
        left = (Literal){term->kind == TERM_SELECT ? select_lifted(term) : term, value};
        return left.term != term
                   ? goals_add(goals, left, &reasons, conflict)
                   : candidate_bound(candidate, term, NULL, value, value, &reasons, conflict);
    case TERM_AND:
    case TERM_OR:
        *cases = count_cases(goals, goal->literal, &left, &reasons);
        return *cases > 1 || goals_add(goals, left, &reasons, conflict);
    default: *cases = 2; return true;
    }
}

bool goals_enforce(Goals *goals, Survey *survey, Reasons *conflict) {
    *survey = (Survey){.are_all_met = true};
    unsigned fewest = UINT32_MAX;
    goals->candidate.simplex.work += goals->count / 2;
    for (unsigned i = 0; i < goals->count; i++) {
        Goal *goal = &goals->list[i];
        if ((candidate_value(&goals->candidate, goal->literal.term) != 0) == goal->literal.value) {
            continue;
        }
        survey->are_all_met = false;
        unsigned cases = 0;
        if (goal->is_settled) {
            continue;
        }
        if (!enforce(goals, goal, &cases, conflict)) {
            return false;
        }
        if (cases <= 1) {
            goals_settle(goals, &goal->is_settled);
            survey->has_enforced = true;
        } else if (cases <= fewest) {
            fewest = cases;
            survey->open = goal;
        }
    }
    return true;
}
