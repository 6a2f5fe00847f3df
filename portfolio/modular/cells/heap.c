#include "portfolio/modular/cells/heap.h"

#include "portfolio/modular/facts/facts.h"

enum { MAX_VALUES = 16 };

static void free_slot(void *pointer) {
    Slot *slot = pointer;
    g_clear_pointer(&slot->values, g_ptr_array_unref);
    g_free(slot);
}

Heap *heap_new(const Model *model) {
    Heap *heap = g_new(Heap, 1);
    *heap = (Heap){
        .model = model,
        .slots = g_hash_table_new_full(NULL, NULL, NULL, free_slot),
        .pointers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .lives = g_ptr_array_new(),
    };
    return heap;
}

void heap_free(Heap *heap) {
    g_ptr_array_unref(heap->lives);
    g_hash_table_unref(heap->pointers);
    g_hash_table_unref(heap->slots);
    g_free(heap);
}

bool heap_holds(const Heap *heap, Term variable) {
    const Variable *declared = model_variable(heap->model, variable);
    return declared->kind == VARIABLE_SHARED ||
           (declared->kind == VARIABLE_LOCAL && sort_dimensions(declared->sort) > 0 &&
            declared->routine == 0 && program_routine(heap->model->program, 0)->is_single);
}

static bool is_cell(const Heap *heap, Term term) {
    Term array = term;
    while (array->kind == TERM_SELECT && term_is_constant(array->arguments[1])) {
        array = array->arguments[0];
    }
    return term->sort == SORT_INTEGER && array->kind == TERM_VARIABLE && !is_index(array) &&
           heap_holds(heap, array);
}

static const Variable *variable_of(const Heap *heap, Term place) {
    return model_variable(heap->model, cell_array(place));
}

/* The object within which a pointer lies; NULL if the place is no pointer of any object. */
static Term owner_of(const Heap *heap, Term place) {
    const Variable *variable = variable_of(heap, place);
    if (variable->role != ROLE_POINTER) {
        return NULL;
    }
    if (variable->object != OBJECT_INDEXED) {
        return term_integer(variable->object);
    }
    return cell_object(place) == term_integer(OBJECT_NONE) ? NULL : cell_object(place);
}

static void file_by_role(Heap *heap, Slot *slot) {
    Term owner = owner_of(heap, slot->cell);
    if (owner != NULL) {
        if (!g_hash_table_contains(heap->pointers, owner)) {
            g_hash_table_insert(heap->pointers, (gpointer)owner, g_ptr_array_new());
        }
        g_ptr_array_add(g_hash_table_lookup(heap->pointers, owner), slot);
    } else if (variable_of(heap, slot->cell)->role == ROLE_LIVE_BLOCK) {
        g_ptr_array_add(heap->lives, slot);
    }
}

Slot *heap_slot(Heap *heap, Term term) {
    Slot *slot = g_hash_table_lookup(heap->slots, term);
    if (slot != NULL || !is_cell(heap, term)) {
        return slot;
    }
    slot = g_new0(Slot, 1);
    slot->cell = term;
    const Variable *variable = variable_of(heap, term);
    Term first = variable->initial == NULL ? term : same_cell_of(variable->initial, term);
    heap_set(slot, term_is_constant(first) ? interval_point(first->value)
                                           : (Interval){variable->low, variable->high});
    g_hash_table_insert(heap->slots, (gpointer)term, slot);
    file_by_role(heap, slot);
    return slot;
}

void heap_set(Slot *slot, Interval range) {
    g_clear_pointer(&slot->values, g_ptr_array_unref);
    slot->stored = range;
    if (interval_is_point(range)) {
        slot->values = g_ptr_array_new();
        g_ptr_array_add(slot->values, (gpointer)term_integer(range.low));
    }
}

void heap_loosen(Heap *heap, Slot *slot) {
    heap->has_grown |= slot->values != NULL;
    g_clear_pointer(&slot->values, g_ptr_array_unref);
}

void heap_add(Heap *heap, Slot *slot, Interval range) {
    slot->stored = interval_hull(slot->stored, range);
    if (slot->values == NULL || !interval_is_point(range) || slot->values->len > MAX_VALUES) {
        heap_loosen(heap, slot);
    } else if (!g_ptr_array_find(slot->values, term_integer(range.low), NULL)) {
        g_ptr_array_add(slot->values, (gpointer)term_integer(range.low));
        heap->has_grown = true;
    }
}

/* A constant only if the cell has no other value. */
static Term value_after(const Slot *slot, const GArray *changes) {
    for (guint i = 0; i < changes->len; i++) {
        if (g_array_index(changes, Change, i).place == slot->cell) {
            return g_array_index(changes, Change, i).value;
        }
    }
    return slot->values != NULL && slot->values->len == 1 ? slot->values->pdata[0] : slot->cell;
}

static void reach(GHashTable *reached, GPtrArray *queue, Term object) {
    if (term_is_constant(object) && g_hash_table_add(reached, (gpointer)object)) {
        g_ptr_array_add(queue, (gpointer)object);
    }
}

static GHashTable *reached_objects(const Heap *heap, const GArray *changes) {
    GHashTable *reached = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    reach(reached, queue, term_integer(OBJECT_NONE));
    for (guint i = 0; i < changes->len; i++) {
        Change change = g_array_index(changes, Change, i);
        if (owner_of(heap, change.place) == term_integer(OBJECT_NONE)) {
            reach(reached, queue, change.value);
        }
    }
    for (guint i = 0; i < queue->len; i++) {
        const GPtrArray *slots = g_hash_table_lookup(heap->pointers, queue->pdata[i]);
        for (guint j = 0; slots != NULL && j < slots->len; j++) {
            reach(reached, queue, value_after(slots->pdata[j], changes));
        }
    }
    facts_work += queue->len / 8;
    return reached;
}

/* Whether a block is live only if one of `lives` says so. */
static bool knows_all_blocks(const Heap *heap) {
    for (VariableId id = 0; id < heap->model->program->variables->len; id++) {
        Term life = model_term(heap->model, id);
        const Variable *variable = model_variable(heap->model, life);
        if (variable->role == ROLE_LIVE_BLOCK &&
            (!heap_holds(heap, life) || variable->initial == NULL ||
             same_cell_of(variable->initial, any_cell(life)) != term_integer(0))) {
            return false;
        }
    }
    return true;
}

bool heap_is_anchored(Heap *heap, const GArray *changes) {
    for (guint i = 0; i < changes->len; i++) {
        heap_slot(heap, g_array_index(changes, Change, i).place);
    }
    g_autoptr(GHashTable) reached = reached_objects(heap, changes);
    for (guint i = 0; i < heap->lives->len; i++) {
        const Slot *life = heap->lives->pdata[i];
        int32_t object = variable_of(heap, life->cell)->object;
        Term block = object == OBJECT_INDEXED ? cell_object(life->cell) : term_integer(object);
        if (!g_hash_table_contains(reached, block) &&
            value_after(life, changes) != term_integer(0)) {
            return false;
        }
    }
    return knows_all_blocks(heap);
}
