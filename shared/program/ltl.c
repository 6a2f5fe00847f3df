#include "shared/program/ltl.h"

#include <string.h>

enum { TRUE_NODE = 0, FALSE_NODE = 1, MAX_NESTING = 200 };

typedef struct {
    Ltl *ltl;
    const char *start, *at;
    unsigned nesting;
    LtlFault fault; /* the first */
} Parser;

static uint32_t fail(Parser *parser, const char *cause) {
    if (parser->fault.cause == NULL) {
        parser->fault = (LtlFault){(size_t)(parser->at - parser->start), cause};
    }
    return TRUE_NODE;
}

static uint32_t node(Parser *parser, LtlKind kind, uint32_t left, uint32_t right) {
    Ltl *ltl = parser->ltl;
    for (uint32_t i = 0; i < ltl->node_count; i++) {
        if (ltl->nodes[i].kind == kind && ltl->nodes[i].left == left &&
            ltl->nodes[i].right == right) {
            return i;
        }
    }
    if (ltl->node_count == MAX_LTL_NODES) {
        return fail(parser, "the formula has more than 63 distinct parts");
    }
    uint32_t flip = kind >= LTL_AND;
    ltl->nodes[ltl->node_count++] = (LtlNode){kind, left, right};
    ltl->nodes[ltl->node_count++] = (LtlNode){(LtlKind)(kind ^ 1U), left ^ flip, right ^ flip};
    return ltl->node_count - 2;
}

static bool accept(Parser *parser, const char *token) {
    parser->at += strspn(parser->at, " \t\r\n");
    if (parser->fault.cause != NULL || !g_str_has_prefix(parser->at, token)) {
        return false;
    }
    parser->at += strlen(token);
    return true;
}

static uint32_t parse_atom(Parser *parser) {
    const char *end = strchr(parser->at, '"');
    if (end == NULL) {
        return fail(parser, "the atom has no closing quote");
    }
    g_autofree char *text = g_strstrip(g_strndup(parser->at, (size_t)(end - parser->at)));
    if (*text == '\0') {
        return fail(parser, "the atom is empty");
    }
    GPtrArray *atoms = parser->ltl->atoms;
    guint number = atoms->len;
    if (!g_ptr_array_find_with_equal_func(atoms, text, g_str_equal, &number)) {
        size_t offset = (size_t)(parser->at - parser->start) + strspn(parser->at, " \t");
        g_ptr_array_add(atoms, g_steal_pointer(&text));
        g_array_append_val(parser->ltl->offsets, offset);
    }
    parser->at = end + 1;
    return node(parser, LTL_ATOM, number, 0);
}

typedef uint32_t (*Level)(Parser *parser);

/* All recursion passes through here. */
static uint32_t nested(Parser *parser, Level level) {
    if (parser->nesting == MAX_NESTING) {
        return fail(parser, "the formula is nested too deeply");
    }
    parser->nesting++;
    uint32_t result = level(parser);
    parser->nesting--;
    return result;
}

static uint32_t parse_implication(Parser *parser);

static uint32_t parse_unary(Parser *parser) {
    if (accept(parser, "\"")) {
        return parse_atom(parser);
    }
    if (accept(parser, "(")) {
        uint32_t inner = nested(parser, parse_implication);
        return accept(parser, ")") ? inner : fail(parser, "expected ')' or an operator");
    }
    if (accept(parser, "true")) {
        return TRUE_NODE;
    }
    if (accept(parser, "false")) {
        return FALSE_NODE;
    }
    if (accept(parser, "!")) {
        return nested(parser, parse_unary) ^ 1U;
    }
    if (accept(parser, "G")) {
        return node(parser, LTL_RELEASE, FALSE_NODE, nested(parser, parse_unary));
    }
    if (accept(parser, "F")) {
        return node(parser, LTL_UNTIL, TRUE_NODE, nested(parser, parse_unary));
    }
    if (accept(parser, "X")) {
        parser->ltl->has_next = true;
        return nested(parser, parse_unary);
    }
    return fail(parser, "expected an atom in double quotes, '(', '!', G or F");
}

