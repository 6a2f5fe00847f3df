/* libFuzzer's entry points, for the parser that FACET_PARSER names. The last argument is the
 * corpus, a folder that gets the parser's samples. Without a parser, it lists them. */
#include <stdint.h>
#include <stdio.h>

#include "tests/support/parsers.h"

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names */
int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const Parser *parser;

static void write_samples(const char *corpus) {
    g_autoptr(GPtrArray) samples = parser_samples(parser);
    for (unsigned i = 0; i < samples->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/sample-%u", corpus, i);
        size_t size = 0;
        const char *bytes = g_bytes_get_data(samples->pdata[i], &size);
        g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    }
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (const Parser *const *row = parsers; *row != NULL; row++) {
        parser = g_strcmp0((*row)->name, g_getenv("FACET_PARSER")) == 0 ? *row : parser;
    }
    if (parser == NULL) {
        for (const Parser *const *row = parsers; *row != NULL; row++) {
            puts((*row)->name);
        }
        exit(EXIT_SUCCESS);
    }
    const char *last = (*arguments)[*count - 1];
    if (g_file_test(last, G_FILE_TEST_IS_DIR)) {
        write_samples(last);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(GBytes) input = g_bytes_new(bytes, size);
    parser->read(input);
    return 0;
}
/* NOLINTEND(readability-identifier-naming) */
