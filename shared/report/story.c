#include "shared/report/story.h"

#include <assert.h>

#include "shared/report/blockers.h"
#include "shared/run/replay.h"

typedef struct {
    const Program *program;
    const Schedule *schedule;
    Story *story;
    GHashTable *numbers;   /* ThreadName -> its number */
    GHashTable *creations; /* "parent step" -> how often that thread has taken that step */
    GHashTable *ids;       /* a thread id as text -> the number of the last thread that got it */
    GHashTable *blocks;    /* a fresh object's number as text -> its number for people */
    GHashTable *blockers;  /* NULL until a thread is blocked */
    uint32_t move_count;
    const Machine *machine;
    ThreadName mover; /* of the present move, or between moves of the last one */
} Teller;

static uint32_t number_at(GHashTable *table, const void *key) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
}

static uint32_t number_of(const Teller *teller, ThreadName name) {
    return number_at(teller->numbers, GUINT_TO_POINTER(name));
}

static const char *intern(char *owned) {
    const char *interned = g_intern_string(owned);
    g_free(owned);
    return interned;
}

static bool evaluate(const Teller *teller, Term term, Number *value) {
    return term != NULL && machine_evaluate(teller->machine, teller->mover, term, value);
}

/* NULL for what is no number, such as a map. */
static const char *value_text(const Teller *teller, Term term) {
    Number value = 0;
    if (!evaluate(teller, term, &value)) {
        return NULL;
    }
    if (term->sort == SORT_BOOLEAN) {
        return value != 0 ? "true" : "false";
    }
    return g_intern_string(number_text(value).text);
}

static const char *object_name(Teller *teller, Number object) {
    const GPtrArray *names = teller->program->object_names;
    if (object > 0 && object < names->len && names->pdata[object] != NULL) {
        return names->pdata[object];
    }
    const char *key = g_intern_string(number_text(object).text);
    if (!g_hash_table_contains(teller->blocks, key)) {
        g_hash_table_insert(teller->blocks, (void *)key,
                            GUINT_TO_POINTER(g_hash_table_size(teller->blocks) + 1));
    }
    return intern(g_strdup_printf("object %u", number_at(teller->blocks, key)));
}

/* NULL if the pointer has no object, and so is just a number. */
static const char *pointee_text(Teller *teller, Term object_term, Term offset_term) {
    Number object = 0;
    Number offset = 0;
    if (!evaluate(teller, object_term, &object) || object == 0) {
        return NULL;
    }
    const char *name = object_name(teller, object);
    return evaluate(teller, offset_term, &offset) && offset != 0
               ? intern(g_strdup_printf("%s + %s bytes", name, number_text(offset).text))
               : name;
}

static const char *indexed_name(const Teller *teller, const Note *note) {
    const char *index = value_text(teller, note->index);
    const char *brackets = index == NULL ? NULL : g_strrstr(note->name, "[]");
    if (brackets == NULL) {
        return note->name;
    }
    int length = (int)(brackets - note->name) + 1;
    return intern(g_strdup_printf("%.*s%s%s", length, note->name, index, brackets + 1));
}

static void add_event(Teller *teller, Event event) {
    event.thread = number_of(teller, teller->mover);
    g_array_append_val(teller->story->events, event);
}

static bool is_passed(const Teller *teller, const Note *note) {
    Number holds = 1;
    return note->position.line != 0 &&
           (note->condition == NULL || (evaluate(teller, note->condition, &holds) && holds != 0));
}

static void tell_note(Teller *teller, const Note *note) {
    Event event = {.kind = EVENT_PASS, .position = note->position};
    if (note->name != NULL) {
        event.name = indexed_name(teller, note);
        event.value = pointee_text(teller, note->object, note->value);
        event.is_pointer = event.value != NULL;
        if (note->is_call) {
            event.kind = EVENT_CALL;
        } else if (event.is_pointer || (event.value = value_text(teller, note->value)) != NULL) {
            event.kind = EVENT_ASSIGN;
        }
    }
    add_event(teller, event);
}

static const char *id_text(const Teller *teller, const Step *step) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        const char *part = value_text(teller, step->thread_id[i]);
        g_string_append_printf(text, "%s,", part != NULL ? part : "?");
    }
    return intern(g_string_free(text, false));
}

static uint32_t add_thread(Teller *teller, ThreadName name, RoutineId id) {
    const Routine *routine = program_routine(teller->program, id);
    uint32_t number = teller->story->threads->len;
    StoryThread thread = {routine->name, routine->name, routine->entry, NO_ID};
    if (number > 0) {
        thread.title = intern(g_strdup_printf("thread %u (%s)", number, routine->name));
    }
    g_array_append_val(teller->story->threads, thread);
    g_hash_table_insert(teller->numbers, GUINT_TO_POINTER(name), GUINT_TO_POINTER(number));
    return number;
}

static uint32_t add_child(Teller *teller, const Step *step) {
    const char *key = intern(g_strdup_printf("%u %u", teller->mover, step->id));
    ThreadOrigin origin = {teller->mover, step->id, number_at(teller->creations, key)};
    g_hash_table_insert(teller->creations, (void *)key, GUINT_TO_POINTER(origin.occurrence + 1));
    uint32_t child = add_thread(teller, thread_name(origin), step->started);
    g_hash_table_insert(teller->ids, (void *)id_text(teller, step), GUINT_TO_POINTER(child));
    return child;
}

