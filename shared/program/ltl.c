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
        uint32_t operand = nested(parser, parse_unary);
        return node(parser, LTL_NEXT, operand, operand);
    }
    return fail(parser, "expected an atom in double quotes, '(', '!', G, F or X");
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

typedef struct {
    const Ltl *ltl;
    size_t length, loop_start;
    LtlWord word;
    void *context;
    bool *values; /* a row for each node */
} Reading;

static size_t after(const Reading *reading, size_t letter) {
    return letter + 1 == reading->length ? reading->loop_start : letter + 1;
}

static bool has(const Reading *reading, uint32_t id, size_t letter) {
    return reading->values[id * reading->length + letter];
}

/* Whether the clock is known to change, or not to, after this letter. */
static bool clock_does(const Reading *reading, size_t letter, bool changes) {
    uint32_t clock = ltl_clock(reading->ltl);
    bool value = reading->word(reading->context, letter, clock, true);
    return reading->word(reading->context, letter, clock, value) &&
           reading->word(reading->context, after(reading, letter), clock, value != changes);
}

static bool holds_at(const Reading *reading, uint32_t id, size_t letter) {
    LtlNode node = reading->ltl->nodes[id];
    if (node.kind == LTL_ATOM || node.kind == LTL_NOT_ATOM) {
        return reading->word(reading->context, letter, node.left, node.kind == LTL_ATOM);
    }
    bool left = has(reading, node.left, letter);
    bool right = has(reading, node.right, letter);
    bool holds_later = has(reading, id, after(reading, letter));
    switch (node.kind) {
    case LTL_AND: return left && right;
    case LTL_OR: return left || right;
    case LTL_UNTIL: return right || (left && holds_later);
    case LTL_RELEASE: return right && (left || holds_later);
    case LTL_NEXT:
    case LTL_DUAL_NEXT:
        return clock_does(reading, letter, true)
                   ? has(reading, node.left, after(reading, letter))
                   : clock_does(reading, letter, false) && holds_later;
    default: return node.kind == LTL_TRUE;
    }
}

bool ltl_holds(const Ltl *ltl, size_t length, size_t loop_start, LtlWord word, void *context) {
    g_autofree bool *values = g_new0(bool, ltl->node_count *length);
    Reading reading = {ltl, length, loop_start, word, context, values};
    for (uint32_t id = 0; id < ltl->node_count; id++) {
        LtlNode node = ltl->nodes[id];
        bool *row = values + id * length;
        /* What holds if nothing in the loop decides: until is the least fixed point, release the
         * greatest, and X stays where it is. The first pass settles the start of the loop, and the
         * second all else. */
        row[loop_start] =
            node.kind >= LTL_NEXT ? has(&reading, node.left, loop_start) : node.kind == LTL_RELEASE;
        for (unsigned pass = 0; pass < 2; pass++) {
            for (size_t letter = length; letter-- > 0;) {
                row[letter] = holds_at(&reading, id, letter);
            }
        }
    }
    return has(&reading, ltl->root, 0);
}
