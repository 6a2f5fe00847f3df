#include "coordinator/sweep/row.h"

#include "cluster/launcher.h"
#include "coordinator/conclusion.h"
#include "shared/system/files.h"

#define COUNTEREXAMPLES "counterexamples"

static json_t *describe_job(const Job *job) {
    const CatalogueItem *item = job->item;
    g_auto(GStrv) arguments = job_arguments(job);
    g_autofree char *digest = catalogue_item_digest(item);
    return json_pack("{so so so so si ss so ss so sI ss so sI}", "task", json_text(item->path),
                     "property", json_text(item->property), "category", json_text(item->category),
                     "configuration", json_text(job->configuration->name), "repeat",
                     (int)job->repeat, "verdict", "ERROR", "expected", json_text(item->expected),
                     "facet", FACET_VERSION, "options", json_texts(arguments), "seed",
                     (json_int_t)((job->configuration->options->seed + job->repeat) & INT64_MAX),
                     "input_sha256", digest, "host", json_text(launcher_host()), "finished_at",
                     (json_int_t)(g_get_real_time() / G_USEC_PER_SEC));
}

/* Each search's counters would make the journal several times as long. */
static json_t *lean_figures(const Run *run) {
    if (run == NULL) {
        return json_pack("{sf sf si sn s[]}", "wall_s", 0.0, "cpu_s", 0.0, "peak_memory_bytes", 0,
                         "winner", "workers");
    }
    json_t *figures = run_figures(run);
    const json_t *workers = json_object_get(figures, "workers");
    for (size_t i = 0; i < json_array_size(workers); i++) {
        json_object_del(json_array_get(workers, i), "searches");
    }
    return figures;
}

/* It is written before the row, so no row points to half a file. */
static bool store_counterexample(const char *folder, const Job *job, const char *text, json_t *row,
                                 GError **error) {
    g_autofree char *name = g_strconcat(COUNTEREXAMPLES "/", job->key, ".txt", NULL);
    g_autofree char *subfolder = g_build_filename(folder, COUNTEREXAMPLES, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    json_object_set_new(row, "counterexample", json_string(name));
    return folder_make(subfolder, error) && file_write(path, text, strlen(text), error);
}

bool row_write(Journal *journal, const char *folder, const Job *job, const Run *run,
               RowStatus *status, GError **error) {
    const json_t *conclusion = run != NULL ? run_conclusion(run) : NULL;
    const char *problem = run != NULL ? json_get_string(conclusion, "error") : job->item->error;
    const char *text = json_get_string(conclusion, "text");
    g_autoptr(json_t) row = describe_job(job);
    if (problem != NULL) {
        json_object_set_new(row, "error", json_text(problem));
    } else if (conclusion_status(conclusion) == EXIT_FALSE && text != NULL &&
               !store_counterexample(folder, job, text, row, error)) {
        return false;
    }
    json_object_update_new(row, lean_figures(run));
    *status = row_status_of(json_get_string(row, "verdict"), job->item->expected);
    return journal_append(journal, job->key, *status, row, error);
}
