#include "portfolio/horn/encoding.h"

#include "portfolio/horn/change.h"

enum { MAX_CLAUSES = 20000 };

static const unsigned OWN_SLOTS[MAX_VIEW_SLOTS] = {0, 1, 2, 3, 4, 5};

typedef struct {
    Encoding *encoding;
    const Viewer *viewer;
    GHashTable *relations; /* from a View's bytes to its relation, which is never 0 */
    GHashTable *oversized; /* the bytes of the groups beyond the width that have their clauses */
} Encoder;

/* Threads that stand together in some state, and what is known of them. */
typedef struct {
    View threads;
    GArray *premises;
    Term is_counted; /* the counters include these threads */
} Group;

/* Some threads of a group, in the order of a view. */
typedef struct {
    View view;
    unsigned slots[MAX_VIEW_SLOTS];
} Selection;

static void extend_selection(const View *threads, ThreadSet left, Selection selection,
                             GArray *selections) {
    if (left == 0) {
        g_array_append_val(selections, selection);
    }
    unsigned next = selection.view.size++;
    for (ThreadSet candidates = left; candidates != 0;) {
        unsigned slot = thread_set_take(&candidates);
        if (next == 1 || threads->locations[slot] >= selection.view.locations[next - 1]) {
            selection.view.locations[next] = threads->locations[slot];
            selection.slots[next] = slot;
            extend_selection(threads, left & ~thread_set_of(slot), selection, selections);
        }
    }
}

/* Appends each way to sort the `chosen` threads, after the first, by location. */
static void add_selections(const View *threads, ThreadSet chosen, GArray *selections) {
    extend_selection(threads, chosen, (Selection){.view = {1, {threads->locations[0]}}},
                     selections);
}

static ThreadSet all_but_first(const View *threads) { return thread_set_of(threads->size) - 2; }

static uint32_t find_relation(const Encoder *encoder, const View *view) {
    g_autoptr(GBytes) key = g_bytes_new_static(view, sizeof *view);
    return GPOINTER_TO_UINT(g_hash_table_lookup(encoder->relations, key));
}

static uint32_t add_relation(Encoder *encoder, const View *view) {
    uint32_t relation = encoder->encoding->views->len;
    g_array_append_vals(encoder->encoding->views, view, 1);
    g_hash_table_insert(encoder->relations, g_bytes_new(view, sizeof *view),
                        GUINT_TO_POINTER(relation));
    GPtrArray *parameters = g_ptr_array_new();
    view_variables(encoder->viewer, view, OWN_SLOTS, parameters);
    g_ptr_array_add(encoder->encoding->system->parameters, parameters);
    return relation;
}

/* The relation of the selected threads, after `effect` if there is one. */
static Application application_of(Encoder *encoder, const Selection *selection,
                                  const Effect *effect) {
    uint32_t relation = find_relation(encoder, &selection->view);
    GPtrArray *arguments = g_ptr_array_new();
    view_variables(encoder->viewer, &selection->view, selection->slots, arguments);
    for (guint i = 0; effect != NULL && i < arguments->len; i++) {
        arguments->pdata[i] = (gpointer)effect_apply(effect, terms_at(arguments, i));
    }
    return (Application){relation != 0 ? relation : add_relation(encoder, &selection->view),
                         arguments};
}

static void forbid(Encoder *encoder, const Group *group, Term condition) {
    if (!term_is_false(condition)) {
        horn_system_add(encoder->encoding->system, group->premises,
                        term_and(group->is_counted, condition),
                        (Application){RELATION_BAD, g_ptr_array_new()});
    }
}

static void conclude(Encoder *encoder, const Group *group, const Effect *effect, const View *after,
                     ThreadSet chosen) {
    g_autoptr(GArray) selections = g_array_new(false, false, sizeof(Selection));
    add_selections(after, chosen, selections);
    Term guard = term_and(group->is_counted, terms_conjunction(effect->guards));
    for (guint i = 0; i < selections->len; i++) {
        const Selection *selection = &g_array_index(selections, Selection, i);
        if (view_is_possible(encoder->viewer, &selection->view)) {
            horn_system_add(encoder->encoding->system, group->premises, guard,
                            application_of(encoder, selection, effect));
        }
    }
}

