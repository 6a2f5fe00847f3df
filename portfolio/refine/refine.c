#include "portfolio/refine/refine.h"

#include "portfolio/modular/settle.h"
#include "portfolio/refine/checker/checker.h"
#include "portfolio/refine/loop/stage.h"
#include "portfolio/refine/propose/propose.h"

/* Beyond this many threads from one place, the program most likely has no bound on them. */
enum { LIKELY_CAP = 4 };

/* Goes through stages: first the relaxed program, with room for one thread from each place. Each
 * stage starts with the predicates of the one before. */
static Outcome search(const Program *program, const Strategy *strategy, Port *port) {
    g_auto(Relaxation) relaxation = relaxation_new(program);
    /* A certificate must stand without the thread-modular analysis. */
    if (!port->wants_certificate) {
        modular_settle(relaxation.real, SETTLE_QUICK);
    }
    if (strategy->choices[AXIS_GUARDS].value == GUARDS_LAZY) {
        relaxation_ignore_assumptions(&relaxation);
    }
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    g_autoptr(Pool) pool = pool_new(port);
    g_autoptr(Ledger) ledger = ledger_new(port, strategy);
    StageSetting setting = {&relaxation, 1, strategy, port, pool, ledger, predicates};
    for (;; ledger_turn_page(ledger)) {
        Outcome outcome = {0};
        switch (stage_run(&setting, &outcome)) {
        case STAGE_ENDS_SEARCH: return outcome;
        case STAGE_WAS_TOO_RELAXED: break;
        case STAGE_NEEDS_ROOM: setting.cap += MAX(1, setting.cap / 3); break;
        }
        if (setting.cap > LIKELY_CAP) {
            port->yield(port);
        }
    }
}

/* Each part watches some of the probes. */
static bool can_split(const Strategy *strategy G_GNUC_UNUSED) { return true; }

const Engine refine_engine = {
    .name = "refine",
    .help = "learns Hoare triples from traces, and proves one trace of each class",
    .forms_crews = true,
    .axes = {[AXIS_ORDER] = &order_axis,
             [AXIS_COMMUTE] = &commute_axis,
             [AXIS_SLEEP] = &sleep_axis,
             [AXIS_PREDICATES] = &predicates_axis,
             [AXIS_GUARDS] = &guards_axis},
    .refusal = axes_refusal,
    .propose = refine_propose,
    .can_split = can_split,
    .search = search,
    .check = refinement_check,
    .checking = "confirms each state and edge apart from the search, and each triple and "
                "commuting pair by Z3",
};
