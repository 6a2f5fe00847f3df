#include "portfolio/explore/persistent.h"

#include "portfolio/explore/concern.h"

enum { MAX_SEEDS = 8, NOBODY = NO_ID, SEVERAL = NO_ID - 1 };

typedef struct {
    bool is_frozen;
    bool is_waiting;  /* at a join that no finished thread matches, and with no probe */
    bool is_stuck;    /* waiting, and the threads that are not frozen cannot end that */
    uint32_t awaited; /* at a join: the thread with that id, NOBODY or SEVERAL */
} Member;

struct Persistence {
    World *world;
    Footprints *footprints;
    Futures *futures;
    Concerns *concerns;
    const Conduct *open_futures; /* with every gate open */
    const Conduct *sure_futures; /* with every gate closed */
    Expression *gates[MAX_GATES];
    Member *members;
    uint32_t capacity;
    GateSet closed; /* in the present state */
    /* What the threads that are not frozen can do: each, and all together. */
    const Conduct *each;
    Footprint threat;
    bool is_threat_stale;
    bool is_threat_sharp; /* whether it heeds gates and joins */
};

Persistence *persistence_new(World *world) {
    Persistence *self = g_new0(Persistence, 1);
    self->world = world;
    self->footprints = footprints_new(world->program);
    self->concerns = concerns_new(world, self->footprints);
    self->futures = futures_new(self->footprints);
    self->open_futures = futures_behind(self->futures, 0);
    self->sure_futures =
        futures_behind(self->futures, self->footprints->gate_count > 0 ? ~(GateSet)0 : 0);
    for (unsigned i = 0; i < self->footprints->gate_count; i++) {
        self->gates[i] =
            expression_compile(&world->calculator, self->footprints->gates[i].condition);
    }
    return self;
}

void persistence_free(Persistence *self) {
    concerns_free(self->concerns);
    futures_free(self->futures);
    footprints_free(self->footprints);
    g_free(self->members);
    g_free(self);
}

bool persistence_expects_checks(Persistence *self) {
    for (uint32_t thread = 0; thread < self->world->thread_count; thread++) {
        LocationId location = world_location(self->world, thread);
        if (location != NO_ID && footprint_has(&self->open_futures[location].does, DEED_CHECK)) {
            return true;
        }
    }
    return false;
}

/* Where nothing is left of a finished thread but its id, a join that can take one gains nothing by
 * waiting for another. */
static Member survey_join(World *world, uint32_t thread, const Place *place) {
    Member member = {.is_waiting = place->failure_count + place->access_count == 0,
                     .awaited = NOBODY};
    if (place->moves[0].has_inputs) {
        return (Member){.awaited = SEVERAL};
    }
    world_attempt(world, thread, &place->moves[0]);
    bool are_ids_all =
        !world->layout->has_results && !(world->program->properties & PROPERTY_VALID_MEMTRACK);
    for (uint32_t other = 0; other < world->thread_count; other++) {
        Value has_id = world_has_id(world, &place->moves[0], other);
        if (has_id == 0) {
            continue;
        }
        bool has_finished = world_place_of(world, other)->kind == LOCATION_FINISHED;
        if (has_finished && has_id == 1 && are_ids_all) {
            return (Member){.awaited = other};
        }
        member.awaited = member.awaited == NOBODY ? other : SEVERAL;
        member.is_waiting &= !has_finished;
    }
    return member;
}

/* Finds the closed gates and the threads that wait to join. No case is split for that. */
static void survey(Persistence *self) {
    World *world = self->world;
    if (self->capacity < world->thread_count) {
        self->capacity = 2 * world->thread_count;
        self->members = g_renew(Member, self->members, self->capacity);
    }
    bool could_split = calculator_allow_splits(&world->calculator, false);
    GateSet ahead = 0;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        LocationId location = world_location(world, thread);
        self->members[thread] = (Member){.is_frozen = location == NO_ID, .awaited = NOBODY};
        if (location != NO_ID) {
            const Place *place = world_place(world, location);
            ahead |= self->open_futures[location].gates;
            if (place->is_join) {
                self->members[thread] = survey_join(world, thread, place);
            }
        }
    }
    self->closed = 0;
    for (; ahead != 0; ahead &= ahead - 1) {
        unsigned gate = (unsigned)__builtin_ctzll(ahead);
        self->closed |= (GateSet)(evaluate(&world->calculator, self->gates[gate]) == 0) << gate;
    }
    calculator_allow_splits(&world->calculator, could_split);
}

