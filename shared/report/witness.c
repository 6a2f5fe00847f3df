#include "shared/report/witness.h"

#include "shared/frontend/text_file.h"
#include "shared/report/witness_parts.h"
#include "shared/system/files.h"

uint32_t witness_input_column(const WitnessParts *parts, const Event *event) {
    const char *line = sources_line(parts->sources, event->position);
    if (event->kind != EVENT_ASSIGN || event->is_pointer ||
        strstr(line, "__VERIFIER_nondet_") == NULL) {
        return 0;
    }
    g_autofree char *name = g_regex_escape_string(event->name, -1);
    g_autofree char *pattern = g_strconcat(
        "(?<![\\w.>])", name, "\\s*=\\s*__VERIFIER_nondet_\\w+\\s*\\(\\s*(\\))\\s*[;,]", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int column = 0;
    if (regex != NULL && g_regex_match(regex, line, 0, &match)) {
        g_match_info_fetch_pos(match, 1, NULL, &column);
    }
    return (uint32_t)column;
}

static void append_check(GString *text, const char *formula) {
    g_string_append_printf(text, "%sCHECK( init(main()), LTL(%s) )", text->len > 0 ? "\n" : "",
                           formula);
}

static char *specification_of(const Task *task, const Program *program) {
    GString *text = g_string_new(NULL);
    for (PropertySet rest = program->properties & ~PROPERTY_LTL; rest != 0; rest &= rest - 1) {
        append_check(text, property_formula((Property)(rest & -rest)));
    }
    for (guint i = 0; i < task->formulas->len; i++) {
        const TaskFormula *formula = &g_array_index(task->formulas, TaskFormula, i);
        if (!formula->is_assumed) {
            append_check(text, formula->text);
        }
    }
    return g_string_free(text, false);
}

static GPtrArray *hash_files(const Task *task, GError **error) {
    g_autoptr(GPtrArray) hashes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < task->files->len; i++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (!g_file_get_contents(task->files->pdata[i], &bytes, &size, error)) {
            return NULL;
        }
        g_ptr_array_add(hashes,
                        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size));
    }
    return g_steal_pointer(&hashes);
}

bool witness_write(const char *path, const Task *task, const Program *program,
                   const Schedule *schedule, GError **error) {
    const char *source = task->files->pdata[0];
    if (!path_has_suffix(source, ".c") && !path_has_suffix(source, ".i")) {
        g_set_error(error, INPUT_ERROR, 0, "%s: the witness formats describe C programs only",
                    path);
        return false;
    }
    g_autoptr(GPtrArray) hashes = hash_files(task, error);
    if (hashes == NULL) {
        return false;
    }
    g_autoptr(Story) story = story_new(program, schedule);
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *creation_time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *specification = specification_of(task, program);
    bool is_32_bit = task->data_model == DATA_MODEL_HOST ? sizeof(void *) == 4
                                                         : task->data_model == DATA_MODEL_ILP32;
    WitnessParts parts = {task, story, sources, hashes, specification, creation_time, is_32_bit};
    bool is_yaml = path_has_suffix(path, ".yml") || path_has_suffix(path, ".yaml");
    g_autofree char *text = is_yaml ? witness_yaml(&parts) : witness_graphml(&parts);
    return file_write(path, text, strlen(text), error);
}
