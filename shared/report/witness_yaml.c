/* The YAML format, version 2.2: a sequence of waypoints, each with the thread that passes it.
 * A thread gets the next number when a waypoint enters the call that creates it. */
#include <assert.h>
#include <yaml.h>

#include "shared/report/rows.h"
#include "shared/report/witness_parts.h"
#include "shared/system/json.h"

static json_t *metadata_of(const WitnessParts *parts) {
    json_t *files = json_array();
    json_t *hashes = json_object();
    for (guint i = 0; i < parts->task->files->len; i++) {
        json_t *file = json_text(parts->task->files->pdata[i]);
        json_object_set_new(hashes, json_string_value(file), json_string(parts->hashes->pdata[i]));
        json_array_append_new(files, file);
    }
    g_autofree char *uuid = g_uuid_string_random();
    return json_pack("{ss ss ss s{ss ss} s{so so ss ss ss}}", "format_version", "2.2", "uuid", uuid,
                     "creation_time", parts->creation_time, "producer", "name", "facet", "version",
                     FACET_VERSION, "task", "input_files", files, "input_file_hashes", hashes,
                     "specification", parts->specification, "data_model",
                     parts->is_32_bit ? "ILP32" : "LP64", "language", "C");
}

/* The compiler may spell a file's name otherwise than the metadata does, such as "./a.c". */
static const char *name_in_task(const Task *task, const char *file) {
    g_autofree char *wanted = g_canonicalize_filename(file, NULL);
    for (guint i = 0; i < task->files->len; i++) {
        g_autofree char *path = g_canonicalize_filename(task->files->pdata[i], NULL);
        if (g_str_equal(path, wanted)) {
            return task->files->pdata[i];
        }
    }
    return file;
}

/* Without a column, a waypoint stands at the first place in the line that suits its type. */
static json_t *waypoint(const WitnessParts *parts, const char *type, const char *action,
                        uint32_t thread, Position position, json_t *constraint) {
    const char *file = name_in_task(parts->task, position.file ? position.file : "");
    json_t *location =
        json_pack("{so si so*}", "file_name", json_text(file), "line", (int)position.line, "column",
                  position.column == 0 ? NULL : json_integer(position.column));
    return json_pack("{s{ss ss si so* so}}", "waypoint", "type", type, "action", action,
                     "thread_id", (int)thread, "constraint", constraint, "location", location);
}

static void add_segment(json_t *content, json_t *only) {
    json_array_append_new(content, json_pack("{s[o]}", "segment", only));
}

/* The parenthesis that closes the call that starts at `position`; if none is near, its line. */
static Position end_of_call(Sources *sources, Position position) {
    enum { MAX_CALL_LINES = 20 };
    int depth = 0;
    for (Position at = position; at.line < position.line + MAX_CALL_LINES; at.line++) {
        const char *line = sources_line(sources, at);
        size_t length = strlen(line);
        for (at.column = at.line == position.line ? MAX(at.column, 1) : 1; at.column <= length;
             at.column++) {
            depth += line[at.column - 1] == '(';
            if (line[at.column - 1] == ')' && --depth == 0) {
                return at;
            }
        }
    }
    return (Position){position.file, position.line, 0};
}

/* Whether the line is one whole statement, so that a pass over it starts at a waypoint. */
static bool is_plain_statement(Sources *sources, Position position) {
    const char *line = sources_line(sources, position);
    const char *previous = sources_line(sources, (Position){position.file, position.line - 1, 0});
    const char *end = strchr(line, ';');
    if (end == NULL || end[1] != '\0' || strpbrk(line, "{}") != NULL ||
        strstr(line, "while") != NULL) {
        return false;
    }
    return *previous == '\0' || strchr(";{}", previous[strlen(previous) - 1]) != NULL ||
           g_regex_match_simple("^\\s*((while|for|if)\\b.*\\)|else)$", previous, G_REGEX_RAW, 0);
}

