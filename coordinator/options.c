#include "coordinator/options.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

#include "portfolio/space.h"

typedef struct Option Option;

/* Stores `text` in `field`, and returns NULL or what was expected instead. */
typedef const char *(*Reader)(const Option *option, const char *text, void *field);

struct Option {
    const char *name;     /* one letter for a short option */
    const char *argument; /* NULL if it takes none */
    unsigned commands;
    Reader read;
    size_t offset;
    const char *help;
};

static const char *read_flag(const Option *option G_GNUC_UNUSED, const char *text G_GNUC_UNUSED,
                             void *field) {
    *(bool *)field = true;
    return NULL;
}

static const char *read_path(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    *(const char **)field = g_intern_string(text);
    return *text == '\0' ? "a path" : NULL;
}

static const char *read_item(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    g_ptr_array_add(*(GPtrArray **)field, g_strdup(text));
    return NULL;
}

static const char *read_compiler_flag(const Option *option, const char *text, void *field) {
    g_ptr_array_add(*(GPtrArray **)field, g_strconcat("-", option->name, text, NULL));
    return *text == '\0' ? option->argument : NULL;
}

/* The word's place, from 1, among the alternatives that the option's argument spells out. */
static const char *read_word(const Option *option, const char *text, void *field) {
    g_auto(GStrv) words = g_strsplit(option->argument, "|", -1);
    for (unsigned i = 0; words[i] != NULL; i++) {
        if (g_ascii_strcasecmp(words[i], text) == 0) {
            *(unsigned *)field = i + 1;
            return NULL;
        }
    }
    return option->argument;
}

static const char *read_count(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    guint64 count = 0;
    bool is_valid = g_ascii_string_to_unsigned(text, 10, 1, MAX_WORKERS * 64UL, &count, NULL);
    *(unsigned *)field = (unsigned)count;
    return is_valid ? NULL : "a whole number from 1 to 65536";
}

static const char *read_shard(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    g_auto(GStrv) sides = g_strsplit(text, "/", -1);
    guint64 index = 0;
    guint64 count = 0;
    bool is_valid = g_strv_length(sides) == 2 &&
                    g_ascii_string_to_unsigned(sides[1], 10, 1, INT32_MAX, &count, NULL) &&
                    g_ascii_string_to_unsigned(sides[0], 10, 0, count - 1, &index, NULL);
    *(Shard *)field = (Shard){(unsigned)index, (unsigned)count};
    return is_valid ? NULL : "I/N with I from 0 to N - 1";
}

static const char *read_seed(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    return g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, field, NULL) ? NULL
                                                                           : "a whole number";
}

static const char *read_seconds(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    char *unit = NULL;
    double seconds = g_ascii_strtod(text, &unit);
    *(double *)field = seconds;
    bool is_valid = seconds > 0 && isfinite(seconds) && (*unit == '\0' || g_str_equal(unit, "s"));
    return is_valid ? NULL : "a number of seconds above 0";
}

static const char *read_size(const Option *option G_GNUC_UNUSED, const char *text, void *field) {
    static const char *const expected = "a size of at least 1M, such as 512M or 15GB";
    static const char prefixes[] = "KMGT";
    char *unit = NULL;
    double bytes = g_ascii_strtod(text, &unit);
    const char *prefix = *unit == '\0' ? NULL : strchr(prefixes, g_ascii_toupper(*unit));
    if (prefix != NULL) {
        unit++;
        bytes *=
            pow(g_ascii_strcasecmp(unit, "B") == 0 ? 1000 : 1024, (int)(prefix - prefixes) + 1);
        unit += g_ascii_strcasecmp(unit, "iB") == 0;
    }
    if (!(bytes >= 1e6 && bytes < 1e18) || (*unit != '\0' && g_ascii_strcasecmp(unit, "B") != 0)) {
        return expected;
    }
    *(uint64_t *)field = (uint64_t)bytes;
    return NULL;
}

