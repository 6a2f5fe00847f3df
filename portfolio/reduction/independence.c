#include "portfolio/reduction/independence.h"

/* What steps read and write, as a filter: variables share bits, and control has two of its own.
 * Steps whose footprints do not clash are independent. */
typedef struct {
    uint64_t reads, writes;
} Footprint;

enum { VARIABLE_BITS = 62 };
#define FINISHED_THREADS (UINT64_C(1) << 62U) /* written by a join, read by finishing */
#define ATOMIC_SECTION (UINT64_C(1) << 63U)   /* written around atomic locations, read by all */
#define CONTROL (FINISHED_THREADS | ATOMIC_SECTION)

struct Independence {
    const Program *program;
    Footprint *of_step;
    Footprint *of_location; /* of the steps that leave it, without probes */
    uint64_t *variable_bit; /* 0 unless the variable is shared, and some step writes it */
    uint64_t certain;       /* the bits that stand for one thing only */
};

static bool is_kind(const Program *program, LocationId location, LocationKind kind) {
    return location != NO_ID && program_location(program, location)->kind == kind;
}

/* Whether the step, or the thread that it starts, arrives at a location of this kind. */
static bool arrives_at(const Program *program, const Step *step, LocationKind kind) {
    return is_kind(program, step->to, kind) ||
           (step->kind == STEP_CREATE &&
            is_kind(program, program_routine(program, step->started)->entry, kind));
}

bool step_touches_atomic_location(const Program *program, const Step *step) {
    return is_kind(program, step->from, LOCATION_ATOMIC) ||
           arrives_at(program, step, LOCATION_ATOMIC);
}

static void assign_bits(Independence *independence) {
    const Program *program = independence->program;
    unsigned count = 0;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        for (uint32_t i = 0; i < step->write_count; i++) {
            uint64_t *bit = &independence->variable_bit[step->writes[i]];
            if (*bit == 0 && program_variable(program, step->writes[i])->kind == VARIABLE_SHARED) {
                *bit = UINT64_C(1) << (count % VARIABLE_BITS);
                independence->certain &= count++ < VARIABLE_BITS ? UINT64_MAX : ~*bit;
            }
        }
    }
}

static uint64_t bits_of(const Independence *independence, const VariableId *list, uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        bits |= independence->variable_bit[list[i]];
    }
    return bits;
}

static Footprint footprint_of(const Independence *independence, const Step *step) {
    const Program *program = independence->program;
    Footprint footprint = {bits_of(independence, step->reads, step->read_count) | ATOMIC_SECTION,
                           bits_of(independence, step->writes, step->write_count)};
    footprint.reads |= arrives_at(program, step, LOCATION_FINISHED) ? FINISHED_THREADS : 0;
    footprint.writes |= step->kind == STEP_JOIN ? FINISHED_THREADS : 0;
    footprint.writes |= step_touches_atomic_location(program, step) ? ATOMIC_SECTION : 0;
    return footprint;
}

Independence *independence_new(const Program *program) {
    Independence *independence = g_new(Independence, 1);
    *independence = (Independence){program, g_new0(Footprint, program->steps->len),
                                   g_new0(Footprint, program->locations->len),
                                   g_new0(uint64_t, program->variables->len), UINT64_MAX};
    assign_bits(independence);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        independence->of_step[id] = footprint_of(independence, step);
        if (!step_is_probe(step)) {
            independence->of_location[step->from].reads |= independence->of_step[id].reads;
            independence->of_location[step->from].writes |= independence->of_step[id].writes;
        }
    }
    return independence;
}

void independence_free(Independence *independence) {
    g_free(independence->of_step);
    g_free(independence->of_location);
    g_free(independence->variable_bit);
    g_free(independence);
}

static uint64_t clash(Footprint first, Footprint second) {
    return (first.writes & (second.reads | second.writes)) | (first.reads & second.writes);
}

static bool writes_any(const Independence *independence, const Step *step, const VariableId *list,
                       uint32_t count) {
    for (uint32_t i = 0, j = 0; i < step->write_count && j < count;) {
        VariableId written = step->writes[i];
        if (written == list[j] && independence->variable_bit[written] != 0) {
            return true;
        }
        i += written <= list[j];
        j += list[j] <= written;
    }
    return false;
}

bool steps_share_data(const Independence *independence, StepId first, StepId second) {
    uint64_t bits = clash(independence->of_step[first], independence->of_step[second]) & ~CONTROL;
    if (bits == 0 || (bits & independence->certain) != 0) {
        return bits != 0;
    }
    const Step *one = program_step(independence->program, first);
    const Step *other = program_step(independence->program, second);
    return writes_any(independence, one, other->writes, other->write_count) ||
           writes_any(independence, one, other->reads, other->read_count) ||
           writes_any(independence, other, one->reads, one->read_count);
}

bool steps_are_independent(const Independence *independence, StepId first, StepId second) {
    return (clash(independence->of_step[first], independence->of_step[second]) & CONTROL) == 0 &&
           !steps_share_data(independence, first, second);
}

static bool location_is_independent(const Independence *independence, LocationId id, StepId step) {
    uint64_t bits = clash(independence->of_location[id], independence->of_step[step]);
    if (bits == 0 || (bits & independence->certain) != 0) {
        return bits == 0;
    }
    const Location *location = program_location(independence->program, id);
    for (StepId own = location->first_step; own < location->first_step + location->step_count;
         own++) {
        if (!step_is_probe(program_step(independence->program, own)) &&
            steps_share_data(independence, own, step)) {
            return false;
        }
    }
    return true;
}

ThreadSet threads_independent_of(const Independence *independence, const LocationId *locations,
                                 ThreadSet threads, StepId step) {
    for (ThreadSet rest = threads; rest;) {
        unsigned thread = thread_set_take(&rest);
        if (!location_is_independent(independence, locations[thread], step)) {
            threads &= ~thread_set_of(thread);
        }
    }
    return threads;
}