static json_t *passage(const WitnessParts *parts, const char *action, const Event *event) {
    Position line = {event->position.file, event->position.line, 0};
    json_t *always = json_pack("{ss ss}", "value", "1", "format", "c_expression");
    return waypoint(parts, "assumption", action, event->thread, line, always);
}

static void add_row(json_t *content, const WitnessParts *parts, const Row *row) {
    const char *action = row->first >= parts->story->loop_start ? "cycle" : "follow";
    const Event *first = story_event(parts->story, row->first);
    if (!row->is_resumed && !event_is_final(story_event(parts->story, row->end - 1)) &&
        is_plain_statement(parts->sources, first->position)) {
        add_segment(content, passage(parts, action, first));
    }
    for (uint32_t i = row->first; i < row->end; i++) {
        const Event *event = story_event(parts->story, i);
        Position input = {event->position.file, event->position.line,
                          witness_input_column(parts, event)};
        if (event->kind == EVENT_CREATE) {
            Position call = end_of_call(parts->sources, event->position);
            add_segment(content,
                        waypoint(parts, "function_enter", action, event->thread, call, NULL));
        } else if (input.column != 0) {
            json_t *result = json_pack("{ss+ ss}", "value", "\\result == ", event->value, "format",
                                       "ext_c_expression");
            add_segment(content,
                        waypoint(parts, "function_return", action, event->thread, input, result));
        }
    }
}

static json_t *content_of(const WitnessParts *parts) {
    json_t *content = json_array();
    g_autoptr(GArray) rows = story_rows(parts->story);
    size_t stem_length = 0;
    for (uint32_t i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        add_row(content, parts, row);
        stem_length =
            row->first < parts->story->loop_start ? json_array_size(content) : stem_length;
    }
    /* A cycle needs a waypoint, even if no line of it is a plain statement. */
    if (parts->story->loop_start < parts->story->events->len &&
        json_array_size(content) == stem_length) {
        add_segment(content,
                    passage(parts, "cycle", story_event(parts->story, parts->story->loop_start)));
    }
    json_t *targets = json_array();
    for (uint32_t i = 0; i < parts->story->events->len; i++) {
        const Event *event = story_event(parts->story, i);
        if (event_is_final(event)) {
            Position line = {event->position.file, event->position.line, 0};
            json_array_append_new(targets,
                                  waypoint(parts, "target", "follow", event->thread, line, NULL));
        }
    }
    if (json_array_size(targets) > 0) {
        json_array_append_new(content, json_pack("{sO}", "segment", targets));
    }
    json_decref(targets);
    return content;
}

static int add_scalar(yaml_document_t *document, const char *text, yaml_scalar_style_t style) {
    return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1, style);
}

static int add_node(yaml_document_t *document, json_t *json) {
    json_t *element = NULL;
    if (json_is_array(json)) {
        int sequence = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
        size_t index = 0;
        json_array_foreach(json, index, element) {
            yaml_document_append_sequence_item(document, sequence, add_node(document, element));
        }
        return sequence;
    }
    if (json_is_object(json)) {
        int mapping = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
        const char *name = NULL;
        json_object_foreach(json, name, element) {
            int key = add_scalar(document, name, YAML_ANY_SCALAR_STYLE);
            yaml_document_append_mapping_pair(document, mapping, key, add_node(document, element));
        }
        return mapping;
    }
    return json_is_string(json)
               ? add_scalar(document, json_string_value(json), YAML_DOUBLE_QUOTED_SCALAR_STYLE)
               : add_scalar(document, number_text(json_integer_value(json)).text,
                            YAML_PLAIN_SCALAR_STYLE);
}

static int append_output(void *text, unsigned char *bytes, size_t size) {
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

char *witness_yaml(const WitnessParts *parts) {
    json_t *entries = json_pack("[{ss so so}]", "entry_type", "violation_sequence", "metadata",
                                metadata_of(parts), "content", content_of(parts));
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    add_node(&document, entries);
    json_decref(entries);

    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_width(&emitter, -1);
    bool is_written = yaml_emitter_dump(&emitter, &document) && yaml_emitter_close(&emitter);
    assert(is_written);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, false);
}
