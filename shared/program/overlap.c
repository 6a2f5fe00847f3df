/* Of two threads, one descends from the other, or they stem from two creates of a common ancestor.
 * So it is enough to know, at each location, which of a thread's own descendants may still exist.
 * Threads are told apart by their *site*, the step that creates them. */
#include "shared/program/overlap.h"

/* Sets of sites, one for each location or routine. */
typedef uint64_t *Sets;

struct Overlap {
    const Program *program;
    GArray *sites; /* StepId */
    size_t words;  /* of one set */
    /* By location. */
    Sets alive;   /* the thread's descendants, born or not, that may not have been joined */
    Sets unended; /* all but the sites whose one thread has been joined, by anyone */
    /* By routine. */
    Sets starters;    /* the sites that start it */
    Sets descendants; /* the sites that its threads, or theirs, may pass */
    Sets elders;      /* those that may be alive when an ancestor branches off towards it */
    Sets alive_at_end, unended_at_end;
};

static uint64_t *set_at(const Overlap *overlap, Sets sets, uint32_t index) {
    return sets + (index * overlap->words);
}

static bool has(const uint64_t *set, uint32_t site) { return (set[site / 64] >> site % 64) & 1U; }
static void add(uint64_t *set, uint32_t site) { set[site / 64] |= UINT64_C(1) << site % 64; }
static void drop(uint64_t *set, uint32_t site) { set[site / 64] &= ~(UINT64_C(1) << site % 64); }

/* Says whether `into` has grown. */
static bool unite(const Overlap *overlap, uint64_t *into, const uint64_t *set) {
    uint64_t added = 0;
    for (size_t i = 0; i < overlap->words; i++) {
        added |= set[i] & ~into[i];
        into[i] |= set[i];
    }
    return added != 0;
}

static bool meet(const Overlap *overlap, const uint64_t *first, const uint64_t *second) {
    uint64_t common = 0;
    for (size_t i = 0; i < overlap->words; i++) {
        common |= first[i] & second[i];
    }
    return common != 0;
}

static const Step *site_step(const Overlap *overlap, uint32_t site) {
    return program_step(overlap->program, g_array_index(overlap->sites, StepId, site));
}

static RoutineId routine_at(const Overlap *overlap, LocationId location) {
    return program_location(overlap->program, location)->routine;
}

static bool is_passed_once(const Overlap *overlap, uint32_t site) {
    const Step *step = site_step(overlap, site);
    const Location *from = program_location(overlap->program, step->from);
    return program_routine(overlap->program, from->routine)->is_single &&
           from->component != program_location(overlap->program, step->to)->component;
}

static bool may_have_id(const Program *program, const Step *create, const Step *join) {
    bool may = create->thread_id_length == join->thread_id_length;
    for (uint32_t i = 0; may && i < join->thread_id_length; i++) {
        Term given = create->thread_id[i];
        Term wanted = join->thread_id[i];
        if (term_is_constant(wanted) && given->kind == TERM_VARIABLE) {
            const Variable *variable = program_variable(program, given->symbol.variable);
            may = given->sort != SORT_INTEGER ||
                  (variable->low <= wanted->value && wanted->value <= variable->high);
        } else if (term_is_constant(wanted) && term_is_constant(given)) {
            may = given == wanted;
        }
    }
    return may;
}

/* The site whose only thread the join must take, or NO_ID. */
static uint32_t joined_site(const Overlap *overlap, const Step *join) {
    uint32_t found = NO_ID;
    for (uint32_t site = 0; site < overlap->sites->len; site++) {
        if (may_have_id(overlap->program, site_step(overlap, site), join)) {
            if (found != NO_ID || !is_passed_once(overlap, site)) {
                return NO_ID;
            }
            found = site;
        }
    }
    return found;
}

StepId overlap_joined(const Overlap *overlap, const Step *join) {
    uint32_t site = joined_site(overlap, join);
    return site == NO_ID ? NO_ID : site_step(overlap, site)->id;
}

