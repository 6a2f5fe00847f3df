/* Liveness, one local at a time: from each of its uses backwards to its assignments. This takes
 * time in proportion to the answer, which stays small in programs with very many locals. */
#include "shared/program/liveness.h"

#include <stdlib.h>

#include "shared/program/queries.h"

/* Pairs of a key and a value, grouped by key; values keep the order in which they were added. */
typedef struct {
    uint32_t key, value;
} Pair;

typedef struct {
    uint32_t *start; /* by key, and one more */
    uint32_t *values;
} Groups;

/* Once a rough answer has this many pairs, it lists no more locals that are live this widely. */
enum { ROUGH_PAIRS = 1000000, ROUGH_SPAN = 256 };

struct Liveness {
    Groups locals;       /* by location */
    bool *is_everywhere; /* by variable */
    uint32_t variable_count;
};

static GArray *pairs_new(void) { return g_array_new(FALSE, FALSE, sizeof(Pair)); }

static void add_pair(GArray *pairs, uint32_t key, uint32_t value) {
    Pair pair = {key, value};
    g_array_append_val(pairs, pair);
}

/* Frees `pairs`. */
static Groups group_pairs(GArray *pairs, uint32_t key_count) {
    Groups groups = {g_new0(uint32_t, key_count + 1), g_new(uint32_t, pairs->len + 1)};
    for (guint i = 0; i < pairs->len; i++) {
        groups.start[g_array_index(pairs, Pair, i).key]++;
    }
    for (uint32_t key = 0; key < key_count; key++) {
        groups.start[key + 1] += groups.start[key];
    }
    for (guint i = pairs->len; i-- > 0;) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        groups.values[--groups.start[pair->key]] = pair->value;
    }
    g_array_unref(pairs);
    return groups;
}

static void groups_free(Groups groups) {
    g_free(groups.start);
    g_free(groups.values);
}

static bool contains(const VariableId *ids, uint32_t count, VariableId id) {
    return count > 0 && bsearch(&id, ids, count, sizeof id, compare_ids) != NULL;
}

static Groups steps_by_target(const Program *program) {
    GArray *pairs = pairs_new();
    for (StepId id = 0; id < program->steps->len; id++) {
        if (!step_is_probe(program_step(program, id))) {
            add_pair(pairs, program_step(program, id)->to, id);
        }
    }
    return group_pairs(pairs, program->locations->len);
}

static Groups locations_by_routine(const Program *program) {
    GArray *pairs = pairs_new();
    for (LocationId id = 0; id < program->locations->len; id++) {
        add_pair(pairs, program_location(program, id)->routine, id);
    }
    return group_pairs(pairs, program->routines->len);
}

static void add_uses(GArray *pairs, const VariableId *variables, uint32_t count, LocationId at) {
    for (uint32_t i = 0; i < count; i++) {
        add_pair(pairs, variables[i], at);
    }
}

static Groups uses_by_variable(const Program *program) {
    GArray *pairs = pairs_new();
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        add_uses(pairs, step->reads, step->read_count, step->from);
    }
    for (LocationId id = 0; id < program->locations->len; id++) {
        const Location *location = program_location(program, id);
        const Routine *routine = program_routine(program, location->routine);
        if (location->kind == LOCATION_FINISHED) {
            add_uses(pairs, routine->results, routine->result_count, id);
        }
    }
    return group_pairs(pairs, program->variables->len);
}

typedef struct {
    const Program *program;
    Groups arrivals;
    VariableId *last_live; /* by location: 1 + the last local found live there */
    GArray *live;          /* Pair of location and local; its tail is the queue of the search */
    bool is_rough;
} Spread;

static void make_live(Spread *spread, LocationId location, VariableId local) {
    if (spread->last_live[location] != local + 1) {
        spread->last_live[location] = local + 1;
        add_pair(spread->live, location, local);
    }
}

/* Its uses are the group `key`. False, and no pairs, if the local is live too widely. */
static bool spread_local(Spread *spread, VariableId local, const Groups *uses, uint32_t key) {
    guint first = spread->live->len;
    guint end = spread->is_rough && first >= ROUGH_PAIRS ? first + ROUGH_SPAN : G_MAXUINT;
    for (uint32_t i = uses->start[key]; i < uses->start[key + 1] && spread->live->len <= end; i++) {
        make_live(spread, uses->values[i], local);
    }
    for (guint next = first; next < spread->live->len && next < end; next++) {
        const uint32_t *start =
            &spread->arrivals.start[g_array_index(spread->live, Pair, next).key];
        for (uint32_t i = start[0]; i < start[1]; i++) {
            const Step *step = program_step(spread->program, spread->arrivals.values[i]);
            if (!contains(step->writes, step->write_count, local)) {
                make_live(spread, step->from, local);
            }
        }
    }
    if (spread->live->len > end) {
        g_array_set_size(spread->live, first);
        return false;
    }
    return true;
}

static Liveness *find_live(const Program *program, bool with_roles, bool is_rough) {
    Liveness *liveness = g_new(Liveness, 1);
    liveness->is_everywhere = g_new0(bool, program->variables->len);
    liveness->variable_count = program->variables->len;
    g_autofree VariableId *last_live = g_new0(VariableId, program->locations->len);
    Spread spread = {program, steps_by_target(program), last_live, pairs_new(), is_rough};
    Groups uses = uses_by_variable(program);
    Groups everywhere = locations_by_routine(program);
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->kind == VARIABLE_LOCAL) {
            bool is_listed = with_roles && variable->role != ROLE_NONE
                                 ? spread_local(&spread, id, &everywhere, variable->routine)
                                 : spread_local(&spread, id, &uses, id);
            liveness->is_everywhere[id] = !is_listed;
        }
    }
    groups_free(uses);
    groups_free(everywhere);
    groups_free(spread.arrivals);
    liveness->locals = group_pairs(spread.live, program->locations->len);
    return liveness;
}

Liveness *liveness_new(const Program *program) { return find_live(program, true, false); }

Liveness *liveness_new_without_roles(const Program *program) {
    return find_live(program, false, false);
}

Liveness *liveness_new_rough(const Program *program, bool with_roles) {
    return find_live(program, with_roles, true);
}

void liveness_free(Liveness *liveness) {
    if (liveness != NULL) {
        groups_free(liveness->locals);
        g_free(liveness->is_everywhere);
        g_free(liveness);
    }
}

const VariableId *liveness_at(const Liveness *liveness, LocationId location, uint32_t *count) {
    const uint32_t *start = &liveness->locals.start[location];
    *count = start[1] - start[0];
    return &liveness->locals.values[start[0]];
}

bool liveness_is_everywhere(const Liveness *liveness, VariableId local) {
    return local < liveness->variable_count && liveness->is_everywhere[local];
}

bool liveness_has(const Liveness *liveness, LocationId location, VariableId local) {
    uint32_t count = 0;
    const VariableId *locals = liveness_at(liveness, location, &count);
    return contains(locals, count, local) || liveness_is_everywhere(liveness, local);
}
