/* SV-COMP's task definitions, in their formats 1 and 2. */
#include <string.h>
#include <yaml.h>

#include "shared/frontend/task.h"
#include "shared/frontend/text_file.h"
#include "shared/system/files.h"

/* libyaml takes time quadratic in the depth of nesting, and in the number of anchors. */
enum { MAX_DEFINITION_BYTES = 1 << 16, MAX_NESTING = 32 };

typedef struct {
    const char *path;
    yaml_document_t document;
    GError **error;
} Definition;

static bool refuse_at(const Definition *definition, yaml_mark_t place, const char *cause) {
    g_set_error(definition->error, INPUT_ERROR, 0, "%s:%zu:%zu: %s", definition->path,
                place.line + 1, place.column + 1, cause);
    return false;
}

static bool refuse(const Definition *definition, const yaml_node_t *node, const char *cause) {
    return refuse_at(definition, node->start_mark, cause);
}

/* The empty string for anything but a scalar. */
static const char *text_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static bool says(const yaml_node_t *node, const char *word) {
    return g_ascii_strcasecmp(text_of(node), word) == 0;
}

static yaml_node_t *member(Definition *definition, const yaml_node_t *mapping, const char *key) {
    if (!mapping || mapping->type != YAML_MAPPING_NODE) {
        return NULL;
    }
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        if (says(yaml_document_get_node(&definition->document, pair->key), key)) {
            return yaml_document_get_node(&definition->document, pair->value);
        }
    }
    return NULL;
}

/* The items of a sequence, or any other node as the only item; NULL past the last. */
static yaml_node_t *item(Definition *definition, yaml_node_t *node, ptrdiff_t index) {
    if (!node || node->type != YAML_SEQUENCE_NODE) {
        return index == 0 ? node : NULL;
    }
    const yaml_node_item_t *items = node->data.sequence.items.start;
    return index < node->data.sequence.items.top - items
               ? yaml_document_get_node(&definition->document, items[index])
               : NULL;
}

/* A name that is no file may be a pattern. */
static bool add_input(Definition *definition, const yaml_node_t *node, Task *task) {
    if (!*text_of(node)) {
        return refuse(definition, node, "input_files must be a file name or a list of them");
    }
    g_autofree char *path = path_beside(definition->path, text_of(node));
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(task->files, g_steal_pointer(&path));
        return true;
    }
    g_auto(GStrv) matches = paths_matching(definition->path, text_of(node));
    for (char **match = matches; *match != NULL; match++) {
        g_ptr_array_add(task->files, g_strdup(*match));
    }
    g_autofree char *cause = g_strdup_printf("no such input file: %s", path);
    return matches[0] != NULL || refuse(definition, node, cause);
}

static bool read_inputs(Definition *definition, const yaml_node_t *root, Task *task) {
    yaml_node_t *inputs = member(definition, root, "input_files");
    if (!item(definition, inputs, 0)) {
        return refuse(definition, root, "not a task definition: it has no input_files");
    }
    for (ptrdiff_t i = 0; item(definition, inputs, i); i++) {
        if (!add_input(definition, item(definition, inputs, i), task)) {
            return false;
        }
    }
    return true;
}

static bool read_options(Definition *definition, const yaml_node_t *root, Task *task) {
    const yaml_node_t *version = member(definition, root, "format_version");
    if (version && !g_regex_match_simple("^[012](\\.\\d+)?$", text_of(version), 0, 0)) {
        return refuse(definition, version, "format_version must be 1.x or 2.x");
    }
    const yaml_node_t *model =
        member(definition, member(definition, root, "options"), "data_model");
    if (model && !says(model, "ILP32") && !says(model, "LP64")) {
        return refuse(definition, model, "data_model must be ILP32 or LP64");
    }
    if (model && task->data_model == DATA_MODEL_HOST) {
        task->data_model = says(model, "ILP32") ? DATA_MODEL_ILP32 : DATA_MODEL_LP64;
    }
    task->assumes_sequential_consistency = true;
    return true;
}

