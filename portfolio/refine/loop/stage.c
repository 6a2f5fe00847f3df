#include "portfolio/refine/loop/stage.h"

#include "portfolio/refine/certificate/certificate.h"
#include "portfolio/refine/loop/blame.h"
#include "portfolio/refine/loop/counterexample.h"
#include "portfolio/refine/loop/journal.h"
#include "portfolio/refine/loop/learner.h"
#include "portfolio/refine/proof/decider.h"
#include "shared/run/replay.h"

typedef struct {
    const StageSetting *setting;
    Product *product;
    Decider *decider;
    Learner *learner;
    uint64_t counted_solver_calls;
    bool lacks_room;
    const char *obstacle; /* why TRUE is out of reach */
    bool has_ended;
    StageEnd end;
    Outcome *outcome;
} Stage;

static void finish(Stage *stage, StageEnd end, Outcome outcome) {
    stage->has_ended = true;
    stage->end = end;
    *stage->outcome = outcome;
}

/* Goes on without the alarm, to look for bugs elsewhere. */
static void give_up_alarm(Stage *stage, const Action *alarm, const char *reason) {
    product_mute(stage->product, alarm);
    if (stage->obstacle == NULL) {
        stage->obstacle = reason;
        stage->setting->port->bar_true(stage->setting->port, reason);
    }
}

/* Acts on a path that the solver found to run. False, without acting, if it is no real run. */
static bool accept_run(Stage *stage, const Instances *instances, const GArray *path,
                       const Values *values) {
    const Action *alarm = path_leg(path, path->len - 1)->action;
    g_autoptr(Schedule) schedule =
        counterexample_of(instances, &stage->product->twins, path, values);
    Replay run = replay(stage->setting->relaxation->real, schedule, NULL, NULL);
    if (run.status == REPLAY_VIOLATION) {
        finish(stage, STAGE_ENDS_SEARCH,
               (Outcome){.verdict = VERDICT_FALSE, .counterexample = g_steal_pointer(&schedule)});
    } else if (run.status == REPLAY_UNSUPPORTED) {
        give_up_alarm(stage, alarm, run.reason);
    }
    return run.status == REPLAY_VIOLATION || run.status == REPLAY_UNSUPPORTED;
}

/* The same steps, as actions of another form of the program. */
static GArray *path_among(Actions *actions, const GArray *path) {
    GArray *copy = g_array_copy((GArray *)path);
    for (guint i = 0; i < copy->len; i++) {
        const Action **action = &g_array_index(copy, Leg, i).action;
        *action = actions_get(actions, (*action)->kind, (*action)->part_count, (*action)->parts);
    }
    return copy;
}

/* Bugs that need no more threads come first, so the stage goes on without this alarm. */
static void note_lack_of_room(Stage *stage, const Action *alarm) {
    stage->lacks_room = true;
    product_mute(stage->product, alarm);
}

/* For a path that runs in the searched form of the program. */
static void try_for_real(Stage *stage, const GArray *path) {
    const StageSetting *setting = stage->setting;
    const Action *alarm = path_leg(path, path->len - 1)->action;
    Instances *instances = instances_new(setting->relaxation->real, setting->cap);
    Actions *actions = actions_new(instances);
    g_autoptr(GArray) real_path = path_among(actions, path);
    g_autoptr(Values) values = values_new(path->len);
    bool runs = learner_check(stage->learner, instances, real_path, values) == TRACE_FEASIBLE;
    if (!runs && !setting->relaxation->is_real) {
        blame_relaxation(setting->relaxation, path, real_path, instances);
        finish(stage, STAGE_WAS_TOO_RELAXED, (Outcome){0});
    } else if (alarm->kind == ACTION_NO_ROOM) {
        note_lack_of_room(stage, alarm);
    } else if (!runs || !accept_run(stage, instances, real_path, values)) {
        give_up_alarm(stage, alarm, "a path to a check runs, but does not replay as an error");
    }
    actions_free(actions);
    instances_free(instances);
}

static void examine(Stage *stage, const GArray *path) {
    if (learner_adopt(stage->learner, stage->setting->pool, path)) {
        return;
    }
    const Action *alarm = path_leg(path, path->len - 1)->action;
    const Instances *instances = stage->product->instances;
    g_autoptr(Values) values = values_new(path->len);
    if (learner_check(stage->learner, instances, path, values) != TRACE_FEASIBLE) {
        if (!learner_reduce(stage->learner, path) && !learner_refute(stage->learner, path)) {
            give_up_alarm(stage, alarm, "found no predicates that rule out a trace");
        }
    } else if (alarm->kind == ACTION_NO_ROOM || !accept_run(stage, instances, path, values)) {
        try_for_real(stage, path);
    }
}

static void conclude(Stage *stage) {
    const StageSetting *setting = stage->setting;
    if (stage->lacks_room && stage->product->instances->count < MAX_THREADS) {
        finish(stage, STAGE_NEEDS_ROOM, (Outcome){0});
        return;
    }
    if (stage->lacks_room || stage->obstacle != NULL) {
        const char *reason = stage->obstacle != NULL ? stage->obstacle : "too many threads";
        finish(stage, STAGE_ENDS_SEARCH, (Outcome){.reason = reason});
        return;
    }
    Outcome proved = {.verdict = VERDICT_TRUE};
    Scope scope = {setting->relaxation, setting->cap, setting->strategy,
                   setting->port->wants_certificate};
    if (!setting->port->wants_proof || refinement_certify(stage->product, scope, &proved)) {
        finish(stage, STAGE_ENDS_SEARCH, proved);
    }
}

static void run_round(Stage *stage) {
    Port *port = stage->setting->port;
    uint64_t states = 0;
    g_autoptr(GArray) path = search_for_alarm(stage->product, &states);
    uint64_t solver_calls = decider_solver_calls(stage->decider);
    port->count(port, "rounds", 1);
    port->count(port, "states", states);
    port->count(port, "triples_checked", solver_calls - stage->counted_solver_calls);
    stage->counted_solver_calls = solver_calls;
    if (path == NULL) {
        conclude(stage);
    } else {
        journal_path(path, states);
        pool_publish(stage->setting->pool, stage->product->proof);
        examine(stage, path);
        pool_publish(stage->setting->pool, stage->product->proof);
    }
}

StageEnd stage_run(const StageSetting *setting, Outcome *outcome) {
    g_autoptr(Program) relaxed = relaxation_apply(setting->relaxation);
    Product *product = product_new(relaxed != NULL ? relaxed : setting->relaxation->real,
                                   setting->strategy, setting->cap);
    Stage stage = {.setting = setting,
                   .product = product,
                   .decider = decider_new(product->proof),
                   .learner =
                       learner_new(product, setting->strategy, setting->port, setting->ledger),
                   .outcome = outcome};
    product_learn(product, setting->predicates);
    while (!stage.has_ended) {
        run_round(&stage);
    }
    g_ptr_array_set_size(setting->predicates, 0);
    for (uint32_t i = 0; i < product->proof->predicate_count; i++) {
        g_ptr_array_add(setting->predicates, (gpointer)product->proof->predicates[i].formula);
    }
    learner_free(stage.learner);
    decider_free(stage.decider);
    product_free(product);
    return stage.end;
}
