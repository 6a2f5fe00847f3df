#include "portfolio/reduction/membrane.h"

/* Threads outside `members` that may bring about a bad state while all members stand still. */
static ThreadSet threats(const MembraneView *view, ThreadSet members) {
    ThreadSet others = view->unfinished & ~members;
    ThreadSet alarms = others;
    bool may_deadlock = true;
    for (ThreadSet rest = members; rest;) {
        Outlook outlook = view->outlook(view->context, thread_set_take(&rest));
        alarms &= outlook.alarms;
        may_deadlock &= outlook.may_wait;
    }
    return may_deadlock ? others : alarms;
}

static ThreadSet with_preferred(const MembraneView *view, ThreadSet members) {
    bool is_needed = false;
    for (unsigned i = view->ranked_count; i-- > 0;) {
        is_needed |= thread_set_has(members, view->ranked[i]);
        members |= is_needed ? thread_set_of(view->ranked[i]) : 0;
    }
    return members;
}

static ThreadSet closure(const MembraneView *view, ThreadSet members) {
    ThreadSet done = 0;
    members = with_preferred(view, members);
    while (members != done && members != view->unfinished) {
        unsigned thread = thread_set_first(members & ~done);
        done |= thread_set_of(thread);
        members = with_preferred(view, members | view->outlook(view->context, thread).conflicts);
    }
    return members;
}

ThreadSet membrane_find(const MembraneView *view) {
    if (view->ranked_count <= 1) {
        return view->unfinished;
    }
    ThreadSet members = 0;
    for (ThreadSet next = thread_set_of(view->ranked[0]); next != 0;) {
        members = closure(view, members | thread_set_of(thread_set_first(next)));
        next = members == view->unfinished ? 0 : threats(view, members);
    }
    return members;
}

bool membrane_is_asleep(const MembraneView *view, ThreadSet asleep) {
    ThreadSet members = view->unfinished;
    for (unsigned i = 0; i < view->ranked_count; i++) {
        members &= asleep | ~thread_set_of(view->ranked[i]);
    }
    /* Shrinks to the greatest set that no thread outside it conflicts with. */
    for (ThreadSet before = view->unfinished; members != before && (members & asleep) != 0;) {
        before = members;
        for (ThreadSet rest = members; rest;) {
            unsigned thread = thread_set_take(&rest);
            if (view->outlook(view->context, thread).conflicts & ~members) {
                members &= ~thread_set_of(thread);
            }
        }
    }
    return (members & asleep) != 0 && threats(view, members) == 0;
}
