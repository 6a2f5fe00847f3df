/* Random terms, built by the constructors, against the plain meaning of each operator. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/message/term_json.h"
#include "shared/run/evaluator.h"
#include "shared/solver/solver.h"
#include "shared/solver/z3_bridge.h"

enum { WORLDS = 12, VARIABLES = 6, POOL = 60, MAX_WRITES = 6, ROUNDS = 1500, ROUNDS_FOR_Z3 = 25 };

/* A number; or an array of `number`, with writes over it. */
typedef struct {
    Number number;
    Number indices[MAX_WRITES], elements[MAX_WRITES];
    unsigned write_count;
} Meaning;

/* A term, and what it should be under each of several assignments to the variables. */
typedef struct {
    Term term;
    Meaning in[WORLDS];
} Sample;

typedef struct {
    GRand *random;
    Sample samples[POOL];
    unsigned count;
    unsigned world; /* the one that variables are read in */
    bool is_wide;   /* has numbers near the ends of the machine's types */
} Pool;

static unsigned pick(Pool *pool, unsigned count) {
    return (unsigned)g_rand_int_range(pool->random, 0, (gint32)count);
}

static Number some_number(Pool *pool) {
    static const unsigned exponents[] = {2, 3, 7, 8, 31, 32, 63, 64, 100, 126};
    Number number = (int)pick(pool, 7) - 2;
    if (pool->is_wide && pick(pool, 4) == 0) {
        number += number_power_of_two(exponents[pick(pool, G_N_ELEMENTS(exponents))]);
        number = pick(pool, 3) == 0 ? -number : number;
    }
    return number;
}

/* Prefers recent samples, so that terms grow deep and share parts. */
static const Sample *some_sample(Pool *pool, Sort sort) {
    for (;;) {
        unsigned back = pick(pool, pick(pool, 2) == 0 ? pool->count : MIN(pool->count, 6));
        if (pool->samples[pool->count - 1 - back].term->sort == sort) {
            return &pool->samples[pool->count - 1 - back];
        }
    }
}

static Sample some_constant(Pool *pool) {
    Sample sample = {.term = term_integer(some_number(pool))};
    for (unsigned world = 0; world < WORLDS; world++) {
        sample.in[world].number = sample.term->value;
    }
    return sample;
}

static Sample some_integer(Pool *pool) {
    return pick(pool, 3) == 0 ? some_constant(pool) : *some_sample(pool, SORT_INTEGER);
}

static Number read_cell(const Meaning *array, Number index) {
    for (unsigned i = array->write_count; i-- > 0;) {
        if (array->indices[i] == index) {
            return array->elements[i];
        }
    }
    return array->number;
}

static bool write_cell(Meaning *array, Number index, Number element) {
    if (array->write_count == MAX_WRITES) {
        return false;
    }
    array->indices[array->write_count] = index;
    array->elements[array->write_count++] = element;
    return true;
}

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    WRAP,
    BIT_AND,
    POWER,
    EQUAL,
    AT_MOST,
    LESS,
    SELECT,
    STORE,
    FILLED,
    CHOOSE,
    NOT,
    AND,
    OR,
    SAME,
    OPERATOR_COUNT,
} Operator;

typedef struct {
    Operator kind;
    Sample first, second, third;
    unsigned width;
    bool is_signed;
} Application;

static Term build(const Application *call) {
    Term first = call->first.term;
    Term second = call->second.term;
    switch (call->kind) {
    case ADD: return term_add(first, second);
    case SUBTRACT: return term_subtract(first, second);
    case MULTIPLY: return term_multiply(first, second);
    case DIVIDE: return term_div(first, second);
    case MODULO: return term_mod(first, second);
    case WRAP: return term_wrap(first, call->width, call->is_signed);
    case BIT_AND: return term_bit_and(first, second, call->width);
    case POWER: return term_power_of_two(first);
    case AT_MOST: return term_at_most(first, second);
    case LESS: return term_less(first, second);
    case SELECT: return term_select(call->third.term, first);
    case STORE: return term_store(call->third.term, first, second);
    case FILLED: return term_filled(first);
    case CHOOSE: return term_choice(call->third.term, first, second);
    case NOT: return term_not(first);
    case AND: return term_and(first, second);
    case OR: return term_or(first, second);
    default: return term_equal(first, second);
    }
}

static Number euclidean_remainder(Number dividend, Number divisor) {
    Number remainder = divisor == 0 ? dividend : dividend % divisor;
    return remainder < 0 ? remainder + ABS(divisor) : remainder;
}