static uint32_t parse_until(Parser *parser) {
    uint32_t left = parse_unary(parser);
    if (accept(parser, "U")) {
        return node(parser, LTL_UNTIL, left, nested(parser, parse_until));
    }
    if (accept(parser, "R")) {
        return node(parser, LTL_RELEASE, left, nested(parser, parse_until));
    }
    if (accept(parser, "W")) {
        uint32_t right = nested(parser, parse_until);
        return node(parser, LTL_RELEASE, right, node(parser, LTL_OR, left, right));
    }
    return left;
}

static uint32_t parse_chain(Parser *parser, const char *token, LtlKind kind, Level operand) {
    uint32_t result = operand(parser);
    while (accept(parser, token)) {
        result = node(parser, kind, result, operand(parser));
    }
    return result;
}

static uint32_t parse_conjunction(Parser *parser) {
    return parse_chain(parser, "&&", LTL_AND, parse_until);
}

static uint32_t parse_implication(Parser *parser) {
    uint32_t left = parse_chain(parser, "||", LTL_OR, parse_conjunction);
    if (accept(parser, "->") || accept(parser, "==>")) {
        return node(parser, LTL_OR, left ^ 1U, nested(parser, parse_implication));
    }
    return left;
}

Ltl *ltl_parse(const char *text, LtlFault *fault) {
    g_autoptr(Ltl) ltl = g_new0(Ltl, 1);
    ltl->atoms = g_ptr_array_new_with_free_func(g_free);
    ltl->offsets = g_array_new(false, false, sizeof(size_t));
    Parser parser = {.ltl = ltl, .start = text, .at = text};
    node(&parser, LTL_TRUE, 0, 0);
    ltl->root = parse_implication(&parser);
    if (*parser.at != '\0') {
        fail(&parser, "expected an operator, or the end of the formula");
    }
    *fault = parser.fault;
    return fault->cause == NULL ? g_steal_pointer(&ltl) : NULL;
}

void ltl_free(Ltl *ltl) {
    if (ltl != NULL) {
        g_ptr_array_unref(ltl->atoms);
        g_array_unref(ltl->offsets);
        g_free(ltl);
    }
}

static bool holds_at(LtlNode node, const bool *values, size_t length, size_t position,
                     bool holds_next) {
    bool left = values[node.left * length + position];
    bool right = values[node.right * length + position];
    switch (node.kind) {
    case LTL_AND: return left && right;
    case LTL_OR: return left || right;
    case LTL_UNTIL: return right || (left && holds_next);
    case LTL_RELEASE: return right && (left || holds_next);
    default: return node.kind == LTL_TRUE;
    }
}

bool ltl_holds(const Ltl *ltl, size_t length, size_t loop_start, LtlWord word, void *context) {
    g_autofree bool *values = g_new0(bool, ltl->node_count *length);
    for (uint32_t id = 0; id < ltl->node_count; id++) {
        LtlNode node = ltl->nodes[id];
        bool *row = values + id * length;
        if (node.kind == LTL_ATOM || node.kind == LTL_NOT_ATOM) {
            for (size_t position = 0; position < length; position++) {
                row[position] = word(context, position, node.left, node.kind == LTL_ATOM);
            }
            continue;
        }
        /* Until is the least fixed point, and release the greatest. The first pass settles the
         * start of the loop, and the second all else. */
        row[loop_start] = node.kind == LTL_RELEASE;
        for (unsigned pass = 0; pass < 2; pass++) {
            for (size_t position = length; position-- > 0;) {
                size_t next = position + 1 == length ? loop_start : position + 1;
                row[position] = holds_at(node, values, length, position, row[next]);
            }
        }
    }
    return values[ltl->root * length];
}
