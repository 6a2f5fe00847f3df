#include "portfolio/space.h"

#include <string.h>

struct Space {
    GArray *patterns; /* StrategyPattern */
    bool is_whole;
    GArray *used; /* Strategy */
    /* Spelling out the space takes milliseconds, so it waits until somebody runs out of proposals.
     */
    GArray *unused;  /* Candidate, or NULL */
    unsigned scored; /* how many of `used` the candidates' overlaps count */
};

typedef struct {
    Strategy strategy;
    unsigned overlap; /* the number of its choices that it shares, summed over used strategies */
} Candidate;

Space *space_new(char *const *specs, GError **error) {
    g_autoptr(Space) space = g_new0(Space, 1);
    space->patterns = g_array_new(false, false, sizeof(StrategyPattern));
    space->used = g_array_new(false, false, sizeof(Strategy));
    space->is_whole = specs == NULL || specs[0] == NULL;
    for (char *const *spec = specs; !space->is_whole && *spec != NULL; spec++) {
        if (!strategy_parse_patterns(*spec, space->patterns, error)) {
            return NULL;
        }
    }
    for (const Engine *const *engine = engines; space->is_whole && *engine != NULL; engine++) {
        g_autofree char *spec = g_strconcat("engine=", (*engine)->name, NULL);
        strategy_parse_patterns(spec, space->patterns, NULL);
    }
    return g_steal_pointer(&space);
}

void space_free(Space *space) {
    g_array_unref(space->patterns);
    g_array_unref(space->used);
    g_clear_pointer(&space->unused, g_array_unref);
    g_free(space);
}

static unsigned shared_choices(const Strategy *first, const Strategy *second) {
    unsigned count = 0;
    for (unsigned i = 0; i < engine_axis_count(first->engine); i++) {
        count += memcmp(&first->choices[i], &second->choices[i], sizeof(Choice)) == 0;
    }
    return count;
}

static bool is_same(const Strategy *first, const Strategy *second) {
    return first->engine == second->engine &&
           shared_choices(first, second) == engine_axis_count(first->engine);
}

static void append_if_new(GArray *strategies, const Strategy *strategy) {
    for (unsigned i = 0; i < strategies->len; i++) {
        if (is_same(&g_array_index(strategies, Strategy, i), strategy)) {
            return;
        }
    }
    g_array_append_vals(strategies, strategy, 1);
}

static void append_first_of(const StrategyPattern *pattern, GArray *strategies) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Strategy));
    strategy_expand(pattern, all);
    append_if_new(strategies, &g_array_index(all, Strategy, 0));
}

static void propose_within(const StrategyPattern *pattern, const Program *program,
                           GArray *strategies) {
    const Engine *engine = pattern->strategy.engine;
    g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);
    if (program == NULL || engine_takes(engine, program)) {
        engine->propose(program, specs);
    }
    bool any_fits = false;
    for (unsigned i = 0; i < specs->len; i++) {
        const char *choices = specs->pdata[i];
        g_autofree char *spec =
            g_strconcat("engine=", engine->name, *choices == '\0' ? "" : ",", choices, NULL);
        g_autoptr(GError) error = NULL;
        Strategy strategy;
        if (!strategy_parse(spec, &strategy, &error)) {
            g_error("an engine proposes %s", error->message);
        }
        strategy = strategy_constrain(strategy, pattern);
        if (strategy_refusal(&strategy) == NULL) {
            append_if_new(strategies, &strategy);
            any_fits = true;
        }
    }
    if (!any_fits && specs->len > 0) {
        append_first_of(pattern, strategies);
    }
}

GArray *space_propose(const Space *space, const Program *program) {
    GArray *strategies = g_array_new(false, false, sizeof(Strategy));
    for (unsigned i = 0; i < space->patterns->len; i++) {
        propose_within(&g_array_index(space->patterns, StrategyPattern, i), program, strategies);
    }
    bool is_forced = strategies->len == 0 && !space->is_whole;
    for (unsigned i = 0; is_forced && i < space->patterns->len; i++) {
        const StrategyPattern *pattern = &g_array_index(space->patterns, StrategyPattern, i);
        if (program == NULL || engine_takes(pattern->strategy.engine, program)) {
            append_first_of(pattern, strategies);
        }
    }
    return strategies;
}

void space_mark_used(Space *space, const Strategy *strategy) {
    g_array_append_vals(space->used, strategy, 1);
}

static void spell_out(Space *space) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Strategy));
    for (unsigned i = 0; i < space->patterns->len; i++) {
        strategy_expand(&g_array_index(space->patterns, StrategyPattern, i), all);
    }
    space->unused = g_array_sized_new(false, false, sizeof(Candidate), all->len);
    for (unsigned i = 0; i < all->len; i++) {
        Candidate candidate = {g_array_index(all, Strategy, i), 0};
        g_array_append_val(space->unused, candidate);
    }
}

static void score_against(GArray *unused, const Strategy *used) {
    for (unsigned i = unused->len; i-- > 0;) {
        Candidate *candidate = &g_array_index(unused, Candidate, i);
        if (is_same(&candidate->strategy, used)) {
            g_array_remove_index(unused, i);
        } else if (candidate->strategy.engine == used->engine) {
            candidate->overlap += shared_choices(&candidate->strategy, used);
        }
    }
}

bool space_take_fresh(Space *space, const Engine *engine, Strategy *strategy) {
    if (space->unused == NULL) {
        spell_out(space);
    }
    for (; space->scored < space->used->len; space->scored++) {
        score_against(space->unused, &g_array_index(space->used, Strategy, space->scored));
    }
    const Candidate *best = NULL;
    for (unsigned i = 0; i < space->unused->len; i++) {
        const Candidate *candidate = &g_array_index(space->unused, Candidate, i);
        if (candidate->strategy.engine == engine &&
            (best == NULL || candidate->overlap < best->overlap)) {
            best = candidate;
        }
    }
    if (best != NULL) {
        *strategy = best->strategy;
        space_mark_used(space, strategy);
    }
    return best != NULL;
}
