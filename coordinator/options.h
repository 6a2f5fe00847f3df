/* The command line. One table in options.c feeds both parsing and --help. */
#pragma once

#include "shared/frontend/translate.h"

#define USAGE_ERROR g_quark_from_static_string("facet-usage-error")

enum { EXIT_TRUE = 0, EXIT_BAD_INPUT = 2, EXIT_FALSE = 10, EXIT_UNKNOWN = 20 };

enum { MAX_WORKERS = 1024 }; /* on one machine */

typedef enum {
    COMMAND_VERIFY = 1 << 0,
    COMMAND_CHECK = 1 << 1,
    COMMAND_SWEEP = 1 << 2,
    COMMAND_REPORT = 1 << 3,
    COMMAND_STRATEGIES = 1 << 4,
    COMMAND_DRAW = 1 << 5,
    COMMAND_CONFIGURATION = 1 << 6, /* the options within a sweep's --config */
} CommandKind;

typedef struct {
    unsigned index, count;
} Shard;

/* Lists hold strings and end with NULL. A number that was not given is 0, and a path NULL. */
typedef struct {
    GPtrArray *operands;
    GPtrArray *properties;
    GPtrArray *justice, *compassion;
    GPtrArray *compiler_flags;
    GPtrArray *strategies;
    GPtrArray *configurations;
    GPtrArray *settings;   /* as "--name=value": what a sweep passes to each run */
    unsigned data_model;   /* a DataModel */
    unsigned memory_model; /* 1 for sc */
    unsigned fairness;     /* 1 for none, 2 for weak, 3 for strong */
    unsigned workers, group_size, repeats;
    Shard shard;
    double timeout_s;
    double cpu_limit_s;
    uint64_t memory_bytes;
    uint64_t seed;
    bool no_share;
    const char *json_path, *witness_path, *certificate_path, *out_path;
    const char *csv_path, *benchexec_path;
    bool is_verbose, dumps_program, is_in_process, wants_help;
} Options;

Options *options_new(void);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* Adds `words`, which end with NULL, to what `options` holds already. */
bool options_parse(Options *options, CommandKind command, char *const *words, GError **error);

/* Finds the bad usage that no single option shows, without looking at any file. */
bool options_check(const Options *options, CommandKind command, GError **error);

void options_print_help(CommandKind command);
