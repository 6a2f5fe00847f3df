#include "shared/report/explain.h"

#include "shared/report/listing.h"
#include "shared/report/locks.h"
#include "shared/report/sources.h"
#include "shared/report/starts.h"
#include "shared/rewriting/run.h"

enum { MAX_WAITERS_SHOWN = 20 };

static void append_diagnostic(GString *text, Position position, const char *level,
                              const char *message) {
    g_autofree char *line = position.line == 0 || position.file == NULL
                                ? g_strdup_printf("facet: %s: %s", level, message)
                                : g_strdup_printf("%s:%u:%u: %s: %s", position.file, position.line,
                                                  MAX(position.column, 1), level, message);
    g_autofree char *shown = printable(line);
    g_string_append_printf(text, "%s\n", shown);
}

static const char *title_of(const Story *story, uint32_t thread) {
    return story_thread(story, thread)->title;
}

static void explain_failure(GString *text, const Story *story) {
    const Event *failure = story_event(story, story->events->len - 1);
    g_autofree char *message =
        g_strdup_printf("%s, in %s", failure->name ? failure->name : property_name(story->violated),
                        title_of(story, failure->thread));
    append_diagnostic(text, failure->position, "error", message);
}

static const char *accessed_name(const Event *access) {
    if (access->name != NULL) {
        return access->name;
    }
    return access->value != NULL ? access->value : "memory";
}

static void explain_access(GString *text, const Story *story, const Event *access) {
    g_autoptr(GArray) held = locks_held(story);
    g_autoptr(GString) message = g_string_new(title_of(story, access->thread));
    g_string_append_printf(message, " %s%s %s, holding", access->is_atomic ? "atomically " : "",
                           access->kind == EVENT_WRITE ? "writes" : "reads", accessed_name(access));
    unsigned count = 0;
    for (uint32_t i = 0; i < held->len; i++) {
        const Holding *holding = &g_array_index(held, Holding, i);
        if (holding->thread == access->thread) {
            g_autofree char *by_line = g_strdup_printf("the lock taken in line %u", holding->line);
            g_string_append_printf(message, "%s %s%s", count++ > 0 ? " and" : "",
                                   holding->lock != NULL ? holding->lock : by_line,
                                   holding->is_shared ? " for reading" : "");
        }
    }
    g_string_append(message, count == 0 ? " no lock" : "");
    append_diagnostic(text, access->position, "note", message->str);
}

static void explain_race(GString *text, const Story *story) {
    bool is_first = true;
    for (uint32_t i = 0; i < story->events->len; i++) {
        const Event *access = story_event(story, i);
        if (event_is_final(access)) {
            if (is_first) {
                g_autofree char *message =
                    g_strconcat("data race on ", accessed_name(access), NULL);
                append_diagnostic(text, access->position, "error", message);
            }
            explain_access(text, story, access);
            is_first = false;
        }
    }
}

/* What one thread of a deadlock waits for. */
typedef struct {
    Position position;
    char *message;
} Wait;

static void append_holder(GString *message, const Story *story, const Event *blocked,
                          uint32_t holder, bool is_first) {
    g_string_append_printf(message, "%s %s", is_first ? ", held by" : " and",
                           holder == blocked->thread ? "itself" : title_of(story, holder));
}

static void append_holders(GString *message, const Story *story, const Event *blocked,
                           const char *object) {
    g_autoptr(GArray) held = locks_held(story);
    unsigned count = 0;
    for (uint32_t i = 0; i < held->len; i++) {
        const Holding *holding = &g_array_index(held, Holding, i);
        if (object != NULL && holding->lock == object) {
            append_holder(message, story, blocked, holding->thread, count++ == 0);
        }
    }
    bool is_lock = blocked->name != NULL && (g_str_has_suffix(blocked->name, "mutex") ||
                                             g_str_has_suffix(blocked->name, "spin lock"));
    if (count == 0 && is_lock && blocked->other != NO_ID) {
        append_holder(message, story, blocked, blocked->other, true);
    }
}

