#include "shared/frontend/c/syntax.h"

#include <stdint.h>
#include <string.h>

typedef bool (*NodeTest)(const SyntaxNames *names, const json_t *node);

const char *syntax_text(const json_t *node, const char *key) {
    const char *text = json_string_value(json_object_get(node, key));
    return text != NULL ? text : "";
}

bool syntax_is(const json_t *node, const char *kind) {
    return g_str_equal(syntax_text(node, "kind"), kind);
}

static bool has_operator(const json_t *node, const char *symbol) {
    return g_str_equal(syntax_text(node, "opcode"), symbol);
}

static const char *type_of(const json_t *node) {
    const json_t *type = json_object_get(node, "type");
    const char *plain = syntax_text(type, "desugaredQualType");
    return plain[0] != '\0' ? plain : syntax_text(type, "qualType");
}

bool syntax_is_choice(const json_t *node) {
    static const char *const CHOICES[] = {"ConditionalOperator",
                                          "BinaryConditionalOperator",
                                          "ChooseExpr",
                                          "GenericSelectionExpr",
                                          "UnaryExprOrTypeTraitExpr",
                                          "StmtExpr",
                                          "&&",
                                          "||",
                                          NULL};
    return g_strv_contains(CHOICES, syntax_text(node, "kind")) ||
           g_strv_contains(CHOICES, syntax_text(node, "opcode"));
}

const json_t *syntax_child(const json_t *node, size_t index) {
    return json_array_get(json_object_get(node, "inner"), index);
}

static const json_t *bare(const json_t *node) {
    while (g_str_equal(syntax_text(node, "kind"), "ParenExpr") ||
           g_str_equal(syntax_text(node, "kind"), "ImplicitCastExpr")) {
        node = syntax_child(node, 0);
    }
    return node;
}

/* For a literal of an int's size, perhaps after - or ~. */
static bool read_literal(const json_t *node, gint64 *value) {
    const char *sign = syntax_text(bare(node), "opcode");
    bool is_negated = g_str_equal(syntax_text(bare(node), "kind"), "UnaryOperator") &&
                      (sign[0] == '-' || sign[0] == '~');
    node = bare(is_negated ? syntax_child(bare(node), 0) : node);
    if (!g_str_equal(syntax_text(node, "kind"), "IntegerLiteral") ||
        !g_ascii_string_to_signed(syntax_text(node, "value"), 10, 0, INT32_MAX, value, NULL)) {
        return false;
    }
    *value = is_negated ? -*value - (sign[0] == '~') : *value;
    return true;
}

static bool mentions(const SyntaxNames *names, const json_t *node, NodeTest is_sought) {
    bool is_found = is_sought(names, node);
    for (size_t i = 0; !is_found && syntax_child(node, i) != NULL; i++) {
        is_found = mentions(names, syntax_child(node, i), is_sought);
    }
    return is_found;
}

static bool is_variable(G_GNUC_UNUSED const SyntaxNames *names, const json_t *node) {
    return g_str_has_suffix(syntax_text(json_object_get(node, "referencedDecl"), "kind"),
                            "VarDecl");
}

/* Whether it is a name that may stand for a negative or a huge number, or is a huge number. */
static bool is_extreme(const SyntaxNames *names, const json_t *node) {
    const char *name = syntax_text(json_object_get(node, "referencedDecl"), "name");
    return is_variable(names, node) || g_hash_table_contains(names->extreme_constants, name) ||
           (syntax_is(node, "IntegerLiteral") &&
            g_ascii_strtoull(syntax_text(node, "value"), NULL, 10) >= INT32_MAX / 2);
}

static bool is_negation(G_GNUC_UNUSED const SyntaxNames *names, const json_t *node) {
    return has_operator(node, "-") || has_operator(node, "~");
}

static bool may_be_negative(const SyntaxNames *names, const json_t *node) {
    return is_negation(names, node) || is_extreme(names, node);
}

static bool may_be_huge(const SyntaxNames *names, const json_t *node) {
    return has_operator(node, "<<") || has_operator(node, ">>") || has_operator(node, "~") ||
           is_extreme(names, node);
}

