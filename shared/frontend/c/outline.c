#include "shared/frontend/c/outline.h"

#include "shared/frontend/c/clang.h"
#include "shared/frontend/c/syntax.h"

typedef struct {
    Outline *outline;
    SyntaxNames names;
    Position
        last; /* clang leaves out the file and the line if they are those of the last position */
} Reader;

/* What a node lies in. */
typedef struct {
    Declaration *function, *variable;
    Position block;
    bool is_dropped; /* nothing uses its value */
} Context;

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
    const char *kind = syntax_text(node, "kind");
    if (g_str_equal(kind, "VarDecl")) {
        bool is_local =
            context.function != NULL && !g_str_equal(syntax_text(node, "storageClass"), "static");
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

static void add_literal(const Reader *reader, const json_t *node, CompoundLiteral literal) {
    Reader ahead = *reader;
    const json_t *range = json_object_get(syntax_child(node, 0), "range");
    literal.brace = read_position(&ahead, json_object_get(range, "begin"));
    literal.is_const = syntax_is_const(&reader->names, node);
    g_array_append_val(reader->outline->literals, literal);
}

static void read_node(Reader *reader, json_t *node, Context context) {
    const json_t *range = json_object_get(node, "range");
    Declaration declared = {.name = g_intern_string(syntax_text(node, "name")),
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
    } else if (syntax_is(node, "CompoundStmt") || syntax_is(node, "ForStmt")) {
        context.block = begin;
    } else if (context.variable != NULL) {
        context.variable->has_choice |= syntax_is_choice(node);
        if (syntax_may_overflow_silently(&reader->names, node,
                                         context.variable->kind != DECLARED_LOCAL)) {
            g_array_append_val(reader->outline->silent_overflows, begin);
        }
    }
    syntax_note_names(&reader->names, node);
    bool is_dropped = context.is_dropped;
    if (is_dropped && syntax_reads_structure(node)) {
        g_array_append_val(reader->outline->dropped_reads, begin);
    }
    if (syntax_is(node, "CompoundLiteralExpr") && context.function != NULL) {
        add_literal(
            reader, node,
            (CompoundLiteral){.function = context.function, .begin = begin, .end = declared.end});
    }
    const char *key = NULL;
    json_t *children = NULL;
    json_object_foreach(node, key, children) {
        for (size_t i = 0; i < json_array_size(children); i++) {
            context.is_dropped = syntax_drops_child(node, i, is_dropped);
            read_node(reader, json_array_get(children, i), context);
        }
    }
}

Outline *outline_read(const Task *task) {
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){g_ptr_array_new_with_free_func(g_free),
                         g_array_new(false, false, sizeof(Position)),
                         g_array_new(false, false, sizeof(Position)),
                         g_array_new(false, false, sizeof(CompoundLiteral)), true};
    for (unsigned i = 0; i < task->files->len && outline->is_complete; i++) {
        g_autoptr(GByteArray) text = clang_syntax_tree(task, task->files->pdata[i]);
        json_t *tree = text == NULL
                           ? NULL
                           : json_loadb((const char *)text->data, text->len, JSON_ALLOW_NUL, NULL);
        outline->is_complete = tree != NULL;
        g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GHashTable) constants = g_hash_table_new(g_str_hash, g_str_equal);
        read_node(&(Reader){.outline = outline, .names = {types, constants}}, tree, (Context){0});
        json_decref(tree);
    }
    return outline;
}

void outline_free(Outline *outline) {
    g_ptr_array_unref(outline->declarations);
    g_array_unref(outline->silent_overflows);
    g_array_unref(outline->dropped_reads);
    g_array_unref(outline->literals);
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