enum {
    ON_TASKS = COMMAND_VERIFY | COMMAND_CHECK | COMMAND_SWEEP,
    ON_RUNS = ON_TASKS | COMMAND_CONFIGURATION,
    ON_SEARCHES = COMMAND_VERIFY | COMMAND_SWEEP | COMMAND_CONFIGURATION,
    ON_PORTFOLIO = ON_SEARCHES | COMMAND_STRATEGIES,
    ON_ALL = ON_TASKS | COMMAND_REPORT | COMMAND_STRATEGIES | COMMAND_DRAW,
    IS_SETTING = 1 << 16, /* not a command: see Options.settings */
};

#define FIELD(name) offsetof(Options, name)

static const Option table[] = {
    {"property", "P", ON_TASKS | COMMAND_DRAW, read_item, FIELD(properties),
     "unreach-call, no-data-race, no-overflow, valid-memsafety,\n"
     "valid-memcleanup, no-deadlock, termination,\n"
     "thread-termination:FUNCTION or a .prp file; may be repeated"},
    {"data-model", "ILP32|LP64", ON_RUNS | IS_SETTING, read_word, FIELD(data_model),
     "sizes of C's types (default: the task's, else the host's)"},
    {"memory-model", "sc", ON_RUNS | IS_SETTING, read_word, FIELD(memory_model),
     "take every atomic as sequentially consistent"},
    {"fairness", "none|weak|strong", ON_RUNS | IS_SETTING | COMMAND_DRAW, read_word,
     FIELD(fairness), "for termination and LTL (default: none; weak for .dbp)"},
    {"justice", "P", ON_RUNS | IS_SETTING, read_item, FIELD(justice),
     "count only runs in which this C expression holds infinitely often"},
    {"compassion", "'P; Q'", ON_RUNS | IS_SETTING, read_item, FIELD(compassion),
     "count only runs in which Q holds infinitely often if P does"},
    {"I", "FOLDER", ON_RUNS, read_compiler_flag, FIELD(compiler_flags), "look for headers there"},
    {"D", "NAME[=VALUE]", ON_RUNS, read_compiler_flag, FIELD(compiler_flags), "define a macro"},
    {"workers", "N", ON_PORTFOLIO, read_count, FIELD(workers),
     "default: one for each core that facet may use"},
    {"strategy", "SPEC", ON_PORTFOLIO | IS_SETTING, read_item, FIELD(strategies),
     "such as engine=refine,order=lockstep; the portfolio varies\n"
     "the axes that are left out; may be repeated"},
    {"timeout", "S", ON_RUNS | IS_SETTING, read_seconds, FIELD(timeout_s),
     "give up on a task after S seconds of wall time"},
    {"cpu-limit", "S", ON_SEARCHES | IS_SETTING, read_seconds, FIELD(cpu_limit_s),
     "give up after S seconds of processor time over all workers"},
    {"memory", "SIZE", ON_RUNS | IS_SETTING, read_size, FIELD(memory_bytes),
     "memory for a task on each machine, such as 512M or 15GB\n"
     "(default: four fifths of what facet may use)"},
    {"no-share", NULL, ON_SEARCHES | IS_SETTING, read_flag, FIELD(no_share),
     "searches exchange nothing, not even Hoare triples"},
    {"seed", "N", ON_SEARCHES, read_seed, FIELD(seed), "for random choices (default: 0)"},
    {"out", "FOLDER", COMMAND_DRAW, read_path, FIELD(out_path), "where the pictures are written"},
    {"out", "FOLDER", COMMAND_SWEEP, read_path, FIELD(out_path),
     "where results.jsonl is written, or continued"},
    {"group-size", "N", COMMAND_SWEEP | COMMAND_CONFIGURATION, read_count, FIELD(group_size),
     "workers for each run (default: 1)"},
    {"config", "'NAME: OPTIONS'", COMMAND_SWEEP, read_item, FIELD(configurations),
     "run every task with these options too; may be repeated"},
    {"repeats", "N", COMMAND_SWEEP, read_count, FIELD(repeats),
     "run everything N times, with the seed counting up"},
    {"shard", "I/N", COMMAND_SWEEP, read_shard, FIELD(shard),
     "take every N-th task, from number I (the first is 0)"},
    {"csv", "FILE", COMMAND_REPORT, read_path, FIELD(csv_path), "write every run as CSV"},
    {"benchexec", "FOLDER", COMMAND_REPORT, read_path, FIELD(benchexec_path),
     "write BenchExec's result XML, one file for each configuration"},
    {"json", "FILE", COMMAND_VERIFY, read_path, FIELD(json_path),
     "write the verdict, the times and what each worker did"},
    {"witness", "FILE", COMMAND_VERIFY, read_path, FIELD(witness_path),
     "after FALSE, write a witness (.yml, or else GraphML)"},
    {"certificate", "FILE", COMMAND_VERIFY | COMMAND_CHECK, read_path, FIELD(certificate_path),
     "the proof of a TRUE: verify writes it, and check reads it"},
    {"verbose", NULL, COMMAND_VERIFY, read_flag, FIELD(is_verbose),
     "show each search with its counters, and a proof's invariants"},
    {"dump-program", NULL, COMMAND_VERIFY, read_flag, FIELD(dumps_program),
     "print the program as the engines see it, and stop"},
    {"in-process", NULL, COMMAND_VERIFY, read_flag, FIELD(is_in_process),
     "run the first strategy alone in this process, for a debugger"},
    {"help", NULL, ON_ALL, read_flag, FIELD(wants_help), "show this text"},
};

