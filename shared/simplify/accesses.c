/* An access that can never be next to a conflicting one of another thread is part of no race. */
#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"
#include "shared/simplify/sharing.h"
#include "shared/term/interval.h"

/* What is known of an access without a look at the state. */
typedef struct {
    uint32_t region;
    Situation situation;
    Interval objects, bytes;
    bool is_write, is_atomic;
    StepId step;
} Footprint;

static Interval bounds_of(const Program *program, Term term) {
    if (term->kind == TERM_VARIABLE) {
        const Variable *variable = program_variable(program, term->symbol.variable);
        return (Interval){variable->low, variable->high};
    }
    return (Interval){term->low, term->high};
}

static Footprint footprint_of(const Program *program, const Sharing *sharing, const Step *step) {
    const Access *access = &step->access;
    Interval size = bounds_of(program, access->size);
    Interval within = {0, size.high == NUMBER_MAX ? NUMBER_MAX : MAX(size.high, 1) - 1};
    return (Footprint){.region = access->region,
                       .situation = sharing_situation(sharing, step->from),
                       .objects = bounds_of(program, access->object),
                       .bytes = interval_add(bounds_of(program, access->offset), within),
                       .is_write = access->is_write,
                       .is_atomic = access->is_atomic,
                       .step = step->id};
}

/* Equal footprints become neighbours, and a region's writes come before its reads. */
static int compare_footprints(const void *left, const void *right) {
    const Footprint *both[] = {left, right};
    enum { KEY_COUNT = 9 };
    Number keys[2][KEY_COUNT];
    for (unsigned i = 0; i < 2; i++) {
        const Footprint *own = both[i];
        Number key[KEY_COUNT] = {own->region,         !own->is_write,           own->is_atomic,
                                 own->situation.like, own->situation.locks->id, own->objects.low,
                                 own->objects.high,   own->bytes.low,           own->bytes.high};
        memcpy(keys[i], key, sizeof key);
    }
    for (unsigned i = 0; i < KEY_COUNT; i++) {
        if (keys[0][i] != keys[1][i]) {
            return keys[0][i] < keys[1][i] ? -1 : 1;
        }
    }
    return 0;
}

static bool may_race(const Sharing *sharing, const Footprint *first, const Footprint *second) {
    return (first->is_write || second->is_write) && !(first->is_atomic && second->is_atomic) &&
           !interval_is_empty(interval_meet(first->objects, second->objects)) &&
           !interval_is_empty(interval_meet(first->bytes, second->bytes)) &&
           sharing_can_coincide(sharing, first->situation, second->situation);
}

/* `kinds` are the distinct footprints, and those from `start` on begin with the probe's region. */
static bool has_rival(const Sharing *sharing, const Footprint *own, GPtrArray *kinds, guint start) {
    for (guint i = start; i < kinds->len; i++) {
        const Footprint *other = g_ptr_array_index(kinds, i);
        if (other->region != own->region || (!own->is_write && !other->is_write)) {
            break;
        }
        if (may_race(sharing, own, other)) {
            return true;
        }
    }
    return false;
}

static void drop_unrivalled(Program *program, const Sharing *sharing, GArray *footprints) {
    g_array_sort(footprints, compare_footprints);
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    const Footprint *all = &g_array_index(footprints, Footprint, 0);
    for (guint i = 0; i < footprints->len; i++) {
        if (i == 0 || compare_footprints(&all[i - 1], &all[i]) != 0) {
            g_ptr_array_add(kinds, (void *)&all[i]);
        }
    }
    bool is_rivalled = false;
    for (guint i = 0, kind = 0, start = 0; i < footprints->len; i++) {
        if (kind < kinds->len && g_ptr_array_index(kinds, kind) == &all[i]) {
            start = i > 0 && all[i - 1].region != all[i].region ? kind : start;
            is_rivalled = has_rival(sharing, &all[i], kinds, start);
            kind++;
        }
        if (!is_rivalled) {
            program_step(program, all[i].step)->guard = term_false();
        }
    }
}

/* Whether `first` is in a race whenever `second` is. */
static bool covers(const Step *first, const Step *second) {
    const Access *own = &first->access;
    const Access *other = &second->access;
    return first->kind == STEP_ACCESS && own->region == other->region &&
           own->object == other->object && own->offset == other->offset &&
           own->size == other->size && own->is_write >= other->is_write &&
           own->is_atomic <= other->is_atomic &&
           (first->guard == second->guard || term_is_true(first->guard)) &&
           (first->defined == second->defined || term_is_true(first->defined));
}

static bool is_covered(const Program *program, const Step *probe) {
    for (const Step *other = steps_begin(program, probe->from);
         other < steps_end(program, probe->from); other++) {
        if (other != probe && !step_is_impossible(other) && covers(other, probe)) {
            return true;
        }
    }
    return false;
}

static bool needs_others(const Program *program, const Step *probe) {
    for (uint32_t i = 0; probe->kind == STEP_FAIL && i < probe->read_count; i++) {
        if (program_variable(program, probe->reads[i])->counts_others) {
            Replacement none = {program_term(program, probe->reads[i]), term_integer(0)};
            return term_is_false(term_substitute(probe->guard, replace_one, &none));
        }
    }
    return false;
}

void drop_harmless_accesses(Program *program) {
    g_autoptr(Sharing) sharing = NULL;
    g_autoptr(GArray) footprints = g_array_new(FALSE, FALSE, sizeof(Footprint));
    for (StepId id = program->steps->len; id-- > 0;) {
        Step *step = program_step(program, id);
        if (step->kind != STEP_ACCESS && !needs_others(program, step)) {
            continue;
        }
        sharing = sharing != NULL ? sharing : sharing_new(program);
        if (step->kind == STEP_FAIL) {
            step->guard = sharing_is_alone(sharing, step->from) ? term_false() : step->guard;
        } else if (is_covered(program, step)) {
            step->guard = term_false();
        } else {
            Footprint footprint = footprint_of(program, sharing, step);
            g_array_append_val(footprints, footprint);
        }
    }
    if (sharing != NULL) {
        drop_unrivalled(program, sharing, footprints);
        program_sweep(program);
    }
}
