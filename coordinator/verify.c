/* facet verify and facet check: one run, on all the workers. */
#include <math.h>
#include <unistd.h>

#include "cluster/hub.h"
#include "cluster/launcher.h"
#include "coordinator/case.h"
#include "coordinator/certificate.h"
#include "coordinator/clerk.h"
#include "coordinator/commands.h"
#include "coordinator/crew.h"
#include "coordinator/status_line.h"
#include "portfolio/strategy.h"
#include "shared/system/files.h"
#include "shared/system/process.h"
#include "worker/search.h"

static void print_counters(json_t *counters) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(counters, name, value) {
        printf("    %s: %" JSON_INTEGER_FORMAT "\n", name, json_integer_value(value));
    }
}

static void print_search(const json_t *search) {
    printf("  %s", json_get_text(search, "strategy", ""));
    if (json_get_integer(search, "parts") > 1) {
        printf(" (part %d of %d)", (int)json_get_integer(search, "part") + 1,
               (int)json_get_integer(search, "parts"));
    }
    printf(": %.3f s, %s\n", json_get_number(search, "cpu_s"),
           json_get_text(search, "ending", "failed"));
    print_counters(json_object_get(search, "counters"));
}

static void print_details(const json_t *figures) {
    printf("front end: %.3f s\n", json_get_number(figures, "front_end_s"));
    const json_t *workers = json_object_get(figures, "workers");
    for (size_t i = 0; i < json_array_size(workers); i++) {
        const json_t *worker = json_array_get(workers, i);
        const json_t *searches = json_object_get(worker, "searches");
        printf("worker %zu on %s:\n", i, json_get_text(worker, "host", ""));
        for (size_t j = 0; j < json_array_size(searches); j++) {
            print_search(json_array_get(searches, j));
        }
    }
}

/* Ranking functions are short, and are always shown. */
static void print_proof(const Options *options, const json_t *winner) {
    Strategy strategy;
    if (options->is_verbose ||
        (strategy_parse(json_get_text(winner, "strategy", ""), &strategy, NULL) &&
         strategy.engine->is_for_liveness)) {
        (void)fputs(json_get_text(winner, "invariants", ""), stdout);
    }
}

static void print_certificate_account(const Run *run) {
    if (conclusion_status(run_conclusion(run)) != EXIT_TRUE) {
        puts("No certificate is written, since only TRUE has one.");
        return;
    }
    for (unsigned i = 0; i < run_answers(run)->all->len; i++) {
        const json_t *winner = answer_at(run_answers(run), i)->winner;
        (void)fputs(certificate_account(json_get_string(winner, "strategy")), stdout);
    }
}

static bool write_files(const Options *options, const Run *run, const json_t *figures,
                        GError **error) {
    if (options->certificate_path != NULL && conclusion_status(run_conclusion(run)) == EXIT_TRUE &&
        !certificate_file_write(options->certificate_path, run_answers(run), error)) {
        return false;
    }
    return options->json_path == NULL || file_write_json(options->json_path, figures, error);
}

static int report(CommandKind command, const Options *options, const Run *run) {
    const char *verdict = json_get_string(run_conclusion(run), "verdict");
    if (command == COMMAND_VERIFY && verdict != NULL) {
        g_autoptr(json_t) figures = run_figures(run);
        json_real_set(json_object_get(figures, "cpu_s"),
                      json_get_number(figures, "cpu_s") + process_cpu_s(getpid()));
        g_autoptr(GError) error = NULL;
        if (!write_files(options, run, figures, &error)) {
            (void)fprintf(stderr, "facet: %s (the verdict was %s)\n", error->message, verdict);
            return EXIT_BAD_INPUT;
        }
        if (options->is_verbose) {
            print_details(figures);
        }
        for (unsigned i = 0; i < run_answers(run)->all->len; i++) {
            print_proof(options, answer_at(run_answers(run), i)->winner);
        }
        if (options->certificate_path != NULL) {
            print_certificate_account(run);
        }
    }
    return conclusion_print(run_conclusion(run));
}

static int coordinate(CommandKind command, const Options *options, char *const *arguments,
                      GError **error) {
    Network *network = hub_open(serve_as_worker, error);
    if (network == NULL) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Crew) crew = crew_new(network);
    g_autoptr(Run) run = run_new(network, command, options, arguments);
    /* The clerk starts first, and unpinned: the rest of the set-up happens while it compiles. */
    crew_assign(crew, run, 0);
    hub_populate(network, command == COMMAND_CHECK ? 1 : options->workers);
    crew_place(crew);
    for (uint32_t worker = 1; worker < network->seats->len && !run_is_concluded(run); worker++) {
        crew_assign(crew, run, worker);
    }
    while (crew_step(crew, INFINITY) == NULL) {
        if (status_line_is_due()) {
            g_autofree char *progress = run_progress(run);
            status_line_show(progress);
        }
    }
    status_line_clear();
    int status = report(command, options, run);
    hub_close(network, status);
    return status;
}

static json_t *search_in_process(const Case *open_case) {
    const Options *options = open_case->options;
    Strategy strategy = g_array_index(open_case->strategies, Strategy, 0);
    strategy.seed = options->seed;
    g_autoptr(Counters) counters = counters_new();
    SearchSetting setting = {.counters = counters, .wants_proof = options->is_verbose};
    g_autoptr(json_t) outcome = search_run(open_case->program, &strategy, &setting);
    if (options->is_verbose) {
        g_autoptr(json_t) values = counters_to_json(counters);
        printf("  %s\n", strategy_name(&strategy));
        print_counters(values);
        (void)fputs(json_get_text(outcome, "invariants", ""), stdout);
    }
    switch (json_get_integer(outcome, "verdict")) {
    case VERDICT_TRUE: return case_if_proved(open_case);
    case VERDICT_FALSE: return case_judge(open_case, json_object_get(outcome, "schedule"));
    default: return conclusion_unknown(json_get_text(outcome, "reason", "it gave up"), NULL);
    }
}

static void answer_in_process(const Options *options, Answers *answers) {
    g_auto(Case) open_case = {0};
    json_t *conclusion = case_open(&open_case, COMMAND_VERIFY, options, answers->current);
    if (open_case.questions != NULL) {
        answers_name(answers, open_case.questions);
    }
    answers_record(answers, conclusion != NULL ? conclusion : search_in_process(&open_case), NULL);
}

/* With no supervisor, a timeout is a signal that ends the process. */
static int verify_in_process(const Options *options, GError **error) {
    if (options->json_path != NULL || options->certificate_path != NULL || launcher_is_present()) {
        g_set_error(error, USAGE_ERROR, 0,
                    "--in-process takes no launcher, --json or --certificate");
        return EXIT_BAD_INPUT;
    }
    alarm((unsigned)ceil(fmin(options->timeout_s, INT_MAX)));
    g_auto(Answers) answers = answers_new();
    for (answer_in_process(options, &answers); !answers_are_complete(&answers);) {
        answers_advance(&answers);
        answer_in_process(options, &answers);
    }
    g_autoptr(json_t) conclusion = answers_conclusion(&answers);
    return conclusion_print(conclusion);
}

int command_verify(const Options *options, char *const *arguments, GError **error) {
    if (options->is_in_process) {
        return verify_in_process(options, error);
    }
    return coordinate(COMMAND_VERIFY, options, arguments, error);
}

int command_check(const Options *options, char *const *arguments, GError **error) {
    return coordinate(COMMAND_CHECK, options, arguments, error);
}
