/* facet report: the score, the page, and the exports. */
#include "coordinator/commands.h"
#include "coordinator/report/formats.h"
#include "coordinator/report/score.h"
#include "shared/system/files.h"

#define PAGE_NAME "report.html"

/* Takes `text`. */
static bool store(const char *path, GString *text, GError **error) {
    bool is_written = file_write(path, text->str, text->len, error);
    if (is_written) {
        (void)fprintf(stderr, "Wrote %s\n", path);
    }
    g_string_free(text, true);
    return is_written;
}

/* The number keeps names apart that differ only in what a file's name cannot hold. */
static bool export_benchexec(const Results *results, const char *folder, GError **error) {
    if (!folder_make(folder, error)) {
        return false;
    }
    for (unsigned i = 0; i < results->setups->len; i++) {
        g_autofree char *name = g_strdup(results_setup(results, i)->name);
        g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
        g_autofree char *path = g_strdup_printf("%s/facet.results.%u-%.100s.xml", folder, i, name);
        if (!store(path, format_benchexec(results, i), error)) {
            return false;
        }
    }
    return true;
}

/* A slip in --csv must not cost the results of a sweep. */
static bool check_csv_path(const char *path, char *const *folders, GError **error) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_null_terminated(0, g_free, true);
    for (char *const *folder = folders; *folder != NULL; folder++) {
        g_ptr_array_add(inputs, g_build_filename(*folder, JOURNAL_NAME, NULL));
        g_ptr_array_add(inputs, g_build_filename(*folder, SETTINGS_NAME, NULL));
    }
    return file_check_output(path, (char **)inputs->pdata, error);
}

int command_report(const Options *options, char *const *arguments G_GNUC_UNUSED, GError **error) {
    char *const *folders = (char **)options->operands->pdata;
    if (options->csv_path != NULL && !check_csv_path(options->csv_path, folders, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Results) results = results_read(folders, error);
    if (results == NULL) {
        return EXIT_BAD_INPUT;
    }
    if (results->rows->len == 0) {
        g_set_error(error, JOURNAL_ERROR, 0, "%s: no run has ended yet", folders[0]);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(json_t) scores = score_tables(results);
    g_autofree char *page_path = g_build_filename(folders[0], PAGE_NAME, NULL);
    score_print(scores);
    (void)fflush(stdout); /* main checks for errors */
    bool is_done =
        store(page_path, format_page(results, scores), error) &&
        (options->csv_path == NULL || store(options->csv_path, format_csv(results), error)) &&
        (options->benchexec_path == NULL ||
         export_benchexec(results, options->benchexec_path, error));
    return is_done ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
