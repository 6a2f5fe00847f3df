#include "portfolio/explore/sampler.h"

#include "portfolio/explore/array.h"
#include "portfolio/explore/path.h"

enum { SHARES = 16, SAMPLED_CELLS = 8 };

static void add_constant(Term term, void *context) {
    GArray *constants = context;
    if (term->value != 0 && ABS(term->value) <= UINT64_MAX) {
        Number root = term->kind == TERM_SUM ? -term->value / term->coefficients[0] : term->value;
        g_array_append_val(constants, root);
    }
}

typedef struct {
    GHashTable *seen;
    GArray *constants;
} Harvest;

static bool is_unseen(Term term, void *context) {
    Harvest *harvest = context;
    bool is_new = g_hash_table_add(harvest->seen, (gpointer)term);
    if (is_new) {
        add_constant(term, harvest->constants);
    }
    return is_new;
}

static void ignore_term(Term term G_GNUC_UNUSED, void *context G_GNUC_UNUSED) {}

static void harvest_term(Term term, void *harvest) {
    term_walk(term, is_unseen, ignore_term, harvest);
}

static GArray *find_constants(const Program *program) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Harvest harvest = {seen, g_array_new(FALSE, TRUE, sizeof(Number))};
    g_array_set_size(harvest.constants, 1);
    for (StepId id = 0; id < program->steps->len; id++) {
        step_visit_terms(program_step(program, id), harvest_term, &harvest);
    }
    return harvest.constants;
}

static Number near_constant(Sampler *sampler) {
    if (!sampler->constants) {
        sampler->constants = find_constants(sampler->world->program);
    }
    uint32_t index = dice_below(sampler->dice, sampler->constants->len);
    Number constant = g_array_index(sampler->constants, Number, index);
    return dice_one_in(sampler->dice, 2) ? constant : constant + dice_below(sampler->dice, 5) - 2;
}

static Number odd_number(Sampler *sampler, const Variable *variable) {
    Dice *dice = sampler->dice;
    switch (dice_below(dice, 8)) {
    case 0: return -(Number)dice_below(dice, sampler->small_count) - 1;
    case 1: return MAX(variable->low, INT64_MIN) + dice_below(dice, 2);
    case 2: return MIN(variable->high, UINT64_MAX) - dice_below(dice, 2);
    case 3: return (int64_t)dice_word(dice) / ((int64_t)1 << dice_below(dice, 63));
    default: return near_constant(sampler);
    }
}

static bool has_two_values(const Variable *variable) {
    return sort_leaf(variable->sort) == SORT_BOOLEAN ||
           (variable->low < variable->high && variable->high - 1 == variable->low);
}

static Number sample_number(Sampler *sampler, const Variable *variable) {
    Dice *dice = sampler->dice;
    bool is_boolean = sort_leaf(variable->sort) == SORT_BOOLEAN;
    if (has_two_values(variable)) {
        bool is_greater =
            dice_below(dice, SHARES) < (sampler->is_wide ? SHARES / 2 : sampler->true_share);
        return (is_boolean ? 0 : variable->low) + is_greater;
    }
    bool is_odd = dice_below(dice, SHARES) < (sampler->is_wide ? SHARES / 2 : sampler->odd_share);
    Number number = is_odd ? odd_number(sampler, variable)
                           : MAX(variable->low, 0) + dice_below(dice, sampler->small_count);
    return CLAMP(number, variable->low, variable->high);
}

/* An array gets one value everywhere, and in half the cases others in its first few cells. */
static Value sample(Sampler *sampler, const Variable *variable, unsigned dimensions) {
    if (dimensions == 0) {
        return value_from_number(sample_number(sampler, variable));
    }
    Pool *arrays = &sampler->world->calculator.arrays;
    Value array = array_filled(arrays, sample(sampler, variable, dimensions - 1));
    Value count = dimensions <= 2 && dice_one_in(sampler->dice, 2) ? SAMPLED_CELLS : 0;
    Value stride = dice_one_in(sampler->dice, 2) ? 1 : sizeof(int32_t);
    for (Value i = 0; i < count; i++) {
        array = array_store(arrays, array, i * stride, sample(sampler, variable, dimensions - 1));
    }
    return array;
}

static Value draw(Chooser *chooser, VariableId id) {
    Sampler *sampler = (Sampler *)chooser;
    const Variable *variable = program_variable(sampler->world->program, id);
    if (variable->kind == VARIABLE_FRESH) {
        return FIRST_FRESH + world_count_up(sampler->world, SHARED_NEXT_NAME);
    }
    sampler->has_guessed |= variable->kind == VARIABLE_GUESS;
    if ((sampler->symbolic_variables & term_variable_bit(id)) && !has_two_values(variable)) {
        Value number = world_count_up(sampler->world, SHARED_NEXT_SYMBOL);
        return value_box(symbol_new(sampler->world->program, (uint32_t)number, id));
    }
    return sample(sampler, variable, sort_dimensions(variable->sort));
}

void sampler_init(Sampler *sampler, Dice *dice) {
    *sampler = (Sampler){
        .chooser = {.draw = draw}, .dice = dice, .small_count = 3, .true_share = SHARES / 2};
}

void sampler_release(Sampler *sampler) { g_clear_pointer(&sampler->constants, g_array_unref); }

void sampler_vary(Sampler *sampler) {
    static const uint8_t small_counts[] = {2, 2, 3, 3, 4, 5, 8, 24};
    static const uint8_t odd_shares[] = {0, 0, 0, 1, 2, 4, 8, 15};
    static const uint8_t true_shares[] = {8, 8, 8, 8, 1, 15, 4, 12};
    sampler->symbolic_variables = 0;
    sampler->small_count = small_counts[dice_below(sampler->dice, sizeof small_counts)];
    sampler->odd_share = odd_shares[dice_below(sampler->dice, sizeof odd_shares)];
    sampler->true_share = true_shares[dice_below(sampler->dice, sizeof true_shares)];
}

void sampler_use_symbols(Sampler *sampler) {
    Dice *dice = sampler->dice;
    sampler->symbolic_variables = dice_one_in(dice, 2) ? UINT64_MAX : dice_word(dice);
}
