/* Takes the moves of a schedule one by one, and judges the state in which they end. */
#include "shared/rewriting/run.h"
#include "shared/run/lasso.h"

typedef struct {
    Machine *machine;
    const Program *program;
    const Schedule *schedule;
    ReplayObserver observe;
    void *context;
    Lasso *lasso; /* NULL for a finite run */
    Replay result;
    bool has_ended;
    const Step *guess;       /* the first step that read a VARIABLE_GUESS */
    const Step *first_probe; /* no step may follow it */
    Thread *first_accessor;
    Access first_access; /* with constants for terms */
} Run;

/* The first ending stands. Returns false, for the caller to pass on. */
static bool end(Run *run, ReplayStatus status, const char *reason) {
    if (!run->has_ended) {
        g_autofree char *unsupported =
            status == REPLAY_UNSUPPORTED ? g_strconcat("unsupported: ", reason, NULL) : NULL;
        run->has_ended = true;
        run->result.status = status;
        run->result.reason = g_intern_string(unsupported != NULL ? unsupported : reason);
    }
    return false;
}

static bool require(Run *run, bool condition, const char *reason) {
    return condition ? !run->has_ended : end(run, REPLAY_INVALID, reason);
}

static void end_at_step(Run *run, ReplayStatus status, const Step *step, const char *what) {
    g_autofree char *reason =
        step->position.line == 0 || step->position.file == NULL
            ? g_strdup(what)
            : g_strdup_printf("%s:%u: %s", step->position.file, step->position.line, what);
    end(run, status, reason);
}

static const char *doubt_of(const Program *program, const Step *step) {
    for (uint32_t i = 0; i < step->read_count; i++) {
        const Variable *variable = program_variable(program, step->reads[i]);
        if (variable->kind == VARIABLE_GUESS && variable->name != NULL &&
            strchr(variable->name, ' ') != NULL) {
            return variable->name;
        }
    }
    return "the error rests on a value that is not modelled";
}

static void end_in_violation(Run *run, Property violated) {
    if (run->guess != NULL) {
        end_at_step(run, REPLAY_UNSUPPORTED, run->guess, doubt_of(run->program, run->guess));
    } else if (!run->has_ended) {
        run->result.violated = violated;
        end(run, REPLAY_VIOLATION, NULL);
    }
}

static Value exact_value(Run *run, Thread *thread, Term term) {
    Value value = machine_value(run->machine, thread, term);
    if (value.precision != VALUE_EXACT) {
        end(run, REPLAY_UNSUPPORTED, "an integer needs more than 128 bits");
    }
    return value;
}

static Number number_of(Run *run, Thread *thread, Term term) {
    return exact_value(run, thread, term).number;
}

static char *id_text(Run *run, Thread *thread, const Step *step) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        g_string_append_printf(text, "%u:%s,", step->thread_id[i]->sort,
                               number_text(number_of(run, thread, step->thread_id[i])).text);
    }
    return g_string_free(text, FALSE);
}

/* A join matches a thread if they have the same key, with the thread's results or without. */
static char *join_key(const Program *program, const char *id, const VariableId *results,
                      uint32_t result_count) {
    GString *key = g_string_new(id);
    for (uint32_t i = 0; i < result_count; i++) {
        g_string_append_printf(key, "/%u", program_variable(program, results[i])->sort);
    }
    return g_string_free(key, FALSE);
}

static const Routine *routine_of(const Run *run, const Thread *thread) {
    return program_routine(run->program, program_location(run->program, thread->location)->routine);
}

static bool has_finished(const Run *run, const Thread *thread) {
    return program_location(run->program, thread->location)->kind == LOCATION_FINISHED;
}

static char *awaited_key(Run *run, Thread *thread, const Step *join) {
    g_autofree char *id = id_text(run, thread, join);
    return join_key(run->program, id, join->results, join->result_count);
}

static char *offered_key(const Run *run, const Thread *thread, bool with_results) {
    const Routine *routine = routine_of(run, thread);
    return join_key(run->program, thread->id, routine->results,
                    with_results ? routine->result_count : 0);
}

static bool can_join(Run *run, Thread *thread, const Step *join, const Thread *joined) {
    if (joined == NULL || joined == thread || joined->id == NULL || !has_finished(run, joined)) {
        return false;
    }
    g_autofree char *awaited = awaited_key(run, thread, join);
    g_autofree char *offered = offered_key(run, joined, join->result_count > 0);
    return g_str_equal(awaited, offered);
}

static void take_join(Run *run, Thread *thread, const Step *step, Thread *joined) {
    const Routine *routine = routine_of(run, joined);
    for (uint32_t i = 0; i < step->result_count; i++) {
        Value result = machine_read(run->machine, joined, routine->results[i]);
        machine_write(run->machine, thread, step->results[i], value_retain(result));
    }
    g_hash_table_remove(run->machine->threads, GUINT_TO_POINTER(joined->name));
}