enum { OPTION_COUNT = G_N_ELEMENTS(table), OPERAND = 1, FIRST_LONG_CODE = 256, HELP_COLUMN = 31 };

static bool is_short(const Option *option) { return option->name[1] == '\0'; }

/* What getopt_long returns for the option. */
static int code_of(const Option *option) {
    return is_short(option) ? option->name[0] : FIRST_LONG_CODE + (int)(option - table);
}

static const Option *option_with_code(int code) {
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if (code_of(option) == code) {
            return option;
        }
    }
    return NULL;
}

static GPtrArray *list_new(void) { return g_ptr_array_new_null_terminated(1, g_free, true); }

Options *options_new(void) {
    Options *options = g_new0(Options, 1);
    options->operands = list_new();
    options->properties = list_new();
    options->justice = list_new();
    options->compassion = list_new();
    options->compiler_flags = list_new();
    options->strategies = list_new();
    options->configurations = list_new();
    options->settings = list_new();
    return options;
}

void options_free(Options *options) {
    g_ptr_array_unref(options->operands);
    g_ptr_array_unref(options->properties);
    g_ptr_array_unref(options->justice);
    g_ptr_array_unref(options->compassion);
    g_ptr_array_unref(options->compiler_flags);
    g_ptr_array_unref(options->strategies);
    g_ptr_array_unref(options->configurations);
    g_ptr_array_unref(options->settings);
    g_free(options);
}

static void describe_for_getopt(CommandKind command, GString *letters, struct option *names) {
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if ((option->commands & command) != 0 && is_short(option)) {
            g_string_append_printf(letters, "%s:", option->name);
        } else if ((option->commands & command) != 0) {
            int takes = option->argument != NULL ? required_argument : no_argument;
            *names++ = (struct option){option->name, takes, NULL, code_of(option)};
        }
    }
}

