/* Expressions as terms. A value of an uninterpreted type is an integer; a map with several indices,
 * like a function without a body, is an array of arrays; a Boolean index is 0 or 1. */
#include "shared/frontend/boogie/lowering.h"
#include "shared/term/shapes.h"

enum { MAX_DIMENSIONS = 32 };

static unsigned dimensions_of(const Type *type) {
    return type->kind == TYPE_MAP ? type->indices->len + dimensions_of(type->element) : 0;
}

static bool has_index(const Type *type, TypeKind kind) {
    for (; type->kind == TYPE_MAP; type = type->element) {
        for (unsigned i = 0; i < type->indices->len; i++) {
            if (((const Type *)list_at(type->indices, i))->kind == kind) {
                return true;
            }
        }
    }
    return false;
}

static const Type *leaf_of(const Type *type) {
    return type->kind == TYPE_MAP ? leaf_of(type->element) : type;
}

/* NULL if values of the type are modelled. */
static const char *why_unmodelled(const Type *type) {
    if (leaf_of(type)->kind == TYPE_REAL || has_index(type, TYPE_REAL)) {
        return "real numbers";
    }
    if (leaf_of(type)->kind == TYPE_BITS || has_index(type, TYPE_BITS)) {
        return "bit-vectors";
    }
    if (has_index(type, TYPE_MAP)) {
        return "a map whose index is a map";
    }
    return dimensions_of(type) > MAX_DIMENSIONS ? "a map with too many indices" : NULL;
}

static Sort sort_with_dimensions(Sort sort, unsigned dimensions) {
    return dimensions ? sort_array_of(sort_with_dimensions(sort, dimensions - 1)) : sort;
}

Sort lower_sort(const Type *type) {
    return sort_with_dimensions(leaf_of(type)->kind == TYPE_BOOL ? SORT_BOOLEAN : SORT_INTEGER,
                                MIN(dimensions_of(type), MAX_DIMENSIONS));
}

static Term any_term(Sort sort) {
    if (sort_dimensions(sort) > 0) {
        return term_filled(any_term(sort_element(sort)));
    }
    return sort == SORT_BOOLEAN ? term_false() : term_integer(0);
}

/* Bars the step in hand, and returns a term that lets the work go on. */
static Term give_up(Lowering *lowering, const Expression *expression, const char *reason) {
    lowering->unmodelled = lowering->unmodelled ? lowering->unmodelled : reason;
    return any_term(lower_sort(expression->type));
}

static Term new_variable(Lowering *lowering, const char *name, Sort sort, VariableKind kind) {
    bool is_boolean = sort_leaf(sort) == SORT_BOOLEAN;
    Variable variable = {
        .name = name,
        .sort = sort,
        .kind = kind,
        .routine = kind == VARIABLE_LOCAL ? lowering->routine : NO_ID,
        .low = is_boolean ? 0 : NUMBER_MIN,
        .high = is_boolean ? 1 : NUMBER_MAX,
        .is_named_in_source = kind != VARIABLE_INPUT,
    };
    return program_term(lowering->program, program_add_variable(lowering->program, &variable));
}

static Term variable_for(Lowering *lowering, const void *key, const char *name, Sort sort,
                         VariableKind kind) {
    GHashTable *table = kind == VARIABLE_SHARED ? lowering->shared : lowering->locals;
    Term variable = g_hash_table_lookup(table, key);
    if (!variable) {
        variable = new_variable(lowering, name, sort, kind);
        g_hash_table_insert(table, (void *)key, (void *)variable);
    }
    return variable;
}

Term lower_variable(Lowering *lowering, const Binder *binder) {
    bool is_shared = binder->kind == BINDER_GLOBAL || binder->kind == BINDER_CONSTANT;
    return variable_for(lowering, binder, binder->name, lower_sort(binder->type),
                        is_shared ? VARIABLE_SHARED : VARIABLE_LOCAL);
}

Term lower_arbitrary(Lowering *lowering, const Binder *binder) {
    lowering_spend(lowering, binder->position);
    Term input = new_variable(lowering, binder->name, lower_sort(binder->type), VARIABLE_INPUT);
    g_hash_table_insert(lowering->stand_ins, (void *)binder, (void *)input);
    return input;
}

