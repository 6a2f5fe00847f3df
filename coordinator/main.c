/* Runs the proposed strategies one after another, in this process. */
#include <unistd.h>

#include "coordinator/request.h"
#include "portfolio/space.h"
#include "shared/run/replay.h"
#include "shared/system/json.h"

static json_t *counters;

static void ignore_triple(Port *port G_GNUC_UNUSED, const Triple *triple G_GNUC_UNUSED) {}
static void receive_nothing(Port *port G_GNUC_UNUSED, GArray *triples G_GNUC_UNUSED) {}
static void ignore_yield(Port *port G_GNUC_UNUSED) {}
static void ignore_reason(Port *port G_GNUC_UNUSED, const char *reason G_GNUC_UNUSED) {}
static void count(Port *port G_GNUC_UNUSED, const char *name, uint64_t amount) {
    json_object_set_new(counters, name,
                        json_integer(json_get_integer(counters, name) + (json_int_t)amount));
}

static int search(const Options *options, const Program *program, const GArray *strategies) {
    const char *reason = "no engine takes this program";
    for (unsigned i = 0; i < MIN(strategies->len, options->is_in_process ? 1 : UINT32_MAX); i++) {
        Strategy *strategy = &g_array_index(strategies, Strategy, i);
        strategy->seed = options->seed;
        counters = json_object();
        Port port = {ignore_triple, receive_nothing, count, ignore_yield, ignore_reason, false};
        Outcome outcome = strategy->engine->search(program, strategy, &port);
        if (options->is_verbose) {
            printf("%s %s\n", strategy_name(strategy), json_dumps(counters, 0));
        }
        reason = outcome.reason;
        if (outcome.verdict == VERDICT_TRUE) {
            puts("TRUE");
            return EXIT_TRUE;
        }
        if (outcome.verdict == VERDICT_FALSE) {
            Replay run = replay(program, outcome.counterexample, NULL, NULL);
            if (run.status == REPLAY_VIOLATION) {
                printf("FALSE(%s)\n", property_name(run.violated));
                return EXIT_FALSE;
            }
            reason = run.reason;
        }
    }
    printf("UNKNOWN(%s)\n", reason);
    return EXIT_UNKNOWN;
}

static int verify(char **words, GError **error) {
    g_autoptr(Options) options = options_new();
    if (!options_parse(options, COMMAND_VERIFY, words, error)) {
        return EXIT_BAD_INPUT;
    }
    alarm((unsigned)options->timeout_s);
    g_autoptr(Space) space = space_new((char **)options->strategies->pdata, error);
    g_autoptr(Task) task = space == NULL ? NULL : request_task(options, error);
    g_autoptr(Program) program = task == NULL ? NULL : translate(task, error);
    if (program == NULL) {
        return EXIT_BAD_INPUT;
    }
    if (options->dumps_program) {
        program_dump(program, stdout);
        return EXIT_SUCCESS;
    }
    if (task_unsupported_property(task) != NULL) {
        printf("UNKNOWN(%s)\n", task_unsupported_property(task));
        return EXIT_UNKNOWN;
    }
    g_autoptr(GArray) strategies = space_propose(space, program);
    return search(options, program, strategies);
}

int main(int count, char **words) {
    if (count < 2 || !g_str_equal(words[1], "verify")) {
        puts("facet verify [OPTIONS] FILE...");
        options_print_help(COMMAND_VERIFY);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GError) error = NULL;
    int status = verify(words + 2, &error);
    if (error != NULL) {
        g_printerr("%s\n", error->message);
    }
    return status;
}
