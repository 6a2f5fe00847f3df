/* Z3's formulas and values as terms. */
#include "shared/solver/z3_bridge.h"

typedef struct {
    Z3_context z3;
    Z3_model model; /* or NULL */
    size_t bound_count;
    const Term *bound;
    GHashTable *terms; /* Z3_ast -> Term */
} Reader;

static Term read_numeral(Z3_context z3, Z3_ast ast) {
    int64_t small = 0;
    Number value = 0;
    if (Z3_get_sort(z3, ast) != z3_from_sort(SORT_INTEGER)) {
        return NULL;
    }
    if (Z3_get_numeral_int64(z3, ast, &small)) {
        return term_integer(small);
    }
    return number_parse(Z3_get_numeral_string(z3, ast), &value) ? term_integer(value) : NULL;
}

static Term read_leaf(const Reader *reader, Z3_ast ast) {
    Z3_ast_kind kind = Z3_get_ast_kind(reader->z3, ast);
    if (kind == Z3_VAR_AST) {
        unsigned index = Z3_get_index_value(reader->z3, ast);
        return index < reader->bound_count ? reader->bound[index] : NULL;
    }
    return kind == Z3_NUMERAL_AST ? read_numeral(reader->z3, ast) : NULL;
}

/* Reads an expression that Z3 has just returned, and that nothing else may keep alive. */
static Term read_new(const Reader *reader, Z3_ast ast) {
    if (ast == NULL) {
        return NULL;
    }
    Z3_inc_ref(reader->z3, ast);
    Term term = z3_value_to_term(reader->model, ast);
    Z3_dec_ref(reader->z3, ast);
    return term;
}

/* An array that a model gives as the table of a function. */
static Term read_table(const Reader *reader, Z3_ast ast) {
    Z3_context z3 = reader->z3;
    Z3_func_interp table =
        reader->model == NULL
            ? NULL
            : Z3_model_get_func_interp(z3, reader->model, Z3_get_as_array_func_decl(z3, ast));
    if (table == NULL) {
        return NULL;
    }
    Z3_func_interp_inc_ref(z3, table);
    Term otherwise = read_new(reader, Z3_func_interp_get_else(z3, table));
    Term array = otherwise == NULL ? NULL : term_filled(otherwise);
    for (unsigned i = Z3_func_interp_get_num_entries(z3, table); array != NULL && i-- > 0;) {
        Z3_func_entry entry = Z3_func_interp_get_entry(z3, table, i);
        Z3_func_entry_inc_ref(z3, entry);
        Term index = read_new(reader, Z3_func_entry_get_arg(z3, entry, 0));
        Term element = read_new(reader, Z3_func_entry_get_value(z3, entry));
        array = index == NULL || element == NULL ? NULL : term_store(array, index, element);
        Z3_func_entry_dec_ref(z3, entry);
    }
    Z3_func_interp_dec_ref(z3, table);
    return array;
}

static Term fold(Term (*combine)(Term, Term), unsigned count, const Term *parts) {
    Term result = parts[0];
    for (unsigned i = 1; i < count; i++) {
        result = combine(result, parts[i]);
    }
    return result;
}

/* Z3 leaves division by 0 open, so ours is one of the meanings that it allows. */
static Term read_binary(Z3_decl_kind kind, Term left, Term right) {
    switch (kind) {
    case Z3_OP_EQ:
    case Z3_OP_IFF: return term_equal(left, right);
    case Z3_OP_DISTINCT:
    case Z3_OP_XOR: return term_not(term_equal(left, right));
    case Z3_OP_IMPLIES: return term_implies(left, right);
    case Z3_OP_LE: return term_at_most(left, right);
    case Z3_OP_GE: return term_at_most(right, left);
    case Z3_OP_LT: return term_less(left, right);
    case Z3_OP_GT: return term_less(right, left);
    case Z3_OP_IDIV: return term_div(left, right);
    case Z3_OP_MOD: return term_mod(left, right);
    case Z3_OP_SELECT: return term_select(left, right);
    default: return NULL;
    }
}

