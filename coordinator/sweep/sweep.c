/* facet sweep: many runs side by side, each on a group of workers that lie close together. */
#include <math.h>

#include "cluster/hub.h"
#include "coordinator/clerk.h"
#include "coordinator/commands.h"
#include "coordinator/crew.h"
#include "coordinator/status_line.h"
#include "coordinator/sweep/row.h"
#include "shared/system/process.h"

static const double LOG_PERIOD_S = 60; /* for progress where there is no terminal */

typedef struct {
    const Job *job;
    GStrv arguments;
    Options *options;
    Run *run;
    unsigned workers;
} Attempt;

typedef struct {
    const Options *options;
    Network *network;
    Crew *crew;
    Journal *journal;
    GQueue pending;       /* Job */
    GHashTable *attempts; /* from Run to Attempt */
    bool lends_workers;
    unsigned counts[STATUS_COUNT];
    unsigned total, done, done_before;
    double start_s, next_log_s;
    GError *error; /* the first, which ends the sweep */
} Sweep;

static void attempt_free(void *data) {
    Attempt *attempt = data;
    run_free(attempt->run);
    options_free(attempt->options);
    g_strfreev(attempt->arguments);
    g_free(attempt);
}

/* `run` is NULL for a task that could not be read. */
static void record(Sweep *sweep, const Job *job, const Run *run) {
    RowStatus status = STATUS_ERROR;
    if (sweep->error != NULL ||
        !row_write(sweep->journal, sweep->options->out_path, job, run, &status, &sweep->error)) {
        crew_interrupt(sweep->crew);
        return;
    }
    sweep->counts[status]++;
    sweep->done++;
    if (status == STATUS_WRONG) {
        status_line_clear();
        printf("WRONG: %s, %s: expected %s\n", job->item->path, job->item->property,
               job->item->expected);
    }
}

static void assign(Sweep *sweep, Attempt *attempt, uint32_t worker) {
    crew_assign(sweep->crew, attempt->run, worker);
    attempt->workers++;
}

static void begin(Sweep *sweep, const Job *job, uint32_t first_worker) {
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){job, job_arguments(job), options_new(), NULL, 0};
    if (!options_parse(attempt->options, COMMAND_VERIFY, attempt->arguments, NULL)) {
        g_error("facet verify does not take the options of a sweep's job");
    }
    attempt->run = run_new(sweep->network, COMMAND_VERIFY, attempt->options, attempt->arguments);
    g_hash_table_insert(sweep->attempts, attempt->run, attempt);
    for (uint32_t i = 0; i < job->configuration->group_size; i++) {
        if (crew_state(sweep->crew, first_worker + i) == WORKER_FREE) {
            assign(sweep, attempt, first_worker + i);
        }
    }
}

/* A group goes on without the workers that it has lost. */
static bool is_group_free(const Sweep *sweep, uint32_t first, unsigned size) {
    bool has_worker = false;
    for (uint32_t worker = first; worker < first + size; worker++) {
        if (worker >= sweep->network->seats->len ||
            crew_state(sweep->crew, worker) == WORKER_BUSY) {
            return false;
        }
        has_worker |= crew_state(sweep->crew, worker) == WORKER_FREE;
    }
    return has_worker;
}

/* Workers with near numbers lie close together, so a group is an aligned block of them. */
static void begin_pending(Sweep *sweep) {
    for (uint32_t first = 0; first < sweep->network->seats->len && sweep->pending.length > 0;
         first++) {
        unsigned size = ((Job *)g_queue_peek_head(&sweep->pending))->configuration->group_size;
        if (first % size == 0 && is_group_free(sweep, first, size)) {
            begin(sweep, g_queue_pop_head(&sweep->pending), first);
        }
    }
}

static Attempt *neediest_attempt(const Sweep *sweep) {
    Attempt *neediest = NULL;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, sweep->attempts);
    for (void *data = NULL; g_hash_table_iter_next(&iterator, NULL, &data);) {
        Attempt *attempt = data;
        if (run_is_searching(attempt->run) &&
            (neediest == NULL || attempt->workers < neediest->workers)) {
            neediest = attempt;
        }
    }
    return neediest;
}

static void lend_free_workers(Sweep *sweep) {
    for (uint32_t worker = 0; worker < sweep->network->seats->len; worker++) {
        if (crew_state(sweep->crew, worker) == WORKER_FREE) {
            Attempt *attempt = neediest_attempt(sweep);
            if (attempt == NULL) {
                return;
            }
            assign(sweep, attempt, worker);
        }
    }
}

static void finish(Sweep *sweep, Run *run) {
    const Attempt *attempt = g_hash_table_lookup(sweep->attempts, run);
    if (run_was_cut_off(run)) {
        g_queue_push_head(&sweep->pending, (Job *)attempt->job);
    } else {
        record(sweep, attempt->job, run);
    }
    g_hash_table_remove(sweep->attempts, run);
}

static GString *describe_counts(const Sweep *sweep) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of %u runs: %u right, %u wrong", sweep->done, sweep->total,
                    sweep->counts[STATUS_RIGHT], sweep->counts[STATUS_WRONG]);
    for (RowStatus status = STATUS_UNSCORED; status < STATUS_COUNT; status++) {
        if (sweep->counts[status] > 0) {
            g_string_append_printf(text, ", %u %s", sweep->counts[status],
                                   row_status_names[status]);
        }
    }
    return text;
}

