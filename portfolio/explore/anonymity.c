#include "portfolio/explore/anonymity.h"

#include <string.h>

#include "shared/program/queries.h"

/* The steps that use a constant id. */
typedef struct {
    Step *create, *join;
    unsigned count;
} Users;

static bool happens_once(const Program *program, const Step *step) {
    const Location *from = program_location(program, step->from);
    return !from->is_in_loop && program_routine(program, from->routine)->is_single;
}

/* False if some id is computed, and so might be any of the constants. */
static bool find_users(Program *program, GHashTable *users) {
    for (StepId i = 0; i < program->steps->len; i++) {
        Step *step = program_step(program, i);
        if (step->kind != STEP_CREATE && step->kind != STEP_JOIN) {
            continue;
        }
        if (step->thread_id_length != 1) {
            return false;
        }
        Term id = step->thread_id[0];
        if (term_is_constant(id) ? id->value >= FIRST_FRESH : !term_is_fresh(program, id)) {
            return false;
        }
        if (!g_hash_table_contains(users, id)) {
            g_hash_table_insert(users, (gpointer)id, g_new0(Users, 1));
        }
        Users *own = g_hash_table_lookup(users, id);
        *(step->kind == STEP_CREATE ? &own->create : &own->join) = step;
        own->count++;
    }
    return true;
}

static bool is_one_thread(const Program *program, const Users *users) {
    return users->count == 2 && users->create && users->join && users->join->result_count == 0 &&
           happens_once(program, users->create) && happens_once(program, users->join);
}

static bool start_alike(const Step *first, const Step *second) {
    return first->started == second->started &&
           (first->argument_count == 0 ||
            memcmp((const void *)first->arguments, (const void *)second->arguments,
                   first->argument_count * sizeof(Term)) == 0);
}

/* The join that follows this one with nothing in between and no other way to it, or NULL. */
static const Step *next_in_row(const Program *program, const uint32_t *entrances,
                               const Step *join) {
    const Location *to = program_location(program, join->to);
    bool is_bare = to->step_count == 1 && to->kind == LOCATION_PLAIN && entrances[join->to] == 1;
    const Step *next = is_bare ? program_step(program, to->first_step) : NULL;
    return next && next->kind == STEP_JOIN && happens_once(program, next) ? next : NULL;
}

static uint32_t *count_entrances(const Program *program) {
    uint32_t *entrances = g_new0(uint32_t, program->locations->len);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        if (!step_is_probe(step)) {
            entrances[step->to]++;
        }
    }
    return entrances;
}

/* Hands the id of `first` to the like threads that its row joins later. */
static void share_id(const Program *program, GHashTable *users, const uint32_t *entrances,
                     Users *first) {
    unsigned shared = 0;
    for (const Step *join = next_in_row(program, entrances, first->join); join;
         join = next_in_row(program, entrances, join)) {
        Users *other = g_hash_table_lookup(users, join->thread_id[0]);
        if (term_is_constant(join->thread_id[0]) && is_one_thread(program, other) &&
            start_alike(first->create, other->create)) {
            other->create->thread_id = other->join->thread_id = first->join->thread_id;
            shared += 2;
        }
    }
    first->count += shared;
}

void program_share_ids(Program *program) {
    g_autoptr(GHashTable) users = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!find_users(program, users)) {
        return;
    }
    g_autofree uint32_t *entrances = count_entrances(program);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        Users *first =
            step->kind == STEP_JOIN ? g_hash_table_lookup(users, step->thread_id[0]) : NULL;
        if (first && term_is_constant(step->thread_id[0]) && is_one_thread(program, first)) {
            share_id(program, users, entrances, first);
        }
    }
}
