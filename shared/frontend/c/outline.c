#include "shared/frontend/c/outline.h"

#include <jansson.h>

#include "shared/frontend/c/clang.h"

typedef struct {
    Outline *outline;
    Position
        last; /* clang leaves out the file and the line if they are those of the last position */
} Reader;

/* What a node lies in. */
typedef struct {
    Declaration *function, *variable;
    Position block;
} Context;

static const char *text_at(const json_t *node, const char *key) {
    const char *text = json_string_value(json_object_get(node, key));
    return text != NULL ? text : "";
}

/* A line directive gives a position a second file and line, and those count. */
static const json_t *presumed(const json_t *position, const char *key, const char *presumed_key) {
    const json_t *value = json_object_get(position, presumed_key);
    return value != NULL ? value : json_object_get(position, key);
}

static Position read_position(Reader *reader, const json_t *position) {
    if (json_object_get(position, "expansionLoc") != NULL) {
        read_position(reader, json_object_get(position, "spellingLoc"));
        return read_position(reader, json_object_get(position, "expansionLoc"));
    }
    const json_t *file = presumed(position, "file", "presumedFile");
    const json_t *line = presumed(position, "line", "presumedLine");
    reader->last.file = file != NULL ? g_intern_string(json_string_value(file)) : reader->last.file;
    reader->last.line = line != NULL ? (uint32_t)json_integer_value(line) : reader->last.line;
    reader->last.column = (uint32_t)json_integer_value(json_object_get(position, "col"));
    return reader->last;
}

/* False if the node declares nothing of interest. */
static bool classify(const json_t *node, Context context, DeclarationKind *result) {
    const char *kind = text_at(node, "kind");
    if (g_str_equal(kind, "VarDecl")) {
        bool is_local =
            context.function != NULL && !g_str_equal(text_at(node, "storageClass"), "static");
        *result = is_local ? DECLARED_LOCAL : DECLARED_STATIC;
        return true;
    }
    if (g_str_equal(kind, "EnumConstantDecl")) {
        *result =
            json_is_true(json_object_get(node, "isReferenced")) ? DECLARED_STATIC : DECLARED_UNUSED;
        return true;
    }
    *result = DECLARED_FUNCTION;
    return g_str_equal(kind, "FunctionDecl");
}

static bool is_choice(const json_t *node) {
    static const char *const CHOICES[] = {"ConditionalOperator",
                                          "BinaryConditionalOperator",
                                          "ChooseExpr",
                                          "GenericSelectionExpr",
                                          "UnaryExprOrTypeTraitExpr",
                                          "StmtExpr",
                                          "&&",
                                          "||",
                                          NULL};
    return g_strv_contains(CHOICES, text_at(node, "kind")) ||
           g_strv_contains(CHOICES, text_at(node, "opcode"));
}

static const json_t *child(const json_t *node, size_t index) {
    return json_array_get(json_object_get(node, "inner"), index);
}

static const json_t *bare(const json_t *node) {
    while (g_str_equal(text_at(node, "kind"), "ParenExpr") ||
           g_str_equal(text_at(node, "kind"), "ImplicitCastExpr")) {
        node = child(node, 0);
    }
    return node;
}

/* For a literal of an int's size, perhaps after - or ~. */
static bool read_literal(const json_t *node, gint64 *value) {
    const char *sign = text_at(bare(node), "opcode");
    bool is_negated = g_str_equal(text_at(bare(node), "kind"), "UnaryOperator") &&
                      (sign[0] == '-' || sign[0] == '~');
    node = bare(is_negated ? child(bare(node), 0) : node);
    if (!g_str_equal(text_at(node, "kind"), "IntegerLiteral") ||
        !g_ascii_string_to_signed(text_at(node, "value"), 10, 0, INT32_MAX, value, NULL)) {
        return false;
    }
    *value = is_negated ? -*value - (sign[0] == '~') : *value;
    return true;
}

static bool mentions(const json_t *node, bool (*is_sought)(const json_t *)) {
    bool is_found = is_sought(node);
    for (size_t i = 0; !is_found && child(node, i) != NULL; i++) {
        is_found = mentions(child(node, i), is_sought);
    }
    return is_found;
}

static bool is_variable(const json_t *node) {
    return g_str_has_suffix(text_at(json_object_get(node, "referencedDecl"), "kind"), "VarDecl");
}

static bool is_negation(const json_t *node) {
    return g_str_equal(text_at(node, "opcode"), "-") || g_str_equal(text_at(node, "opcode"), "~");
}