/* False if the result is too large for this test. */
static bool mean(const Application *call, unsigned world, Meaning *result) {
    Number left = call->first.in[world].number;
    Number right = call->second.in[world].number;
    const Meaning *third = &call->third.in[world];
    Number modulus = number_power_of_two(call->width);
    Number *number = &result->number;
    Number shift = call->is_signed ? modulus / 2 : 0;
    switch (call->kind) {
    case ADD: return number_add(left, right, number);
    case SUBTRACT: return number_add(left, -right, number);
    case MULTIPLY: return number_multiply(left, right, number);
    case DIVIDE:
        if (!number_add(left, -euclidean_remainder(left, right), number)) {
            return false;
        }
        *number = right == 0 ? 0 : *number / right;
        break;
    case MODULO: *number = euclidean_remainder(left, right); break;
    case WRAP: *number = euclidean_remainder(left % modulus + shift, modulus) - shift; break;
    case BIT_AND: *number = left & right & (modulus - 1); break;
    case POWER: *number = left >= 0 && left < 64 ? (Number)1 << left : 0; break;
    case AT_MOST: *number = left <= right; break;
    case LESS: *number = left < right; break;
    case SELECT: *number = read_cell(third, left); break;
    case STORE: *result = *third; return write_cell(result, left, right);
    case FILLED: *number = left; break;
    case CHOOSE: *result = third->number ? call->first.in[world] : call->second.in[world]; break;
    case NOT: *number = !left; break;
    case AND: *number = left && right; break;
    case OR: *number = left || right; break;
    default: *number = left == right;
    }
    return true;
}

static void choose_operands(Pool *pool, Application *call) {
    static const unsigned widths[] = {1, 2, 3, 8, 32, 64};
    call->width = widths[pick(pool, G_N_ELEMENTS(widths))];
    call->is_signed = pick(pool, 2) == 0;
    Sort sort = call->kind >= NOT ? SORT_BOOLEAN : SORT_INTEGER;
    sort = call->kind == CHOOSE && pick(pool, 2) == 0 ? (Sort)pick(pool, 3) : sort;
    call->first = sort == SORT_INTEGER ? some_integer(pool) : *some_sample(pool, sort);
    call->second = sort == SORT_INTEGER ? some_integer(pool) : *some_sample(pool, sort);
    call->third =
        *some_sample(pool, call->kind == CHOOSE ? SORT_BOOLEAN : sort_array_of(SORT_INTEGER));
}

/* Each pool draws from only some operators, so that their rules meet more often. */
static void add_application(Pool *pool, uint32_t operators) {
    Application call = {.kind = (Operator)pick(pool, OPERATOR_COUNT)};
    if ((operators >> call.kind & 1U) == 0) {
        return;
    }
    choose_operands(pool, &call);
    Sample sample = {.term = build(&call)};
    for (unsigned world = 0; world < WORLDS; world++) {
        if (!mean(&call, world, &sample.in[world])) {
            return;
        }
    }
    pool->samples[pool->count++] = sample;
}

static Pool *pool_new(uint32_t seed) {
    static const Sort sorts[VARIABLES] = {0, 0, 0, SORT_BOOLEAN, SORT_BOOLEAN, 2};
    Pool *pool = g_new0(Pool, 1);
    pool->random = g_rand_new_with_seed(seed);
    pool->is_wide = seed % 3 == 0;
    for (; pool->count < VARIABLES; pool->count++) {
        Sample *sample = &pool->samples[pool->count];
        sample->term = term_variable((Symbol){.variable = pool->count}, sorts[pool->count]);
        for (unsigned world = 0; world < WORLDS; world++) {
            Meaning *meaning = &sample->in[world];
            meaning->number =
                sample->term->sort == SORT_BOOLEAN ? pick(pool, 2) : some_number(pool);
            if (sort_dimensions(sample->term->sort) > 0) {
                write_cell(meaning, 1, some_number(pool));
            }
        }
    }
    uint32_t operators = g_rand_int(pool->random) | 1U << AT_MOST;
    while (pool->count < POOL) {
        add_application(pool, operators);
    }
    return pool;
}

