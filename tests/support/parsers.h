/* Every reader of untrusted bytes that is facet's own, behind one interface. parsers_test gives
 * them seeded mutants, and tests/fuzz/run lets libFuzzer search for worse. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    /* Appends well-formed inputs (GBytes). Paths are relative to the project's root. */
    void (*add_samples)(GPtrArray *samples);
    /* Whether the input is accepted. Aborts if the reader breaks its contract. */
    bool (*read)(GBytes *input);
} Parser;

extern const Parser boogie_parser, rewriting_parser, property_parser, definition_parser, set_parser,
    strategy_parser, journal_parser;
extern const Parser frame_parser, program_parser, schedule_parser, triple_parser;
extern const Parser certificate_parser;

/* NULL after the last. */
extern const Parser *const parsers[];

GPtrArray *parser_samples(const Parser *parser);

/* For writing a parser's row: */

void samples_add_text(GPtrArray *samples, const char *text);
void samples_add_files(GPtrArray *samples, const char *pattern);

/* The input up to its first NUL. */
char *input_text(GBytes *input);

/* Writes a file into a folder that is removed at exit, and returns its path, interned. */
const char *scratch_file(const char *name, GBytes *contents);

/* Asserts that there is a result or an error, and that an error begins with `place`. */
bool is_accepted(bool has_result, const GError *error, const char *place);
