#include "portfolio/strategy.h"

#include <string.h>

/* What `strategy_expand` tries for a value with one parameter, or with two. */
static const uint32_t sample_parameters[][MAX_AXIS_PARAMETERS] = {{1, 2}, {2, 1}, {3, 1}};

unsigned engine_axis_count(const Engine *engine) {
    unsigned count = 0;
    while (count < MAX_AXES && engine->axes[count] != NULL) {
        count++;
    }
    return count;
}

static unsigned parameter_count(const AxisValue *value) {
    if (value->parameters == NULL) {
        return 0;
    }
    return strchr(value->parameters, ':') == NULL ? 1 : MAX_AXIS_PARAMETERS;
}

void axis_value_print(GString *text, const AxisValue *value) {
    g_string_append(text, value->name);
    if (value->parameters != NULL) {
        g_string_append_printf(text, ":%s", value->parameters);
    }
}

static Choice sample_choice(const Axis *axis, unsigned value, unsigned sample) {
    Choice choice = {.value = value};
    memcpy(choice.parameters, sample_parameters[sample],
           parameter_count(&axis->values[value]) * sizeof(uint32_t));
    return choice;
}

static bool parse_parameters(const AxisValue *value, char **words, Choice *choice) {
    if (g_strv_length(words) != parameter_count(value)) {
        return false;
    }
    for (unsigned i = 0; words[i] != NULL; i++) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(words[i], 10, 0, UINT32_MAX, &number, NULL)) {
            return false;
        }
        choice->parameters[i] = (uint32_t)number;
    }
    return true;
}

static bool parse_choice(const Axis *axis, const char *text, Choice *choice, GString *problem) {
    g_auto(GStrv) words = g_strsplit(text, ":", -1);
    for (unsigned i = 0; i < axis->value_count && words[0] != NULL; i++) {
        *choice = (Choice){.value = i};
        if (g_str_equal(words[0], axis->values[i].name) &&
            parse_parameters(&axis->values[i], words + 1, choice)) {
            return true;
        }
    }
    g_string_printf(problem, "%s cannot be '%s'; its values are", axis->name, text);
    for (unsigned i = 0; i < axis->value_count; i++) {
        g_string_append(problem, i == 0 ? " " : ", ");
        axis_value_print(problem, &axis->values[i]);
    }
    return false;
}

/* How far a spec fits an engine. Of all engines, the one that comes nearest explains a refusal. */
typedef enum { FIT_OTHER_ENGINE, FIT_NO_AXIS, FIT_NO_VALUE, FIT_REFUSED, FIT_WHOLLY } Fit;

static Fit fit_setting(StrategyPattern *pattern, const char *name, const char *value,
                       GString *problem) {
    const Engine *engine = pattern->strategy.engine;
    for (unsigned i = 0; i < engine_axis_count(engine); i++) {
        if (g_str_equal(engine->axes[i]->name, name)) {
            pattern->is_fixed[i] = true;
            return parse_choice(engine->axes[i], value, &pattern->strategy.choices[i], problem)
                       ? FIT_WHOLLY
                       : FIT_NO_VALUE;
        }
    }
    g_string_printf(problem, "there is no axis '%s' to go with the rest", name);
    return FIT_NO_AXIS;
}

static bool has_accepted_strategy(const StrategyPattern *pattern) {
    if (strategy_refusal(&pattern->strategy) == NULL) {
        return true;
    }
    g_autoptr(GArray) strategies = g_array_new(false, false, sizeof(Strategy));
    strategy_expand(pattern, strategies);
    return strategies->len > 0;
}

static Fit fit_engine(const Engine *engine, GHashTable *settings, StrategyPattern *pattern,
                      GString *problem) {
    const char *wanted = g_hash_table_lookup(settings, "engine");
    if (wanted != NULL && !g_str_equal(wanted, engine->name)) {
        return FIT_OTHER_ENGINE;
    }
    *pattern = (StrategyPattern){.strategy = {.engine = engine, .part_count = 1}};
    for (unsigned i = 0; i < engine_axis_count(engine); i++) {
        pattern->strategy.choices[i] = sample_choice(engine->axes[i], 0, 0);
    }
    GHashTableIter iterator;
    gpointer name = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&iterator, settings);
         g_hash_table_iter_next(&iterator, &name, &value);) {
        Fit fit =
            g_str_equal(name, "engine") ? FIT_WHOLLY : fit_setting(pattern, name, value, problem);
        if (fit != FIT_WHOLLY) {
            return fit;
        }
    }
    if (!has_accepted_strategy(pattern)) {
        g_string_assign(problem, strategy_refusal(&pattern->strategy));
        return FIT_REFUSED;
    }
    return FIT_WHOLLY;
}

/* Fills `settings` with each axis's value, as written. */
static bool split_spec(const char *spec, GHashTable *settings, GString *problem) {
    g_autofree char *lower_case = g_ascii_strdown(spec, -1);
    g_auto(GStrv) items = g_strsplit(lower_case, ",", -1);
    for (char **item = items; *item != NULL; item++) {
        g_auto(GStrv) sides = g_strsplit(*item, "=", 2);
        if (g_strv_length(sides) != 2) {
            g_string_printf(problem, "'%s' is not AXIS=VALUE", *item);
            return false;
        }
        if (!g_hash_table_insert(settings, g_strdup(g_strstrip(sides[0])),
                                 g_strdup(g_strstrip(sides[1])))) {
            g_string_printf(problem, "%s is given twice", sides[0]);
            return false;
        }
    }
    g_string_assign(problem, items[0] == NULL ? "it is empty" : "there is no such engine");
    return items[0] != NULL;
}

