#include "portfolio/refine/proof/valuation.h"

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

struct Valuer {
    const Program *program;
    Memo *memos; /* by term id */
    uint32_t memo_count;
    uint32_t place_count;
    uint64_t evaluation;
    const Valuation *valuation;
    bool has_failed;
};

Valuer *valuer_new(const Program *program) {
    Valuer *valuer = g_new0(Valuer, 1);
    valuer->program = program;
    return valuer;
}

void valuer_free(Valuer *valuer) {
    g_free(valuer->memos);
    g_free(valuer);
}

static Memo *memo_of(Valuer *valuer, Term term) {
    if (term->id >= valuer->memo_count) {
        uint32_t count = term_count() + term_count() / 2;
        valuer->memos = g_renew(Memo, valuer->memos, count);
        memset(valuer->memos + valuer->memo_count, 0, (count - valuer->memo_count) * sizeof(Memo));
        valuer->memo_count = count;
    }
    return &valuer->memos[term->id];
}

static Term assigned_value(Valuer *valuer, Term variable) {
    uint32_t place = memo_of(valuer, variable)->place;
    const Valuation *valuation = valuer->valuation;
    return valuation != NULL && place < valuation->count ? valuation->values[place] : NULL;
}

static Number clamp(const Valuer *valuer, Term variable, Number value) {
    const Variable *declared = program_variable(valuer->program, variable->symbol.variable);
    return sort_leaf(variable->sort) == SORT_BOOLEAN ? value
                                                     : CLAMP(value, declared->low, declared->high);
}

static Number evaluate(Valuer *valuer, Term term);

/* The integer or Boolean that `count` selects, the last index first, take out of `term`. */
static Number evaluate_cell(Valuer *valuer, Term term, Number *indices, unsigned count) {
    while (count > 0 || term->kind == TERM_SELECT) {
        Term const *arguments = term->arguments;
        switch (term->kind) {
        case TERM_SELECT:
            valuer->has_failed |= count == MAX_DIMENSIONS;
            count = MIN(count + 1, MAX_DIMENSIONS);
            indices[count - 1] = evaluate(valuer, arguments[1]);
            term = arguments[0];
            break;
        case TERM_STORE: {
            bool hits = evaluate(valuer, arguments[1]) == indices[count - 1];
            count -= hits;
            term = arguments[hits ? 2 : 0];
            break;
        }
        case TERM_FILLED:
            count--;
            term = arguments[0];
            break;
        case TERM_CHOICE: term = arguments[evaluate(valuer, arguments[0]) != 0 ? 1 : 2]; break;
        default: {
            Term value = assigned_value(valuer, term);
            return clamp(valuer, term,
                         value == NULL ? 0 : evaluate_cell(valuer, value, indices, count));
        }
        }
        if (valuer->has_failed) {
            return 0;
        }
    }
    return evaluate(valuer, term);
}

static Term ground_variable(Term variable, void *context) {
    Valuer *valuer = context;
    Term value = assigned_value(valuer, variable);
    if (value == NULL) {
        value = sort_leaf(variable->sort) == SORT_BOOLEAN
                    ? term_false()
                    : term_integer(clamp(valuer, variable, 0));
    }
    while (value->sort != variable->sort) {
        value = term_filled(value);
    }
    return value;
}

/* The slow way, for whole arrays. */
static Term ground(Valuer *valuer, Term term) {
    return term_substitute(term, ground_variable, valuer);
}

static Number evaluate_operation(Valuer *valuer, Term term) {
    Term const *arguments = term->arguments;
    Number result = term->value;
    switch (term->kind) {
    case TERM_SUM:
        for (uint32_t i = 0; i < term->arity; i++) {
            Number summand = evaluate(valuer, arguments[i]);
            valuer->has_failed |= !operation_add_summand(term, i, summand, &result);
        }
        return result;
    case TERM_AND:
    case TERM_OR:
        for (uint32_t i = 0; i < term->arity; i++) {
            if ((evaluate(valuer, arguments[i]) != 0) == (term->kind == TERM_OR)) {
                return term->kind == TERM_OR;
            }
        }
        return term->kind == TERM_AND;
    case TERM_CHOICE:
        return evaluate(valuer, arguments[evaluate(valuer, arguments[0]) != 0 ? 1 : 2]);
    case TERM_SELECT: return evaluate_cell(valuer, term, (Number[MAX_DIMENSIONS]){0}, 0);
    default: break;
    }
    if (sort_dimensions(arguments[0]->sort) > 0) {
        Term same = ground(valuer, term);
        valuer->has_failed |= !term_is_constant(same);
        return same->value;
    }
    Number left = evaluate(valuer, arguments[0]);
    Number right = term->arity > 1 ? evaluate(valuer, arguments[1]) : 0;
    valuer->has_failed |= !operation_apply(term, left, right, &result);
    return result;
}

static Number evaluate(Valuer *valuer, Term term) {
    if (term->kind == TERM_CONSTANT) {
        return term->value;
    }
    if (term->kind == TERM_VARIABLE) {
        Term value = assigned_value(valuer, term);
        return clamp(valuer, term, value == NULL ? 0 : value->value);
    }
    if (term->depth < REMEMBERED_DEPTH) {
        return evaluate_operation(valuer, term);
    }
    if (memo_of(valuer, term)->evaluation != valuer->evaluation) {
        Number value = evaluate_operation(valuer, term);
        *memo_of(valuer, term) = (Memo){0, valuer->evaluation, value};
    }
    return memo_of(valuer, term)->value;
}

/* False if the term is beyond the valuer. */
static bool evaluate_in(Valuer *valuer, const Valuation *valuation, Term term, Number *value) {
    valuer->valuation = valuation;
    valuer->evaluation++;
    valuer->has_failed = term->depth > MAX_DEPTH;
    *value = valuer->has_failed ? 0 : evaluate(valuer, term);
    return !valuer->has_failed;
}

bool valuer_holds(Valuer *valuer, const Valuation *valuation, Term formula) {
    Number value = 0;
    return evaluate_in(valuer, valuation, formula, &value) && value != 0;
}

static Term value_in(Valuer *valuer, const Valuation *valuation, Term term) {
    if (term->variable_mask == 0) {
        return term;
    }
    if (sort_dimensions(term->sort) > 0) {
        valuer->valuation = valuation;
        return ground(valuer, term);
    }
    Number value = 0;
    if (!evaluate_in(valuer, valuation, term, &value)) {
        return NULL;
    }
    return term->sort == SORT_BOOLEAN ? term_boolean(value != 0) : term_integer(value);
}

Valuation *valuer_update(Valuer *valuer, const Valuation *from, uint32_t count,
                         const Update *updates) {
    for (uint32_t i = 0; i < count; i++) {
        Memo *memo = memo_of(valuer, updates[i].variable);
        memo->place = memo->place != 0 ? memo->place : ++valuer->place_count;
    }
    uint32_t places = valuer->place_count + 1;
    Valuation *result = g_malloc0(sizeof(Valuation) + places * sizeof(Term));
    if (from != NULL) {
        memcpy(result, from, sizeof(Valuation) + from->count * sizeof(Term));
    }
    result->count = places;
    for (uint32_t i = 0; i < count; i++) {
        Term value = value_in(valuer, from, updates[i].value);
        result->values[memo_of(valuer, updates[i].variable)->place] = value;
    }
    return result;
}
