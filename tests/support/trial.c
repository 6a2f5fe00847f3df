#include "tests/support/trial.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/run/replay.h"
#include "shared/system/json.h"

enum { CHECK_TIME_FACTOR = 4, FALSE_TRIPLES = 8 };

typedef struct {
    Port port;
    const Trial *trial;
    unsigned triples_left;
} TrialPort;

static void blame(TrialResult *result, const char *fault, const char *detail) {
    result->is_fault = true;
    g_snprintf(result->text, sizeof result->text, "%s%s", fault, detail != NULL ? detail : "");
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

/* SIGPROF ends the process after that much more processor time; 0 is never. */
static void die_after(unsigned processor_ms) {
    struct timeval limit = {processor_ms / 1000, (suseconds_t)(processor_ms % 1000) * 1000};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = limit}, NULL);
}

static void judge_counterexample(const Trial *trial, const Schedule *run, TrialResult *result) {
    Replay replayed = replay(trial->program, run, NULL, NULL);
    if (replayed.status != REPLAY_VIOLATION) {
        blame(result, "its counterexample does not replay: ", replayed.reason);
    } else if ((replayed.violated & trial->answer->violated) == 0) {
        blame(result, "its counterexample replays, but the oracle finds no such error", NULL);
    }
}

/* Searches the next part. If that is proved, appends its proof to `proofs`. */
static TrialResult search(const Trial *trial, json_t *proofs) {
    TrialPort port = {{.send = ignore_triple,
                       .receive = receive_false_triples,
                       .count = ignore_count,
                       .yield = ignore_yield,
                       .bar_true = ignore_reason,
                       .wants_proof = !trial->skips_proof,
                       .wants_certificate = !trial->skips_proof},
                      trial,
                      trial->gets_false_triples ? FALSE_TRIPLES : 0};
    Strategy strategy = trial->strategy;
    strategy.part = (uint32_t)json_array_size(proofs);
    die_after(trial->processor_ms);
    Outcome outcome = strategy.engine->search(trial->program, &strategy, &port.port);
    TrialResult result = {.verdict = outcome.verdict};
    if (outcome.verdict == VERDICT_UNKNOWN) {
        g_strlcpy(result.text, outcome.reason != NULL ? outcome.reason : "no reason",
                  sizeof result.text);
        result.is_fault = g_str_has_prefix(result.text, "internal error");
    } else if (outcome.verdict == VERDICT_FALSE) {
        judge_counterexample(trial, outcome.counterexample, &result);
    } else if (json_array_append(proofs, trial->skips_proof ? json_null() : outcome.proof) != 0) {
        blame(&result, "TRUE without a proof", NULL);
    }
    schedule_free(outcome.counterexample);
    json_decref(outcome.proof);
    g_free(outcome.invariants);
    return result;
}

json_t *trial_prove(const Trial *trial) {
    g_autoptr(json_t) proofs = json_array();
    search(trial, proofs);
    die_after(0);
    return json_incref(json_array_get(proofs, 0));
}

static void check(const Trial *trial, const json_t *proofs, TrialResult *result) {
    Strategy strategy = trial->strategy;
    bool passes_for_broken = trial->broken != NULL;
    for (strategy.part = 0; strategy.part < strategy.part_count; strategy.part++) {
        const json_t *proof = json_array_get(proofs, strategy.part);
        die_after(trial->processor_ms * CHECK_TIME_FACTOR);
        const char *objection = strategy.engine->check(trial->program, &strategy, proof);
        if (objection != NULL) {
            blame(result, "its own proof is rejected: ", objection);
            return;
        }
        passes_for_broken =
            passes_for_broken && strategy.engine->check(trial->broken, &strategy, proof) == NULL;
    }
    if (passes_for_broken) {
        blame(result, "its proof is also accepted for a program that fails", NULL);
    }
}

TrialResult trial_run_here(const Trial *trial) {
    g_autoptr(json_t) proofs = json_array();
    TrialResult result = {.verdict = VERDICT_TRUE};
    while (json_array_size(proofs) < trial->strategy.part_count && !result.is_fault &&
           result.verdict == VERDICT_TRUE) {
        result = search(trial, proofs);
    }
    if (result.verdict == VERDICT_TRUE &&
        (trial->answer->violated != 0 || trial->answer->reaches_unsupported)) {
        blame(&result, "WRONG TRUE", NULL);
    }
    if (result.verdict == VERDICT_TRUE && !result.is_fault && !trial->skips_proof) {
        check(trial, proofs, &result);
    }
    die_after(0);
    return result;
}

bool trial_shelter(void (*job)(void *context), void *context, TrialResult *end) {
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* cmocka catches these, and would run the remaining tests in this process. */
        const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
        for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
            (void)signal(fatal[i], SIG_DFL);
        }
        job(context);
        (void)fflush(NULL);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        g_error("no process: %s", g_strerror(errno));
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        *end = (TrialResult){.text = "timeout"};
    } else if (status != 0) {
        *end = (TrialResult){0};
        blame(end, "it crashed: ", WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "exit");
    }
    return status == 0;
}

void *trial_shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        g_error("mmap: %s", g_strerror(errno));
    }
    return memory;
}

typedef struct {
    const Trial *trial;
    TrialResult result;
} Errand;

static void run_errand(void *context) {
    Errand *errand = context;
    errand->result = trial_run_here(errand->trial);
}

TrialResult trial_run(const Trial *trial) {
    Errand *errand = trial_shared_memory(sizeof *errand);
    errand->trial = trial;
    trial_shelter(run_errand, errand, &errand->result);
    TrialResult result = errand->result;
    munmap(errand, sizeof *errand);
    return result;
}