bool strategy_parse_patterns(const char *spec, GArray *patterns, GError **error) {
    g_autoptr(GHashTable) settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) nearest_problem = g_string_new(NULL);
    g_autoptr(GString) problem = g_string_new(NULL);
    Fit nearest = FIT_OTHER_ENGINE;
    bool is_well_formed = split_spec(spec, settings, nearest_problem);
    for (const Engine *const *engine = engines; is_well_formed && *engine != NULL; engine++) {
        StrategyPattern pattern;
        Fit fit = fit_engine(*engine, settings, &pattern, problem);
        if (fit == FIT_WHOLLY) {
            g_array_append_val(patterns, pattern);
        }
        if (fit > nearest) {
            nearest = fit;
            g_string_assign(nearest_problem, problem->str);
        }
    }
    if (nearest != FIT_WHOLLY) {
        g_set_error(error, STRATEGY_ERROR, 0, "strategy '%s': %s (see facet strategies)", spec,
                    nearest_problem->str);
    }
    return nearest == FIT_WHOLLY;
}

bool strategy_parse(const char *spec, Strategy *strategy, GError **error) {
    g_autoptr(GArray) patterns = g_array_new(false, false, sizeof(StrategyPattern));
    if (!strategy_parse_patterns(spec, patterns, error)) {
        return false;
    }
    *strategy = g_array_index(patterns, StrategyPattern, 0).strategy;
    const char *problem = patterns->len > 1 ? "it must name an engine" : strategy_refusal(strategy);
    if (problem != NULL) {
        g_set_error(error, STRATEGY_ERROR, 0, "strategy '%s': %s", spec, problem);
    }
    return problem == NULL;
}

const char *strategy_name(const Strategy *strategy) {
    g_autoptr(GString) text = g_string_new("engine=");
    g_string_append(text, strategy->engine->name);
    for (unsigned i = 0; i < engine_axis_count(strategy->engine); i++) {
        const Axis *axis = strategy->engine->axes[i];
        const Choice *choice = &strategy->choices[i];
        g_string_append_printf(text, ",%s=%s", axis->name, axis->values[choice->value].name);
        for (unsigned j = 0; j < parameter_count(&axis->values[choice->value]); j++) {
            g_string_append_printf(text, ":%u", choice->parameters[j]);
        }
    }
    return g_intern_string(text->str);
}

const char *strategy_refusal(const Strategy *strategy) {
    return strategy->engine->refusal == NULL ? NULL : strategy->engine->refusal(strategy);
}

bool strategy_can_split(const Strategy *strategy) {
    return strategy->engine->can_split != NULL && strategy->engine->can_split(strategy);
}

Strategy strategy_constrain(Strategy strategy, const StrategyPattern *pattern) {
    g_assert(strategy.engine == pattern->strategy.engine);
    for (unsigned i = 0; i < MAX_AXES; i++) {
        if (pattern->is_fixed[i]) {
            strategy.choices[i] = pattern->strategy.choices[i];
        }
    }
    return strategy;
}

static void expand_from(StrategyPattern pattern, unsigned index, bool wants_refused,
                        GArray *strategies) {
    if (index == engine_axis_count(pattern.strategy.engine)) {
        if ((strategy_refusal(&pattern.strategy) != NULL) == wants_refused) {
            g_array_append_val(strategies, pattern.strategy);
        }
        return;
    }
    if (pattern.is_fixed[index]) {
        expand_from(pattern, index + 1, wants_refused, strategies);
        return;
    }
    const Axis *axis = pattern.strategy.engine->axes[index];
    for (unsigned value = 0; value < axis->value_count; value++) {
        size_t samples = axis->values[value].parameters ? G_N_ELEMENTS(sample_parameters) : 1;
        for (unsigned sample = 0; sample < samples; sample++) {
            pattern.strategy.choices[index] = sample_choice(axis, value, sample);
            expand_from(pattern, index + 1, wants_refused, strategies);
        }
    }
}

void strategy_expand(const StrategyPattern *pattern, GArray *strategies) {
    expand_from(*pattern, 0, false, strategies);
}

GPtrArray *engine_refusals(const Engine *engine) {
    g_autoptr(GArray) refused = g_array_new(false, false, sizeof(Strategy));
    expand_from((StrategyPattern){.strategy = {.engine = engine, .part_count = 1}}, 0, true,
                refused);
    GPtrArray *reasons = g_ptr_array_new();
    for (unsigned i = 0; i < refused->len; i++) {
        const char *reason = strategy_refusal(&g_array_index(refused, Strategy, i));
        if (!g_ptr_array_find_with_equal_func(reasons, reason, g_str_equal, NULL)) {
            g_ptr_array_add(reasons, (gpointer)reason);
        }
    }
    return reasons;
}
