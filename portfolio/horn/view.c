#include "portfolio/horn/view.h"

static bool *started_routines(const Program *program) {
    bool *is_started = g_new0(bool, program->routines->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == STEP_CREATE) {
            is_started[program_step(program, id)->started] = true;
        }
    }
    return is_started;
}

static void add_counters(Viewer *viewer) {
    Program *program = viewer->program;
    g_autofree bool *is_started = started_routines(program);
    for (LocationId id = 0; id < program->locations->len; id++) {
        if (is_started[program_location(program, id)->routine]) {
            g_autofree char *name = g_strdup_printf("threads_at_L%u", id);
            Variable counter = {.name = name, .high = NUMBER_MAX, .initial = term_integer(0)};
            viewer->counters[id] = program_term(program, program_add_variable(program, &counter));
            terms_append(viewer->shared, viewer->counters[id]);
        }
    }
}

static void add_shared_variables(Viewer *viewer) {
    const Program *program = viewer->program;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < step->read_count && !term_is_false(step->guard); i++) {
            if (program_variable(program, step->reads[i])->kind == VARIABLE_SHARED) {
                terms_add(viewer->shared, program_term(program, step->reads[i]));
            }
        }
    }
}

Viewer *viewer_new(Program *program, ViewShape shape) {
    g_assert(shape.width >= 1 && shape.width <= MAX_VIEW_WIDTH);
    Viewer *viewer = g_new(Viewer, 1);
    *viewer = (Viewer){.program = program,
                       .shape = shape,
                       .shared = g_ptr_array_new(),
                       .counters = g_new0(Term, program->locations->len)};
    if (shape.has_counters) {
        add_counters(viewer);
    }
    add_shared_variables(viewer);
    viewer->asleep = program_add_variable(
        program,
        &(Variable){.name = "asleep", .sort = SORT_BOOLEAN, .kind = VARIABLE_LOCAL, .high = 1});
    viewer->liveness = liveness_new_without_roles(program);
    viewer->overlap = overlap_new(program);
    viewer->independence = independence_new(program);
    return viewer;
}

void viewer_free(Viewer *viewer) {
    liveness_free(viewer->liveness);
    overlap_free(viewer->overlap);
    independence_free(viewer->independence);
    g_ptr_array_unref(viewer->shared);
    g_free((void *)viewer->counters);
    program_free(viewer->program);
    g_free(viewer);
}

/* A slot is no particular thread, so any distinct names will do. */
Term slot_read(const Viewer *viewer, unsigned slot, Term term) {
    ThreadName owner = slot == 0 ? THREAD_MAIN : thread_name((ThreadOrigin){THREAD_MAIN, 0, slot});
    return program_instantiate(viewer->program, term, owner);
}

Term slot_is_asleep(const Viewer *viewer, unsigned slot) {
    return slot == 0 || !viewer->shape.has_sleep_sets
               ? term_false()
               : slot_read(viewer, slot, program_term(viewer->program, viewer->asleep));
}

void view_variables(const Viewer *viewer, const View *view, const unsigned *slots,
                    GPtrArray *variables) {
    g_ptr_array_extend(variables, viewer->shared, NULL, NULL);
    for (unsigned i = 0; i < view->size; i++) {
        uint32_t count = 0;
        const VariableId *locals = liveness_at(viewer->liveness, view->locations[i], &count);
        for (uint32_t j = 0; j < count; j++) {
            terms_append(variables,
                         slot_read(viewer, slots[i], program_term(viewer->program, locals[j])));
        }
        if (!term_is_false(slot_is_asleep(viewer, slots[i]))) {
            terms_append(variables, slot_is_asleep(viewer, slots[i]));
        }
    }
}

bool location_has_ended(const Program *program, LocationId location) {
    return program_location(program, location)->step_count == 0;
}

bool view_is_possible(const Viewer *viewer, const View *view) {
    for (unsigned i = 0; i < view->size; i++) {
        for (unsigned j = 0; j < i; j++) {
            if (!overlap_is_possible(viewer->overlap, view->locations[i], view->locations[j])) {
                return false;
            }
        }
    }
    return true;
}

static void name_variable(GString *text, Symbol symbol, const void *program) {
    g_string_append(text, program_variable(program, symbol.variable)->name);
    if (symbol.owner > THREAD_MAIN) {
        g_string_append_printf(text, "@%u", thread_origin(symbol.owner).occurrence);
    }
}

void view_print(GString *text, const Viewer *viewer, const View *view, Term invariant) {
    g_string_append_printf(text, "first thread at L%u", view->locations[0]);
    for (unsigned i = 1; i < view->size; i++) {
        g_string_append_printf(text, ", @%u at L%u", i, view->locations[i]);
    }
    g_string_append(text, ": ");
    term_print(text, invariant, name_variable, viewer->program);
    g_string_append_c(text, '\n');
}
