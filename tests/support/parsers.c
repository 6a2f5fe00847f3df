#include "tests/support/parsers.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>

const Parser *const parsers[] = {
    &boogie_parser,
    &rewriting_parser,
    &property_parser,
    &definition_parser,
    &set_parser,
    &strategy_parser,
    &journal_parser,
    &frame_parser,
    &program_parser,
    &schedule_parser,
    &triple_parser,
    &certificate_parser,
    NULL,
};

GPtrArray *parser_samples(const Parser *parser) {
    GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    parser->add_samples(samples);
    return samples;
}

void samples_add_text(GPtrArray *samples, const char *text) {
    g_ptr_array_add(samples, g_bytes_new(text, strlen(text)));
}

void samples_add_files(GPtrArray *samples, const char *pattern) {
    glob_t matches = {0};
    g_assert_cmpint(glob(pattern, 0, NULL, &matches), ==, 0);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        g_autofree char *text = NULL;
        g_assert_true(g_file_get_contents(matches.gl_pathv[i], &text, NULL, NULL));
        samples_add_text(samples, text);
    }
    globfree(&matches);
}

char *input_text(GBytes *input) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(input, &size);
    return g_strndup(size > 0 ? bytes : "", size);
}

static char *scratch_folder;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_file(const char *name, GBytes *contents) {
    if (scratch_folder == NULL) {
        scratch_folder = g_dir_make_tmp("facet-parsers-XXXXXX", NULL);
        g_assert_cmpint(atexit(remove_scratch_folder), ==, 0);
    }
    g_autofree char *path = g_build_filename(scratch_folder, name, NULL);
    size_t size = 0;
    const char *bytes = g_bytes_get_data(contents, &size);
    (void)remove(path); /* ext4 flushes a file that is overwritten */
    g_assert_true(g_file_set_contents_full(path, size > 0 ? bytes : "", (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return g_intern_string(path);
}

bool is_accepted(bool has_result, const GError *error, const char *place) {
    g_assert_true(has_result == (error == NULL));
    if (error != NULL && !g_str_has_prefix(error->message, place)) {
        g_error("an error without its place: %s", error->message);
    }
    return has_result;
}
