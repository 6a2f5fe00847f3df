#include "portfolio/explore/slumber.h"

#include "portfolio/reduction/sleep_set.h"

struct Slumber {
    Independence *independence;
    Order *order;
    GArray *rests; /* Rest, by half a state's id: no state is shorter than two words */
    GQueue woken;
    /* Of the state that is loaded. With more than MAX_THREADS threads, none is ranked or sleeps. */
    Rest rest;
    ThreadSet explored;
    LocationId locations[MAX_THREADS];
    uint8_t ranked[MAX_THREADS];
    uint32_t ranked_count;
    /* Of the edge in hand. */
    uint32_t mover;
    Rest after;
};

Slumber *slumber_new(const Program *program, Choice order) {
    Slumber *slumber = g_new0(Slumber, 1);
    slumber->independence = independence_new(program);
    slumber->order = order_new(program, order);
    slumber->rests = g_array_new(FALSE, FALSE, sizeof(Rest));
    return slumber;
}

void slumber_free(Slumber *slumber) {
    independence_free(slumber->independence);
    order_free(slumber->order);
    g_array_unref(slumber->rests);
    g_queue_clear(&slumber->woken);
    g_free(slumber);
}

static Rest *rest_of(const Slumber *slumber, PoolId state) {
    return &g_array_index(slumber->rests, Rest, state / 2);
}

bool slumber_arrive(Slumber *slumber, PoolId state, bool is_new, Rest rest) {
    if (is_new) {
        g_array_set_size(slumber->rests, state / 2 + 1);
        *rest_of(slumber, state) = (Rest){rest.asleep, rest.order_state, true};
    }
    Rest *stored = rest_of(slumber, state);
    if (sleep_set_revisit(&stored->asleep, rest.asleep) != 0 && !stored->is_queued) {
        stored->is_queued = true;
        g_queue_push_tail(&slumber->woken, GUINT_TO_POINTER(state));
    }
    return stored->is_queued;
}

PoolId slumber_take_woken(Slumber *slumber) {
    return GPOINTER_TO_UINT(g_queue_pop_head(&slumber->woken));
}

void slumber_load(Slumber *slumber, PoolId state, const World *world) {
    rest_of(slumber, state)->is_queued = false;
    slumber->rest = *rest_of(slumber, state);
    slumber->explored = 0;
    uint32_t count = world->thread_count <= MAX_THREADS ? world->thread_count : 0;
    ThreadSet threads = 0;
    for (uint32_t thread = 0; thread < count; thread++) {
        slumber->locations[thread] = world_location(world, thread);
        threads |= thread_set_of(thread);
    }
    slumber->ranked_count = order_rank(slumber->order, slumber->rest.order_state,
                                       slumber->locations, threads, slumber->ranked);
}

uint32_t slumber_thread_at(const Slumber *slumber, uint32_t rank) {
    if (slumber->ranked_count == 0) {
        return rank;
    }
    uint32_t thread = slumber->ranked[rank];
    return thread_set_has(slumber->rest.asleep, thread) ? NO_ID : thread;
}

void slumber_begin_edge(Slumber *slumber, uint32_t thread) {
    slumber->mover = thread % MAX_THREADS;
    slumber->after = slumber->rest;
    slumber->after.asleep |= slumber->explored;
}

void slumber_cross(Slumber *slumber, StepId step) {
    Rest *after = &slumber->after;
    after->asleep = sleep_set_after(slumber->independence, slumber->locations, after->asleep, step);
    after->order_state = order_after(slumber->order, after->order_state, slumber->mover, step);
}

Rest slumber_end_edge(const Slumber *slumber, const Packer *packer) {
    Rest rest = {.order_state = slumber->after.order_state};
    uint32_t count = packer->thread_count <= MAX_THREADS ? packer->thread_count : 0;
    for (uint32_t place = 0; place < count;) {
        ThreadSet twins = 0;
        bool are_asleep = true;
        for (PoolId record = packer->threads[place].record;
             place < count && packer->threads[place].record == record; place++) {
            uint32_t thread = packer->threads[place].thread;
            twins |= thread_set_of(place);
            are_asleep &= thread < MAX_THREADS && thread_set_has(slumber->after.asleep, thread);
        }
        rest.asleep |= are_asleep ? twins : 0;
    }
    return rest;
}

void slumber_note_explored(Slumber *slumber, uint32_t thread) {
    slumber->explored |= slumber->ranked_count > 0 ? thread_set_of(thread) : 0;
}