static bool is_call_at(const Note *note, Position position) {
    return note->is_call && on_same_line(note->position, position) &&
           note->position.column == position.column;
}

/* What a blocked thread waits on, as the call that it cannot finish tells. */
static const char *awaited_object(Teller *teller, const Step *probe) {
    const Location *location = program_location(teller->program, probe->from);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(teller->program, location->first_step + i);
        for (uint32_t j = 0; j < step->note_count; j++) {
            if (is_call_at(&step->notes[j], probe->position)) {
                return pointee_text(teller, step->notes[j].object, step->notes[j].value);
            }
        }
    }
    return NULL;
}

static uint32_t blocker_of_mover(Teller *teller) {
    if (teller->blockers == NULL) {
        teller->blockers = find_blockers(teller->program, teller->schedule);
    }
    ThreadName blocker = number_at(teller->blockers, GUINT_TO_POINTER(teller->mover));
    return blocker == THREAD_NONE ? NO_ID : number_of(teller, blocker);
}

static void tell_step(Teller *teller, const Step *step, const Move *move) {
    Event event = {.position = step->position, .name = step->message};
    switch (step->kind) {
    case STEP_MOVE: event.kind = step->is_spurious ? EVENT_SPURIOUS : EVENT_PASS; break;
    case STEP_CREATE:
        event.kind = EVENT_CREATE;
        event.other = add_child(teller, step);
        break;
    case STEP_JOIN:
        event.kind = EVENT_JOIN;
        event.other = number_of(teller, move->joined);
        break;
    case STEP_FAIL: event.kind = EVENT_FAIL; break;
    case STEP_ACCESS:
        event.kind = step->access.is_write ? EVENT_WRITE : EVENT_READ;
        event.is_atomic = step->access.is_atomic;
        event.value = pointee_text(teller, step->access.object, step->access.offset);
        break;
    case STEP_BLOCKED:
        event.kind = EVENT_BLOCKED;
        event.value = awaited_object(teller, step);
        event.other = blocker_of_mover(teller);
        break;
    }
    /* A line that is repeated for ever is shown even if it has no effect. */
    bool is_in_loop = teller->story->loop_start != NO_ID && step->note_count == 0;
    if (event.kind != EVENT_PASS || (is_in_loop && step->position.line != 0)) {
        add_event(teller, event);
    }
}

const Step *story_next_join(const Program *program, const StoryThread *thread) {
    const Location *location = program_location(program, thread->location);
    const Step *step =
        location->step_count == 1 ? program_step(program, location->first_step) : NULL;
    return step != NULL && step->kind == STEP_JOIN ? step : NULL;
}

/* A thread that waits to join makes no move, so look at it just after its last one. */
static void note_awaited_thread(Teller *teller) {
    StoryThread *thread = story_thread(teller->story, number_of(teller, teller->mover));
    const Step *join = story_next_join(teller->program, thread);
    uint32_t awaited = join == NULL ? 0 : number_at(teller->ids, id_text(teller, join));
    thread->awaited = awaited == 0 ? NO_ID : awaited;
}

static void tell_notes(Teller *teller, const Step *step, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const Note *note = &step->notes[i];
        bool is_unfinished = step->kind == STEP_BLOCKED && is_call_at(note, step->position);
        if (!is_unfinished && is_passed(teller, note)) {
            tell_note(teller, note);
        }
    }
}

/* A step that creates a thread may have been merged with what follows the call. */
static uint32_t count_notes_before(const Step *step) {
    uint32_t count = step->note_count;
    while (step->kind == STEP_CREATE && count > 0 &&
           !on_same_line(step->notes[count - 1].position, step->position)) {
        count--;
    }
    return count;
}

static void observe(const Machine *machine, const Move *move, void *context) {
    Teller *teller = context;
    const Step *step = program_step(teller->program, move->step);
    teller->machine = machine;
    note_awaited_thread(teller);
    teller->mover = move->thread;
    if (teller->schedule->recurrent != NULL && teller->move_count == teller->schedule->loop_start) {
        teller->story->loop_start = teller->story->events->len;
    }
    teller->move_count++;
    uint32_t before = count_notes_before(step);
    tell_notes(teller, step, 0, before);
    tell_step(teller, step, move);
    tell_notes(teller, step, before, step->note_count);
    if (!step_is_probe(step)) {
        story_thread(teller->story, number_of(teller, move->thread))->location = step->to;
    }
}

Story *story_new(const Program *program, const Schedule *schedule) {
    Story *story = g_new(Story, 1);
    *story = (Story){.events = g_array_new(false, false, sizeof(Event)),
                     .threads = g_array_new(false, false, sizeof(StoryThread)),
                     .loop_start = NO_ID};
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) creations = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    Teller teller = {program,   schedule, story,  numbers,
                     creations, ids,      blocks, .mover = THREAD_MAIN};
    add_thread(&teller, THREAD_MAIN, 0);
    Replay result = replay(program, schedule, observe, &teller);
    assert(result.status == REPLAY_VIOLATION);
    g_clear_pointer(&teller.blockers, g_hash_table_unref);
    story->violated = result.violated;
    if (schedule->recurrent != NULL && story->loop_start == NO_ID) {
        story->loop_start = story->events->len;
    }
    return story;
}

void story_free(Story *story) {
    g_array_unref(story->events);
    g_array_unref(story->threads);
    g_free(story);
}
