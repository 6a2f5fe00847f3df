/* The readers of what facet's processes send each other. */
#include "shared/message/codec.h"
#include "shared/message/digest.h"
#include "shared/message/message.h"
#include "shared/run/replay.h"
#include "tests/support/generator.h"
#include "tests/support/oracle.h"
#include "tests/support/parsers.h"

enum { PROGRAM_COUNT = 12 };

static void add_frames(GPtrArray *samples) {
    g_ptr_array_add(samples, message_encode(MESSAGE_LEAVE, 0, NULL));
    json_t *body =
        json_pack("{so s[iII] s{sf sb sn}}", "bytes", json_stringn_nocheck("\xFF\0z", 3), "many", 1,
                  -100000LL, 1LL << 40, "inner", "real", 0.5, "flag", true, "nothing");
    g_ptr_array_add(samples, message_encode(MESSAGE_TURN, UINT32_MAX, body));
}

static bool read_frame(GBytes *input) {
    g_auto(Message) message = {0};
    if (!message_decode(input, &message)) {
        return false;
    }
    g_autoptr(GBytes) frame = message_encode(message.kind, message.run, json_incref(message.body));
    g_auto(Message) again = {0};
    g_assert_true(message_decode(frame, &again) && json_equal(message.body, again.body));
    return true;
}

const Parser frame_parser = {"frame", add_frames, read_frame};

static void add_programs(GPtrArray *samples) {
    for (uint32_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        g_autoptr(Program) program = generate_program(seed);
        g_ptr_array_add(samples, program_encode(program));
    }
}

static bool read_program(GBytes *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = program_decode(input, &error);
    if (program != NULL) {
        g_assert_null(program_fault(program));
        g_free(program_digest(program));
    }
    return is_accepted(program != NULL, error, "");
}

const Parser program_parser = {"program", add_programs, read_program};

typedef struct {
    Program *program;
    OracleAnswer *answer;
} Judged;

static const Judged *judged_program(uint32_t seed) {
    static Judged all[PROGRAM_COUNT];
    if (all[seed].program == NULL) {
        all[seed].program = generate_program(seed);
        all[seed].answer = oracle_decide(all[seed].program, GENERATED_STATES);
    }
    return &all[seed];
}

static void add_schedules(GPtrArray *samples) {
    for (uint32_t seed = 0; seed < PROGRAM_COUNT; seed++) {
        const Schedule *schedule = judged_program(seed)->answer->counterexample;
        if (schedule != NULL) {
            g_ptr_array_add(samples, schedule_encode(schedule));
        }
    }
}

/* Whatever a schedule says, a replay shows only errors that the program has. */
static bool read_schedule(GBytes *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Schedule) schedule = schedule_decode(input, &error);
    for (uint32_t seed = 0; schedule != NULL && seed < PROGRAM_COUNT; seed++) {
        const Judged *judged = judged_program(seed);
        Replay run = replay(judged->program, schedule, NULL, NULL);
        g_assert_true(run.status != REPLAY_VIOLATION || (run.violated & judged->answer->violated));
    }
    return is_accepted(schedule != NULL, error, "");
}

const Parser schedule_parser = {"schedule", add_schedules, read_schedule};

static void add_triples(GPtrArray *samples) {
    const Program *program = judged_program(0)->program;
    ThreadName thread = thread_name((ThreadOrigin){THREAD_MAIN, 3, 1});
    for (StepId step = 0; step < program->steps->len; step++) {
        Term guard = program_instantiate(program, program_step(program, step)->guard, thread);
        g_ptr_array_add(samples, triple_encode(&(Triple){guard, thread, step, term_not(guard)}));
    }
}

static bool read_triple(GBytes *input) {
    Triple triple;
    bool is_own = triple_decode(judged_program(0)->program, input, &triple);
    if (!triple_decode(NULL, input, &triple)) {
        g_assert_false(is_own);
        return false;
    }
    g_assert_true(triple.before->sort == SORT_BOOLEAN && triple.after->sort == SORT_BOOLEAN);
    return true;
}

const Parser triple_parser = {"triple", add_triples, read_triple};