static void show_progress(Sweep *sweep) {
    bool is_log_due = !status_line_is_on() && clock_s() >= sweep->next_log_s;
    if (!status_line_is_due() && !is_log_due) {
        return;
    }
    g_autoptr(GString) text = describe_counts(sweep);
    if (sweep->done > sweep->done_before) {
        double each_s = (clock_s() - sweep->start_s) / (sweep->done - sweep->done_before);
        long left_s = lround(each_s * (sweep->total - sweep->done));
        g_string_append_printf(text, "; about %ld:%02ld:%02ld left", left_s / 3600,
                               left_s / 60 % 60, left_s % 60);
    }
    if (is_log_due) {
        (void)fprintf(stderr, "%s\n", text->str);
        sweep->next_log_s = clock_s() + LOG_PERIOD_S;
    } else {
        status_line_show(text->str);
    }
}

/* Ends when no run is under way and none can begin. */
static void work(Sweep *sweep) {
    static const double LENDING_PERIOD_S = 0.1;
    double next_lending_s = 0;
    for (bool may_begin = true;;) {
        bool goes_on = !crew_is_interrupted(sweep->crew);
        if (goes_on && may_begin) {
            begin_pending(sweep);
        }
        if (goes_on && sweep->lends_workers && sweep->pending.length == 0 &&
            clock_s() >= next_lending_s) {
            lend_free_workers(sweep);
            next_lending_s = clock_s() + LENDING_PERIOD_S;
        }
        if (g_hash_table_size(sweep->attempts) == 0) {
            return;
        }
        Run *over = crew_step(sweep->crew, LENDING_PERIOD_S);
        may_begin = over != NULL;
        if (over != NULL) {
            finish(sweep, over);
        }
        show_progress(sweep);
    }
}

static void sort_out(Sweep *sweep, const GArray *jobs) {
    for (unsigned i = 0; i < jobs->len; i++) {
        Job *job = &g_array_index(jobs, Job, i);
        RowStatus status = STATUS_ERROR;
        if (journal_find(sweep->journal, job->key, &status)) {
            sweep->counts[status]++;
            sweep->done++;
        } else if (job->item->error != NULL) {
            record(sweep, job, NULL);
        } else {
            g_queue_push_tail(&sweep->pending, job);
        }
    }
    sweep->total = jobs->len;
    sweep->done_before = sweep->done;
}

static int sweep_on(Network *network, const Options *options, const GArray *configurations,
                    GError **error) {
    g_autoptr(json_t) settings = plan_settings(configurations);
    g_autoptr(GArray) items = catalogue_read(options, error);
    g_autoptr(Journal) journal =
        items == NULL ? NULL : journal_open(options->out_path, settings, error);
    if (journal == NULL) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GArray) jobs = plan_jobs(options, configurations, items);
    g_autoptr(Crew) crew = crew_new(network);
    g_autoptr(GHashTable) attempts = g_hash_table_new_full(NULL, NULL, NULL, attempt_free);
    /* In a study, every run must have the workers that its configuration says. */
    bool is_study = options->configurations->len > 0 || options->repeats > 1;
    Sweep sweep = {options,
                   network,
                   crew,
                   journal,
                   G_QUEUE_INIT,
                   attempts,
                   !is_study,
                   .start_s = clock_s(),
                   .next_log_s = clock_s() + LOG_PERIOD_S};
    crew_place(crew);
    sort_out(&sweep, jobs);
    work(&sweep);
    g_queue_clear(&sweep.pending);
    status_line_clear();
    g_autoptr(GString) counts = describe_counts(&sweep);
    printf("%s%s\n", counts->str,
           sweep.done < sweep.total ? "; the same command goes on from here" : "");
    if (sweep.error != NULL) {
        g_propagate_error(error, sweep.error);
        return EXIT_BAD_INPUT;
    }
    if (!journal_sync(journal, error)) {
        return EXIT_BAD_INPUT;
    }
    return sweep.done < sweep.total ? EXIT_UNKNOWN : EXIT_SUCCESS;
}

int command_sweep(const Options *options, char *const *arguments, GError **error) {
    g_autoptr(GArray) configurations = plan_configurations(options, arguments, error);
    Network *network = configurations == NULL ? NULL : hub_open(serve_as_worker, error);
    if (network == NULL) {
        return EXIT_BAD_INPUT;
    }
    unsigned largest = 1;
    for (unsigned i = 0; i < configurations->len; i++) {
        largest = MAX(largest, g_array_index(configurations, Configuration, i).group_size);
    }
    hub_populate(network, options->workers);
    if (options->workers == 0 && network->seats->len < largest && largest <= MAX_WORKERS) {
        hub_populate(network, largest);
    }
    int status = EXIT_BAD_INPUT;
    if (largest > network->seats->len) {
        g_set_error(error, USAGE_ERROR, 0,
                    "a group of %u workers is asked for, but there are only %u", largest,
                    network->seats->len);
    } else {
        status = sweep_on(network, options, configurations, error);
    }
    hub_close(network, status);
    return status;
}
