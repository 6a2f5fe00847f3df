/* The context, and terms as Z3 sees them. */
#include "shared/solver/z3_bridge.h"

#include "shared/solver/work.h"

static Z3_context context;
static GPtrArray *translations; /* Z3_ast, by term id */
static GHashTable *origins;     /* Z3_ast -> Term, for variables and operators that Z3 lacks */
static GPtrArray *held;         /* Z3_ast: the parts of the translation that is being made */

Z3_context z3_context(void) {
    if (context == NULL) {
        Z3_config config = Z3_mk_config();
        context = Z3_mk_context_rc(config);
        Z3_del_config(config);
        Z3_set_error_handler(context, NULL);
        translations = g_ptr_array_new();
        origins = g_hash_table_new(NULL, NULL);
        held = g_ptr_array_new();
    }
    return context;
}

Z3_sort z3_from_sort(Sort sort) {
    static Z3_sort sorts[UINT8_MAX + 1];
    Z3_context z3 = z3_context();
    if (sorts[sort] == NULL) {
        if (sort_dimensions(sort) > 0) {
            Z3_sort index = z3_from_sort(SORT_INTEGER);
            sorts[sort] = Z3_mk_array_sort(z3, index, z3_from_sort(sort_element(sort)));
        } else {
            sorts[sort] = sort == SORT_INTEGER ? Z3_mk_int_sort(z3) : Z3_mk_bool_sort(z3);
        }
        Z3_inc_ref(z3, Z3_sort_to_ast(z3, sorts[sort]));
    }
    return sorts[sort];
}

/* Z3 may free a result at the next call unless it is counted. */
static Z3_ast hold(Z3_ast ast) {
    if (ast == NULL) {
        g_error("Z3: %s", Z3_get_error_msg(context, Z3_get_error_code(context)));
    }
    Z3_inc_ref(context, ast);
    g_ptr_array_add(held, ast);
    return ast;
}

static Z3_ast numeral(Number value) {
    Z3_sort sort = z3_from_sort(SORT_INTEGER);
    return hold(value == (int64_t)value ? Z3_mk_int64(context, (int64_t)value, sort)
                                        : Z3_mk_numeral(context, number_text(value).text, sort));
}

static Z3_ast choose(Z3_ast condition, Z3_ast then, Z3_ast otherwise) {
    return hold(Z3_mk_ite(context, condition, then, otherwise));
}

static Z3_ast equals(Z3_ast ast, Number value) {
    return hold(Z3_mk_eq(context, ast, numeral(value)));
}

static Z3_ast at_most(Z3_ast ast, Number value) {
    return hold(Z3_mk_le(context, ast, numeral(value)));
}

static Z3_ast at_least(Z3_ast ast, Number value) {
    return hold(Z3_mk_ge(context, ast, numeral(value)));
}

static Z3_ast both(Z3_ast left, Z3_ast right) {
    return hold(Z3_mk_and(context, 2, (Z3_ast[]){left, right}));
}

static Z3_ast plus(Z3_ast ast, Number value) {
    return value == 0 ? ast : hold(Z3_mk_add(context, 2, (Z3_ast[]){ast, numeral(value)}));
}

static Z3_ast modulo(Z3_ast ast, Number modulus) {
    return hold(Z3_mk_mod(context, ast, numeral(modulus)));
}

static Z3_ast translated(Term term) { return g_ptr_array_index(translations, term->id); }

static Z3_ast encode_sum(Term sum, Number constant) {
    g_autofree Z3_ast *parts = g_new(Z3_ast, sum->arity + 1);
    unsigned count = 0;
    if (constant != 0) {
        parts[count++] = numeral(constant);
    }
    for (uint32_t i = 0; i < sum->arity; i++) {
        Z3_ast atom = translated(sum->arguments[i]);
        parts[count++] =
            sum->coefficients[i] == 1
                ? atom
                : hold(Z3_mk_mul(context, 2, (Z3_ast[]){numeral(sum->coefficients[i]), atom}));
    }
    return count == 1 ? parts[0] : hold(Z3_mk_add(context, count, parts));
}

static Z3_ast encode_division(Term term, Z3_ast dividend, Z3_ast divisor) {
    bool is_quotient = term->kind == TERM_DIV;
    Z3_ast result = hold(is_quotient ? Z3_mk_div(context, dividend, divisor)
                                     : Z3_mk_mod(context, dividend, divisor));
    if (term->arguments[1]->low > 0 || term->arguments[1]->high < 0) {
        return result;
    }
    return choose(equals(divisor, 0), is_quotient ? numeral(0) : dividend, result);
}

/* Most values are at most one period out of range, and then Z3 need not look at the remainder. */
static Z3_ast encode_wrap(Term wrap, Z3_ast value) {
    Term argument = wrap->arguments[0];
    Number modulus = number_power_of_two(wrap->width);
    Z3_ast remainder = plus(modulo(plus(value, -wrap->low), modulus), wrap->low);
    Z3_ast result = value;
    if (argument->low < wrap->low) {
        Z3_ast raised = plus(value, modulus);
        if (argument->low < wrap->low - modulus) {
            raised = choose(at_least(value, wrap->low - modulus), raised, remainder);
        }
        result = choose(at_least(value, wrap->low), result, raised);
    }
    if (argument->high > wrap->high) {
        Z3_ast lowered = plus(value, -modulus);
        if (argument->high > wrap->high + modulus) {
            lowered = choose(at_most(value, wrap->high + modulus), lowered, remainder);
        }
        result = choose(at_most(value, wrap->high), result, lowered);
    }
    return result;
}