Term lower_fixed_map(Lowering *lowering, const char *name) {
    name = g_intern_string(name);
    return variable_for(lowering, name, name, sort_array_of(SORT_INTEGER), VARIABLE_SHARED);
}

static Term select_all(Term array, const Term *indices, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        array = term_select(array, term_as_integer(indices[i]));
    }
    return array;
}

static Term store_all(Term array, const Term *indices, unsigned count, Term element) {
    if (count == 0) {
        return element;
    }
    Term index = term_as_integer(indices[0]);
    return term_store(array, index,
                      store_all(term_select(array, index), indices + 1, count - 1, element));
}

/* As in SMT-LIB, the result for a divisor of 0 is some fixed function of the dividend. */
static Term lower_division(Lowering *lowering, ExpressionKind kind, Term dividend, Term divisor) {
    bool is_quotient = kind == EXPRESSION_DIVIDE;
    Term result = is_quotient ? term_div(dividend, divisor) : term_mod(dividend, divisor);
    Term is_zero = term_equal(divisor, term_integer(0));
    if (term_is_false(is_zero)) {
        return result;
    }
    Term by_zero = lower_fixed_map(lowering, is_quotient ? "div by 0" : "mod by 0");
    return term_choice(is_zero, term_select(by_zero, dividend), result);
}

static Term apply_uninterpreted(Lowering *lowering, const Expression *application,
                                const Term *arguments) {
    const Function *function = application->function;
    unsigned count = function->parameters->len;
    for (unsigned i = 0; i < count; i++) {
        if (sort_dimensions(arguments[i]->sort) > 0) {
            return give_up(lowering, application, "a function of a map that has no body");
        }
    }
    if (count > MAX_DIMENSIONS) {
        return give_up(lowering, application, "a function with too many parameters");
    }
    Sort sort = sort_with_dimensions(lower_sort(function->result), count);
    return select_all(variable_for(lowering, function, function->name, sort, VARIABLE_SHARED),
                      arguments, count);
}

static Term apply(Lowering *lowering, const Expression *application, const Term *arguments) {
    Function *function = application->function;
    if (function->is_opaque) {
        return give_up(lowering, application, "a function that is defined in SMT-LIB");
    }
    if (!function->body) {
        return apply_uninterpreted(lowering, application, arguments);
    }
    if (!g_hash_table_add(lowering->in_progress, function)) {
        return give_up(lowering, application, "a recursive function");
    }
    for (unsigned i = 0; i < function->parameters->len; i++) {
        g_hash_table_insert(lowering->stand_ins, list_at(function->parameters, i),
                            (void *)arguments[i]);
    }
    Term result = lower_expression(lowering, function->body);
    g_hash_table_remove(lowering->in_progress, function);
    return result;
}

static Term combine(Lowering *lowering, const Expression *expression, const Term *terms) {
    unsigned count = expression->operands->len;
    switch (expression->kind) {
    case EXPRESSION_NOT: return term_not(terms[0]);
    case EXPRESSION_NEGATE: return term_scale(-1, terms[0]);
    case EXPRESSION_OLD: return terms[0];
    case EXPRESSION_FILLED: return term_filled(terms[0]);
    case EXPRESSION_IMPLIES: return term_implies(terms[0], terms[1]);
    case EXPRESSION_AND: return term_and(terms[0], terms[1]);
    case EXPRESSION_OR: return term_or(terms[0], terms[1]);
    case EXPRESSION_IFF:
    case EXPRESSION_EQUAL:
        /* The arrays might differ at an index other than 0 and 1. */
        return has_index(operand(expression, 0)->type, TYPE_BOOL)
                   ? give_up(lowering, expression, "equality of maps with a Boolean index")
                   : term_equal(terms[0], terms[1]);
    case EXPRESSION_LESS: return term_less(terms[0], terms[1]);
    case EXPRESSION_AT_MOST: return term_at_most(terms[0], terms[1]);
    case EXPRESSION_ADD: return term_add(terms[0], terms[1]);
    case EXPRESSION_SUBTRACT: return term_subtract(terms[0], terms[1]);
    case EXPRESSION_MULTIPLY: return term_multiply(terms[0], terms[1]);
    case EXPRESSION_DIVIDE:
    case EXPRESSION_MODULO: return lower_division(lowering, expression->kind, terms[0], terms[1]);
    case EXPRESSION_CHOICE: return term_choice(terms[0], terms[1], terms[2]);
    case EXPRESSION_SELECT: return select_all(terms[0], terms + 1, count - 1);
    case EXPRESSION_STORE: return store_all(terms[0], terms + 1, count - 2, terms[count - 1]);
    case EXPRESSION_APPLY: return apply(lowering, expression, terms);
    default: g_assert_not_reached(); /* the rest have operands or results that are not modelled */
    }
}

