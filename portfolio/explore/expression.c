#include "portfolio/explore/expression.h"

#include "portfolio/explore/array.h"

void calculator_init(Calculator *calculator, const Layout *layout, Chooser *chooser) {
    *calculator = (Calculator){.epoch = 1,
                               .layout = layout,
                               .chooser = chooser,
                               .expressions = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    pool_init(&calculator->arrays);
}

void calculator_release(Calculator *calculator) {
    g_hash_table_unref(calculator->expressions);
    g_free(calculator->stores);
    pool_release(&calculator->arrays);
}

static void compile_variable(const Calculator *calculator, Expression *expression) {
    VariableId id = expression->term->symbol.variable;
    const Variable *variable = program_variable(calculator->layout->program, id);
    if (variable_is_input(variable)) {
        expression->has_inputs = true;
        return;
    }
    expression->bank = variable->kind == VARIABLE_SHARED ? BANK_SHARED : BANK_FRAME;
    expression->slot = calculator->layout->slots[id];
    g_assert(expression->slot != NO_ID);
}

static void compile_coefficients(Expression *sum) {
    sum->constant = value_from_number(sum->term->value);
    sum->is_wide = !value_is_plain(sum->constant);
    for (uint32_t i = 0; i < sum->arity; i++) {
        sum->operands[i].coefficient = value_from_number(sum->term->coefficients[i]);
        sum->is_wide |= !value_is_plain(sum->operands[i].coefficient);
    }
}

/* So that a connective which the state decides draws nothing. */
static void put_inputs_last(Expression *connective) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < connective->arity; i++) {
        Expression *operand = connective->operands[i].expression;
        if (!operand->has_inputs) {
            connective->operands[i].expression = connective->operands[front].expression;
            connective->operands[front++].expression = operand;
        }
    }
}

Expression *expression_compile(Calculator *calculator, Term term) {
    Expression *expression = g_hash_table_lookup(calculator->expressions, term);
    if (expression) {
        return expression;
    }
    expression = g_malloc0(sizeof *expression + term->arity * sizeof expression->operands[0]);
    expression->term = term;
    expression->kind = (uint8_t)term->kind;
    expression->arity = term->arity;
    for (uint32_t i = 0; i < term->arity; i++) {
        expression->operands[i].expression = expression_compile(calculator, term->arguments[i]);
        expression->has_inputs |= expression->operands[i].expression->has_inputs;
    }
    if (term->kind == TERM_CONSTANT) {
        expression->value = value_from_number(term->value);
        expression->epoch = UINT64_MAX;
    } else if (term->kind == TERM_VARIABLE) {
        compile_variable(calculator, expression);
    } else if (term->kind == TERM_SUM) {
        compile_coefficients(expression);
    } else if (term->kind == TERM_AND || term->kind == TERM_OR) {
        put_inputs_last(expression);
    }
    g_hash_table_insert(calculator->expressions, (gpointer)term, expression);
    return expression;
}

Value calculator_draw(Calculator *calculator, VariableId variable) {
    Draw draw = {variable, calculator->chooser->draw(calculator->chooser, variable)};
    if (calculator->draws) {
        g_array_append_val(calculator->draws, draw);
    }
    return draw.value;
}

static inline Value operand(Calculator *calculator, const Expression *expression, uint32_t index) {
    return evaluate(calculator, expression->operands[index].expression);
}

/* The general case. Operands that were evaluated before are remembered, and cost nothing. */
__attribute__((noinline)) static Value by_terms(Calculator *calculator,
                                                const Expression *expression) {
    g_autofree Term *arguments = g_new(Term, expression->arity);
    for (uint32_t i = 0; i < expression->arity; i++) {
        arguments[i] = value_to_term(&calculator->arrays, operand(calculator, expression, i),
                                     expression->operands[i].expression->term->sort);
    }
    return value_from_term(&calculator->arrays, term_rebuild(expression->term, arguments));
}

__attribute__((always_inline)) static inline Value sum(Calculator *calculator,
                                                       const Expression *expression) {
    Value total = expression->constant;
    bool is_wide = expression->is_wide;
    for (uint32_t i = 0; i < expression->arity; i++) {
        Value summand = operand(calculator, expression, i);
        is_wide |= !value_is_plain(summand);
        is_wide |= __builtin_mul_overflow(summand, expression->operands[i].coefficient, &summand);
        is_wide |= __builtin_add_overflow(total, summand, &total);
    }
    return is_wide || !value_is_plain(total) ? by_terms(calculator, expression) : total;
}

