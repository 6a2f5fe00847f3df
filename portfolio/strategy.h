/* Strategies as users write them: "engine=refine,order=ratio:2:1,sleep=sets".
 *
 * A spec may leave axes out, and the engine too. It then stands for every strategy that agrees with
 * it, among the engines that have all the axes and values that it names. */
#pragma once

#include "portfolio/engine.h"

#define STRATEGY_ERROR g_quark_from_static_string("facet-strategy-error")

/* What a spec says to one engine. */
typedef struct {
    Strategy strategy; /* with the default on each axis that is left out */
    bool is_fixed[MAX_AXES];
} StrategyPattern;

/* Appends to `patterns` (of StrategyPattern) one for each engine that `spec` ranges over. False,
 * with `error` set, if it is malformed or stands for no strategy that an engine accepts. */
bool strategy_parse_patterns(const char *spec, GArray *patterns, GError **error);

/* The one strategy that `spec` gives when each axis that it leaves out has its default. */
bool strategy_parse(const char *spec, Strategy *strategy, GError **error);

/* The spec that names the engine and every axis, but neither part nor seed. Interned. */
const char *strategy_name(const Strategy *strategy);

/* Why the engine will not run this combination, or NULL. */
const char *strategy_refusal(const Strategy *strategy);

bool strategy_can_split(const Strategy *strategy);

/* `strategy`, of the pattern's engine, with the pattern's choices in place of its own. */
Strategy strategy_constrain(Strategy strategy, const StrategyPattern *pattern);

/* Appends to `strategies` (of Strategy) all that agree with the pattern and are not refused.
 * A value with parameters appears with a few small ones. */
void strategy_expand(const StrategyPattern *pattern, GArray *strategies);

unsigned engine_axis_count(const Engine *engine);

/* Appends the value as users write it, such as "ratio:A:B". */
void axis_value_print(GString *text, const AxisValue *value);

/* Each reason (const char *) for which the engine refuses some combination of its values, once. */
GPtrArray *engine_refusals(const Engine *engine);
