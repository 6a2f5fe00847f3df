#include "cluster/launcher.h"
#include "coordinator/commands.h"
#include "shared/system/files.h"

typedef struct {
    const char *name;
    CommandKind kind;
    Command *run;
    const char *usage;
    const char *help;
} CommandRow;

static const CommandRow commands[] = {
    {"verify", COMMAND_VERIFY, command_verify, "[OPTIONS] FILE... [-- COMPILER FLAGS]",
     "Prove a program (.c, .i, .bpl, .dbp or a task's .yml) correct, or show a schedule that "
     "breaks it."},
    {"check", COMMAND_CHECK, command_check, "--certificate FILE [OPTIONS] FILE...",
     "Check a stored proof again, without searching."},
    {"sweep", COMMAND_SWEEP, command_sweep, "--out FOLDER [OPTIONS] TASKS...",
     "Run many tasks (folders, .yml and .set files), and keep a journal of the results."},
    {"report", COMMAND_REPORT, command_report, "[OPTIONS] FOLDER...",
     "Print the score of sweeps, and write report.html into the first folder."},
    {"draw", COMMAND_DRAW, command_draw, "--out FOLDER [OPTIONS] FILE.dbp",
     "Write the invariant, the counter system and a counterexample of a rewriting system for "
     "Graphviz."},
    {"strategies", COMMAND_STRATEGIES, command_strategies, "[OPTIONS]",
     "List the engines and their axes, and which worker would get what."},
};

/* The commands in which every rank of a launched job takes part. */
enum { PARALLEL_COMMANDS = COMMAND_VERIFY | COMMAND_CHECK | COMMAND_SWEEP };

static void print_overview(void) {
    puts("facet verifies concurrent programs, on one machine or under mpirun or srun.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        printf("  facet %s %s\n      %s\n", commands[i].name, commands[i].usage, commands[i].help);
    }
    puts("  facet COMMAND --help\n  facet --version\n\n"
         "The last line of output is the verdict. The exit status is 0 for TRUE, 10 for FALSE,\n"
         "20 for UNKNOWN, and 2 for bad usage or input.");
}

static int run_command(const CommandRow *command, char *const *arguments, GError **error) {
    g_autoptr(Options) options = options_new();
    if (!options_parse(options, command->kind, arguments, error)) {
        g_autofree char *problem = (*error)->message;
        (*error)->message = g_strdup_printf("%s (see facet %s --help)", problem, command->name);
        return EXIT_BAD_INPUT;
    }
    if (launcher_rank() != 0 && (options->wants_help || (command->kind & PARALLEL_COMMANDS) == 0)) {
        return EXIT_SUCCESS;
    }
    if (options->wants_help) {
        printf("facet %s %s\n%s\n\n", command->name, command->usage, command->help);
        options_print_help(command->kind);
        return EXIT_SUCCESS;
    }
    return options_check(options, command->kind, error) ? command->run(options, arguments, error)
                                                        : EXIT_BAD_INPUT;
}

static int dispatch(char *const *words, GError **error) {
    const char *first = words[0] != NULL ? words[0] : "";
    if (g_str_equal(first, "help") && words[1] != NULL && !g_str_equal(words[1], "help")) {
        return dispatch((char *[]){words[1], "--help", NULL}, error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_ascii_strcasecmp(first, commands[i].name) == 0) {
            return run_command(&commands[i], words + 1, error);
        }
    }
    if (launcher_rank() != 0) {
        return EXIT_SUCCESS;
    }
    if (g_str_equal(first, "--version")) {
        puts("facet " FACET_VERSION);
    } else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, first)) {
        print_overview();
    } else {
        g_set_error(error, USAGE_ERROR, 0,
                    words[0] == NULL ? "no command%s (see facet --help)"
                                     : "unknown command '%s' (see facet --help)",
                    first);
        return EXIT_BAD_INPUT;
    }
    return EXIT_SUCCESS;
}

/* Bad usage looks the same to every rank. Only the first reports it and fails, because a launcher
 * ends the whole job when any rank fails. */
int main(int count G_GNUC_UNUSED, char **words) {
    files_make_failures_visible();
    g_autoptr(GError) error = NULL;
    int status = dispatch(words + 1, &error);
    if (error != NULL && error->domain == USAGE_ERROR && launcher_rank() != 0) {
        return EXIT_SUCCESS;
    }
    if (error != NULL) {
        (void)fprintf(stderr, "facet: %s\n", error->message);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fputs("facet: cannot write to standard output\n", stderr);
        return EXIT_BAD_INPUT;
    }
    return status;
}
