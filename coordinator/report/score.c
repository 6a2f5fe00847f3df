#include "coordinator/report/score.h"

/* The kinds of outcome from RIGHT_TRUE on exclude each other. */
typedef enum {
    TASKS,
    SCORE,
    RIGHT_TRUE,
    RIGHT_FALSE,
    WRONG_TRUE,
    WRONG_FALSE,
    UNSCORED,
    UNKNOWN,
    ERROR,
    COLUMN_COUNT,
} Column;

static const struct {
    const char *title;
    int points;
} columns[COLUMN_COUNT] = {
    [TASKS] = {"tasks", 0},
    [SCORE] = {"score", 0},
    [RIGHT_TRUE] = {"right TRUE", 2},
    [RIGHT_FALSE] = {"right FALSE", 1},
    [WRONG_TRUE] = {"wrong TRUE", -32},
    [WRONG_FALSE] = {"wrong FALSE", -16},
    [UNSCORED] = {"unscored", 0},
    [UNKNOWN] = {"unknown", 0},
    [ERROR] = {"error", 0},
};

typedef struct {
    json_int_t cells[COLUMN_COUNT];
} Tally;

static Column outcome_of(const Result *row) {
    bool is_true = g_str_equal(row->verdict, "TRUE");
    switch (row->status) {
    case STATUS_RIGHT: return is_true ? RIGHT_TRUE : RIGHT_FALSE;
    case STATUS_WRONG: return is_true ? WRONG_TRUE : WRONG_FALSE;
    case STATUS_UNSCORED: return UNSCORED;
    case STATUS_UNKNOWN: return UNKNOWN;
    default: return ERROR;
    }
}

static void tally_add(Tally *tally, Column outcome) {
    tally->cells[TASKS]++;
    tally->cells[SCORE] += columns[outcome].points;
    tally->cells[outcome]++;
}

static gboolean append_line(void *category, void *tally, void *lines) {
    json_t *line = json_pack("[s]", category);
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        json_array_append_new(line, json_integer(((Tally *)tally)->cells[column]));
    }
    json_array_append_new(lines, line);
    return false; /* go on */
}

static int compare_names(const void *one, const void *other, void *context G_GNUC_UNUSED) {
    return strcmp(one, other);
}

static json_t *lines_of(const Results *results, unsigned setup) {
    g_autoptr(GTree) tallies = g_tree_new_full(compare_names, NULL, NULL, g_free);
    Tally total = {0};
    for (unsigned i = 0; i < results->rows->len; i++) {
        const Result *row = results_row(results, i);
        if (row->setup != setup || !row->is_typical) {
            continue;
        }
        Tally *tally = g_tree_lookup(tallies, row->category);
        if (tally == NULL) {
            tally = g_new0(Tally, 1);
            g_tree_insert(tallies, (char *)row->category, tally);
        }
        tally_add(tally, outcome_of(row));
        tally_add(&total, outcome_of(row));
    }
    json_t *lines = json_array();
    g_tree_foreach(tallies, append_line, lines);
    append_line("total", &total, lines);
    return lines;
}

json_t *score_tables(const Results *results) {
    g_autoptr(json_t) titles = json_pack("[s]", "category");
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        json_array_append_new(titles, json_string(columns[column].title));
    }
    json_t *tables = json_array();
    for (unsigned setup = 0; setup < results->setups->len; setup++) {
        json_array_append_new(tables,
                              json_pack("{ss sO so}", "name", results_setup(results, setup)->name,
                                        "columns", titles, "lines", lines_of(results, setup)));
    }
    return tables;
}

static int width_of(Column column) { return MAX((int)strlen(columns[column].title), 7) + 1; }

/* The category comes last, so that a long or wide name shifts no number. */
static void print_table(const json_t *table) {
    printf("Configuration %s\n", json_get_string(table, "name"));
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        printf("%*s ", width_of(column), columns[column].title);
    }
    puts(" category");
    const json_t *lines = json_object_get(table, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        for (Column column = 0; column < COLUMN_COUNT; column++) {
            printf("%*" JSON_INTEGER_FORMAT " ", width_of(column),
                   json_integer_value(json_array_get(line, column + 1)));
        }
        printf(" %s\n", json_string_value(json_array_get(line, 0)));
    }
    putchar('\n');
}

void score_print(const json_t *tables) {
    for (size_t i = 0; i < json_array_size(tables); i++) {
        print_table(json_array_get(tables, i));
    }
}
