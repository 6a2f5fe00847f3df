/* Which of the oracle's states are bad, and the schedule to one. */
#include "tests/support/oracle_state.h"

typedef struct {
    const Program *program;
    Schedule *schedule;
    ThreadName names[MAX_THREADS];
    uint32_t thread_count;
} Retrace;

static void name_child(Retrace *retrace, const OracleMove *create) {
    ThreadOrigin origin = {retrace->names[create->thread], create->step, 0};
    for (uint32_t thread = 1; thread < retrace->thread_count; thread++) {
        ThreadOrigin other = thread_origin(retrace->names[thread]);
        origin.occurrence += other.parent == origin.parent && other.step == origin.step;
    }
    retrace->names[retrace->thread_count++] = thread_name(origin);
}

static void retrace_move(Retrace *retrace, const OracleMove *move) {
    ThreadName thread = retrace->names[move->thread];
    if (move->step == NO_ID) {
        const Binding *start = &move->bindings[0];
        bool is_local = program_variable(retrace->program, start->variable)->kind == VARIABLE_LOCAL;
        schedule_bind_initial(retrace->schedule, start->variable, is_local ? thread : THREAD_NONE,
                              start->value);
        return;
    }
    StepKind kind = program_step(retrace->program, move->step)->kind;
    schedule_add_move(retrace->schedule, thread, move->step,
                      kind == STEP_JOIN ? retrace->names[move->joined] : THREAD_NONE);
    for (uint32_t i = 0; i < move->binding_count; i++) {
        schedule_bind_input(retrace->schedule, move->bindings[i].variable, move->bindings[i].value);
    }
    if (kind == STEP_CREATE) {
        name_child(retrace, move);
    }
}

static void retrace_path(Retrace *retrace, const State *state) {
    if (state->parent != NULL) {
        retrace_path(retrace, state->parent);
        retrace_move(retrace, &state->arrival);
    }
}

static void record(Oracle *oracle, const State *state, PropertySet violated,
                   const OracleMove *probes, uint32_t probe_count) {
    OracleAnswer *answer = oracle->answer;
    answer->violated |= violated;
    answer->reaches_unsupported |= violated == 0;
    if (violated != 0 && answer->counterexample == NULL) {
        answer->counterexample = schedule_new();
        Retrace retrace = {oracle->program, answer->counterexample, {THREAD_MAIN}, 1};
        retrace_path(&retrace, state);
        for (uint32_t i = 0; i < probe_count; i++) {
            retrace_move(&retrace, &probes[i]);
        }
    }
}

static const Step *step_of(const Oracle *oracle, const OracleMove *move) {
    return program_step(oracle->program, move->step);
}

static Access access_of(const Oracle *oracle, const State *state, const OracleMove *probe) {
    Access access = step_of(oracle, probe)->access;
    access.object = oracle_evaluate(oracle, state, probe, access.object);
    access.offset = oracle_evaluate(oracle, state, probe, access.offset);
    access.size = oracle_evaluate(oracle, state, probe, access.size);
    return access;
}

static void judge_pair(Oracle *oracle, const State *state, const OracleMove *first,
                       const OracleMove *second) {
    if (first->thread == second->thread || step_of(oracle, first)->kind != STEP_ACCESS ||
        step_of(oracle, second)->kind != STEP_ACCESS ||
        oracle_atomic_count(oracle, state) >
            (uint32_t)oracle_is_atomic(oracle, state, first->thread) +
                oracle_is_atomic(oracle, state, second->thread)) {
        return;
    }
    Access accesses[] = {access_of(oracle, state, first), access_of(oracle, state, second)};
    if (term_is_true(access_conflict(&accesses[0], &accesses[1]))) {
        OracleAnswer *answer = oracle->answer;
        answer->hits[first->step]++;
        answer->hits[second->step]++;
        answer->rivals[first->step] = second->step;
        answer->rivals[second->step] = first->step;
        record(oracle, state, PROPERTY_NO_DATA_RACE, (OracleMove[]){*first, *second}, 2);
    }
}

static bool waits_in_vain(const Oracle *oracle, const State *state, uint32_t thread) {
    const Location *location = program_location(oracle->program, state->threads[thread].location);
    OracleMove join = {.thread = thread, .step = location->first_step};
    bool waits = location->step_count == 1 && step_of(oracle, &join)->kind == STEP_JOIN;
    for (; waits && join.joined < state->thread_count; join.joined++) {
        waits = !oracle_can_join(oracle, state, &join);
    }
    return waits;
}

static const OracleMove *blocked_probe(const Oracle *oracle, uint32_t thread) {
    for (guint i = 0; i < oracle->probes->len; i++) {
        const OracleMove *probe = &g_array_index(oracle->probes, OracleMove, i);
        if (probe->thread == thread && step_of(oracle, probe)->kind == STEP_BLOCKED) {
            return probe;
        }
    }
    return NULL;
}

static void judge_deadlock(Oracle *oracle, const State *state) {
    OracleMove probes[MAX_THREADS];
    uint32_t probe_count = 0;
    bool has_waiting_thread = false;
    for (uint32_t thread = 0; thread < state->thread_count; thread++) {
        LocationId at = state->threads[thread].location;
        if (at == NO_ID || program_location(oracle->program, at)->kind == LOCATION_FINISHED) {
            continue;
        }
        has_waiting_thread = true;
        const OracleMove *probe = blocked_probe(oracle, thread);
        if (probe != NULL) {
            probes[probe_count++] = *probe;
        } else if (!waits_in_vain(oracle, state, thread)) {
            return;
        }
    }
    if (has_waiting_thread) {
        record(oracle, state, PROPERTY_NO_DEADLOCK, probes, probe_count);
    }
}

void oracle_judge(Oracle *oracle, const State *state) {
    for (guint i = 0; i < oracle->probes->len; i++) {
        const OracleMove *probe = &g_array_index(oracle->probes, OracleMove, i);
        if (step_of(oracle, probe)->kind == STEP_FAIL) {
            oracle->answer->hits[probe->step]++;
            record(oracle, state, step_of(oracle, probe)->violated, probe, 1);
        }
        for (guint j = 0; j < i; j++) {
            judge_pair(oracle, state, &g_array_index(oracle->probes, OracleMove, j), probe);
        }
    }
    if (oracle->program->properties & PROPERTY_NO_DEADLOCK) {
        judge_deadlock(oracle, state);
    }
}