static const Footprint *future_of(const Persistence *self, uint32_t thread) {
    return &self->each[world_location(self->world, thread)].does;
}

static bool is_free(const Persistence *self, uint32_t thread) {
    return !self->members[thread].is_frozen && !self->members[thread].is_stuck;
}

/* Whether the free threads can change what the join of `thread` does. */
static bool can_disturb_join(const Persistence *self, uint32_t thread) {
    uint32_t awaited = self->members[thread].awaited;
    if (footprints_meet(concerns_of(self->concerns, thread), &self->threat)) {
        return true;
    }
    if (awaited == SEVERAL) {
        return footprint_has(&self->threat, DEED_FINISH);
    }
    return awaited != NOBODY && is_free(self, awaited) &&
           footprint_has(future_of(self, awaited), DEED_FINISH);
}

static GateSet still_closed(const Persistence *self, GateSet closed) {
    for (GateSet rest = closed; rest != 0; rest &= rest - 1) {
        unsigned gate = (unsigned)__builtin_ctzll(rest);
        if (footprints_meet(&self->footprints->gates[gate].opened_by, &self->threat)) {
            closed &= ~((GateSet)1 << gate);
        }
    }
    return closed;
}

static bool release_waiters(Persistence *self) {
    bool has_released = false;
    for (uint32_t thread = 0; thread < self->world->thread_count; thread++) {
        if (self->members[thread].is_stuck && can_disturb_join(self, thread)) {
            self->members[thread].is_stuck = false;
            has_released = true;
        }
    }
    return has_released;
}

/* Supposes that all gates stay closed and all joins wait, and gives that up wherever the free
 * threads can prove it wrong. What remains holds, by induction along any run of theirs. */
static void assess_threat(Persistence *self) {
    uint32_t count = self->world->thread_count;
    for (uint32_t thread = 0; thread < count; thread++) {
        Member *member = &self->members[thread];
        member->is_stuck = member->is_waiting && !member->is_frozen;
    }
    GateSet closed = self->closed;
    GateSet before = 0;
    do {
        before = closed;
        self->each = futures_behind(self->futures, closed);
        self->threat = (Footprint){0};
        for (uint32_t thread = 0; thread < count; thread++) {
            if (is_free(self, thread)) {
                footprint_merge(&self->threat, future_of(self, thread));
            }
        }
        closed = still_closed(self, closed);
    } while (release_waiters(self) || closed != before);
}

static void assess_threat_roughly(Persistence *self, uint32_t frozen) {
    self->threat = (Footprint){0};
    for (uint32_t thread = 0; thread < self->world->thread_count; thread++) {
        LocationId location = world_location(self->world, thread);
        if (thread != frozen && location != NO_ID) {
            footprint_merge(&self->threat, &self->open_futures[location].does);
        }
    }
}

/* Whether `other` can do some of `minds` whatever gates are closed. */
static bool surely_disturbs(const Persistence *self, uint32_t other, const Footprint *minds) {
    LocationId own = world_location(self->world, other);
    return own != NO_ID && footprints_meet(minds, &self->sure_futures[own].does) &&
           !world_place(self->world, own)->is_join;
}

static bool is_surely_disturbed(const Persistence *self, uint32_t thread, const Footprint *minds) {
    for (uint32_t other = self->world->thread_count; other-- > 0;) {
        if (other != thread && surely_disturbs(self, other, minds)) {
            return true;
        }
    }
    return false;
}

bool persistence_is_private(Persistence *self, uint32_t thread) {
    return footprint_is_empty(concerns_of(self->concerns, thread));
}

const bool *persistence_private_variables(const Persistence *self) {
    return self->footprints->is_private;
}