/* The resulting views hold all bystanders; the actor and a new thread may be in them or not. */
static void add_move(Encoder *encoder, const Group *group, unsigned actor, const Step *step,
                     LocationId joined) {
    const Program *program = encoder->viewer->program;
    Effect effect = change_by_step(encoder->viewer, &group->threads, actor, step, joined);
    View after = group->threads;
    after.locations[actor] = step->to;
    ThreadSet bystanders = all_but_first(&after) & ~thread_set_of(actor);
    ThreadSet optional =
        actor == 0 || location_has_ended(program, step->to) ? 0 : thread_set_of(actor);
    if (step->kind == STEP_CREATE) {
        LocationId entry = program_routine(program, step->started)->entry;
        optional |= location_has_ended(program, entry) ? 0 : thread_set_of(after.size);
        after.locations[after.size++] = entry;
    }
    for (ThreadSet extra = 0; extra <= optional; extra++) {
        if ((extra & ~optional) == 0 &&
            (unsigned)__builtin_popcountll(bystanders | extra) <= encoder->viewer->shape.width) {
            conclude(encoder, group, &effect, &after, bystanders | extra);
        }
    }
    effect_clear(&effect);
}

static void add_moves(Encoder *encoder, const Group *group, unsigned actor, const Step *step) {
    const Viewer *viewer = encoder->viewer;
    if (step->kind != STEP_JOIN || !viewer->shape.has_counters) {
        add_move(encoder, group, actor, step, NO_ID);
        return;
    }
    for (LocationId joined = 0; joined < viewer->program->locations->len; joined++) {
        if (viewer->counters[joined] != NULL &&
            program_location(viewer->program, joined)->kind == LOCATION_FINISHED) {
            add_move(encoder, group, actor, step, joined);
        }
    }
}

static bool is_shut_out(const Program *program, const View *threads, unsigned actor) {
    bool any_is_atomic = false;
    for (unsigned slot = 0; slot < threads->size; slot++) {
        any_is_atomic |=
            program_location(program, threads->locations[slot])->kind == LOCATION_ATOMIC;
    }
    return any_is_atomic &&
           program_location(program, threads->locations[actor])->kind != LOCATION_ATOMIC;
}

static Access access_in_slot(const Viewer *viewer, unsigned slot, Access access) {
    access.object = slot_read(viewer, slot, access.object);
    access.offset = slot_read(viewer, slot, access.offset);
    access.size = slot_read(viewer, slot, access.size);
    return access;
}

/* Sleep sets keep every state reachable, so a race is looked for whoever is asleep. */
static void forbid_races(Encoder *encoder, const Group *group, unsigned slot, const Step *probe) {
    const Viewer *viewer = encoder->viewer;
    const Location *rival = program_location(viewer->program, group->threads.locations[slot - 1]);
    Access access = access_in_slot(viewer, slot, probe->access);
    for (StepId id = rival->first_step; id < rival->first_step + rival->step_count; id++) {
        const Step *other = program_step(viewer->program, id);
        if (other->kind == STEP_ACCESS) {
            Access other_access = access_in_slot(viewer, slot - 1, other->access);
            Term both_are_on = term_and(slot_read(viewer, slot, probe->guard),
                                        slot_read(viewer, slot - 1, other->guard));
            forbid(encoder, group, term_and(both_are_on, access_conflict(&access, &other_access)));
        }
    }
}

/* A probe is checked in the smallest group that holds the threads concerned. */
static void add_steps(Encoder *encoder, const Group *group, unsigned actor) {
    const Viewer *viewer = encoder->viewer;
    const Location *place = program_location(viewer->program, group->threads.locations[actor]);
    bool can_move = !is_shut_out(viewer->program, &group->threads, actor);
    bool is_last = actor == group->threads.size - 1;
    for (StepId id = place->first_step; id < place->first_step + place->step_count; id++) {
        const Step *step = program_step(viewer->program, id);
        if (!step_is_probe(step) && can_move) {
            add_moves(encoder, group, actor, step);
        } else if (step->kind == STEP_FAIL && can_move && is_last && actor <= 1) {
            forbid(encoder, group,
                   term_and(slot_read(viewer, actor, step->guard),
                            term_not(slot_is_asleep(viewer, actor))));
        } else if (step->kind == STEP_ACCESS && is_last && (actor == 1 || actor == 2)) {
            forbid_races(encoder, group, actor, step);
        }
    }
}

