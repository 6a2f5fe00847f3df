#include "shared/message/codec.h"

#include "shared/message/digest.h"
#include "shared/message/tape.h"

/* Engines may walk a predicate by recursion. */
enum { MAX_TRIPLE_DEPTH = 1000 };

static void transfer_program(Tape *tape, void *program) { tape_program(tape, program, true); }
static void transfer_meaning(Tape *tape, void *program) { tape_program(tape, program, false); }

GBytes *program_encode(const Program *program) {
    return tape_write_bytes(transfer_program, program);
}

Program *program_decode(GBytes *bytes, GError **error) {
    g_autoptr(Program) program = program_new(0);
    const char *fault = tape_read_bytes(bytes, transfer_program, program);
    fault = fault != NULL ? fault : program_fault(program);
    if (fault != NULL) {
        g_set_error(error, CODEC_ERROR, 0, "malformed program: %s", fault);
        return NULL;
    }
    program_seal(program);
    return g_steal_pointer(&program);
}

char *program_digest(const Program *program) {
    g_autoptr(GBytes) bytes = tape_write_bytes(transfer_meaning, program);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

static void transfer_bindings(Tape *tape, GArray *bindings) {
    uint32_t count = tape_length(tape, bindings->len, 1);
    for (uint32_t i = 0; i < count && tape->fault == NULL; i++) {
        Binding binding = tape->is_reading ? (Binding){0} : g_array_index(bindings, Binding, i);
        tape_id(tape, &binding.variable);
        tape_thread(tape, &binding.owner);
        tape_term(tape, &binding.value);
        tape_term(tape, &binding.rule);
        if (tape->is_reading && tape_require(tape, binding.value != NULL, "a value is missing")) {
            g_array_append_val(bindings, binding);
        }
    }
}

static void transfer_schedule(Tape *tape, void *record) {
    Schedule *schedule = record;
    transfer_bindings(tape, schedule->initial);
    transfer_bindings(tape, schedule->inputs);
    uint32_t count = tape_length(tape, schedule->moves->len, 1);
    for (uint32_t i = 0; i < count && tape->fault == NULL; i++) {
        Move move = tape->is_reading ? (Move){0} : g_array_index(schedule->moves, Move, i);
        /* Only a join need say whom it joins. */
        move.joined = move.joined < thread_name_count() ? move.joined : THREAD_NONE;
        tape_thread(tape, &move.thread);
        tape_id(tape, &move.step);
        tape_thread(tape, &move.joined);
        move.first_input = tape_choice(tape, move.first_input, schedule->inputs->len);
        move.input_count =
            tape_choice(tape, move.input_count, schedule->inputs->len - move.first_input);
        if (tape->is_reading) {
            g_array_append_val(schedule->moves, move);
        }
    }
    tape_term(tape, &schedule->recurrent);
    schedule->loop_start = tape_choice(tape, schedule->loop_start, count);
    g_array_set_size(schedule->trap, tape_length(tape, schedule->trap->len, 1));
    for (uint32_t i = 0; i < schedule->trap->len; i++) {
        Snare *snare = &g_array_index(schedule->trap, Snare, i);
        tape_id(tape, &snare->location);
        tape_term(tape, &snare->formula);
        tape_require(tape, snare->formula != NULL, "a formula is missing");
    }
    g_array_set_size(schedule->rewrites, tape_length(tape, schedule->rewrites->len, 1));
    for (uint32_t i = 0; i < schedule->rewrites->len; i++) {
        tape_id(tape, &g_array_index(schedule->rewrites, uint32_t, i));
    }
}

GBytes *schedule_encode(const Schedule *schedule) {
    return tape_write_bytes(transfer_schedule, schedule);
}

Schedule *schedule_decode(GBytes *bytes, GError **error) {
    g_autoptr(Schedule) schedule = schedule_new();
    const char *fault = tape_read_bytes(bytes, transfer_schedule, schedule);
    if (fault != NULL) {
        g_set_error(error, CODEC_ERROR, 0, "malformed schedule: %s", fault);
        return NULL;
    }
    return g_steal_pointer(&schedule);
}

typedef struct {
    Triple triple;
    const Program *program;
} TripleRecord;

static void transfer_triple(Tape *tape, void *data) {
    TripleRecord *record = data;
    tape->program = record->program;
    tape_term(tape, &record->triple.before);
    tape_thread(tape, &record->triple.thread);
    tape_id(tape, &record->triple.step);
    tape_term(tape, &record->triple.after);
}

GBytes *triple_encode(const Triple *triple) {
    return tape_write_bytes(transfer_triple, &(TripleRecord){*triple, NULL});
}

static bool is_predicate(Term term) {
    return term != NULL && term->sort == SORT_BOOLEAN && term->depth <= MAX_TRIPLE_DEPTH;
}

bool triple_decode(const Program *program, GBytes *bytes, Triple *triple) {
    TripleRecord record = {.program = program};
    if (tape_read_bytes(bytes, transfer_triple, &record) != NULL) {
        return false;
    }
    *triple = record.triple;
    return is_predicate(triple->before) && is_predicate(triple->after) &&
           (program == NULL || triple->step == NO_ID || triple->step < program->steps->len);
}

/* A triple starts with a number, and this with a text. */
static void transfer_expense(Tape *tape, void *data) {
    Expense *expense = data;
    const char *mark = "";
    Number work_ms = expense->work_ms;
    tape_text(tape, &mark);
    tape_id(tape, &expense->account);
    tape_id(tape, &expense->author);
    tape_id(tape, &expense->serial);
    tape_number(tape, &work_ms);
    if (tape_require(tape, INT32_MIN <= work_ms && work_ms <= INT32_MAX, "an absurd amount") &&
        tape->is_reading) {
        expense->work_ms = (int32_t)work_ms;
    }
}

GBytes *expense_encode(const Expense *expense) {
    return tape_write_bytes(transfer_expense, expense);
}

bool expense_decode(GBytes *bytes, Expense *expense) {
    *expense = (Expense){0};
    return tape_read_bytes(bytes, transfer_expense, expense) == NULL;
}
