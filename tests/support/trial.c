#include "tests/support/trial.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/run/replay.h"

enum { MAX_PROOF_BYTES = 1 << 24, CHECK_TIME_FACTOR = 4, FALSE_TRIPLES = 8 };

/* In memory that the children share with their parent. */
typedef struct {
    TrialResult result;
    size_t proof_size;
    char proof[MAX_PROOF_BYTES];
} Report;

typedef struct {
    Port port;
    const Trial *trial;
    unsigned triples_left;
} TrialPort;

static void blame(Report *report, const char *fault, const char *detail) {
    report->result.is_fault = true;
    g_snprintf(report->result.text, sizeof report->result.text, "%s%s", fault,
               detail != NULL ? detail : "");
}

static void ignore_triple(Port *port G_GNUC_UNUSED, const Triple *triple G_GNUC_UNUSED) {}
static void ignore_count(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         uint64_t amount G_GNUC_UNUSED) {}
static void ignore_yield(Port *port G_GNUC_UNUSED) {}
static void ignore_reason(Port *port G_GNUC_UNUSED, const char *reason G_GNUC_UNUSED) {}

/* Claims that some step makes some guard false. */
static void receive_false_triples(Port *port, GArray *triples) {
    TrialPort *own = (TrialPort *)port;
    const Program *program = own->trial->program;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)own->trial->strategy.seed);
    for (; own->triples_left > 0 && program->steps->len > 0; own->triples_left--) {
        StepId step = (StepId)g_rand_int_range(random, 0, (gint32)program->steps->len);
        StepId other = (StepId)g_rand_int_range(random, 0, (gint32)program->steps->len);
        Term guard = program_instantiate(program, program_step(program, other)->guard, THREAD_MAIN);
        Triple triple = {term_true(), THREAD_MAIN, step, term_not(guard)};
        g_array_append_val(triples, triple);
    }
}

static void search(const Trial *trial, Report *report) {
    TrialPort port = {{.send = ignore_triple,
                       .receive = receive_false_triples,
                       .count = ignore_count,
                       .yield = ignore_yield,
                       .bar_true = ignore_reason,
                       .wants_proof = true},
                      trial,
                      trial->gets_false_triples ? FALSE_TRIPLES : 0};
    Outcome outcome = trial->strategy.engine->search(trial->program, &trial->strategy, &port.port);
    if (outcome.verdict == VERDICT_UNKNOWN) {
        g_strlcpy(report->result.text, outcome.reason != NULL ? outcome.reason : "no reason",
                  sizeof report->result.text);
    } else if (outcome.verdict == VERDICT_FALSE) {
        Replay run = replay(trial->program, outcome.counterexample, NULL, NULL);
        if (run.status != REPLAY_VIOLATION) {
            blame(report, "its counterexample does not replay: ", run.reason);
        } else if ((run.violated & trial->answer->violated) == 0) {
            blame(report, "its counterexample replays, but the oracle finds no such error", NULL);
        }
    } else if (outcome.proof == NULL) {
        blame(report, "TRUE without a proof", NULL);
    } else {
        report->proof_size = json_dumpb(outcome.proof, report->proof, MAX_PROOF_BYTES,
                                        JSON_COMPACT | JSON_ENCODE_ANY);
    }
    report->result.verdict = outcome.verdict;
}

static void check(const Trial *trial, Report *report) {
    const Engine *engine = trial->strategy.engine;
    json_t *proof =
        json_loadb(report->proof, MIN(report->proof_size, MAX_PROOF_BYTES), JSON_DECODE_ANY, NULL);
    const char *objection = engine->check(trial->program, &trial->strategy, proof);
    if (objection != NULL) {
        blame(report, "its own proof is rejected: ", objection);
    } else if (trial->broken != NULL && trial->strategy.part_count == 1 &&
               engine->check(trial->broken, &trial->strategy, proof) == NULL) {
        blame(report, "its proof is also accepted for a program that fails", NULL);
    }
}

static void run_in_child(void (*job)(const Trial *trial, Report *report), const Trial *trial,
                         unsigned processor_ms, Report *report) {
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* cmocka catches these, and would run the remaining tests in this process. */
        const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
        for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
            (void)signal(fatal[i], SIG_DFL);
        }
        struct timeval limit = {processor_ms / 1000, (suseconds_t)(processor_ms % 1000) * 1000};
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value = limit}, NULL);
        job(trial, report);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        blame(report, "no process: ", g_strerror(errno));
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        g_strlcpy(report->result.text, "timeout", sizeof report->result.text);
    } else if (status != 0) {
        blame(report, job == check ? "its check crashed: " : "it crashed: ",
              WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "exit");
    }
}

static TrialResult run_part(const Trial *trial) {
    Report *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED) {
        g_error("mmap: %s", g_strerror(errno));
    }
    run_in_child(search, trial, trial->processor_ms, report);
    if (report->result.verdict == VERDICT_TRUE && !report->result.is_fault) {
        run_in_child(check, trial, trial->processor_ms * CHECK_TIME_FACTOR, report);
    }
    TrialResult result = report->result;
    munmap(report, sizeof *report);
    return result;
}

TrialResult trial_run(const Trial *trial) {
    TrialResult result = {.verdict = VERDICT_TRUE};
    Trial share = *trial;
    for (share.strategy.part = 0; share.strategy.part < trial->strategy.part_count &&
                                  result.verdict == VERDICT_TRUE && !result.is_fault;
         share.strategy.part++) {
        result = run_part(&share);
    }
    if (result.verdict == VERDICT_TRUE &&
        (trial->answer->violated != 0 || trial->answer->reaches_unsupported)) {
        result = (TrialResult){VERDICT_TRUE, true, "WRONG TRUE"};
    }
    return result;
}