static void take_create(Run *run, Thread *parent, const Step *step) {
    gpointer key = GUINT_TO_POINTER(step->id);
    uint32_t occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(parent->creations, key));
    g_hash_table_insert(parent->creations, key, GUINT_TO_POINTER(occurrence + 1));
    ThreadName name = thread_name((ThreadOrigin){parent->name, step->id, occurrence});
    Thread *child =
        machine_start_thread(run->machine, name, step->started, id_text(run, parent, step));
    for (uint32_t i = 0; i < step->argument_count; i++) {
        machine_write(run->machine, child, routine_of(run, child)->parameters[i],
                      exact_value(run, parent, step->arguments[i]));
    }
}

static void take_assignments(Run *run, Thread *thread, const Step *step) {
    g_autofree Value *values = g_new(Value, step->assignment_count);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        values[i] = exact_value(run, thread, step->assignments[i].value);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        machine_write(run->machine, thread, step->assignments[i].variable, values[i]);
    }
}

static void judge_failure(Run *run, Thread *thread, const Step *step) {
    if (step->violated == 0) {
        end_at_step(run, REPLAY_UNSUPPORTED, step,
                    step->message != NULL ? step->message : "something that is not modelled");
        return;
    }
    PropertySet violated = step->violated;
    if (violated & PROPERTY_VALID_MEMTRACK) {
        take_assignments(run, thread, step);
        if (run->has_ended ||
            !require(run, machine_has_lost_block(run->machine), "no block is lost")) {
            return;
        }
    }
    if (violated & run->program->properties) {
        violated &= run->program->properties;
    }
    end_in_violation(run, (Property)(violated & -violated));
}

static void judge_access(Run *run, Thread *thread, const Step *step) {
    Access access = step->access;
    access.object = term_integer(number_of(run, thread, access.object));
    access.offset = term_integer(number_of(run, thread, access.offset));
    access.size = term_integer(number_of(run, thread, access.size));
    const Thread *other = run->first_accessor;
    if (other == NULL) {
        run->first_accessor = thread;
        run->first_access = access;
        return;
    }
    unsigned atomic =
        machine_is_atomic(run->machine, thread) + machine_is_atomic(run->machine, other);
    if (require(run, other != thread && term_is_true(access_conflict(&run->first_access, &access)),
                "the accesses do not conflict") &&
        require(run, atomic == run->machine->atomic_count,
                "a third thread is in an atomic section")) {
        end_in_violation(run, PROPERTY_NO_DATA_RACE);
    }
}

static bool waits_in_vain(Run *run, Thread *thread, GHashTable *offered) {
    const Location *location = program_location(run->program, thread->location);
    if (location->step_count != 1 ||
        program_step(run->program, location->first_step)->kind != STEP_JOIN) {
        return false;
    }
    g_autofree char *key =
        awaited_key(run, thread, program_step(run->program, location->first_step));
    return !g_hash_table_contains(offered, key);
}

static bool is_deadlocked(Run *run) {
    g_autoptr(GPtrArray) threads = machine_threads(run->machine);
    g_autoptr(GHashTable) offered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < threads->len; i++) {
        const Thread *thread = g_ptr_array_index(threads, i);
        if (has_finished(run, thread) && thread->id != NULL) {
            g_hash_table_add(offered, offered_key(run, thread, false));
            g_hash_table_add(offered, offered_key(run, thread, true));
        }
    }
    bool has_waiting_thread = false;
    for (guint i = 0; i < threads->len; i++) {
        Thread *thread = g_ptr_array_index(threads, i);
        if (!has_finished(run, thread)) {
            has_waiting_thread = true;
            if (!thread->is_blocked && !waits_in_vain(run, thread, offered)) {
                return false;
            }
        }
    }
    return has_waiting_thread;
}

static void add_pending(Term term, void *pending) { g_ptr_array_add(pending, (gpointer)term); }

/* Whether the step reads a guess now: of a choice, only the side that is taken counts. */
static bool needs_guess(const Run *run, ThreadName thread, const Step *step) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    step_visit_terms(step, add_pending, pending);
    while (pending->len > 0) {
        Term term = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_add(seen, (gpointer)term)) {
            continue;
        }
        if (term->kind == TERM_VARIABLE &&
            program_variable(run->program, term->symbol.variable)->kind == VARIABLE_GUESS) {
            return true;
        }
        Number condition = 0;
        bool is_decided = term->kind == TERM_CHOICE &&
                          machine_evaluate(run->machine, thread, term->arguments[0], &condition);
        for (uint32_t i = 0; i < term->arity; i++) {
            if (!is_decided || i != (condition != 0 ? 2 : 1)) {
                add_pending(term->arguments[i], pending);
            }
        }
    }
    return false;
}