static void find_descendants(Overlap *overlap) {
    for (uint32_t site = 0; site < overlap->sites->len; site++) {
        const Step *step = site_step(overlap, site);
        add(set_at(overlap, overlap->starters, step->started), site);
        add(set_at(overlap, overlap->descendants, routine_at(overlap, step->from)), site);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t site = 0; site < overlap->sites->len; site++) {
            const Step *step = site_step(overlap, site);
            has_grown |= unite(
                overlap, set_at(overlap, overlap->descendants, routine_at(overlap, step->from)),
                set_at(overlap, overlap->descendants, step->started));
        }
    }
}

/* A descendant that exists only once has no other line of descent, so its ancestor knows all. */
static void take_join(const Overlap *overlap, uint32_t joined, uint64_t *alive, uint64_t *unended) {
    RoutineId routine = site_step(overlap, joined)->started;
    for (uint32_t site = 0; site < overlap->sites->len; site++) {
        if (site == joined || !has(set_at(overlap, overlap->unended_at_end, routine), site)) {
            drop(unended, site);
            drop(alive, site);
        } else if (has(set_at(overlap, overlap->descendants, routine), site) &&
                   !has(set_at(overlap, overlap->alive_at_end, routine), site) &&
                   is_passed_once(overlap, site)) {
            drop(alive, site);
        }
    }
}

/* `site` is the step's own, or the one that it joins. Says whether any set has grown. */
static bool follow(Overlap *overlap, const Step *step, uint32_t site, uint64_t *alive,
                   uint64_t *unended) {
    for (size_t i = 0; i < overlap->words; i++) {
        alive[i] = set_at(overlap, overlap->alive, step->from)[i];
        unended[i] = set_at(overlap, overlap->unended, step->from)[i];
    }
    bool has_grown = false;
    if (step->kind == STEP_CREATE) {
        LocationId entry = program_routine(overlap->program, step->started)->entry;
        has_grown = unite(overlap, set_at(overlap, overlap->unended, entry), unended);
        add(alive, site);
        unite(overlap, alive, set_at(overlap, overlap->descendants, step->started));
    } else if (site != NO_ID) {
        take_join(overlap, site, alive, unended);
    }
    has_grown |= unite(overlap, set_at(overlap, overlap->alive, step->to), alive);
    return unite(overlap, set_at(overlap, overlap->unended, step->to), unended) || has_grown;
}

static bool gather_ends(Overlap *overlap) {
    bool has_grown = false;
    for (LocationId id = 0; id < overlap->program->locations->len; id++) {
        const Location *location = program_location(overlap->program, id);
        if (location->kind == LOCATION_FINISHED) {
            has_grown |= unite(overlap, set_at(overlap, overlap->alive_at_end, location->routine),
                               set_at(overlap, overlap->alive, id));
            has_grown |= unite(overlap, set_at(overlap, overlap->unended_at_end, location->routine),
                               set_at(overlap, overlap->unended, id));
        }
    }
    return has_grown;
}

static void propagate(Overlap *overlap) {
    const Program *program = overlap->program;
    g_autofree uint32_t *sites = g_new(uint32_t, program->steps->len);
    for (StepId id = 0, next = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        sites[id] = step->kind == STEP_JOIN ? joined_site(overlap, step) : NO_ID;
        sites[id] = step->kind == STEP_CREATE ? next++ : sites[id];
    }
    for (uint32_t site = 0; site < overlap->sites->len; site++) {
        add(set_at(overlap, overlap->unended, program_routine(program, 0)->entry), site);
    }
    g_autofree uint64_t *scratch = g_new(uint64_t, 2 * overlap->words);
    for (bool has_grown = true; has_grown;) {
        has_grown = gather_ends(overlap);
        for (StepId id = 0; id < program->steps->len; id++) {
            const Step *step = program_step(program, id);
            has_grown |= !step_is_probe(step) &&
                         follow(overlap, step, sites[id], scratch, scratch + overlap->words);
        }
    }
}

