/* Each parser accepts its samples, and keeps its contract on their seeded mutants. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/parsers.h"

enum { MUTANTS = 800, MAX_EDITS = 2 };

typedef struct {
    size_t start, length;
} Piece;

/* A word, a number or else one byte. */
static Piece random_piece(const GString *text, GRand *random) {
    size_t start = (size_t)g_rand_int_range(random, 0, (gint32)text->len);
    size_t end = start + 1;
    if (g_ascii_isalnum(text->str[start])) {
        for (; start > 0 && g_ascii_isalnum(text->str[start - 1]); start--) {
        }
        for (; g_ascii_isalnum(text->str[end]); end++) {
        }
    }
    return (Piece){start, end - start};
}

/* Puts another piece, a byte, an awkward number or nothing in the place of a piece, or cuts the
 * text off there. */
static void edit(GString *text, GRand *random) {
    static const char *const NUMBERS[] = {"0", "-1", "4294967295", "9223372036854775807", "1e99"};
    Piece piece = random_piece(text, random);
    Piece other = random_piece(text, random);
    g_autoptr(GString) replacement = g_string_new(NULL);
    switch (g_rand_int_range(random, 0, 10)) {
    case 0: piece.length = text->len - piece.start; break;
    case 1: break;
    case 2: g_string_append_c(replacement, (char)g_rand_int_range(random, 0, 256)); break;
    case 3: g_string_append_c(replacement, (char)g_rand_int_range(random, 0, 16)); break;
    case 4:
    case 5:
        g_string_append(replacement, NUMBERS[g_rand_int(random) % G_N_ELEMENTS(NUMBERS)]);
        break;
    default: g_string_append_len(replacement, text->str + other.start, (gssize)other.length);
    }
    g_string_erase(text, (gssize)piece.start, (gssize)piece.length);
    g_string_insert_len(text, (gssize)piece.start, replacement->str, (gssize)replacement->len);
}

static GBytes *mutant_of(GBytes *sample, GRand *random) {
    GString *text =
        g_string_new_len(g_bytes_get_data(sample, NULL), (gssize)g_bytes_get_size(sample));
    for (int edits = g_rand_int_range(random, 1, MAX_EDITS + 1); edits > 0 && text->len > 0;
         edits--) {
        edit(text, random);
    }
    return g_string_free_to_bytes(text);
}

static void survives_mutants(void **state) {
    const Parser *parser = *state;
    g_autoptr(GPtrArray) samples = parser_samples(parser);
    g_assert(samples->len > 0);
    for (unsigned i = 0; i < samples->len; i++) {
        assert_true(parser->read(samples->pdata[i]));
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned accepted = 0;
    for (unsigned i = 0; i < MUTANTS; i++) {
        g_autoptr(GBytes) mutant = mutant_of(samples->pdata[i % samples->len], random);
        accepted += parser->read(mutant);
    }
    assert_in_range(accepted, MUTANTS / 200, MUTANTS - (MUTANTS / 50));
}

int main(void) {
    int failures = 0;
    for (const Parser *const *parser = parsers; *parser != NULL; parser++) {
        const struct CMUnitTest tests[] = {
            {(*parser)->name, survives_mutants, NULL, NULL, (void *)*parser}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
