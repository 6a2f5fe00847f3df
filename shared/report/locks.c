#include "shared/report/locks.h"

static bool is_lock_call(const Event *event) {
    return event->kind == EVENT_CALL && g_str_has_suffix(event->name, "lock") &&
           (g_str_has_prefix(event->name, "pthread_") || g_str_has_prefix(event->name, "mtx_"));
}

/* The last call of a blocked thread, if it is on the line where the thread waits. */
static const Event *begun_call(const Story *story, const Event *blocked) {
    for (const Event *event = blocked; event-- > story_event(story, 0);) {
        if (event->thread == blocked->thread && event->kind == EVENT_CALL) {
            return on_same_line(event->position, blocked->position) ? event : NULL;
        }
    }
    return NULL;
}

static bool is_in_condition_wait(const Story *story, const Event *blocked) {
    const Event *call = begun_call(story, blocked);
    return call != NULL &&
           (g_str_equal(call->name, "pthread_cond_wait") || g_str_equal(call->name, "cnd_wait"));
}

/* The index of the thread's latest holding that may be of `lock` (NULL: of any), or NO_ID. */
static uint32_t find_holding(const GArray *held, uint32_t thread, const char *lock) {
    for (uint32_t i = held->len; i-- > 0;) {
        const Holding *holding = &g_array_index(held, Holding, i);
        if (holding->thread == thread &&
            (lock == NULL || holding->lock == NULL || holding->lock == lock)) {
            return i;
        }
    }
    return NO_ID;
}

static void release(GArray *held, uint32_t thread, const char *lock) {
    uint32_t index = find_holding(held, thread, lock);
    if (index != NO_ID) {
        g_array_remove_index(held, index);
    }
}

static bool is_free_for(const GArray *held, Holding wanted) {
    for (uint32_t i = 0; i < held->len; i++) {
        const Holding *holding = &g_array_index(held, Holding, i);
        if (wanted.lock != NULL && holding->lock == wanted.lock &&
            !(holding->is_shared && wanted.is_shared)) {
            return false;
        }
    }
    return true;
}

static void follow_call(GArray *held, const Event *call) {
    Holding holding = {call->thread, call->value, call->position.line,
                       g_str_has_suffix(call->name, "rdlock")};
    bool may_fail = strstr(call->name, "_try") != NULL || strstr(call->name, "_timed") != NULL;
    if (g_str_has_suffix(call->name, "unlock")) {
        release(held, call->thread, call->value);
    } else if (!may_fail || is_free_for(held, holding)) {
        g_array_append_val(held, holding);
    }
}

static GArray *locks_called_for(const Story *story) {
    GArray *held = g_array_new(false, false, sizeof(Holding));
    for (uint32_t i = 0; i < story->events->len; i++) {
        if (is_lock_call(story_event(story, i))) {
            follow_call(held, story_event(story, i));
        }
    }
    return held;
}

/* The story does not tell which mutex a condition wait gives up; it is taken to be the latest. */
GArray *locks_held(const Story *story) {
    GArray *held = locks_called_for(story);
    for (uint32_t i = 0; i < story->events->len; i++) {
        const Event *event = story_event(story, i);
        if (event->kind == EVENT_BLOCKED && is_in_condition_wait(story, event)) {
            release(held, event->thread, NULL);
        }
    }
    return held;
}

const char *locks_awaited(const Story *story, const Event *blocked) {
    if (is_in_condition_wait(story, blocked) && g_strcmp0(blocked->name, "a mutex") == 0) {
        g_autoptr(GArray) held = locks_called_for(story);
        uint32_t latest = find_holding(held, blocked->thread, NULL);
        return latest == NO_ID ? NULL : g_array_index(held, Holding, latest).lock;
    }
    const Event *call = begun_call(story, blocked);
    return blocked->value != NULL || call == NULL ? blocked->value : call->value;
}