static void find_elders(Overlap *overlap) {
    for (uint32_t site = 0; site < overlap->sites->len; site++) {
        const Step *step = site_step(overlap, site);
        for (uint32_t below = 0; below < overlap->sites->len; below++) {
            if (below == site || has(set_at(overlap, overlap->descendants, step->started), below)) {
                unite(overlap, set_at(overlap, overlap->elders, site_step(overlap, below)->started),
                      set_at(overlap, overlap->alive, step->from));
            }
        }
    }
}

Overlap *overlap_new(const Program *program) {
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(StepId));
    for (StepId id = 0; id < program->steps->len; id++) {
        if (program_step(program, id)->kind == STEP_CREATE) {
            g_array_append_val(sites, id);
        }
    }
    size_t words = (sites->len / 64) + 1;
    size_t by_location = words * program->locations->len;
    size_t by_routine = words * program->routines->len;
    Overlap *overlap = g_new(Overlap, 1);
    *overlap = (Overlap){.program = program, .sites = sites, .words = words};
    overlap->alive = g_new0(uint64_t, (2 * by_location) + (5 * by_routine));
    overlap->unended = overlap->alive + by_location;
    overlap->starters = overlap->unended + by_location;
    overlap->descendants = overlap->starters + by_routine;
    overlap->elders = overlap->descendants + by_routine;
    overlap->alive_at_end = overlap->elders + by_routine;
    overlap->unended_at_end = overlap->alive_at_end + by_routine;
    find_descendants(overlap);
    propagate(overlap);
    find_elders(overlap);
    return overlap;
}

void overlap_free(Overlap *overlap) {
    g_array_unref(overlap->sites);
    g_free(overlap->alive);
    g_free(overlap);
}

/* Whether a thread of the routine may descend from one at the location, or from an elder branch. */
static bool may_see(const Overlap *overlap, LocationId location, RoutineId routine) {
    const uint64_t *starters = set_at(overlap, overlap->starters, routine);
    return meet(overlap, starters, set_at(overlap, overlap->alive, location)) ||
           meet(overlap, starters, set_at(overlap, overlap->elders, routine_at(overlap, location)));
}

static bool has_ended(const Overlap *overlap, LocationId location, RoutineId routine) {
    return routine != 0 && !meet(overlap, set_at(overlap, overlap->starters, routine),
                                 set_at(overlap, overlap->unended, location));
}

bool overlap_is_possible(const Overlap *overlap, LocationId first, LocationId second) {
    RoutineId of_first = routine_at(overlap, first);
    RoutineId of_second = routine_at(overlap, second);
    if (of_first == of_second && program_routine(overlap->program, of_first)->is_single) {
        return false;
    }
    return (may_see(overlap, first, of_second) || may_see(overlap, second, of_first)) &&
           !has_ended(overlap, first, of_second) && !has_ended(overlap, second, of_first);
}

bool overlap_is_alone(const Overlap *overlap, LocationId location) {
    const uint64_t *alive = set_at(overlap, overlap->alive, location);
    return routine_at(overlap, location) == 0 && program_routine(overlap->program, 0)->is_single &&
           !meet(overlap, alive, alive);
}

static bool are_same(const Overlap *overlap, Sets sets, uint32_t first, uint32_t second) {
    return memcmp(set_at(overlap, sets, first), set_at(overlap, sets, second),
                  overlap->words * sizeof(uint64_t)) == 0;
}

bool overlap_is_alike(const Overlap *overlap, LocationId first, LocationId second) {
    return routine_at(overlap, first) == routine_at(overlap, second) &&
           are_same(overlap, overlap->alive, first, second) &&
           are_same(overlap, overlap->unended, first, second);
}