static Wait wait_on_object(const Story *story, const Event *blocked) {
    const char *object = locks_awaited(story, blocked);
    GString *message = g_string_new(title_of(story, blocked->thread));
    g_string_append_printf(message, " waits for %s", blocked->name ? blocked->name : "ever");
    if (object != NULL) {
        g_string_append_printf(message, " (%s)", object);
    }
    append_holders(message, story, blocked, object);
    return (Wait){blocked->position, g_string_free(message, false)};
}

static Wait wait_to_join(const Story *story, const StoryThread *thread, const Step *join) {
    const char *awaited =
        thread->awaited == NO_ID ? "a thread that never ends" : title_of(story, thread->awaited);
    return (Wait){join->position, g_strdup_printf("%s waits to join %s", thread->title, awaited)};
}

static void explain_wait(GString *text, Wait wait) {
    if (text->len == 0) {
        append_diagnostic(text, wait.position, "error", "deadlock: every thread waits for ever");
    }
    append_diagnostic(text, wait.position, "note", wait.message);
    g_free(wait.message);
}

static void explain_deadlock(GString *text, const Program *program, const Story *story) {
    unsigned count = 0;
    for (uint32_t i = 0; i < story->events->len; i++) {
        const Event *event = story_event(story, i);
        if (event->kind == EVENT_BLOCKED && count++ < MAX_WAITERS_SHOWN) {
            explain_wait(text, wait_on_object(story, event));
        }
    }
    for (uint32_t i = 0; i < story->threads->len; i++) {
        const Step *join = story_next_join(program, story_thread(story, i));
        if (join != NULL && count++ < MAX_WAITERS_SHOWN) {
            explain_wait(text, wait_to_join(story, story_thread(story, i), join));
        }
    }
    if (count > MAX_WAITERS_SHOWN) {
        g_string_append_printf(text, "%u more threads wait.\n", count - MAX_WAITERS_SHOWN);
    }
}

static void explain_lasso(GString *text, const Story *story) {
    uint32_t count = story->events->len;
    Position position = count == 0
                            ? (Position){0}
                            : story_event(story, MIN(story->loop_start, count - 1))->position;
    append_diagnostic(text, position, "error",
                      story->violated == PROPERTY_LTL ? "a run breaks the temporal property"
                                                      : "a run goes on for ever");
}

static Term without_main_as_owner(Term variable, void *context G_GNUC_UNUSED) {
    Symbol symbol = {.variable = variable->symbol.variable};
    return variable->symbol.owner == THREAD_MAIN ? term_variable(symbol, variable->sort) : NULL;
}

static void append_recurrent_set(GString *text, const Program *program, const Schedule *schedule) {
    enum { MAX_SHOWN = 400 };
    if (schedule->recurrent == NULL || term_is_true(schedule->recurrent) ||
        schedule->loop_start == schedule->moves->len) {
        return;
    }
    g_autoptr(GString) set = g_string_new(NULL);
    program_print_term(set, program,
                       term_substitute(schedule->recurrent, without_main_as_owner, NULL));
    g_autofree char *shown = g_utf8_make_valid(set->str, (gssize)MIN(set->len, MAX_SHOWN));
    g_string_append_printf(
        text, "%s %s%s\n",
        schedule->trap->len == 0
            ? "Each round starts with"
            : "Later rounds may take other paths, and never run out. Each visit here has",
        shown, set->len > MAX_SHOWN ? " ..." : "");
}

char *explain_counterexample(const Program *program, const Schedule *schedule) {
    if (program->rewriting.text != NULL) {
        return rewriting_explain(program, schedule->rewrites);
    }
    g_autoptr(Story) story = story_new(program, schedule);
    GString *text = g_string_new(NULL);
    if (story->violated & PROPERTIES_LIVENESS) {
        explain_lasso(text, story);
    } else if (story->violated == PROPERTY_NO_DATA_RACE) {
        explain_race(text, story);
    } else if (story->violated == PROPERTY_NO_DEADLOCK) {
        explain_deadlock(text, program, story);
    } else {
        explain_failure(text, story);
    }
    starts_append(text, program, schedule);
    listing_append(text, story);
    append_recurrent_set(text, program, schedule);
    return g_string_free(text, false);
}
