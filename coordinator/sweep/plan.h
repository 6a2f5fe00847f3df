/* The runs that a sweep consists of: each task, under each configuration, so many times. */
#pragma once

#include "coordinator/sweep/catalogue.h"
#include "coordinator/sweep/journal.h"

typedef struct {
    const char *name; /* interned */
    Options *options; /* the sweep's, with the configuration's own added */
    unsigned group_size;
} Configuration;

typedef struct {
    const CatalogueItem *item;
    const Configuration *configuration;
    unsigned repeat; /* from 0 */
    char key[JOURNAL_KEY_LENGTH + 1];
} Job;

/* An array of Configuration, of which there is at least one; or NULL, with a USAGE_ERROR. */
GArray *plan_configurations(const Options *options, char *const *arguments, GError **error);

/* All that makes one sweep's rows comparable with another's. */
json_t *plan_settings(const GArray *configurations);

/* An array of Job, for this shard. Jobs of one configuration stand together. */
GArray *plan_jobs(const Options *options, const GArray *configurations, const GArray *items);

/* The words with which `facet verify` does the job. */
GStrv job_arguments(const Job *job);