bool persistence_is_alone(Persistence *self, uint32_t thread, const Step *last) {
    const Footprints *footprints = self->footprints;
    LocationId location = world_location(self->world, thread);
    Footprint minds = *concerns_of(self->concerns, thread);
    bool is_join = world_place(self->world, location)->is_join;
    self->is_threat_stale |=
        !last || last->kind == STEP_CREATE ||
        (self->is_threat_sharp &&
         footprints_meet(&footprints->steps[last->id].does, &footprints->unblocking));
    if (footprint_is_empty(&minds)) {
        return true;
    }
    if (self->is_threat_stale) {
        if (is_surely_disturbed(self, thread, &minds)) {
            return false;
        }
        assess_threat_roughly(self, thread);
        self->is_threat_stale = self->is_threat_sharp = false;
    }
    if (is_join || (!self->is_threat_sharp && footprints_meet(&minds, &self->threat))) {
        survey(self);
        self->members[thread].is_frozen = true;
        assess_threat(self);
        self->is_threat_sharp = true;
    }
    return is_join ? !can_disturb_join(self, thread) : !footprints_meet(&minds, &self->threat);
}

static bool disturbs_frozen_join(const Persistence *self, uint32_t thread) {
    if (!footprint_has(future_of(self, thread), DEED_FINISH)) {
        return false;
    }
    for (uint32_t other = 0; other < self->world->thread_count; other++) {
        const Member *member = &self->members[other];
        if (member->is_frozen && (member->awaited == thread || member->awaited == SEVERAL)) {
            return true;
        }
    }
    return false;
}

/* Freezes threads, from `seed` on, until they are a persistent set. Returns how many of them can
 * move, and gives up when that reaches `limit`. */
static uint32_t grow(Persistence *self, uint32_t seed, const bool *movers, uint32_t limit) {
    const World *world = self->world;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        self->members[thread].is_frozen = thread == seed;
    }
    Footprint minds = *concerns_of(self->concerns, seed);
    bool has_join = self->members[seed].awaited != NOBODY;
    uint32_t size = 1;
    for (bool has_grown = true; has_grown && size < limit;) {
        has_grown = false;
        assess_threat(self);
        for (uint32_t thread = 0; thread < world->thread_count && size < limit; thread++) {
            if (is_free(self, thread) && (footprints_meet(&minds, future_of(self, thread)) ||
                                          (has_join && disturbs_frozen_join(self, thread)))) {
                self->members[thread].is_frozen = has_grown = true;
                has_join |= self->members[thread].awaited != NOBODY;
                footprint_merge(&minds, concerns_of(self->concerns, thread));
                size += movers[thread];
            }
        }
    }
    return size;
}

/* A shortcut: whether every persistent set with this seed holds every mover. */
static bool drags_in_all(const Persistence *self, uint32_t seed, const bool *movers) {
    const Footprint *minds = concerns_of(self->concerns, seed);
    for (uint32_t other = 0; other < self->world->thread_count; other++) {
        if (other != seed && movers[other] && !surely_disturbs(self, other, minds)) {
            return false;
        }
    }
    return true;
}

bool persistence_choose(Persistence *self, const bool *movers, const bool *seeds, bool *chosen) {
    uint32_t count = self->world->thread_count;
    uint32_t mover_count = 0;
    for (uint32_t thread = 0; thread < count; thread++) {
        mover_count += movers[thread];
    }
    if (mover_count < 2) {
        return false;
    }
    uint32_t best = mover_count;
    for (uint32_t seed = 0, tried = 0; seed < count && best > 1 && tried < MAX_SEEDS; seed++) {
        if (!seeds[seed] || drags_in_all(self, seed, movers)) {
            continue;
        }
        if (tried++ == 0) {
            survey(self);
        }
        uint32_t size = grow(self, seed, movers, best);
        for (uint32_t thread = 0; size < best && thread < count; thread++) {
            chosen[thread] = self->members[thread].is_frozen;
        }
        best = MIN(best, size);
    }
    return best < mover_count;
}
