#include "portfolio/refine/certificate/invariant_text.h"

enum { MAX_LINES = 40, MAX_CASES = 4 };

/* What is known at one place: one of a few cases, or at least what all cases have in common. */
typedef struct {
    char *name;
    GPtrArray *cases; /* const PredicateSet * */
} Place;

static void free_place(gpointer data) {
    Place *place = data;
    g_free(place->name);
    g_ptr_array_unref(place->cases);
    g_free(place);
}

static uint32_t line_of(const Program *program, const Location *location) {
    uint32_t line = 0;
    for (uint32_t i = 0; line == 0 && i < location->step_count; i++) {
        line = program_step(program, location->first_step + i)->position.line;
    }
    return line;
}

/* Its routine's name, and a number from 1 if that has several threads. */
static void append_thread(GString *text, const Instances *instances, unsigned thread) {
    RoutineId routine = instances->slots[thread].routine;
    unsigned count = 0;
    unsigned number = 0;
    for (unsigned slot = 0; slot < instances->count; slot++) {
        count += instances->slots[slot].routine == routine;
        number = slot == thread ? count : number;
    }
    g_string_append(text, program_routine(&instances->program, routine)->name);
    if (count > 1) {
        g_string_append_printf(text, "[%u]", number);
    }
}

/* A local is written after its thread, as in "worker[2].i". */
static void append_variable(GString *text, Symbol symbol, const void *context) {
    const Instances *instances = context;
    for (unsigned slot = 0; slot < instances->count; slot++) {
        if (instances->slots[slot].name == symbol.owner) {
            append_thread(text, instances, slot);
            g_string_append_c(text, '.');
        }
    }
    program_print_term(text, &instances->program,
                       program_term(&instances->program, symbol.variable));
}

/* Such as "main at line 9, worker at line 4"; NULL unless a thread is at a loop or a probe. */
static char *place_name(const Instances *instances, const Control *control) {
    const Program *program = &instances->program;
    GString *name = g_string_new(NULL);
    bool is_notable = control->alarm_count > 0;
    for (ThreadSet rest = control->unfinished; rest;) {
        unsigned thread = thread_set_take(&rest);
        const Location *location = program_location(program, control->locations[thread]);
        uint32_t line = line_of(program, location);
        is_notable |= location->is_loop_head;
        if (line != 0) {
            g_string_append(name, name->len == 0 ? "" : ", ");
            append_thread(name, instances, thread);
            g_string_append_printf(name, " at line %u", (unsigned)line);
        }
    }
    return g_string_free(name, !is_notable);
}

static void add_case(Place *place, const PredicateSet *known) {
    for (guint i = place->cases->len; i-- > 0;) {
        if (predicate_set_is_within(place->cases->pdata[i], known)) {
            return;
        }
        if (predicate_set_is_within(known, place->cases->pdata[i])) {
            g_ptr_array_remove_index(place->cases, i);
        }
    }
    g_ptr_array_add(place->cases, (gpointer)known);
}

static Term invariant_at(const Proof *proof, const Place *place) {
    PredicateSet common = *(const PredicateSet *)place->cases->pdata[0];
    for (guint i = 1; i < place->cases->len; i++) {
        PredicateSet missing = common;
        predicate_set_subtract(&missing, place->cases->pdata[i]);
        predicate_set_subtract(&common, &missing);
    }
    Term some_case = term_boolean(place->cases->len > MAX_CASES);
    for (guint i = 0; !term_is_true(some_case) && i < place->cases->len; i++) {
        PredicateSet own = *(const PredicateSet *)place->cases->pdata[i];
        predicate_set_subtract(&own, &common);
        some_case = term_or(some_case, proof_formula(proof, &own));
    }
    return term_and(proof_formula(proof, &common), some_case);
}

static GPtrArray *places_of(const Instances *instances, const GArray *states) {
    GPtrArray *places = g_ptr_array_new_with_free_func(free_place);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < states->len; i++) {
        const State *state = &g_array_index(states, State, i);
        g_autofree char *name = place_name(instances, state->control);
        Place *place = name == NULL ? NULL : g_hash_table_lookup(by_name, name);
        if (name != NULL && place == NULL && places->len <= MAX_LINES) {
            place = g_new(Place, 1);
            *place = (Place){g_steal_pointer(&name), g_ptr_array_new()};
            g_ptr_array_add(places, place);
            g_hash_table_insert(by_name, place->name, place);
        }
        if (place != NULL) {
            add_case(place, state->known);
        }
    }
    return places;
}

char *invariant_text(const Product *product, const GArray *states) {
    const Proof *proof = product->proof;
    g_autoptr(GPtrArray) places = places_of(product->instances, states);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(places->len, MAX_LINES); i++) {
        const Place *place = places->pdata[i];
        Term invariant = invariant_at(proof, place);
        if (!term_is_true(invariant)) {
            g_string_append_printf(text, "%s: ", place->name);
            term_print(text, invariant, append_variable, product->instances);
            g_string_append_c(text, '\n');
        }
    }
    g_string_append(text, places->len > MAX_LINES ? "(more places are left out)\n" : "");
    return g_string_free(text, false);
}