bool syntax_may_overflow_silently(const SyntaxNames *names, const json_t *node, bool is_static) {
    bool is_shift = has_operator(node, "<<");
    if ((!is_shift && !has_operator(node, "/") && !has_operator(node, "%")) ||
        g_str_has_prefix(type_of(node), "unsigned") || strstr(type_of(node), "double") != NULL ||
        ((is_shift || !is_static) && mentions(names, node, is_variable))) {
        return false;
    }
    const json_t *first = syntax_child(node, 0);
    const json_t *second = syntax_child(node, 1);
    gint64 left = 0;
    gint64 right = 0;
    bool knows_left = read_literal(first, &left);
    bool knows_right = read_literal(second, &right);
    if (is_shift) {
        return mentions(names, first, is_negation) &&
               (!knows_left || !knows_right || right < 0 || right > 31 ||
                left * (INT64_C(1) << right) < INT32_MIN);
    }
    return (knows_left ? left == INT32_MIN : mentions(names, first, may_be_huge)) &&
           (knows_right ? right == -1 : mentions(names, second, may_be_negative));
}

/* The qualifiers of a pointer follow its star, the last before any bracket or list of parameters.
 */
bool syntax_is_const(const SyntaxNames *names, const json_t *node) {
    g_autofree char *type = g_strndup(type_of(node), strcspn(type_of(node), "[)"));
    const char *star = strrchr(type, '*');
    g_auto(GStrv) words = g_strsplit(star != NULL ? star + 1 : type, " ", -1);
    bool is_const = false;
    bool is_tag = false;
    for (char **word = words; *word != NULL && !is_tag; word++) {
        is_const |= g_str_equal(*word, "const") || g_hash_table_contains(names->const_types, *word);
        is_tag = g_strv_contains((const char *[]){"struct", "union", "enum", NULL}, *word);
    }
    return is_const;
}

void syntax_note_names(SyntaxNames *names, const json_t *node) {
    if (syntax_is(node, "TypedefDecl") && syntax_is_const(names, node)) {
        g_hash_table_add(names->const_types, (void *)syntax_text(node, "name"));
    } else if (syntax_is(node, "EnumDecl") && mentions(names, node, may_be_negative)) {
        for (size_t i = 0; syntax_child(node, i) != NULL; i++) {
            if (syntax_is(syntax_child(node, i), "EnumConstantDecl")) {
                g_hash_table_add(names->extreme_constants,
                                 (void *)syntax_text(syntax_child(node, i), "name"));
            }
        }
    }
}

bool syntax_drops_child(const json_t *node, size_t index, bool is_dropped) {
    bool is_last = syntax_child(node, index + 1) == NULL;
    if (syntax_is(node, "CompoundStmt") || has_operator(node, ",")) {
        return is_dropped || !is_last;
    }
    if (syntax_is(node, "FunctionDecl") || g_str_equal(syntax_text(node, "castKind"), "ToVoid")) {
        return true;
    }
    if (g_str_has_suffix(syntax_text(node, "kind"), "Stmt")) {
        return !syntax_is(node, "ReturnStmt") && (is_dropped || !syntax_is(node, "LabelStmt"));
    }
    return is_dropped && (syntax_is(node, "ParenExpr") || has_operator(node, "__extension__") ||
                          syntax_is_choice(node));
}

static bool is_indirection(G_GNUC_UNUSED const SyntaxNames *names, const json_t *node) {
    return has_operator(node, "*") || syntax_is(node, "ArraySubscriptExpr") ||
           json_is_true(json_object_get(node, "isArrow"));
}

bool syntax_reads_structure(const json_t *node) {
    static const char SCALAR[] = "\\*|\\b(char|short|int|long|float|double|_Bool|enum)\\b";
    return g_str_equal(syntax_text(node, "castKind"), "LValueToRValue") &&
           !g_regex_match_simple(SCALAR, type_of(node), G_REGEX_RAW, 0) &&
           mentions(NULL, node, is_indirection);
}