static bool bind_inputs(Run *run, const Move *move, const Step *step) {
    const GArray *inputs = run->schedule->inputs;
    machine_forget_inputs(run->machine);
    require(run, (uint64_t)move->first_input + move->input_count <= inputs->len,
            "a move has inputs that the schedule lacks");
    for (uint32_t i = 0; !run->has_ended && i < move->input_count; i++) {
        const char *fault = machine_bind_input(
            run->machine, &g_array_index(inputs, Binding, move->first_input + i));
        require(run, fault == NULL, fault);
    }
    for (uint32_t i = 0; run->guess == NULL && i < step->read_count; i++) {
        if (program_variable(run->program, step->reads[i])->kind == VARIABLE_GUESS &&
            (run->lasso == NULL || needs_guess(run, move->thread, step))) {
            run->guess = step;
        }
    }
    return !run->has_ended;
}

static bool is_enabled(Run *run, Thread *thread, const Step *step, const Move *move) {
    Machine *machine = run->machine;
    bool is_shut_out = machine->atomic_count > (unsigned)machine_is_atomic(machine, thread);
    if (!require(run, step->from == thread->location,
                 "the thread does not stand before the step") ||
        !require(run, !is_shut_out || step->kind == STEP_ACCESS,
                 "another thread is in an atomic section") ||
        !bind_inputs(run, move, step) ||
        !require(run, number_of(run, thread, step->guard) != 0, "a guard is false")) {
        return false;
    }
    if (step->kind == STEP_JOIN &&
        !require(run, can_join(run, thread, step, machine_thread(machine, move->joined)),
                 "a join does not match a finished thread")) {
        return false;
    }
    if (number_of(run, thread, step->defined) == 0) {
        end_at_step(run, REPLAY_UNDEFINED, step, "undefined behaviour");
    }
    return !run->has_ended;
}

static void take(Run *run, Thread *thread, const Step *step, const Move *move) {
    switch (step->kind) {
    case STEP_FAIL: judge_failure(run, thread, step); return;
    case STEP_ACCESS: judge_access(run, thread, step); return;
    case STEP_BLOCKED: thread->is_blocked = true; return;
    case STEP_CREATE: take_create(run, thread, step); break;
    case STEP_JOIN: take_join(run, thread, step, machine_thread(run->machine, move->joined)); break;
    case STEP_MOVE: break;
    }
    take_assignments(run, thread, step);
    machine_move_thread(run->machine, thread, step->to);
}

/* Whether the step may come at this place in the schedule. */
static bool is_in_order(Run *run, const Step *step) {
    if (run->first_probe == NULL && step_is_probe(step)) {
        run->first_probe = step;
    }
    bool ends_run = step->kind == STEP_FAIL || run->first_accessor != NULL;
    return (run->first_probe == NULL || run->first_probe->kind == step->kind) &&
           (!ends_run || run->result.move + 1 == run->schedule->moves->len);
}

static void make_move(Run *run, const Move *move) {
    Thread *thread = machine_thread(run->machine, move->thread);
    if (thread == NULL || move->step >= run->program->steps->len) {
        end(run, REPLAY_INVALID, "a move names a thread or a step that is not there");
        return;
    }
    const Step *step = program_step(run->program, move->step);
    if (require(run, is_in_order(run, step), "the schedule goes on after a probe") &&
        is_enabled(run, thread, step, move)) {
        if (run->observe != NULL) {
            run->observe(run->machine, move, run->context);
        }
        if (run->lasso != NULL) {
            lasso_observe(run->lasso, run->machine, move);
        }
        take(run, thread, step, move);
    }
}

Replay replay(const Program *program, const Schedule *schedule, ReplayObserver observe,
              void *context) {
    if (program->rewriting.text != NULL) {
        g_autoptr(RewriteSystem) system = rewrite_system_of(program);
        g_auto(RewritingRun) rewriting = {0};
        return rewriting_replay(program, system, schedule->rewrites, &rewriting);
    }
    g_autoptr(Lasso) lasso = schedule->recurrent != NULL ? lasso_new(program, schedule) : NULL;
    Run run = {.machine = machine_new(program, schedule),
               .lasso = lasso,
               .program = program,
               .schedule = schedule,
               .observe = observe,
               .context = context};
    for (guint i = 0; !run.has_ended && i < schedule->initial->len; i++) {
        const char *misfit =
            machine_bind_initial(run.machine, &g_array_index(schedule->initial, Binding, i));
        require(&run, misfit == NULL, misfit);
    }
    for (guint i = 0; !run.has_ended && i < schedule->moves->len; i++) {
        run.result.move = i;
        make_move(&run, &g_array_index(schedule->moves, Move, i));
    }
    machine_forget_inputs(run.machine);
    const char *fault = lasso == NULL || run.has_ended ? NULL : lasso_fault(lasso, run.machine);
    if (lasso != NULL && require(&run, fault == NULL, fault)) {
        end_in_violation(&run, (Property)(program->properties & PROPERTIES_LIVENESS));
    }
    if (!run.has_ended && (program->properties & PROPERTY_NO_DEADLOCK) &&
        run.first_accessor == NULL && is_deadlocked(&run)) {
        end_in_violation(&run, PROPERTY_NO_DEADLOCK);
    }
    end(&run, REPLAY_INVALID, "the last state is not bad");
    machine_free(run.machine);
    return run.result;
}
