/* Programs grow from templates, in which a capital after '$' stands for a random phrase. */
#include "tests/support/random_c.h"

#include <stdbool.h>

enum { STATEMENTS = 14, MAX_DEPTH = 3 };

static const char *const TYPES[] = {
    "signed char",   "unsigned char", "short", "unsigned short",    "int", "unsigned", "long",
    "unsigned long", "long long",     "_Bool", "unsigned long long"};

static const char *const CONSTANTS[] = {"0",
                                        "1",
                                        "2",
                                        "7",
                                        "-1",
                                        "-128",
                                        "255",
                                        "32767",
                                        "-32768",
                                        "65535u",
                                        "12345",
                                        "-2147483647",
                                        "2147483647",
                                        "0x80000000u",
                                        "0xfffffffeu",
                                        "-5ll",
                                        "0x123456789abcdefll",
                                        "0xffffffffffffffffull"};

static const char *const PLACES[] = {"g0",
                                     "g1",
                                     "g2",
                                     "l0",
                                     "l1",
                                     "cells[$I]",
                                     "*cursor",
                                     "record.first",
                                     "record.bits",
                                     "record.signed_bits",
                                     "record.row[$I]",
                                     "pick->last",
                                     "pick->row[$I]",
                                     "pun.whole",
                                     "pun.bytes[$I]",
                                     "pun.halves[$I]",
                                     "heap[$I]",
                                     "grid[$I][$I]",
                                     "own"};

static const char *const EXPRESSIONS[] = {"(($T)$E)",
                                          "((unsigned)$E + (unsigned)$E)",
                                          "((unsigned long long)$E - $E)",
                                          "((unsigned)$E * (unsigned)$E)",
                                          "((unsigned long long)$E * $E)",
                                          "((short)$E + (short)$E)",
                                          "((short)$E * (short)$E)",
                                          "((long long)(int)$E - (int)$E)",
                                          "(-(short)$E)",
                                          "((short)$E / ((signed char)$E | 1))",
                                          "((long long)(int)$E % ((short)$E | 1))",
                                          "((unsigned)$E / ((unsigned)$E | 1u))",
                                          "((unsigned long long)$E % 1000003u)",
                                          "((unsigned)$E << ($E & 31))",
                                          "((unsigned char)$E << ($E & 15))",
                                          "((int)$E >> ($E & 31))",
                                          "((unsigned long long)$E >> ($E & 63))",
                                          "($E & $E)",
                                          "($E | $E)",
                                          "($E ^ $E)",
                                          "(~$E)",
                                          "(!$E)",
                                          "($E < $E)",
                                          "($E >= $E)",
                                          "($E == $E)",
                                          "($E != $E)",
                                          "($E && $E)",
                                          "($E || $E)",
                                          "($E ? $E : $E)",
                                          "twice($E)",
                                          "operations[$I & 1]($E)",
                                          "branch($I)",
                                          "sum(2, (int)$E, (int)$E)",
                                          "(cursor - cells)",
                                          "(cursor < &cells[$I])",
                                          "(pick == &record)",
                                          "make($E).last",
                                          "__builtin_popcount($E)",
                                          "__builtin_bswap32($E)"};

static const char *const LEAVES[] = {"$P", "$P", "($C)"};

static const char *const STATEMENT_FORMS[] = {
    "$P = $E;",
    "$P = $E;",
    "mix($E);",
    "mix($E);",
    "$P ^= $E;",
    "if ($E) { $S } else { $S }",
    "for (int i = 0; i < 3; i++) { mix(i); if ($E) continue; $S }",
    "switch ($I) { case 0: $S case 1: $S break; default: $S }",
    "{ $T inner = $E; $T *unused = 0; mix(inner); mix(!unused); $S }",
    "cursor = &cells[$I];",
    "pick = $E ? &record : &other;",
    "other = record;",
    "*pick = make($E);",
    "memset(&pun, (int)$E, 3);",
    "memmove(cells + 1, cells, 2 * sizeof *cells);",
    "mix(__sync_fetch_and_add(&counter, $E));",
    "mix(__sync_val_compare_and_swap(&counter, (unsigned)$I, (unsigned)$E));",
    "{ unsigned length = 1 + $I; $T run[length]; run[length - 1] = $E; mix(run[length - 1]); }"};