/* Acts on one answer of getopt_long, which has just read `word`. */
static bool take_option(Options *options, CommandKind command, int code, const char *word,
                        GError **error) {
    const Option *option = option_with_code(code);
    if (code == OPERAND && command != COMMAND_CONFIGURATION) {
        g_ptr_array_add(options->operands, g_strdup(optarg));
    } else if (code == 'h') {
        options->wants_help = true;
    } else if (option == NULL) {
        g_set_error(error, USAGE_ERROR, 0,
                    code == ':' ? "the option %s needs a value" : "unknown option %s", word);
        return false;
    } else {
        const char *expected = option->read(option, optarg, (char *)options + option->offset);
        if (expected != NULL) {
            g_set_error(error, USAGE_ERROR, 0, "%s%s takes %s, not '%s'",
                        is_short(option) ? "-" : "--", option->name, expected, optarg);
            return false;
        }
        if ((option->commands & IS_SETTING) != 0) {
            g_ptr_array_add(options->settings,
                            g_strconcat("--", option->name, option->argument != NULL ? "=" : NULL,
                                        optarg, NULL));
        }
    }
    return true;
}

bool options_parse(Options *options, CommandKind command, char *const *words, GError **error) {
    g_autoptr(GString) letters = g_string_new("-:h"); /* operands in order, and no messages */
    struct option names[OPTION_COUNT + 1] = {{0}};
    describe_for_getopt(command, letters, names);
    g_autoptr(GPtrArray) line = g_ptr_array_new_null_terminated(1, NULL, true);
    g_ptr_array_add(line, "facet");
    for (char *const *word = words; *word != NULL; word++) {
        g_ptr_array_add(line, *word);
    }
    char **arguments = (char **)line->pdata;
    for (optind = 0;;) {
        const char *word = arguments[MAX(optind, 1)];
        int code = getopt_long((int)line->len, arguments, letters->str, names, NULL);
        if (code == -1) {
            break;
        }
        if (!take_option(options, command, code, word, error)) {
            return false;
        }
    }
    GPtrArray *rest = (command & ON_RUNS) != 0 ? options->compiler_flags : options->operands;
    for (char **word = arguments + optind; *word != NULL; word++) {
        g_ptr_array_add(rest, g_strdup(*word));
    }
    return true;
}

bool options_check(const Options *options, CommandKind command, GError **error) {
    g_autoptr(GError) bad_spec = NULL;
    g_autoptr(Space) space = space_new((char **)options->strategies->pdata, &bad_spec);
    if (space == NULL) {
        g_set_error_literal(error, USAGE_ERROR, 0, bad_spec->message);
    } else if (options->workers > MAX_WORKERS) {
        g_set_error(error, USAGE_ERROR, 0, "--workers takes at most %d; for more, use a launcher",
                    MAX_WORKERS);
    } else if (command == COMMAND_SWEEP && options->out_path == NULL) {
        g_set_error(error, USAGE_ERROR, 0, "facet sweep needs --out FOLDER");
    } else if (command == COMMAND_CHECK && options->certificate_path == NULL) {
        g_set_error(error, USAGE_ERROR, 0, "facet check needs --certificate FILE");
    } else if (command == COMMAND_STRATEGIES && options->operands->len > 0) {
        g_set_error(error, USAGE_ERROR, 0, "facet strategies takes no file");
    } else if (command != COMMAND_STRATEGIES && options->operands->len == 0) {
        g_set_error_literal(error, USAGE_ERROR, 0,
                            options->compiler_flags->len > 0
                                ? "no input was named; all after -- is for the compiler, so write "
                                  "a file -x.c as ./-x.c"
                                : "no input was named (see facet --help)");
    } else {
        return true;
    }
    return false;
}

void options_print_help(CommandKind command) {
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if ((option->commands & command) == 0) {
            continue;
        }
        g_autofree char *form = g_strconcat(is_short(option) ? "  -" : "  --", option->name, " ",
                                            option->argument, NULL);
        g_auto(GStrv) lines = g_strsplit(option->help, "\n", -1);
        for (char **line = lines; *line != NULL; line++) {
            printf("%-*s%s\n", HELP_COLUMN, line == lines ? form : "", *line);
        }
    }
}