static Z3_ast has_bit(Z3_ast value, unsigned bit) {
    return at_least(modulo(value, number_power_of_two(bit + 1)), number_power_of_two(bit));
}

static Z3_ast encode_bit_and(Term term, Z3_ast left, Z3_ast right) {
    Z3_ast parts[64 + 1] = {numeral(0)};
    unsigned count = 1;
    for (unsigned bit = 0; number_power_of_two(bit) <= term->high; bit++) {
        parts[count++] = choose(both(has_bit(left, bit), has_bit(right, bit)),
                                numeral(number_power_of_two(bit)), parts[0]);
    }
    return hold(Z3_mk_add(context, count, parts));
}

static Z3_ast encode_power_of_two(Term exponent) {
    Z3_ast result = numeral(0);
    for (Number value = MIN(exponent->high, 63); value >= MAX(exponent->low, 0); value--) {
        result = choose(equals(translated(exponent), value),
                        numeral(number_power_of_two((unsigned)value)), result);
    }
    return result;
}

/* Z3 wants the constant on the right, and rewrites anything else to that. */
static Z3_ast encode_comparison(Term term) {
    Term argument = term->arguments[0];
    Number constant = argument->kind == TERM_SUM ? argument->value : 0;
    Z3_ast left = constant == 0 ? translated(argument) : encode_sum(argument, 0);
    return term->kind == TERM_IS_ZERO ? equals(left, -constant) : at_most(left, -constant);
}

static Z3_ast encode_constant(Term term) {
    if (term->sort == SORT_INTEGER) {
        return numeral(term->value);
    }
    return term->value ? Z3_mk_true(context) : Z3_mk_false(context);
}

static Z3_ast encode_variable(Term term) {
    char name[sizeof "v4294967295"];
    g_snprintf(name, sizeof name, "v%u", term->id);
    return Z3_mk_const(context, Z3_mk_string_symbol(context, name), z3_from_sort(term->sort));
}

static Z3_ast encode(Term term, const Z3_ast *parts) {
    switch (term->kind) {
    case TERM_CONSTANT: return encode_constant(term);
    case TERM_VARIABLE: return encode_variable(term);
    case TERM_SUM: return encode_sum(term, term->value);
    case TERM_PRODUCT: return Z3_mk_mul(context, 2, parts);
    case TERM_DIV:
    case TERM_MOD: return encode_division(term, parts[0], parts[1]);
    case TERM_WRAP: return encode_wrap(term, parts[0]);
    case TERM_BIT_AND: return encode_bit_and(term, parts[0], parts[1]);
    case TERM_POWER_OF_TWO: return encode_power_of_two(term->arguments[0]);
    case TERM_IS_ZERO:
    case TERM_AT_MOST_ZERO: return encode_comparison(term);
    case TERM_SAME: return Z3_mk_eq(context, parts[0], parts[1]);
    case TERM_NOT: return Z3_mk_not(context, parts[0]);
    case TERM_AND: return Z3_mk_and(context, term->arity, parts);
    case TERM_OR: return Z3_mk_or(context, term->arity, parts);
    case TERM_CHOICE: return Z3_mk_ite(context, parts[0], parts[1], parts[2]);
    case TERM_SELECT: return Z3_mk_select(context, parts[0], parts[1]);
    case TERM_STORE: return Z3_mk_store(context, parts[0], parts[1], parts[2]);
    case TERM_FILLED: return Z3_mk_const_array(context, z3_from_sort(SORT_INTEGER), parts[0]);
    }
    g_assert_not_reached();
}

static bool is_untranslated(Term term, void *unused G_GNUC_UNUSED) {
    return translated(term) == NULL;
}

static void translate(Term term, void *unused G_GNUC_UNUSED) {
    g_autofree Z3_ast *parts = g_new0(Z3_ast, MAX(term->arity, 3));
    for (uint32_t i = 0; i < term->arity; i++) {
        parts[i] = translated(term->arguments[i]);
    }
    Z3_ast ast = hold(encode(term, parts));
    Z3_inc_ref(context, ast);
    g_ptr_array_index(translations, term->id) = ast;
    if (term->kind == TERM_VARIABLE ||
        (term->kind >= TERM_DIV && term->kind <= TERM_POWER_OF_TWO)) {
        g_hash_table_insert(origins, ast, (gpointer)term);
    }
    while (held->len > 0) {
        Z3_dec_ref(context, g_ptr_array_steal_index(held, held->len - 1));
    }
}

Z3_ast z3_from_term(Term term) {
    z3_context();
    if (term->id >= translations->len) {
        g_ptr_array_set_size(translations, (gint)term_count());
    }
    if (translated(term) == NULL) {
        term_walk(term, is_untranslated, translate, NULL);
    }
    return translated(term);
}

Term z3_origin(Z3_ast ast) { return g_hash_table_lookup(origins, ast); }

/* Z3 counts the resources of the whole context. */
void z3_count_work(Z3_stats statistics) {
    static unsigned counted;
    work_add(WORK_OF_Z3_QUESTION);
    if (statistics == NULL) {
        return;
    }
    Z3_context z3 = z3_context();
    Z3_stats_inc_ref(z3, statistics);
    for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++) {
        if (g_str_equal(Z3_stats_get_key(z3, statistics, i), "rlimit count") &&
            Z3_stats_is_uint(z3, statistics, i)) {
            unsigned count = Z3_stats_get_uint_value(z3, statistics, i);
            work_add((uint64_t)(count - counted) * WORK_OF_Z3_RESOURCE);
            counted = count;
        }
    }
    Z3_stats_dec_ref(z3, statistics);
}
