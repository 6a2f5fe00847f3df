#include "shared/frontend/c/targets.h"

#include <string.h>

enum { MAX_TARGETS_IN_SITE = 12 };

static unsigned first_at_or_after(const Targets *targets, SiteId site) {
    unsigned low = 0;
    unsigned high = targets->count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (targets->items[middle].site < site) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Replaces the targets from `first` up to `end` by one. */
static void replace(Targets *targets, unsigned first, unsigned end, Target added) {
    if (first == end) {
        targets->items = g_renew(Target, targets->items, targets->count + 1);
    }
    memmove(&targets->items[first + 1], &targets->items[end],
            (targets->count - end) * sizeof(Target));
    targets->items[first] = added;
    targets->count = targets->count + 1 - (end - first);
}

bool targets_add(Targets *targets, Target added) {
    unsigned first = first_at_or_after(targets, added.site);
    unsigned end = first;
    for (; end < targets->count && targets->items[end].site == added.site; end++) {
        if (offsets_include(targets->items[end].offsets, added.offsets)) {
            return false;
        }
    }
    if (end - first < MAX_TARGETS_IN_SITE) {
        replace(targets, end, end, added);
        return true;
    }
    for (unsigned i = first; i < end; i++) {
        added.offsets = offsets_widen(added.offsets, targets->items[i].offsets);
    }
    replace(targets, first, end, added);
    return true;
}

bool targets_launder(Targets *targets, bool is_laundered) {
    bool grows = is_laundered && !targets->is_laundered;
    targets->is_laundered |= is_laundered;
    return grows;
}

bool targets_add_all(Targets *targets, const Targets *added) {
    bool grew = targets_launder(targets, added->is_laundered);
    for (unsigned i = 0; targets != added && i < added->count; i++) {
        grew |= targets_add(targets, added->items[i]);
    }
    return grew;
}

unsigned targets_next_site(const Targets *targets, unsigned index) {
    return first_at_or_after(targets, targets->items[index].site + 1);
}

bool targets_share_site(const Targets *first, const Targets *second) {
    for (unsigned i = 0; i < first->count; i++) {
        unsigned found = first_at_or_after(second, first->items[i].site);
        if (found < second->count && second->items[found].site == first->items[i].site) {
            return true;
        }
    }
    return false;
}

void targets_clear(Targets *targets) {
    g_free(targets->items);
    *targets = (Targets){0};
}