static void pool_free(Pool *pool) {
    g_rand_free(pool->random);
    g_free(pool);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

static Term value_in_world(const Pool *pool, const Sample *sample) {
    const Meaning *meaning = &sample->in[pool->world];
    if (sample->term->sort == SORT_BOOLEAN) {
        return term_boolean(meaning->number != 0);
    }
    Term value = term_integer(meaning->number);
    value = sample->term->sort == SORT_INTEGER ? value : term_filled(value);
    for (unsigned i = 0; i < meaning->write_count; i++) {
        value = term_store(value, term_integer(meaning->indices[i]),
                           term_integer(meaning->elements[i]));
    }
    return value;
}

static Term replace_by_value(Term variable, void *context) {
    const Pool *pool = context;
    return value_in_world(pool, &pool->samples[variable->symbol.variable]);
}

static Value read_value(Term variable, void *values) {
    return ((const Value *)values)[variable->symbol.variable];
}

static void name_variable(GString *text, Symbol symbol, const void *context G_GNUC_UNUSED) {
    g_string_append_printf(text, "v%u", symbol.variable);
}

static void expect(bool holds, const char *what, Term term) {
    if (!holds) {
        g_autoptr(GString) text = g_string_new(NULL);
        term_print(text, term, name_variable, NULL);
        fail_msg("%s: %s", what, text->str);
    }
}

static void check_sample(Pool *pool, const Sample *sample, Evaluator *evaluator) {
    Term term = sample->term;
    Number expected = sample->in[pool->world].number;
    Value value = evaluator_run(evaluator, term);
    expect(value.precision == VALUE_EXACT || pool->is_wide || term->depth > 3, "overflows", term);
    expect(value.precision == VALUE_LOST || value.number == expected, "wrong value", term);
    expect(term->sort != SORT_INTEGER || (term->low <= expected && expected <= term->high),
           "wrong bounds", term);
    Term folded = term_substitute(term, replace_by_value, pool);
    expect(term_is_constant(folded) ? folded->value == expected : pool->is_wide || term->depth > 3,
           "wrong fold", term);
}

static void check_world(Pool *pool) {
    Value values[VARIABLES];
    Evaluator *evaluator = evaluator_new(read_value, values);
    for (unsigned i = 0; i < VARIABLES; i++) {
        values[i] = evaluator_run(evaluator, value_in_world(pool, &pool->samples[i]));
    }
    for (unsigned i = 0; i < POOL; i++) {
        if (sort_dimensions(pool->samples[i].term->sort) == 0) {
            check_sample(pool, &pool->samples[i], evaluator);
        }
    }
    evaluator_free(evaluator);
    for (unsigned i = 0; i < VARIABLES; i++) {
        value_release(values[i]);
    }
}

static void normal_forms_keep_their_meaning(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(Pool) pool = pool_new(seed);
        for (pool->world = 0; pool->world < WORLDS; pool->world++) {
            check_world(pool);
        }
    }
}

static void z3_gives_terms_the_same_meaning(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < ROUNDS_FOR_Z3; seed++) {
        g_autoptr(Pool) pool = pool_new(seed);
        g_autoptr(Solver) solver = solver_new(0);
        for (unsigned i = 0; i < VARIABLES; i++) {
            const Sample *variable = &pool->samples[i];
            solver_assert(solver, term_equal(variable->term, value_in_world(pool, variable)));
        }
        assert_int_equal(solver_check(solver, 0, NULL), SOLVER_SAT);
        for (unsigned i = 0; i < POOL; i++) {
            Term term = pool->samples[i].term;
            Term value = solver_value(solver, term);
            Term expected = value_in_world(pool, &pool->samples[i]);
            expect(sort_dimensions(term->sort) > 0 ? value != NULL : value == expected,
                   "Z3 disagrees", term);
            Term back =
                term_substitute(z3_to_term(z3_from_term(term), 0, NULL), replace_by_value, pool);
            expect(!term_is_constant(back) || back == expected, "changed by Z3", term);
        }
    }
}

static void json_keeps_the_meaning(void **state G_GNUC_UNUSED) {
    for (uint32_t seed = 0; seed < ROUNDS / 10; seed++) {
        g_autoptr(Pool) pool = pool_new(seed);
        Term terms[POOL];
        for (unsigned i = 0; i < POOL; i++) {
            terms[i] = pool->samples[i].term;
        }
        json_t *json = terms_to_json(POOL, terms);
        g_autoptr(GPtrArray) read = g_ptr_array_new();
        assert_null(terms_from_json(json, NULL, read));
        json_decref(json);
        assert_int_equal(read->len, POOL);
        for (unsigned i = 0; i < POOL; i++) {
            pool->samples[i].term = g_ptr_array_index(read, i);
            expect(pool->is_wide || pool->samples[i].term == terms[i], "not a normal form",
                   terms[i]);
        }
        check_world(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normal_forms_keep_their_meaning),
        cmocka_unit_test(z3_gives_terms_the_same_meaning),
        cmocka_unit_test(json_keeps_the_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
