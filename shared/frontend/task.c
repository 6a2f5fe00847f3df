/* Tasks, and the properties that are added to them. */
#include "shared/frontend/task.h"

#include <string.h>

#include "shared/frontend/formulas.h"
#include "shared/frontend/text_file.h"

Task *task_new(void) {
    Task *task = g_new0(Task, 1);
    task->files = g_ptr_array_new_with_free_func(g_free);
    task->compiler_flags = g_ptr_array_new_with_free_func(g_free);
    task->formulas = g_array_new(false, false, sizeof(TaskFormula));
    task->ending_functions = g_ptr_array_new_with_free_func(g_free);
    return task;
}

void task_free(Task *task) {
    g_ptr_array_unref(task->files);
    g_ptr_array_unref(task->compiler_flags);
    g_array_unref(task->formulas);
    g_ptr_array_unref(task->ending_functions);
    g_free(task);
}

static void leave_out(Task *task, const char *property) {
    g_autofree char *reason = g_strconcat("unsupported: the property ", property, NULL);
    if (task->unsupported == NULL) {
        task->unsupported = g_intern_string(reason);
    }
}

static bool add_named(Task *task, const char *name) {
    static const char thread_prefix[] = "thread-termination:";
    const size_t prefix_length = strlen(thread_prefix);
    for (PropertySet property = 1; property <= PROPERTY_TERMINATION; property <<= 1U) {
        if (g_ascii_strcasecmp(name, property_name(property)) == 0) {
            task->properties |= property;
            return true;
        }
    }
    if (g_ascii_strcasecmp(name, "valid-memsafety") == 0) {
        task->properties |= PROPERTY_VALID_DEREF | PROPERTY_VALID_FREE | PROPERTY_VALID_MEMTRACK;
    } else if (g_ascii_strncasecmp(name, thread_prefix, prefix_length) == 0 &&
               name[prefix_length]) {
        task->properties |= PROPERTY_THREAD_TERMINATION;
        g_ptr_array_add(task->ending_functions, g_strdup(name + prefix_length));
    } else {
        return false;
    }
    return true;
}

static bool equal_but_for_spaces_and_case(const char *left, const char *right) {
    for (;; left++, right++) {
        left += strspn(left, " \t");
        right += strspn(right, " \t");
        if (!*left || g_ascii_tolower(*left) != g_ascii_tolower(*right)) {
            return *left == *right;
        }
    }
}

/* Adds `formula` if it is one that the competition uses. */
static bool add_competition_formula(Task *task, const char *formula) {
    for (PropertySet property = 1; property <= PROPERTY_TERMINATION; property <<= 1U) {
        if (equal_but_for_spaces_and_case(formula, property_formula(property))) {
            task->properties |= property;
            return true;
        }
    }
    return equal_but_for_spaces_and_case(formula, "G ! call(__VERIFIER_error())") &&
           add_named(task, "unreach-call");
}

static bool has_balanced_parentheses(const char *text) {
    long depth = 0;
    for (; *text && depth >= 0; text++) {
        depth += (*text == '(') - (*text == ')');
    }
    return depth == 0;
}

static bool refuse_line(Position position, GError **error) {
    g_set_error(error, INPUT_ERROR, 0,
                "%s:%u: expected a property such as CHECK( init(main()), LTL(%s) )", position.file,
                position.line, property_formula(PROPERTY_NO_DATA_RACE));
    return false;
}

/* Ours has atoms in quotes, or else nothing but operators and constants. */
static bool is_our_ltl(const char *formula) {
    return strchr(formula, '"') != NULL ||
           g_regex_match_simple("^(?:[-GFXURW!()&|=> ]|true|false)++$", formula, 0, 0);
}

static bool add_line(Task *task, const GRegex *shape, const char *line, Position position,
                     GError **error) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_utf8_validate(line, -1, NULL) || !g_regex_match(shape, line, 0, &match)) {
        return refuse_line(position, error);
    }
    g_autofree char *entry = g_match_info_fetch_named(match, "entry");
    g_autofree char *logic = g_match_info_fetch_named(match, "logic");
    g_autofree char *formula = g_strchomp(g_match_info_fetch_named(match, "formula"));
    bool is_check = g_ascii_strncasecmp(line, "CHECK", strlen("CHECK")) == 0 &&
                    g_ascii_strcasecmp(logic, "LTL") == 0 && g_ascii_strcasecmp(entry, "main") == 0;
    if (is_check && is_our_ltl(formula)) {
        int start = 0;
        g_match_info_fetch_named_pos(match, "formula", &start, NULL);
        position.column += (uint32_t)start;
        task->properties |= PROPERTY_LTL;
        return task_add_formula(task, formula, position, false, error);
    }
    if (!*formula || !has_balanced_parentheses(formula)) {
        return refuse_line(position, error);
    }
    if (is_check && add_competition_formula(task, formula)) {
        task->assumes_sequential_consistency = true;
    } else {
        leave_out(task, line);
    }
    return true;
}

static bool add_property_file(Task *task, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    if (!text) {
        return false;
    }
    g_autoptr(GRegex) shape =
        g_regex_new("^(?:CHECK|COVER) *\\( *init *\\( *(?<entry>[\\w.]+) *\\( *\\) *\\) *, *"
                    "(?<logic>LTL|FQL) *\\((?<formula>.*)\\) *+\\)$",
                    G_REGEX_CASELESS, 0, NULL);
    bool has_property = false;
    char *rest = g_strdelimit(text, "\t", ' ');
    for (unsigned number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        Position position = {path, number, (uint32_t)strspn(line, " ") + 1};
        if (*g_strstrip(line) && !add_line(task, shape, line, position, error)) {
            return false;
        }
        has_property |= *line != '\0';
    }
    if (!has_property) {
        g_set_error(error, INPUT_ERROR, 0, "%s:1: the file holds no property", path);
    }
    return has_property;
}

bool task_add_property(Task *task, const char *name_or_path, GError **error) {
    if (add_named(task, name_or_path)) {
        return true;
    }
    if (path_has_suffix(name_or_path, ".prp") || g_file_test(name_or_path, G_FILE_TEST_EXISTS)) {
        return add_property_file(task, name_or_path, error);
    }
    g_set_error(error, INPUT_ERROR, 0,
                "unknown property '%s': give unreach-call, no-data-race, no-overflow, "
                "valid-memsafety, valid-memcleanup, no-deadlock, termination, "
                "thread-termination:FUNCTION or a .prp file",
                name_or_path);
    return false;
}

void task_settle_properties(Task *task) {
    if (task->properties == 0 && task->unsupported == NULL) {
        task->properties = PROPERTIES_DEFAULT;
    }
}