static const char *const SIMPLE_STATEMENTS[] = {"$P = $E;", "mix($E);"};

static const char PROGRAM[] =
    "#include <stdarg.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "void reach_error(void);\n"
    "unsigned long long hash;\nunsigned counter;\n"
    "$T g0 = $C; $T g1 = $C; $T g2;\n"
    "_Thread_local $T own = $C;\n"
    "typedef $T Cell;\nCell cells[4] = {$C, $C, $C}, *cursor = &cells[1];\n"
    "$T grid[4][4] = {{$C}, {$C, $C}};\n"
    "struct Record { $T first; unsigned bits : 5; int signed_bits : 7; $T row[4]; $T last; }\n"
    "    record = {$C, 3, -2, {$C, $C}, $C}, other, *pick = &record;\n"
    "union { unsigned long long whole; unsigned char bytes[8]; short halves[4]; } pun = {$C};\n"
    "void mix(unsigned long long value) { hash = hash * 31 + value; }\n"
    "$T twice($T value) { return (unsigned long long)value * 2; }\n"
    "unsigned flip(unsigned value) { return ~value; }\n"
    "unsigned halve(unsigned value) { return value / 2; }\n"
    "unsigned (*operations[2])(unsigned) = {flip, halve};\n"
    "int branch(int n) { return n == 0 ? 0 : branch(n - 1) + n + branch(n / 2); }\n"
    "struct Record make(long long value) { struct Record made = {.last = value}; return made; }\n"
    "unsigned sum(int count, ...) {\n"
    "    va_list list; va_start(list, count); unsigned total = 0;\n"
    "    while (count-- > 0) total += va_arg(list, int);\n"
    "    va_end(list); return total;\n}\n"
    "int main(void) {\n"
    "    $T l0 = $C; $T l1 = $C;\n"
    "    $T *heap = calloc(4, 8);\n"
    "$B"
    "    mix(g0); mix(g1); mix(g2); mix(l0); mix(l1); mix(own); mix(pun.whole); mix(pick->last);\n"
    "    for (int i = 0; i < 4; i++) { mix(cells[i]); mix(heap[i]); mix(record.row[i]); }\n"
    "#ifdef EXPECTED\n    if (hash == EXPECTED) reach_error();\n"
    "#else\n    printf(\"%lluull\", hash);\n#endif\n}\n";

typedef struct {
    GRand *random;
    GString *text;
} Writer;

static void expand(Writer *writer, const char *template, int depth);

#define CHOOSE(writer, options, depth)                                                             \
    expand(writer, (options)[g_rand_int_range((writer)->random, 0, G_N_ELEMENTS(options))], depth)

static void write_phrase(Writer *writer, char kind, int depth) {
    bool is_deep = depth >= g_rand_int_range(writer->random, 1, MAX_DEPTH + 1);
    switch (kind) {
    case 'T': CHOOSE(writer, TYPES, depth); break;
    case 'C': CHOOSE(writer, CONSTANTS, depth); break;
    case 'P': CHOOSE(writer, PLACES, depth + 1); break;
    case 'I': expand(writer, is_deep ? "(g1 & 3)" : "((int)($E & 3))", depth + 1); break;
    case 'E':
        is_deep ? CHOOSE(writer, LEAVES, depth) : CHOOSE(writer, EXPRESSIONS, depth + 1);
        break;
    case 'S':
        is_deep ? CHOOSE(writer, SIMPLE_STATEMENTS, depth)
                : CHOOSE(writer, STATEMENT_FORMS, depth + 1);
        break;
    default:
        for (int i = 0; i < STATEMENTS; i++) {
            CHOOSE(writer, STATEMENT_FORMS, 0);
            g_string_append_c(writer->text, '\n');
        }
    }
}

static void expand(Writer *writer, const char *template, int depth) {
    for (const char *at = template; *at != '\0'; at++) {
        if (*at == '$') {
            write_phrase(writer, *++at, depth);
        } else {
            g_string_append_c(writer->text, *at);
        }
    }
}

char *random_c_program(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Writer writer = {random, g_string_new(NULL)};
    expand(&writer, PROGRAM, 0);
    return g_string_free(writer.text, false);
}