static Term are_counted(const Viewer *viewer, const View *threads) {
    Term bounds = term_true();
    Number alike = 0;
    for (unsigned slot = 1; viewer->shape.has_counters && slot < threads->size; slot++) {
        LocationId location = threads->locations[slot];
        alike = slot > 1 && location == threads->locations[slot - 1] ? alike + 1 : 1;
        bounds = term_and(bounds, term_at_most(term_integer(alike), viewer->counters[location]));
    }
    return bounds;
}

static void add_group(Encoder *encoder, const View *threads, const GArray *known) {
    g_autoptr(GArray) premises = premises_list_new();
    for (guint i = 0; i < known->len; i++) {
        Application premise = application_of(encoder, &g_array_index(known, Selection, i), NULL);
        g_array_append_val(premises, premise);
    }
    Group group = {*threads, premises, are_counted(encoder->viewer, threads)};
    for (unsigned actor = 0; actor < threads->size; actor++) {
        add_steps(encoder, &group, actor);
    }
}

/* The group waits until all views within it have been reached: the last of them comes back here. */
static void add_oversized_group(Encoder *encoder, View threads, LocationId extra) {
    unsigned place = threads.size++;
    for (; place > 1 && threads.locations[place - 1] > extra; place--) {
        threads.locations[place] = threads.locations[place - 1];
    }
    threads.locations[place] = extra;
    g_autoptr(GArray) known = g_array_new(false, false, sizeof(Selection));
    for (unsigned left_out = 1; left_out < threads.size; left_out++) {
        add_selections(&threads, all_but_first(&threads) & ~thread_set_of(left_out), known);
    }
    for (guint i = 0; i < known->len; i++) {
        if (find_relation(encoder, &g_array_index(known, Selection, i).view) == 0) {
            return;
        }
    }
    if (view_is_possible(encoder->viewer, &threads) &&
        g_hash_table_add(encoder->oversized, g_bytes_new(&threads, sizeof threads))) {
        add_group(encoder, &threads, known);
    }
}

static void add_groups_of(Encoder *encoder, View view) {
    Selection whole = {.view = view};
    memcpy(whole.slots, OWN_SLOTS, sizeof whole.slots);
    g_autoptr(GArray) known = g_array_new(false, false, sizeof(Selection));
    g_array_append_val(known, whole);
    add_group(encoder, &view, known);
    const Viewer *viewer = encoder->viewer;
    for (LocationId extra = 0;
         view.size > viewer->shape.width && extra < viewer->program->locations->len; extra++) {
        add_oversized_group(encoder, view, extra);
    }
}

static void add_start(Encoder *encoder) {
    g_autoptr(GArray) premises = premises_list_new();
    Group nobody = {.premises = premises, .is_counted = term_true()};
    Effect effect = change_at_start(encoder->viewer);
    View first = {1, {program_routine(encoder->viewer->program, 0)->entry}};
    conclude(encoder, &nobody, &effect, &first, 0);
    effect_clear(&effect);
}

Encoding *encoding_new(Program *program, ViewShape shape) {
    g_autoptr(Encoding) encoding = g_new(Encoding, 1);
    *encoding = (Encoding){viewer_new(program, shape), horn_system_new(program),
                           g_array_new(false, true, sizeof(View))};
    g_array_set_size(encoding->views, RELATION_BAD + 1);
    g_autoptr(GHashTable) relations =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GHashTable) oversized = g_hash_table_new_similar(relations);
    Encoder encoder = {encoding, encoding->viewer, relations, oversized};
    add_start(&encoder);
    for (guint i = RELATION_BAD + 1; i < encoding->views->len; i++) {
        add_groups_of(&encoder, g_array_index(encoding->views, View, i));
        if (encoding->system->clauses->len > MAX_CLAUSES) {
            return NULL;
        }
    }
    return g_steal_pointer(&encoding);
}

void encoding_free(Encoding *encoding) {
    horn_system_free(encoding->system);
    viewer_free(encoding->viewer);
    g_array_unref(encoding->views);
    g_free(encoding);
}
