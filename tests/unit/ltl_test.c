/* Random formulas on C programs with few runs, against the definition of LTL on each run.
 *
 *     ltl_test [FIRST_SEED COUNT] */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "portfolio/strategy.h"
#include "shared/frontend/formulas.h"
#include "shared/frontend/task.h"

enum { GLOBALS = 3, MAX_RUNS = 2, MAX_WRITES = 3, MAX_DEPTH = 4, HORIZON = 1 + 3 * MAX_WRITES };

static unsigned first_seed = 0;
static unsigned seed_count = 40;

typedef struct Formula {
    char symbol; /* 'a' and 'b' stand for the atoms, and 't' for true */
    struct Formula *left, *right;
} Formula;

/* The values of the globals at each position, as bits. Those from `loop_start` on repeat. */
typedef struct {
    unsigned states[HORIZON];
    unsigned length, loop_start;
} Word;

static unsigned pick(GRand *random, unsigned count) {
    return (unsigned)g_rand_int_range(random, 0, (gint32)count);
}

/* Appends the formula's text, and sets a bit in `read` for each global in it. */
static Formula *formula_new(GRand *random, unsigned depth, GString *text, unsigned *read) {
    const char *symbols = depth == 0 ? "aaabbbt" : "abXXXXGF!URW&|";
    Formula *formula = g_new0(Formula, 1);
    char symbol = formula->symbol = symbols[pick(random, (unsigned)strlen(symbols))];
    if (symbol == 't') {
        g_string_append(text, " true ");
    } else if (g_ascii_islower(symbol)) {
        g_string_append_printf(text, "\"%c\"", symbol);
        *read |= 1U << (unsigned)(symbol - 'a');
    } else if (strchr("XGF!", symbol) != NULL) {
        formula->left = formula_new(random, depth - 1, g_string_append_c(text, symbol), read);
    } else {
        formula->left = formula_new(random, depth - 1, g_string_append_c(text, '('), read);
        g_string_append_printf(text, "%c%c", symbol, g_ascii_isupper(symbol) ? ' ' : symbol);
        formula->right = formula_new(random, depth - 1, text, read);
        g_string_append_c(text, ')');
    }
    return formula;
}

static void formula_free(Formula *formula) {
    if (formula != NULL) {
        formula_free(formula->left);
        formula_free(formula->right);
        g_free(formula);
    }
}

static unsigned after(const Word *word, unsigned position) {
    return position + 1 == word->length ? word->loop_start : position + 1;
}

static bool holds(const Formula *formula, const Word *word, unsigned at) {
    char symbol = formula->symbol;
    if (g_ascii_islower(symbol)) {
        return symbol == 't' || (word->states[at] >> (unsigned)(symbol - 'a') & 1U);
    }
    switch (symbol) {
    case 'X': return holds(formula->left, word, after(word, at));
    case '!': return !holds(formula->left, word, at);
    case '&': return holds(formula->left, word, at) && holds(formula->right, word, at);
    case '|': return holds(formula->left, word, at) || holds(formula->right, word, at);
    default: break;
    }
    for (unsigned i = 0; i < word->length; i++, at = after(word, at)) {
        bool left = holds(formula->left, word, at);
        if (formula->right == NULL) {
            if (left == (symbol == 'F')) {
                return left;
            }
            continue;
        }
        bool right = holds(formula->right, word, at);
        if (symbol == 'R' ? left || !right : right || !left) {
            return right;
        }
    }
    return symbol != 'F' && symbol != 'U';
}

/* Writes some constants to globals, `times` over in the word and once in the source. */
static void add_writes(GRand *random, unsigned read, unsigned times, Word *word, GString *source) {
    unsigned count = pick(random, MAX_WRITES + 1);
    unsigned writes[MAX_WRITES];
    for (unsigned i = 0; i < count; i++) {
        writes[i] = pick(random, 2 * GLOBALS);
        g_string_append_printf(source, "%c = %u; ", 'a' + writes[i] / 2, writes[i] % 2);
    }
    for (unsigned time = 0; time < times; time++) {
        word->loop_start = word->length;
        for (unsigned i = 0; i < count; i++) {
            unsigned bit = 1U << (writes[i] / 2);
            unsigned last = word->states[word->length - 1];
            if (read & bit) {
                word->states[word->length++] = writes[i] % 2 ? last | bit : last & ~bit;
            }
        }
    }
}

/* From its second round on, a loop goes through the same states. */
static Word add_run(GRand *random, unsigned read, GString *source) {
    Word word = {.length = 1};
    add_writes(random, read, 1, &word, source);
    word.loop_start = word.length;
    if (pick(random, 3) > 0) {
        add_writes(random, read, 2, &word, g_string_append(source, "for (;;) { "));
        g_string_append(source, "} ");
    }
    word.loop_start = MIN(word.loop_start, word.length - 1);
    return word;
}

static void ignore_triple(Port *port G_GNUC_UNUSED, const Triple *triple G_GNUC_UNUSED) {}
static void receive_nothing(Port *port G_GNUC_UNUSED, GArray *triples G_GNUC_UNUSED) {}
static void count_nothing(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                          uint64_t amount G_GNUC_UNUSED) {}

static Verdict verdict_on(const char *source, const char *formula) {
    char *path = NULL;
    g_close(g_file_open_tmp("ltl-XXXXXX.c", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, source, -1, NULL));
    g_autoptr(Task) task = task_new();
    g_ptr_array_add(task->files, path);
    task->properties = PROPERTY_LTL;
    assert_true(task_add_formula(task, formula, (Position){"formula", 1, 1}, false, NULL));
    g_autoptr(Program) program = translate(task, NULL);
    (void)g_remove(path);
    Strategy strategy;
    assert_true(strategy_parse("engine=termination", &strategy, NULL));
    Port port = {.send = ignore_triple, .receive = receive_nothing, .count = count_nothing};
    Outcome outcome = strategy.engine->search(program, &strategy, &port);
    schedule_free(outcome.counterexample);
    g_free(outcome.invariants);
    return outcome.verdict;
}

static void verdicts_agree_with_the_definition(void **state G_GNUC_UNUSED) {
    unsigned holding = 0;
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(NULL);
        unsigned read = 0;
        Formula *formula = formula_new(random, 2 + pick(random, MAX_DEPTH - 1), text, &read);
        g_autoptr(GString) source =
            g_string_new("int a, b, c, __VERIFIER_nondet_int(void);\nint main(void) {\n");
        bool always = true;
        for (unsigned left = 1 + pick(random, MAX_RUNS); left > 0; left--) {
            g_string_append(source, left > 1 ? "if (__VERIFIER_nondet_int()) { " : "{ ");
            Word word = add_run(random, read, source);
            g_string_append(source, "return 0; }\n");
            always &= holds(formula, &word, 0);
        }
        formula_free(formula);
        holding += always;
        g_string_append(source, "}\n");
        if (verdict_on(source->str, text->str) != (always ? VERDICT_TRUE : VERDICT_FALSE)) {
            fail_msg("seed %u: %s %s in\n%s", seed, text->str, always ? "holds" : "fails",
                     source->str);
        }
    }
    assert_in_range(holding, seed_count / 8, seed_count - seed_count / 8);
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = (unsigned)g_ascii_strtoull(words[1], NULL, 10);
        seed_count = (unsigned)g_ascii_strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(verdicts_agree_with_the_definition)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
