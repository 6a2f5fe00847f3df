#include "shared/simplify/sharing.h"

#include "shared/simplify/edit.h"

typedef enum { USE_NONE, USE_READ, USE_WRITE } UseKind;

typedef struct {
    Situation situation;
    UseKind kind;
    uint32_t next; /* 1 + the index of the variable's next use, or 0 */
} Use;

typedef struct {
    uint32_t first_use; /* as in Use */
    bool is_unsettled;
    /* The last question, which is mostly asked again. */
    bool was_asked;
    Situation asked;
    UseKind answer;
} Users;

struct Sharing {
    const Program *program;
    Overlap *overlap;
    LocationId *alike; /* by location */
    Locks locks;
    Users *users; /* by variable */
    GArray *uses; /* Use */
};

/* A routine has few kinds of location, and the latest kind is the likeliest. */
static void find_alike(Sharing *sharing) {
    const Program *program = sharing->program;
    g_autofree LocationId *latest = g_new(LocationId, program->routines->len);
    g_autofree LocationId *earlier = g_new(LocationId, program->locations->len);
    memset(latest, 0xFF, program->routines->len * sizeof(LocationId));
    for (LocationId id = 0; id < program->locations->len; id++) {
        RoutineId routine = program_location(program, id)->routine;
        LocationId like = latest[routine];
        while (like != NO_ID && !overlap_is_alike(sharing->overlap, id, like)) {
            like = earlier[like];
        }
        if (like == NO_ID) {
            earlier[id] = latest[routine];
            latest[routine] = like = id;
        }
        sharing->alike[id] = like;
    }
}

static Use *use_at(const Sharing *sharing, uint32_t link) {
    return link == 0 ? NULL : &g_array_index(sharing->uses, Use, link - 1);
}

static void add_use(Sharing *sharing, VariableId variable, Situation situation, UseKind kind) {
    if (!is_shared(sharing->program, variable)) {
        return;
    }
    Users *users = &sharing->users[variable];
    users->is_unsettled |= kind == USE_WRITE && !sharing_is_alone(sharing, situation.like);
    for (Use *use = use_at(sharing, users->first_use); use; use = use_at(sharing, use->next)) {
        if (situations_are_equal(use->situation, situation)) {
            use->kind = MAX(use->kind, kind);
            return;
        }
    }
    Use use = {situation, kind, users->first_use};
    g_array_append_val(sharing->uses, use);
    users->first_use = sharing->uses->len;
}

/* A thread that waits for a lock sees nothing that the holder does before it frees the lock. */
static void add_uses(Sharing *sharing, const Step *step) {
    Situation situation = {sharing->alike[step->from], locks_excluded_by(&sharing->locks, step)};
    for (uint32_t i = 0; i < step->read_count; i++) {
        Situation reader = situation;
        if (step->kind == STEP_BLOCKED && sharing->locks.is_lock[step->reads[i]]) {
            reader.locks = lock_set_with(reader.locks, step->reads[i]);
        }
        add_use(sharing, step->reads[i], reader, USE_READ);
    }
    for (uint32_t i = 0; !step_is_probe(step) && i < step->write_count; i++) {
        add_use(sharing, step->writes[i], situation, USE_WRITE);
    }
}

Sharing *sharing_new(const Program *program) {
    Sharing *sharing = g_new(Sharing, 1);
    *sharing = (Sharing){.program = program,
                         .overlap = overlap_new(program),
                         .alike = g_new(LocationId, program->locations->len),
                         .users = g_new0(Users, program->variables->len),
                         .uses = g_array_new(FALSE, FALSE, sizeof(Use))};
    find_alike(sharing);
    sharing->locks = locks_recognise(program, sharing->overlap, sharing->alike);
    for (StepId id = 0; id < program->steps->len; id++) {
        add_uses(sharing, program_step(program, id));
    }
    return sharing;
}

void sharing_free(Sharing *sharing) {
    overlap_free(sharing->overlap);
    locks_clear(&sharing->locks);
    g_free(sharing->alike);
    g_free(sharing->users);
    g_array_unref(sharing->uses);
    g_free(sharing);
}

const Overlap *sharing_overlap(const Sharing *sharing) { return sharing->overlap; }

Situation sharing_situation(const Sharing *sharing, LocationId at) {
    return (Situation){sharing->alike[at], sharing->locks.held[at]};
}

bool sharing_can_coincide(const Sharing *sharing, Situation first, Situation second) {
    return !lock_sets_meet(first.locks, second.locks) &&
           overlap_is_possible(sharing->overlap, first.like, second.like);
}

bool sharing_is_alone(const Sharing *sharing, LocationId at) {
    return overlap_is_alone(sharing->overlap, at);
}

static UseKind use_by_others(Sharing *sharing, LocationId at, VariableId variable) {
    Users *users = &sharing->users[variable];
    Situation situation = sharing_situation(sharing, at);
    if (!users->was_asked || !situations_are_equal(users->asked, situation)) {
        users->was_asked = true;
        users->asked = situation;
        users->answer = USE_NONE;
        for (Use *use = use_at(sharing, users->first_use); use; use = use_at(sharing, use->next)) {
            if (use->kind > users->answer &&
                sharing_can_coincide(sharing, situation, use->situation)) {
                users->answer = use->kind;
            }
        }
    }
    return users->answer;
}

bool sharing_is_stable(Sharing *sharing, LocationId at, VariableId variable) {
    return use_by_others(sharing, at, variable) != USE_WRITE;
}

bool sharing_is_unseen(Sharing *sharing, LocationId at, VariableId variable) {
    return use_by_others(sharing, at, variable) == USE_NONE;
}

bool sharing_is_settled(const Sharing *sharing, VariableId variable) {
    return !sharing->users[variable].is_unsettled;
}

bool sharing_is_private(Sharing *sharing, LocationId at, const Step *step) {
    bool is_private = true;
    for (uint32_t i = 0; is_private && i < step->read_count; i++) {
        is_private = sharing_is_stable(sharing, at, step->reads[i]);
    }
    for (uint32_t i = 0; is_private && !step_is_probe(step) && i < step->write_count; i++) {
        is_private = sharing_is_unseen(sharing, at, step->writes[i]);
    }
    return is_private;
}

bool sharing_rewrites_lock(const Sharing *sharing, const Step *step) {
    bool does = false;
    for (uint32_t i = 0; i < step->write_count; i++) {
        does |= lock_set_has(sharing->locks.held[step->from], step->writes[i]) &&
                lock_set_has(sharing->locks.held[step->to], step->writes[i]);
    }
    return does;
}
