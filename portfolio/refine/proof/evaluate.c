#include "portfolio/refine/proof/evaluate.h"

#include <string.h>

#include "shared/run/operation.h"

enum {
    MAX_DEPTH = 200,
    MAX_DIMENSIONS = 4,
    /* Terms at least this deep are evaluated once, however often they are shared. */
    REMEMBERED_DEPTH = 4,
};

struct Valuation {
    uint32_t count;
    Term values[]; /* without variables, by the variable's place; NULL if not assigned */
};

typedef struct {
    uint32_t place; /* of a variable in valuations, from 1 */
    uint64_t evaluation;
    Number value; /* in that evaluation */
} Memo;

struct Evaluator {
    const Program *program;
    Memo *memos; /* by term id */
    uint32_t memo_count;
    uint32_t place_count;
    uint64_t evaluation;
    const Valuation *valuation;
    bool has_failed;
};

Evaluator *evaluator_new(const Program *program) {
    Evaluator *evaluator = g_new0(Evaluator, 1);
    evaluator->program = program;
    return evaluator;
}

void evaluator_free(Evaluator *evaluator) {
    g_free(evaluator->memos);
    g_free(evaluator);
}

static Memo *memo_of(Evaluator *evaluator, Term term) {
    if (term->id >= evaluator->memo_count) {
        uint32_t count = term_count() + term_count() / 2;
        evaluator->memos = g_renew(Memo, evaluator->memos, count);
        memset(evaluator->memos + evaluator->memo_count, 0,
               (count - evaluator->memo_count) * sizeof(Memo));
        evaluator->memo_count = count;
    }
    return &evaluator->memos[term->id];
}

static Term assigned_value(Evaluator *evaluator, Term variable) {
    uint32_t place = memo_of(evaluator, variable)->place;
    const Valuation *valuation = evaluator->valuation;
    return valuation != NULL && place < valuation->count ? valuation->values[place] : NULL;
}

static Number clamp(const Evaluator *evaluator, Term variable, Number value) {
    const Variable *declared = program_variable(evaluator->program, variable->symbol.variable);
    return sort_leaf(variable->sort) == SORT_BOOLEAN ? value
                                                     : CLAMP(value, declared->low, declared->high);
}

static Number evaluate(Evaluator *evaluator, Term term);

/* The integer or Boolean that `count` selects, the last index first, take out of `term`. */
static Number evaluate_cell(Evaluator *evaluator, Term term, Number *indices, unsigned count) {
    while (count > 0 || term->kind == TERM_SELECT) {
        Term const *arguments = term->arguments;
        switch (term->kind) {
        case TERM_SELECT:
            evaluator->has_failed |= count == MAX_DIMENSIONS;
            count = MIN(count + 1, MAX_DIMENSIONS);
            indices[count - 1] = evaluate(evaluator, arguments[1]);
            term = arguments[0];
            break;
        case TERM_STORE: {
            bool hits = evaluate(evaluator, arguments[1]) == indices[count - 1];
            count -= hits;
            term = arguments[hits ? 2 : 0];
            break;
        }
        case TERM_FILLED:
            count--;
            term = arguments[0];
            break;
        case TERM_CHOICE: term = arguments[evaluate(evaluator, arguments[0]) != 0 ? 1 : 2]; break;
        default: {
            Term value = assigned_value(evaluator, term);
            return clamp(evaluator, term,
                         value == NULL ? 0 : evaluate_cell(evaluator, value, indices, count));
        }
        }
        if (evaluator->has_failed) {
            return 0;
        }
    }
    return evaluate(evaluator, term);
}

static Term ground_variable(Term variable, void *context) {
    Evaluator *evaluator = context;
    Term value = assigned_value(evaluator, variable);
    if (value == NULL) {
        value = sort_leaf(variable->sort) == SORT_BOOLEAN
                    ? term_false()
                    : term_integer(clamp(evaluator, variable, 0));
    }
    while (value->sort != variable->sort) {
        value = term_filled(value);
    }
    return value;
}

/* The slow way, for whole arrays. */
static Term ground(Evaluator *evaluator, Term term) {
    return term_substitute(term, ground_variable, evaluator);
}

