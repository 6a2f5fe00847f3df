/* Numbers, strings and thread names on a tape. */
#include "shared/message/tape.h"

void tape_start(Tape *tape) {
    tape->term_places = g_hash_table_new(NULL, NULL);
    tape->thread_places = g_hash_table_new(NULL, NULL);
    tape->terms = g_ptr_array_new();
    tape->threads = g_array_new(FALSE, FALSE, sizeof(ThreadName));
    g_ptr_array_add(tape->terms, NULL);
    g_array_append_vals(tape->threads, ((ThreadName[]){THREAD_NONE, THREAD_MAIN}), 2);
}

void tape_end(Tape *tape) {
    g_hash_table_unref(tape->term_places);
    g_hash_table_unref(tape->thread_places);
    g_ptr_array_unref(tape->terms);
    g_array_unref(tape->threads);
}

bool tape_require(Tape *tape, bool condition, const char *fault) {
    if (!condition && tape->fault == NULL) {
        tape->fault = fault;
    }
    return tape->fault == NULL;
}

void tape_number(Tape *tape, Number *value) {
    if (!tape_require(tape, tape->fault == NULL && tape->number(tape, value),
                      "a number is missing")) {
        *value = 0;
    }
}

void tape_text(Tape *tape, const char **text) {
    if (!tape_require(tape, tape->fault == NULL && tape->text(tape, text), "a string is missing")) {
        *text = NULL;
    }
}

uint32_t tape_choice(Tape *tape, uint32_t value, uint32_t last) {
    Number number = value;
    tape_number(tape, &number);
    bool is_allowed = !tape->is_reading || (number >= 0 && number <= last);
    return tape_require(tape, is_allowed, "a number is out of range") ? (uint32_t)number : 0;
}

void tape_id(Tape *tape, uint32_t *value) { *value = tape_choice(tape, *value, UINT32_MAX); }

void tape_flag(Tape *tape, bool *value) { *value = tape_choice(tape, *value, 1) != 0; }

uint32_t tape_length(Tape *tape, size_t length, size_t items_each) {
    return tape_choice(tape, (uint32_t)length,
                       (uint32_t)MIN(tape->items_left / items_each, UINT32_MAX));
}

/* 0 for THREAD_NONE, and for a name that has not been written. */
static uint32_t thread_place(const Tape *tape, ThreadName name) {
    return name <= THREAD_MAIN
               ? name
               : GPOINTER_TO_UINT(g_hash_table_lookup(tape->thread_places, GUINT_TO_POINTER(name)));
}

static void write_thread(Tape *tape, ThreadName name) {
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(ThreadName));
    for (; name != THREAD_NONE && thread_place(tape, name) == 0;
         name = thread_origin(name).parent) {
        g_array_append_val(path, name);
    }
    tape_choice(tape, thread_place(tape, name), UINT32_MAX);
    tape_length(tape, path->len, 2);
    for (guint i = path->len; i-- > 0;) {
        name = g_array_index(path, ThreadName, i);
        ThreadOrigin origin = thread_origin(name);
        tape_id(tape, &origin.step);
        tape_id(tape, &origin.occurrence);
        g_hash_table_insert(tape->thread_places, GUINT_TO_POINTER(name),
                            GUINT_TO_POINTER(tape->threads->len));
        g_array_append_val(tape->threads, name);
    }
}

static ThreadName read_thread(Tape *tape) {
    uint32_t place = tape_choice(tape, 0, tape->threads->len - 1);
    ThreadName name = g_array_index(tape->threads, ThreadName, place);
    for (uint32_t left = tape_length(tape, 0, 2); left > 0; left--) {
        ThreadOrigin origin = {.parent = name};
        tape_id(tape, &origin.step);
        tape_id(tape, &origin.occurrence);
        if (tape->fault != NULL) {
            return THREAD_NONE;
        }
        name = thread_name(origin);
        g_array_append_val(tape->threads, name);
    }
    return name;
}

/* A name is the place of its nearest known ancestor, and the path from there. */
void tape_thread(Tape *tape, ThreadName *name) {
    if (tape->is_reading) {
        *name = read_thread(tape);
    } else {
        write_thread(tape, *name);
    }
}
