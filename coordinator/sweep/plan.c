#include "coordinator/sweep/plan.h"

/* The competition's limit, so that no task holds up a sweep for ever. */
static char *const DEFAULT_LIMIT[] = {"--timeout=900", NULL};

static void configuration_clear(void *configuration) {
    options_free(((Configuration *)configuration)->options);
}

static bool add_configuration(GArray *configurations, const char *name, char *const *arguments,
                              char *const *own_words, GError **error) {
    g_array_append_vals(configurations, &(Configuration){g_intern_string(name), options_new(), 1},
                        1);
    Configuration *added = &g_array_index(configurations, Configuration, configurations->len - 1);
    Options *options = added->options;
    if (!options_parse(options, COMMAND_SWEEP, arguments, error)) {
        return false;
    }
    options->workers =
        0; /* the sweep's are all that there are, and a configuration's are a group */
    if (!options_parse(options, COMMAND_CONFIGURATION, own_words, error)) {
        return false;
    }
    added->group_size = options->workers != 0 ? options->workers : MAX(options->group_size, 1);
    options->workers = 0;
    bool has_limit = options->timeout_s > 0 || options->cpu_limit_s > 0;
    return options_check(options, COMMAND_SWEEP, error) &&
           (has_limit || options_parse(options, COMMAND_CONFIGURATION, DEFAULT_LIMIT, error));
}

static bool has_configuration(const GArray *configurations, const char *name) {
    for (unsigned i = 0; i < configurations->len; i++) {
        if (g_str_equal(g_array_index(configurations, Configuration, i).name, name)) {
            return true;
        }
    }
    return false;
}

static bool add_written(GArray *configurations, const char *text, char *const *arguments,
                        GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, ":", 2);
    g_auto(GStrv) words = NULL;
    if (g_strv_length(sides) != 2 || *g_strstrip(sides[0]) == '\0' || sides[0][0] == '-' ||
        (*g_strstrip(sides[1]) != '\0' && !g_shell_parse_argv(sides[1], NULL, &words, NULL))) {
        g_set_error(error, USAGE_ERROR, 0, "it must be NAME: OPTIONS");
        return false;
    }
    if (has_configuration(configurations, sides[0])) {
        g_set_error(error, USAGE_ERROR, 0, "its name is taken");
        return false;
    }
    return add_configuration(configurations, sides[0], arguments,
                             words != NULL ? words : (char *[]){NULL}, error);
}

GArray *plan_configurations(const Options *options, char *const *arguments, GError **error) {
    g_autoptr(GArray) configurations = g_array_new(false, false, sizeof(Configuration));
    g_array_set_clear_func(configurations, configuration_clear);
    for (unsigned i = 0; i < options->configurations->len; i++) {
        const char *text = options->configurations->pdata[i];
        if (!add_written(configurations, text, arguments, error)) {
            g_prefix_error(error, "--config '%s': ", text);
            return NULL;
        }
    }
    bool is_good = configurations->len > 0 ||
                   add_configuration(configurations, "default", arguments, (char *[]){NULL}, error);
    return is_good ? g_steal_pointer(&configurations) : NULL;
}

json_t *plan_settings(const GArray *configurations) {
    json_t *all = json_array();
    for (unsigned i = 0; i < configurations->len; i++) {
        const Configuration *configuration = &g_array_index(configurations, Configuration, i);
        const Options *options = configuration->options;
        json_array_append_new(
            all, json_pack("{so si sI so so}", "name", json_text(configuration->name), "group_size",
                           (int)configuration->group_size, "seed", (json_int_t)options->seed,
                           "options", json_texts((char **)options->settings->pdata),
                           "compiler_flags", json_texts((char **)options->compiler_flags->pdata)));
    }
    return json_pack("{ss so}", "facet", FACET_VERSION, "configurations", all);
}

static Job job_of(const CatalogueItem *item, const Configuration *configuration, unsigned repeat) {
    Job job = {item, configuration, repeat, ""};
    g_autofree char *identity =
        g_strdup_printf("%s\n%s\n%s\n%u", item->path, item->property, configuration->name, repeat);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_strlcpy(job.key, digest, sizeof job.key);
    return job;
}

/* A shard takes all runs of its tasks, so that one machine measures all that will be compared. */
GArray *plan_jobs(const Options *options, const GArray *configurations, const GArray *items) {
    GArray *jobs = g_array_new(false, false, sizeof(Job));
    for (unsigned c = 0; c < configurations->len; c++) {
        for (unsigned repeat = 0; repeat < MAX(options->repeats, 1); repeat++) {
            for (unsigned i = options->shard.index; i < items->len;
                 i += MAX(options->shard.count, 1)) {
                Job job = job_of(&g_array_index(items, CatalogueItem, i),
                                 &g_array_index(configurations, Configuration, c), repeat);
                g_array_append_val(jobs, job);
            }
        }
    }
    return jobs;
}

GStrv job_arguments(const Job *job) {
    const Options *options = job->configuration->options;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *seed =
        g_strdup_printf("--seed=%" G_GUINT64_FORMAT, (options->seed + job->repeat) & INT64_MAX);
    g_strv_builder_addv(words, (const char **)options->settings->pdata);
    g_strv_builder_add(words, seed);
    if (job->item->question != NULL) {
        g_strv_builder_add_many(words, "--property", job->item->question, NULL);
    }
    g_strv_builder_add(words, job->item->path);
    if (options->compiler_flags->len > 0) {
        g_strv_builder_add(words, "--");
        g_strv_builder_addv(words, (const char **)options->compiler_flags->pdata);
    }
    return g_strv_builder_end(words);
}