static Term lower_modelled(Lowering *lowering, const Expression *expression) {
    Number value = 0;
    switch (expression->kind) {
    case EXPRESSION_INTEGER:
        return number_parse(expression->text, &value)
                   ? term_integer(value)
                   : give_up(lowering, expression, "a literal of more than 127 bits");
    case EXPRESSION_TRUE: return term_true();
    case EXPRESSION_FALSE: return term_false();
    case EXPRESSION_NAME: {
        Term stand_in = g_hash_table_lookup(lowering->stand_ins, expression->binder);
        return stand_in ? stand_in : lower_variable(lowering, expression->binder);
    }
    case EXPRESSION_QUANTIFIER: return give_up(lowering, expression, "a quantifier");
    case EXPRESSION_LAMBDA: return give_up(lowering, expression, "a lambda expression");
    default: {
        const Term *terms = lower_expressions(lowering, expression->operands);
        return lowering->unmodelled ? give_up(lowering, expression, NULL)
                                    : combine(lowering, expression, terms);
    }
    }
}

Term lower_expression(Lowering *lowering, const Expression *expression) {
    const char *reason = why_unmodelled(expression->type);
    lowering_spend(lowering, expression->position);
    unit_descend(lowering->unit, expression->position);
    Term term =
        reason ? give_up(lowering, expression, reason) : lower_modelled(lowering, expression);
    unit_ascend(lowering->unit);
    return term;
}

Term *lower_expressions(Lowering *lowering, const List *expressions) {
    Term *terms = unit_own(lowering->unit, g_new(Term, expressions->len), g_free);
    for (unsigned i = 0; i < expressions->len; i++) {
        terms[i] = lower_expression(lowering, list_at(expressions, i));
    }
    return terms;
}

static Note assignment_note(Lowering *lowering, Position position, const Expression *target,
                            Term value) {
    Note note = {.position = position, .name = target_name(target)->text, .value = value};
    if (target->kind == EXPRESSION_SELECT) {
        bool has_one_index =
            target->operands->len == 2 && operand(target, 0)->kind == EXPRESSION_NAME;
        note.index = has_one_index ? lower_expression(lowering, operand(target, 1)) : NULL;
        g_autofree char *name = g_strconcat(note.name, has_one_index ? "[]" : "[...]", NULL);
        note.name = g_intern_string(name);
    }
    return note;
}

void lower_assignment(Lowering *lowering, Position position, const Expression *target, Term value) {
    step_note(lowering, assignment_note(lowering, position, target, value));
    for (; target->kind == EXPRESSION_SELECT; target = operand(target, 0)) {
        const Term *terms = lower_expressions(lowering, target->operands);
        if (lowering->unmodelled) {
            return;
        }
        value = store_all(terms[0], terms + 1, target->operands->len - 1, value);
    }
    step_assign(lowering, lower_variable(lowering, target->binder), value);
}

Term lower_where_clauses(Lowering *lowering, const List *binders) {
    Term all = term_true();
    for (unsigned i = 0; i < binders->len; i++) {
        const Binder *binder = list_at(binders, i);
        all = binder->where ? term_and(all, lower_expression(lowering, binder->where)) : all;
    }
    return all;
}