static Value unary(Calculator *calculator, const Expression *expression, Value value) {
    Term term = expression->term;
    if (!value_is_plain(value)) {
        return by_terms(calculator, expression);
    }
    if (term->kind == TERM_WRAP) {
        return value_from_number(number_wrap(value, term->width, term->is_signed));
    }
    return value >= 0 && value < 64 ? value_from_number(number_power_of_two((unsigned)value)) : 0;
}

static Value binary(Calculator *calculator, const Expression *expression) {
    Value left = operand(calculator, expression, 0);
    Value right = operand(calculator, expression, 1);
    if (expression->kind == TERM_SAME && left == right) {
        return 1;
    }
    if (!value_is_plain(left) || !value_is_plain(right)) {
        return by_terms(calculator, expression);
    }
    switch (expression->kind) {
    case TERM_SAME: return 0;
    case TERM_PRODUCT: return value_from_number((Number)left * right);
    case TERM_DIV: return right == 0 ? 0 : value_from_number(number_div(left, right));
    case TERM_MOD: return right == 0 ? left : value_from_number(number_mod(left, right));
    default: return value_from_number(number_wrap(left & right, expression->term->width, false));
    }
}

/* `deciding` is the value of an operand that decides the connective: 0 for and, 1 for or. */
static inline Value connective(Calculator *calculator, const Expression *expression,
                               Value deciding) {
    bool is_symbolic = false;
    for (uint32_t i = 0; i < expression->arity; i++) {
        Value value = operand(calculator, expression, i);
        if (value == deciding) {
            return deciding;
        }
        is_symbolic |= !value_is_plain(value);
    }
    return is_symbolic ? by_terms(calculator, expression) : !deciding;
}

static inline Value choice(Calculator *calculator, const Expression *expression) {
    Value condition = operand(calculator, expression, 0);
    condition = calculator->is_in_guard ? condition : calculator_settle(calculator, condition);
    return value_is_plain(condition) ? operand(calculator, expression, condition ? 1 : 2)
                                     : by_terms(calculator, expression);
}

static Value store(Calculator *calculator, Value array, Value index, Value element) {
    if (calculator->arrays.keeps_copies) {
        return array_store(&calculator->arrays, array, index, element);
    }
    if (!calculator->stores) {
        calculator->stores = g_new0(Store, REMEMBERED_STORES);
    }
    uint64_t hash =
        hash_mix(hash_mix(hash_mix(0, (uint64_t)array), (uint64_t)index), (uint64_t)element);
    Store *known = &calculator->stores[hash % REMEMBERED_STORES];
    if (known->array != array || known->index != index || known->element != element) {
        *known =
            (Store){array, index, element, array_store(&calculator->arrays, array, index, element)};
    }
    return known->result;
}

static Value select_or_store(Calculator *calculator, const Expression *expression) {
    Value array = operand(calculator, expression, 0);
    Value index = calculator_settle(calculator, operand(calculator, expression, 1));
    if (!value_is_plain(index)) {
        return by_terms(calculator, expression);
    }
    return expression->kind == TERM_SELECT
               ? array_select(&calculator->arrays, array, index)
               : store(calculator, array, index, operand(calculator, expression, 2));
}

/* The side of a comparison. A sum is seldom shared, so it is not worth remembering. */
static inline Value side(Calculator *calculator, const Expression *comparison) {
    Expression *expression = comparison->operands[0].expression;
    return expression->kind == TERM_SUM ? sum(calculator, expression)
                                        : evaluate(calculator, expression);
}

static inline Value compute(Calculator *calculator, const Expression *expression) {
    Value value = 0;
    switch (expression->kind) {
    case TERM_VARIABLE: return calculator_draw(calculator, expression->term->symbol.variable);
    case TERM_SUM: return sum(calculator, expression);
    case TERM_IS_ZERO:
    case TERM_NOT:
        value = side(calculator, expression);
        return value_is_plain(value) ? value == 0 : by_terms(calculator, expression);
    case TERM_AT_MOST_ZERO:
        value = side(calculator, expression);
        return value_is_plain(value) ? value <= 0 : by_terms(calculator, expression);
    case TERM_AND: return connective(calculator, expression, 0);
    case TERM_OR: return connective(calculator, expression, 1);
    case TERM_CHOICE: return choice(calculator, expression);
    case TERM_SELECT:
    case TERM_STORE: return select_or_store(calculator, expression);
    case TERM_FILLED: return array_filled(&calculator->arrays, operand(calculator, expression, 0));
    case TERM_WRAP:
    case TERM_POWER_OF_TWO:
        return unary(calculator, expression, operand(calculator, expression, 0));
    default: return binary(calculator, expression);
    }
}

Value expression_compute(Calculator *calculator, Expression *expression) {
    expression->value = compute(calculator, expression);
    expression->epoch = calculator->epoch;
    return expression->value;
}
