#include "shared/run/evaluator.h"

#include "shared/run/operation.h"

typedef struct {
    Term term; /* NULL once the value has been given away */
    Value value;
} Known;

struct Evaluator {
    VariableReader read;
    void *context;
    GArray *known;    /* Known */
    uint32_t *places; /* by term id: where in `known` its value may be */
    uint32_t place_count;
};

static const Value lost = {.precision = VALUE_LOST};

Evaluator *evaluator_new(VariableReader read, void *context) {
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){read, context, g_array_new(FALSE, FALSE, sizeof(Known)), NULL, 0};
    return evaluator;
}

void evaluator_forget(Evaluator *evaluator) {
    for (guint i = 0; i < evaluator->known->len; i++) {
        value_release(g_array_index(evaluator->known, Known, i).value);
    }
    g_array_set_size(evaluator->known, 0);
}

void evaluator_free(Evaluator *evaluator) {
    evaluator_forget(evaluator);
    g_array_unref(evaluator->known);
    g_free(evaluator->places);
    g_free(evaluator);
}

static Known *find(const Evaluator *evaluator, Term term) {
    uint32_t place = evaluator->places[term->id];
    if (place >= evaluator->known->len) {
        return NULL;
    }
    Known *known = &g_array_index(evaluator->known, Known, place);
    return known->term == term ? known : NULL;
}

static bool is_unknown(Term term, void *evaluator) { return find(evaluator, term) == NULL; }
static void compute_and_keep(Term term, void *context);

/* The result is borrowed. */
static Value operand(Evaluator *evaluator, Term term) {
    if (is_unknown(term, evaluator)) {
        term_walk(term, is_unknown, compute_and_keep, evaluator);
    }
    return find(evaluator, term)->value;
}

/* Sums and products go on modulo 2^128, since a wrap above them may need no more. */
static Value compute_sum(Evaluator *evaluator, Term sum) {
    Value total = value_of_number(sum->value);
    for (uint32_t i = 0; i < sum->arity; i++) {
        Value part = operand(evaluator, sum->arguments[i]);
        bool overflows = __builtin_mul_overflow(part.number, sum->coefficients[i], &part.number);
        overflows |= __builtin_add_overflow(total.number, part.number, &total.number);
        total.precision = MAX(total.precision, part.precision);
        total.precision = MAX(total.precision, overflows ? VALUE_LOW_BITS : VALUE_EXACT);
    }
    return total;
}

static Value compute_operation(Evaluator *evaluator, Term term) {
    Value left = operand(evaluator, term->arguments[0]);
    Value right = operand(evaluator, term->arguments[term->arity - 1]);
    Precision precision = MAX(left.precision, right.precision);
    Value result = {.precision = precision};
    if (term->kind == TERM_PRODUCT) {
        bool overflows = __builtin_mul_overflow(left.number, right.number, &result.number);
        result.precision = MAX(precision, overflows ? VALUE_LOW_BITS : VALUE_EXACT);
        return result;
    }
    bool needs_low_bits_only = term->kind == TERM_WRAP || term->kind == TERM_BIT_AND;
    if (precision > (needs_low_bits_only ? VALUE_LOW_BITS : VALUE_EXACT)) {
        return lost;
    }
    if (term->kind == TERM_SAME) {
        return value_of_number(value_equal(left, right));
    }
    return operation_apply(term, left.number, right.number, &result.number)
               ? value_of_number(result.number)
               : lost;
}

static Value compute_junction(Evaluator *evaluator, Term term) {
    bool decisive = term->kind == TERM_OR;
    Value result = value_of_number(!decisive);
    for (uint32_t i = 0; i < term->arity; i++) {
        Value member = operand(evaluator, term->arguments[i]);
        if (member.precision != VALUE_EXACT) {
            result = lost;
        } else if (member.number == decisive) {
            return member;
        }
    }
    return result;
}

/* An inner store gives its value away, so that a long chain of them works on one array in place. */
static Value take_array(Evaluator *evaluator, Term term) {
    Value array = operand(evaluator, term);
    if (term->kind != TERM_STORE) {
        return value_retain(array);
    }
    *find(evaluator, term) = (Known){NULL, lost};
    return array;
}

static Value compute_from_parts(Evaluator *evaluator, Term term) {
    Value parts[3] = {0};
    for (uint32_t i = term->arity; i-- > 0;) {
        parts[i] = i == 0 && term->kind == TERM_STORE
                       ? take_array(evaluator, term->arguments[0])
                       : value_retain(operand(evaluator, term->arguments[i]));
    }
    if (parts[0].precision != VALUE_EXACT || parts[1].precision != VALUE_EXACT ||
        parts[2].precision != VALUE_EXACT) {
        value_release(parts[0]);
        value_release(parts[2]);
        return lost;
    }
    if (term->kind == TERM_SELECT) {
        Value element = value_retain(value_select(parts[0], parts[1].number));
        value_release(parts[0]);
        return element;
    }
    return term->kind == TERM_STORE ? value_store(parts[0], parts[1].number, parts[2])
                                    : value_filled(parts[0]);
}

static Value compute_choice(Evaluator *evaluator, Term choice) {
    Value condition = operand(evaluator, choice->arguments[0]);
    return condition.precision != VALUE_EXACT
               ? lost
               : value_retain(operand(evaluator, choice->arguments[condition.number ? 1 : 2]));
}

static Value compute(Evaluator *evaluator, Term term) {
    switch (term->kind) {
    case TERM_CONSTANT: return value_of_number(term->value);
    case TERM_VARIABLE: return value_retain(evaluator->read(term, evaluator->context));
    case TERM_SUM: return compute_sum(evaluator, term);
    case TERM_AND:
    case TERM_OR: return compute_junction(evaluator, term);
    case TERM_CHOICE: return compute_choice(evaluator, term);
    case TERM_SELECT:
    case TERM_STORE:
    case TERM_FILLED: return compute_from_parts(evaluator, term);
    default: return compute_operation(evaluator, term);
    }
}

static void compute_and_keep(Term term, void *context) {
    Evaluator *evaluator = context;
    Known known = {term, compute(evaluator, term)};
    evaluator->places[term->id] = evaluator->known->len;
    g_array_append_val(evaluator->known, known);
}

Value evaluator_run(Evaluator *evaluator, Term term) {
    if (term_is_constant(term)) {
        return value_of_number(term->value);
    }
    if (term->id >= evaluator->place_count) {
        evaluator_forget(evaluator);
        g_free(evaluator->places);
        evaluator->place_count = MAX(term_count(), evaluator->place_count * 2);
        evaluator->places = g_new0(uint32_t, evaluator->place_count);
    }
    return value_retain(operand(evaluator, term));
}
