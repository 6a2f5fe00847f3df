/* The cells of an array form a tree in which the low bits of an index choose the path. A store
 * copies the cells on its path that another array shares. */
#include "shared/run/value.h"

enum { BITS_PER_LEVEL = 2, BRANCHES = 1 << BITS_PER_LEVEL };

struct Cell {
    Number index;
    Value element;
    Cell *below[BRANCHES];
    size_t references;
};

static Cell *cell_new(Number index, Value element) {
    Cell *cell = g_new(Cell, 1);
    *cell = (Cell){.index = index, .element = element, .references = 1};
    return cell;
}

static Cell *cell_retain(Cell *cell) {
    if (cell != NULL) {
        cell->references++;
    }
    return cell;
}

static void cell_release(Cell *cell) {
    if (cell != NULL && --cell->references == 0) {
        value_release(cell->element);
        for (unsigned i = 0; i < BRANCHES; i++) {
            cell_release(cell->below[i]);
        }
        g_free(cell);
    }
}

/* Trades a reference for one to an equal cell that nobody else sees. */
static Cell *cell_unshare(Cell *cell) {
    if (cell->references == 1) {
        return cell;
    }
    cell->references--;
    Cell *copy = cell_new(cell->index, value_retain(cell->element));
    for (unsigned i = 0; i < BRANCHES; i++) {
        copy->below[i] = cell_retain(cell->below[i]);
    }
    return copy;
}

Value value_retain(Value value) {
    cell_retain(value.background);
    cell_retain(value.cells);
    return value;
}

void value_release(Value value) {
    cell_release(value.background);
    cell_release(value.cells);
}

Value value_filled(Value element) { return (Value){.background = cell_new(0, element)}; }

Value value_store(Value array, Number index, Value element) {
    Cell **place = &array.cells;
    for (Number path = index; *place != NULL; path >>= BITS_PER_LEVEL) {
        *place = cell_unshare(*place);
        if ((*place)->index == index) {
            value_release((*place)->element);
            (*place)->element = element;
            return array;
        }
        place = &(*place)->below[path & (BRANCHES - 1)];
    }
    *place = cell_new(index, element);
    return array;
}

Value value_select(Value array, Number index) {
    const Cell *cell = array.cells;
    for (Number path = index; cell != NULL && cell->index != index; path >>= BITS_PER_LEVEL) {
        cell = cell->below[path & (BRANCHES - 1)];
    }
    return (cell != NULL ? cell : array.background)->element;
}

static bool cells_agree_with(const Cell *cell, Value array) {
    bool agrees = cell == NULL || value_equal(cell->element, value_select(array, cell->index));
    for (unsigned i = 0; agrees && cell != NULL && i < BRANCHES; i++) {
        agrees = cells_agree_with(cell->below[i], array);
    }
    return agrees;
}

bool value_equal(Value left, Value right) {
    if (!value_is_array(left)) {
        return left.number == right.number;
    }
    return value_equal(left.background->element, right.background->element) &&
           (left.cells == right.cells ||
            (cells_agree_with(left.cells, right) && cells_agree_with(right.cells, left)));
}

static void visit_cells(const Cell *cell, CellVisitor visit, void *context) {
    if (cell != NULL) {
        visit(cell->index, cell->element, context);
        for (unsigned i = 0; i < BRANCHES; i++) {
            visit_cells(cell->below[i], visit, context);
        }
    }
}

void value_visit_cells(Value array, CellVisitor visit, void *context) {
    visit_cells(array.cells, visit, context);
}

typedef struct {
    NumberVisitor visit;
    void *context;
} NumberWalk;

static void visit_element(Number index G_GNUC_UNUSED, Value element, void *context) {
    const NumberWalk *walk = context;
    value_visit_numbers(element, walk->visit, walk->context);
}

void value_visit_numbers(Value value, NumberVisitor visit, void *context) {
    if (value_is_array(value)) {
        value_visit_numbers(value.background->element, visit, context);
        value_visit_cells(value, visit_element, &(NumberWalk){visit, context});
    } else {
        visit(value.number, context);
    }
}

static guint hash_number(gconstpointer key) {
    return g_int64_hash(&(gint64){(gint64) * (const Number *)key});
}

static gboolean are_equal_numbers(gconstpointer left, gconstpointer right) {
    return *(const Number *)left == *(const Number *)right;
}

GHashTable *number_set_new(void) {
    return g_hash_table_new_full(hash_number, are_equal_numbers, g_free, NULL);
}

bool number_set_add(GHashTable *set, Number number) {
    return g_hash_table_add(set, g_memdup2(&number, sizeof number));
}

bool number_set_has(GHashTable *set, Number number) { return g_hash_table_contains(set, &number); }
