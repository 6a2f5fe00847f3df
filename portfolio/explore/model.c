#include "portfolio/explore/model.h"

#include "portfolio/explore/pool.h"
#include "shared/term/shapes.h"

enum { GUESSES = 24 };

Model *model_new(void) { return g_hash_table_new(NULL, NULL); }
void model_free(Model *model) { g_hash_table_unref(model); }

Term value_uniform(Sort sort, Term leaf) {
    return sort_dimensions(sort) == 0 ? leaf : term_filled(value_uniform(sort_element(sort), leaf));
}

Term value_clamped(const Variable *variable, Term value) {
    if (value->kind == TERM_FILLED) {
        return term_filled(value_clamped(variable, value->arguments[0]));
    }
    if (value->kind == TERM_STORE) {
        return term_store(value_clamped(variable, value->arguments[0]), value->arguments[1],
                          value_clamped(variable, value->arguments[2]));
    }
    return term_is_constant(value) && value->sort == SORT_INTEGER
               ? term_integer(CLAMP(value->value, variable->low, variable->high))
               : value;
}

static Term leaf_near(const Program *program, Term symbol, Number number) {
    const Variable *variable = program_variable(program, symbol->symbol.version);
    return sort_leaf(symbol->sort) == SORT_BOOLEAN
               ? term_boolean(number % 2 != 0)
               : term_integer(CLAMP(number, variable->low, variable->high));
}

typedef struct {
    const Program *program;
    Model *model;
} Reading;

static Term look_up(Term symbol, void *context) {
    const Reading *reading = context;
    Term value = g_hash_table_lookup(reading->model, symbol);
    return value ? value : value_uniform(symbol->sort, leaf_near(reading->program, symbol, 0));
}

Term model_value(const Program *program, Model *model, Term term) {
    return term_substitute(term, look_up, &(Reading){program, model});
}

typedef struct {
    Reading reading;
    GPtrArray *unknowns; /* symbols and cells of symbols that are no arrays, inner ones first */
    GArray *numbers;     /* Number: candidates */
    uint64_t random;
} Guesser;

static void collect(Term term, void *context) {
    Guesser *guesser = context;
    if (sort_dimensions(term->sort) == 0 && cell_array(term)) {
        g_ptr_array_add(guesser->unknowns, (gpointer)term);
    } else if (term->kind == TERM_SUM && ABS(term->value) < NUMBER_MAX / 2) {
        Number root = -term->value / term->coefficients[0];
        g_array_append_val(guesser->numbers, root);
    }
}

/* Makes a symbol, or a cell of one, hold `value`. */
static void assign(const Reading *reading, Term place, Term value) {
    if (place->kind == TERM_VARIABLE) {
        g_hash_table_insert(reading->model, (gpointer)place, (gpointer)value);
        return;
    }
    Term array = model_value(reading->program, reading->model, place->arguments[0]);
    Term index = model_value(reading->program, reading->model, place->arguments[1]);
    assign(reading, place->arguments[0], term_store(array, index, value));
}

static void guess_unknown(Guesser *guesser, Term unknown) {
    guesser->random = hash_mix(guesser->random, 1);
    uint32_t pick = (uint32_t)(guesser->random >> 32U);
    Number number = g_array_index(guesser->numbers, Number, pick / 3 % guesser->numbers->len);
    Term leaf = leaf_near(guesser->reading.program, cell_array(unknown), number + pick % 3 - 1);
    assign(&guesser->reading, unknown, leaf);
}

/* Guesses anew the unknowns of the conjuncts that are false. Returns whether there were none. */
static bool repair(Guesser *guesser, Term formula) {
    bool is_conjunction = formula->kind == TERM_AND;
    uint64_t blamed = 0;
    bool holds = true;
    for (uint32_t i = 0; i < (is_conjunction ? formula->arity : 1); i++) {
        Term conjunct = is_conjunction ? formula->arguments[i] : formula;
        if (!term_is_true(term_substitute(conjunct, look_up, &guesser->reading))) {
            blamed |= conjunct->variable_mask;
            holds = false;
        }
    }
    for (guint i = 0; i < guesser->unknowns->len; i++) {
        Term unknown = guesser->unknowns->pdata[i];
        if (unknown->variable_mask & blamed) {
            guess_unknown(guesser, unknown);
        }
    }
    return holds;
}

Model *model_guess(const Program *program, Term formula) {
    g_autoptr(Model) model = model_new();
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
    g_autoptr(GArray) numbers = g_array_new(FALSE, TRUE, sizeof(Number));
    g_array_set_size(numbers, 1);
    Guesser guesser = {{program, model}, unknowns, numbers, 0};
    term_walk(formula, NULL, collect, &guesser);
    for (unsigned i = 0; i < GUESSES; i++) {
        if (repair(&guesser, formula)) {
            return g_steal_pointer(&model);
        }
    }
    return NULL;
}
