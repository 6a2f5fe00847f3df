#include "portfolio/refine/axes.h"

#include "portfolio/reduction/order.h"

static const AxisValue commute_values[] = {
    [COMMUTE_CONDITIONAL] = {"conditional", NULL,
                             "by the solver, given what the proof knows there"},
    [COMMUTE_NONE] = {"none", NULL, "never: every interleaving is proved"},
    [COMMUTE_SYNTACTIC] = {"syntactic", NULL, "if neither writes what the other uses"},
    [COMMUTE_SEMANTIC] = {"semantic", NULL, "by the solver, in every state"},
    [COMMUTE_ABSTRACT] = {"abstract", NULL,
                          "like conditional, on only the variables that the proof mentions"},
    [COMMUTE_STRATIFIED] = {"stratified", NULL,
                            "abstract and conditional, kept safe by sleep maps"},
};

const Axis commute_axis = {"commute", "when two steps may be swapped", commute_values,
                           G_N_ELEMENTS(commute_values)};

static const AxisValue sleep_values[] = {
    [SLEEP_MEMBRANE] = {"membrane", NULL, "sleep sets, weakly persistent membranes and symmetry"},
    [SLEEP_NONE] = {"none", NULL, "no reduction"},
    [SLEEP_SETS] = {"sets", NULL, "the sleep set is part of the state"},
    [SLEEP_REVISIT] = {"revisit", NULL, "one state, entered again with a smaller sleep set"},
};

const Axis sleep_axis = {"sleep", "how the reduction is built", sleep_values,
                         G_N_ELEMENTS(sleep_values)};

static const AxisValue guards_values[] = {
    [GUARDS_KEPT] = {"kept", NULL, "from the start"},
    [GUARDS_LAZY] = {"lazy", NULL, "only once a false alarm shows the need; more steps commute"},
};

const Axis guards_axis = {"guards", "when assumptions inside loops are heeded", guards_values,
                          G_N_ELEMENTS(guards_values)};

const char *axes_refusal(const Strategy *strategy) {
    if (strategy_commute(strategy) == COMMUTE_NONE && strategy_sleep(strategy) != SLEEP_NONE) {
        return "where nothing commutes nothing may sleep, so commute=none needs sleep=none";
    }
    if (strategy_sleep(strategy) == SLEEP_NONE && strategy_commute(strategy) != COMMUTE_NONE) {
        return "without a reduction no swap is made, so sleep=none needs commute=none";
    }
    return order_refusal(strategy->choices[AXIS_ORDER]);
}
