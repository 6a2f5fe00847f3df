#include "portfolio/modular/cells/cells.h"

#include "portfolio/modular/cells/survey.h"

bool cells_may_apply(const Program *program) {
    bool builds = false;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        const Location *from = program_location(program, step->from);
        for (uint32_t i = 0; from->routine == 0 && from->is_in_loop && i < step->write_count; i++) {
            builds |= sort_dimensions(program_variable(program, step->writes[i])->sort) > 0;
        }
    }
    return builds && program->routines->len > 1;
}

static GHashTable *accounts_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

static void survey_clear(Survey *survey) {
    g_hash_table_unref(survey->starts);
    g_hash_table_unref(survey->additions);
    g_array_unref(survey->arcs);
    g_hash_table_unref(survey->numbers);
    g_ptr_array_unref(survey->stances);
    heap_free(survey->heap);
    modular_model_free(survey->model);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

const Step *cells_open_step(const Program *program, uint64_t work) {
    g_autofree bool *settled = g_new0(bool, program->steps->len + 1);
    Model *model = modular_model_new(program, settled, true);
    g_auto(Survey) survey = {
        .model = model,
        .heap = heap_new(model),
        .work_limit = facts_work + work,
        .stances = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal),
        .arcs = g_array_new(FALSE, FALSE, sizeof(Arc)),
        .additions = accounts_new(),
        .starts = accounts_new(),
    };
    g_autofree Stance *first = opening_run(&survey);
    if (first != NULL && rounds_run(&survey, first)) {
        tallies_bound_cells(&survey);
        if (checks_pass(&survey)) {
            return NULL;
        }
    }
    g_assert(survey.open != NULL);
    return survey.open;
}