static bool add_listed(Definition *definition, const yaml_node_t *entry, GArray *listed) {
    const char *file = text_of(member(definition, entry, "property_file"));
    const char *subproperty = text_of(member(definition, entry, "subproperty"));
    const yaml_node_t *verdict = member(definition, entry, "expected_verdict");
    if (!*file) {
        return refuse(definition, entry, "each of the properties needs a property_file");
    }
    if (verdict && !says(verdict, "true") && !says(verdict, "false")) {
        return refuse(definition, verdict, "expected_verdict must be true or false");
    }
    ListedProperty property = {
        .path = path_beside(definition->path, file),
        .name = g_path_get_basename(file),
        .subproperty = *subproperty ? g_strdup(subproperty) : NULL,
    };
    if (verdict) {
        property.expected = says(verdict, "true") ? EXPECTED_TRUE : EXPECTED_FALSE;
    }
    if (path_has_suffix(property.name, ".prp")) {
        *strrchr(property.name, '.') = '\0';
    }
    g_array_append_val(listed, property);
    return true;
}

static void clear_listed(void *element) {
    ListedProperty *property = element;
    g_free(property->path);
    g_free(property->name);
    g_free(property->subproperty);
}

static GArray *read_properties(Definition *definition, const yaml_node_t *root) {
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(ListedProperty));
    g_array_set_clear_func(listed, clear_listed);
    yaml_node_t *entries = member(definition, root, "properties");
    if (entries && entries->type == YAML_SCALAR_NODE && !*text_of(entries)) {
        entries = NULL; /* every entry is commented out */
    }
    for (ptrdiff_t i = 0; item(definition, entries, i); i++) {
        if (!add_listed(definition, item(definition, entries, i), listed)) {
            return NULL;
        }
    }
    return g_steal_pointer(&listed);
}

static void start_parser(yaml_parser_t *parser, const char *text) {
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

/* Syntax errors are left for the loader to report. */
static bool is_shallow(const Definition *definition, const char *text) {
    yaml_parser_t parser;
    yaml_event_t event;
    int depth = 0;
    start_parser(&parser, text);
    while (depth <= MAX_NESTING && yaml_parser_parse(&parser, &event) && event.type) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_mark_t place = parser.mark;
    yaml_parser_delete(&parser);
    return depth <= MAX_NESTING || refuse_at(definition, place, "nested too deeply");
}

static bool parse(Definition *definition, const char *text) {
    if (strlen(text) > MAX_DEFINITION_BYTES) {
        return refuse_at(definition, (yaml_mark_t){0}, "a task definition is at most 64 kB");
    }
    if (!is_shallow(definition, text)) {
        return false;
    }
    yaml_parser_t parser;
    start_parser(&parser, text);
    bool is_parsed = yaml_parser_load(&parser, &definition->document) ||
                     refuse_at(definition, parser.problem_mark, parser.problem);
    yaml_parser_delete(&parser);
    return is_parsed;
}

bool is_task_definition(const char *path) {
    return path_has_suffix(path, ".yml") || path_has_suffix(path, ".yaml");
}

GArray *task_load_definition(Task *task, const char *path, GError **error) {
    Definition definition = {.path = path, .error = error};
    g_autofree char *bytes = text_file_read(path, error);
    /* A comment in another encoding is no reason to refuse the file. */
    g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    if (!text || !parse(&definition, text)) {
        return NULL;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&definition.document);
    GArray *listed = NULL;
    if (!root) {
        refuse_at(&definition, (yaml_mark_t){0}, "the task definition is empty");
    } else if (read_options(&definition, root, task) && read_inputs(&definition, root, task)) {
        listed = read_properties(&definition, root);
    }
    yaml_document_delete(&definition.document);
    return listed;
}