static Term read_operation(Z3_decl_kind kind, unsigned count, const Term *parts) {
    switch (kind) {
    case Z3_OP_TRUE: return term_true();
    case Z3_OP_FALSE: return term_false();
    case Z3_OP_AND: return term_all(count, parts);
    case Z3_OP_OR: return term_any(count, parts);
    case Z3_OP_NOT: return term_not(parts[0]);
    case Z3_OP_ITE: return term_choice(parts[0], parts[1], parts[2]);
    case Z3_OP_ADD: return fold(term_add, count, parts);
    case Z3_OP_SUB: return fold(term_subtract, count, parts);
    case Z3_OP_MUL: return fold(term_multiply, count, parts);
    case Z3_OP_UMINUS: return term_scale(-1, parts[0]);
    case Z3_OP_STORE: return count == 3 ? term_store(parts[0], parts[1], parts[2]) : NULL;
    case Z3_OP_CONST_ARRAY: return term_filled(parts[0]);
    default: return count == 2 ? read_binary(kind, parts[0], parts[1]) : NULL;
    }
}

/* Its arguments have been read. */
static Term read_application(const Reader *reader, Z3_ast ast) {
    Z3_context z3 = reader->z3;
    Z3_app app = Z3_to_app(z3, ast);
    Z3_decl_kind kind = Z3_get_decl_kind(z3, Z3_get_app_decl(z3, app));
    if (kind == Z3_OP_AS_ARRAY) {
        return read_table(reader, ast);
    }
    unsigned count = Z3_get_app_num_args(z3, app);
    g_autofree Term *parts = g_new0(Term, MAX(count, 3));
    for (unsigned i = 0; i < count; i++) {
        parts[i] = g_hash_table_lookup(reader->terms, Z3_get_app_arg(z3, app, i));
    }
    return read_operation(kind, count, parts);
}

/* Pushes the arguments of `ast` that have not been read, and says whether there are any. */
static bool push_arguments(const Reader *reader, Z3_ast ast, GPtrArray *pending) {
    guint before = pending->len;
    Z3_app app = Z3_to_app(reader->z3, ast);
    for (unsigned i = 0; i < Z3_get_app_num_args(reader->z3, app); i++) {
        Z3_ast argument = Z3_get_app_arg(reader->z3, app, i);
        if (!g_hash_table_contains(reader->terms, argument)) {
            g_ptr_array_add(pending, argument);
        }
    }
    return pending->len > before;
}

static Term read_ast(Reader *reader, Z3_ast root) {
    if (Z3_get_ast_kind(reader->z3, root) != Z3_APP_AST) {
        return read_leaf(reader, root);
    }
    g_autoptr(GHashTable) terms = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    reader->terms = terms;
    g_ptr_array_add(pending, root);
    while (pending->len > 0) {
        Z3_ast ast = g_ptr_array_index(pending, pending->len - 1);
        Term term = z3_origin(ast);
        if (term == NULL && Z3_get_ast_kind(reader->z3, ast) != Z3_APP_AST) {
            term = read_leaf(reader, ast);
        } else if (term == NULL) {
            if (push_arguments(reader, ast, pending)) {
                continue;
            }
            term = read_application(reader, ast);
        }
        if (term == NULL) {
            return NULL;
        }
        g_hash_table_insert(terms, ast, (gpointer)term);
        g_ptr_array_set_size(pending, (gint)pending->len - 1);
    }
    return g_hash_table_lookup(terms, root);
}

Term z3_to_term(Z3_ast ast, size_t bound_count, const Term *bound) {
    return read_ast(&(Reader){.z3 = z3_context(), .bound_count = bound_count, .bound = bound}, ast);
}

Term z3_value_to_term(Z3_model model, Z3_ast value) {
    return read_ast(&(Reader){.z3 = z3_context(), .model = model}, value);
}