static bool may_overflow_silently(const json_t *node) {
    const char *operation = text_at(node, "opcode");
    bool is_shift = g_str_equal(operation, "<<");
    if ((!is_shift && !g_str_equal(operation, "/") && !g_str_equal(operation, "%")) ||
        g_str_has_prefix(text_at(json_object_get(node, "type"), "qualType"), "unsigned") ||
        !mentions(child(node, 0), is_negation) || mentions(node, is_variable)) {
        return false;
    }
    gint64 left = 0;
    gint64 right = 0;
    bool knows_left = read_literal(child(node, 0), &left);
    bool knows_right = read_literal(child(node, 1), &right);
    if (is_shift) {
        return !knows_left || !knows_right || right < 0 || right > 31 ||
               left * (INT64_C(1) << right) < INT32_MIN;
    }
    return !knows_left && knows_right && right == -1;
}

static void read_node(Reader *reader, json_t *node, Context context) {
    const json_t *range = json_object_get(node, "range");
    Declaration declared = {.name = g_intern_string(text_at(node, "name")),
                            .function = context.function,
                            .block = context.block,
                            .has_initialiser = json_object_get(node, "init") != NULL};
    declared.at = read_position(reader, json_object_get(node, "loc"));
    Position begin = read_position(reader, json_object_get(range, "begin"));
    declared.end = read_position(reader, json_object_get(range, "end"));
    if (classify(node, context, &declared.kind)) {
        Declaration *added = g_memdup2(&declared, sizeof declared);
        g_ptr_array_add(reader->outline->declarations, added);
        *(declared.kind == DECLARED_FUNCTION ? &context.function : &context.variable) = added;
    } else if (g_str_equal(text_at(node, "kind"), "CompoundStmt") ||
               g_str_equal(text_at(node, "kind"), "ForStmt")) {
        context.block = begin;
    } else if (context.variable != NULL) {
        context.variable->has_choice |= is_choice(node);
        if (may_overflow_silently(node)) {
            g_array_append_val(reader->outline->silent_overflows, begin);
        }
    }
    const char *key = NULL;
    json_t *children = NULL;
    json_object_foreach(node, key, children) {
        for (size_t i = 0; i < json_array_size(children); i++) {
            read_node(reader, json_array_get(children, i), context);
        }
    }
}

Outline *outline_read(const Task *task) {
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){g_ptr_array_new_with_free_func(g_free),
                         g_array_new(false, false, sizeof(Position)), true};
    for (unsigned i = 0; i < task->files->len && outline->is_complete; i++) {
        g_autoptr(GByteArray) text = clang_syntax_tree(task, task->files->pdata[i]);
        json_t *tree = text == NULL
                           ? NULL
                           : json_loadb((const char *)text->data, text->len, JSON_ALLOW_NUL, NULL);
        outline->is_complete = tree != NULL;
        read_node(&(Reader){.outline = outline}, tree, (Context){0});
        json_decref(tree);
    }
    return outline;
}

void outline_free(Outline *outline) {
    g_ptr_array_unref(outline->declarations);
    g_array_unref(outline->silent_overflows);
    g_free(outline);
}

bool declaration_is_local_of(const Declaration *declaration, const char *function) {
    return declaration->kind == DECLARED_LOCAL &&
           declaration_is_function(declaration->function, function);
}

/* The linker keeps static functions of different files apart by a dot and a number. */
bool declaration_is_function(const Declaration *declaration, const char *symbol) {
    size_t length = strcspn(symbol, ".");
    return strncmp(declaration->name, symbol, length) == 0 && declaration->name[length] == '\0';
}

const Declaration *outline_local(const Outline *outline, const char *function, const char *name,
                                 Position at) {
    for (unsigned i = 0; i < outline->declarations->len; i++) {
        const Declaration *declaration = outline->declarations->pdata[i];
        if (declaration_is_local_of(declaration, function) && place_equals(declaration->at, at) &&
            g_strcmp0(declaration->name, name) == 0) {
            return declaration;
        }
    }
    return NULL;
}

const Declaration *outline_around(const Outline *outline, Position position, bool is_function) {
    for (unsigned i = outline->declarations->len; i-- > 0;) {
        const Declaration *declaration = outline->declarations->pdata[i];
        if ((declaration->kind == DECLARED_FUNCTION) == is_function &&
            declaration->at.file == position.file && !place_is_before(position, declaration->at) &&
            !place_is_before(declaration->end, position)) {
            return declaration;
        }
    }
    return NULL;
}
