/* The rows of one or more sweeps, as a report sees them. All text is UTF-8 without control
 * characters, and is never NULL. */
#pragma once

#include "coordinator/sweep/journal.h"

/* A configuration. Folders that agree on its name and settings, as shards do, share it. */
typedef struct {
    const char *name; /* no two are alike */
    json_t *settings; /* its entry in settings.json */
    unsigned workers; /* 0 if not known */
    unsigned family;  /* the first setup that differs from this one only in name and size */
} Setup;

/* Equal strings in results are the same pointer. */
typedef struct {
    unsigned setup, repeat;
    RowStatus status;
    /* Among the repeats of a task, the one that counts: a wrong one, or else the median by wall
     * time, where an undecided run is slower than any other. */
    bool is_typical;
    const char *task, *property, *category, *verdict, *expected, *error, *strategy, *host;
    const char *counterexample; /* a path relative to the first folder, escaped for a URI */
    double wall_s, cpu_s, winner_cpu_s, memory_bytes, finished_at;
} Result;

typedef struct {
    GArray *setups; /* Setup */
    GArray *rows;   /* Result, by setup, task and property */
    GStringChunk *texts;
} Results;

/* A run that several folders hold is taken from the first, with a warning. */
Results *results_read(char *const *folders, GError **error);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

static inline const Setup *results_setup(const Results *results, unsigned index) {
    return &g_array_index(results->setups, Setup, index);
}

static inline const Result *results_row(const Results *results, unsigned index) {
    return &g_array_index(results->rows, Result, index);
}
