#include "portfolio/refine/loop/stage.h"

#include "portfolio/refine/certificate/certificate.h"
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

static void judge_run(Stage *stage, const Action *alarm, Schedule *schedule) {
    const StageSetting *setting = stage->setting;
    Replay run = replay(setting->real, schedule, NULL, NULL);
    if (run.status == REPLAY_VIOLATION) {
        finish(stage, STAGE_ENDS_SEARCH,
               (Outcome){.verdict = VERDICT_FALSE, .counterexample = schedule});
        return;
    }
    schedule_free(schedule);
    if (run.status != REPLAY_UNSUPPORTED && setting->searched != setting->real) {
        finish(stage, STAGE_NEEDS_REAL_PROGRAM, (Outcome){0});
        return;
    }
    g_autofree char *reason = g_strconcat(
        run.status == REPLAY_UNSUPPORTED ? "unsupported: " : "an alarm was false: ", run.reason,
        NULL);
    give_up_alarm(stage, alarm, g_intern_string(reason));
}

static void examine(Stage *stage, const GArray *path) {
    if (pool_refute(stage->setting->pool, stage->product, path)) {
        return;
    }
    const Action *alarm = path_leg(path, path->len - 1)->action;
    g_autoptr(Values) values = values_new(path->len);
    if (learner_check(stage->learner, path, values) != TRACE_FEASIBLE) {
        if (!learner_reduce(stage->learner, path) && !learner_refute(stage->learner, path)) {
            give_up_alarm(stage, alarm, "found no predicates that rule out a trace");
        }
    } else if (alarm->kind == ACTION_NO_ROOM) {
        /* Bugs that need no more threads come first. */
        stage->lacks_room = true;
        product_mute(stage->product, alarm);
    } else {
        judge_run(stage, alarm, counterexample_of(stage->product->instances, path, values));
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
    Scope scope = {setting->searched != setting->real, setting->cap};
    if (!setting->port->wants_proof || certificate_write(stage->product, scope, &proved)) {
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
    Product *product = product_new(setting->searched, setting->strategy, setting->cap);
    Stage stage = {.setting = setting,
                   .product = product,
                   .decider = decider_new(product->proof),
                   .learner = learner_new(product, setting->strategy, setting->port),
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
