/* Ultimate lets an attribute define a function in SMT-LIB: {:smtdefined "(mod a 2)"} by a term over
 * its parameters, {:builtin "mod"} by an operator. This turns such text into an expression. */
#include <string.h>

#include "shared/frontend/boogie/syntax.h"

typedef struct {
    Unit *unit;
    const Function *function;
    const char *next;
} Reader;

typedef struct {
    const char *name;
    ExpressionKind kind;
    unsigned arity; /* 0: two or more, grouped from the left */
    bool is_mirrored;
} Operator;

static const Operator operators[] = {
    {"not", EXPRESSION_NOT, 1, false},       {"-", EXPRESSION_NEGATE, 1, false},
    {"and", EXPRESSION_AND, 0, false},       {"or", EXPRESSION_OR, 0, false},
    {"=>", EXPRESSION_IMPLIES, 2, false},    {"=", EXPRESSION_EQUAL, 2, false},
    {"<", EXPRESSION_LESS, 2, false},        {">", EXPRESSION_LESS, 2, true},
    {"<=", EXPRESSION_AT_MOST, 2, false},    {">=", EXPRESSION_AT_MOST, 2, true},
    {"+", EXPRESSION_ADD, 0, false},         {"-", EXPRESSION_SUBTRACT, 0, false},
    {"*", EXPRESSION_MULTIPLY, 0, false},    {"div", EXPRESSION_DIVIDE, 0, false},
    {"mod", EXPRESSION_MODULO, 2, false},    {"ite", EXPRESSION_CHOICE, 3, false},
    {"select", EXPRESSION_SELECT, 2, false}, {"store", EXPRESSION_STORE, 3, false},
};

static Expression *node(const Reader *reader, ExpressionKind kind, Expression *first,
                        Expression *second) {
    return expression_new(reader->unit, kind, reader->function->position, first, second);
}

static Expression *leaf(const Reader *reader, ExpressionKind kind, const char *text) {
    Expression *expression = node(reader, kind, NULL, NULL);
    expression->text = text;
    return expression;
}

static bool skip(Reader *reader, const char *text) {
    reader->next += strspn(reader->next, " \t");
    bool is_there = strncmp(reader->next, text, strlen(text)) == 0;
    reader->next += is_there ? strlen(text) : 0;
    return is_there;
}

static const char *read_word(Reader *reader) {
    skip(reader, "");
    g_autofree char *word = g_strndup(reader->next, strcspn(reader->next, " \t()\""));
    reader->next += strlen(word);
    return g_intern_string(word);
}

static Expression *read_atom(Reader *reader) {
    const char *word = read_word(reader);
    if (*word && !word[strspn(word, "0123456789")]) {
        return leaf(reader, EXPRESSION_INTEGER, word);
    }
    if (g_str_equal(word, "true") || g_str_equal(word, "false")) {
        return leaf(reader, *word == 't' ? EXPRESSION_TRUE : EXPRESSION_FALSE, word);
    }
    for (unsigned i = 0; i < reader->function->parameters->len; i++) {
        if (((const Binder *)list_at(reader->function->parameters, i))->name == word) {
            return leaf(reader, EXPRESSION_NAME, word);
        }
    }
    return NULL;
}

static Expression *apply(const Reader *reader, const char *name, List *operands) {
    for (const Operator *known = operators; known < operators + G_N_ELEMENTS(operators); known++) {
        bool fits = known->arity ? operands->len == known->arity : operands->len >= 2;
        if (!fits || !g_str_equal(known->name, name)) {
            continue;
        }
        if (known->is_mirrored) {
            return node(reader, known->kind, list_at(operands, 1), list_at(operands, 0));
        }
        Expression *result = node(reader, known->kind, NULL, NULL);
        result->operands = operands;
        for (unsigned i = 1; known->arity == 0 && i < operands->len; i++) {
            result = node(reader, known->kind, i == 1 ? list_at(operands, 0) : result,
                          list_at(operands, i));
        }
        return result;
    }
    return NULL;
}

static Expression *read_term(Reader *reader);

/* What follows "((" in ((_ divisible 2) a) and ((as const (Array Int Int)) 0). */
static Expression *read_indexed(Reader *reader) {
    if (skip(reader, "_") && skip(reader, "divisible")) {
        Expression *divisor = read_atom(reader);
        Expression *dividend = divisor && skip(reader, ")") ? read_term(reader) : NULL;
        return dividend ? node(reader, EXPRESSION_EQUAL,
                               node(reader, EXPRESSION_MODULO, dividend, divisor),
                               leaf(reader, EXPRESSION_INTEGER, "0"))
                        : NULL;
    }
    if (skip(reader, "as const (Array Int Int))") || skip(reader, "as const (Array Int Bool))")) {
        Expression *element = read_term(reader);
        return element ? node(reader, EXPRESSION_FILLED, element, NULL) : NULL;
    }
    return NULL;
}

static Expression *read_application(Reader *reader) {
    if (skip(reader, "(")) {
        Expression *result = read_indexed(reader);
        return skip(reader, ")") ? result : NULL;
    }
    const char *name = read_word(reader);
    List *operands = unit_list(reader->unit, NULL);
    while (!skip(reader, ")")) {
        Expression *next = read_term(reader);
        if (!next) {
            return NULL;
        }
        g_ptr_array_add(operands, next);
    }
    return apply(reader, name, operands);
}

/* NULL if it is not understood. */
static Expression *read_term(Reader *reader) {
    unit_descend(reader->unit, reader->function->position);
    Expression *term = skip(reader, "(") ? read_application(reader) : read_atom(reader);
    unit_ascend(reader->unit);
    return term;
}

static Expression *read_builtin(Reader *reader) {
    List *operands = unit_list(reader->unit, NULL);
    for (unsigned i = 0; i < reader->function->parameters->len; i++) {
        Binder *parameter = list_at(reader->function->parameters, i);
        g_autofree char *name = g_strdup_printf("%u", i);
        parameter->name = g_intern_string(name);
        g_ptr_array_add(operands, leaf(reader, EXPRESSION_NAME, parameter->name));
    }
    return apply(reader, read_word(reader), operands);
}

void boogie_read_smt_definition(Unit *unit, Function *function) {
    for (unsigned i = 0; !function->body && i < list_length(function->attributes); i++) {
        const Attribute *attribute = list_at(function->attributes, i);
        bool is_builtin = g_str_has_suffix(attribute->name, "builtin");
        if (attribute->text && (is_builtin || g_str_equal(attribute->name, "smtdefined"))) {
            Reader reader = {unit, function, attribute->text + strlen("\"")};
            function->body = is_builtin ? read_builtin(&reader) : read_term(&reader);
            function->is_opaque = !function->body;
        }
    }
}