static Number evaluate_operation(Evaluator *evaluator, Term term) {
    Term const *arguments = term->arguments;
    Number result = term->value;
    switch (term->kind) {
    case TERM_SUM:
        for (uint32_t i = 0; i < term->arity; i++) {
            Number summand = evaluate(evaluator, arguments[i]);
            evaluator->has_failed |= !operation_add_summand(term, i, summand, &result);
        }
        return result;
    case TERM_AND:
    case TERM_OR:
        for (uint32_t i = 0; i < term->arity; i++) {
            if ((evaluate(evaluator, arguments[i]) != 0) == (term->kind == TERM_OR)) {
                return term->kind == TERM_OR;
            }
        }
        return term->kind == TERM_AND;
    case TERM_CHOICE:
        return evaluate(evaluator, arguments[evaluate(evaluator, arguments[0]) != 0 ? 1 : 2]);
    case TERM_SELECT: return evaluate_cell(evaluator, term, (Number[MAX_DIMENSIONS]){0}, 0);
    default: break;
    }
    if (sort_dimensions(arguments[0]->sort) > 0) {
        Term same = ground(evaluator, term);
        evaluator->has_failed |= !term_is_constant(same);
        return same->value;
    }
    Number left = evaluate(evaluator, arguments[0]);
    Number right = term->arity > 1 ? evaluate(evaluator, arguments[1]) : 0;
    evaluator->has_failed |= !operation_apply(term, left, right, &result);
    return result;
}

static Number evaluate(Evaluator *evaluator, Term term) {
    if (term->kind == TERM_CONSTANT) {
        return term->value;
    }
    if (term->kind == TERM_VARIABLE) {
        Term value = assigned_value(evaluator, term);
        return clamp(evaluator, term, value == NULL ? 0 : value->value);
    }
    if (term->depth < REMEMBERED_DEPTH) {
        return evaluate_operation(evaluator, term);
    }
    if (memo_of(evaluator, term)->evaluation != evaluator->evaluation) {
        Number value = evaluate_operation(evaluator, term);
        *memo_of(evaluator, term) = (Memo){0, evaluator->evaluation, value};
    }
    return memo_of(evaluator, term)->value;
}

/* False if the term is beyond the evaluator. */
static bool evaluate_in(Evaluator *evaluator, const Valuation *valuation, Term term, Number *value) {
    evaluator->valuation = valuation;
    evaluator->evaluation++;
    evaluator->has_failed = term->depth > MAX_DEPTH;
    *value = evaluator->has_failed ? 0 : evaluate(evaluator, term);
    return !evaluator->has_failed;
}

bool evaluator_holds(Evaluator *evaluator, const Valuation *valuation, Term formula) {
    Number value = 0;
    return evaluate_in(evaluator, valuation, formula, &value) && value != 0;
}

static Term value_in(Evaluator *evaluator, const Valuation *valuation, Term term) {
    if (term->variable_mask == 0) {
        return term;
    }
    if (sort_dimensions(term->sort) > 0) {
        evaluator->valuation = valuation;
        return ground(evaluator, term);
    }
    Number value = 0;
    if (!evaluate_in(evaluator, valuation, term, &value)) {
        return NULL;
    }
    return term->sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
}

Valuation *evaluator_update(Evaluator *evaluator, const Valuation *from, uint32_t count,
                            const Update *updates) {
    for (uint32_t i = 0; i < count; i++) {
        Memo *memo = memo_of(evaluator, updates[i].variable);
        memo->place = memo->place != 0 ? memo->place : ++evaluator->place_count;
    }
    uint32_t places = evaluator->place_count + 1;
    Valuation *result = g_malloc0(sizeof(Valuation) + places * sizeof(Term));
    if (from != NULL) {
        memcpy(result, from, sizeof(Valuation) + from->count * sizeof(Term));
    }
    result->count = places;
    for (uint32_t i = 0; i < count; i++) {
        Term value = value_in(evaluator, from, updates[i].value);
        result->values[memo_of(evaluator, updates[i].variable)->place] = value;
    }
    return result;
}
