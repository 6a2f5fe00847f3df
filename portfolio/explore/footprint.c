#include "portfolio/explore/footprint.h"

enum { DEED_BITS = 64 * FOOTPRINT_WORDS - DEED_COUNT };

/* A variable has two deeds, and a region four; the lowest bit tells a write. */
enum { WRITES = 1, IS_ATOMIC = 2 };

typedef struct {
    Footprints *footprints;
    const Program *program;
    uint32_t *deeds;     /* by variable: its first, or NO_ID if no two threads can disagree on it */
    bool *is_written;    /* by variable */
    GHashTable *regions; /* to the first deed, plus 1 */
    uint32_t deed_count;
} Builder;

static void add(Footprint *footprint, unsigned deed) {
    footprint->words[deed / 64] |= UINT64_C(1) << (deed % 64);
}

static void add_data_deed(Footprint *footprint, uint32_t first, unsigned variant) {
    if (first != NO_ID) {
        add(footprint, DEED_COUNT + (first + variant) % DEED_BITS);
    }
}

static void note_users(const Program *program, const VariableId *variables, uint32_t count,
                       RoutineId routine, RoutineId *sole_users, bool *is_contested) {
    for (uint32_t i = 0; i < count; i++) {
        RoutineId *user = &sole_users[variables[i]];
        is_contested[variables[i]] |=
            !program_routine(program, routine)->is_single || (*user != 0 && *user != routine + 1);
        *user = routine + 1;
    }
}

static void number_variables(Builder *builder) {
    const Program *program = builder->program;
    g_autofree RoutineId *sole_users = g_new0(RoutineId, program->variables->len + 1);
    g_autofree bool *is_contested = g_new0(bool, program->variables->len + 1);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        RoutineId routine = program_location(program, step->from)->routine;
        note_users(program, step->reads, step->read_count, routine, sole_users, is_contested);
        note_users(program, step->writes, step->write_count, routine, sole_users, is_contested);
        for (uint32_t i = 0; i < step->write_count; i++) {
            builder->is_written[step->writes[i]] = true;
        }
    }
    for (VariableId id = 0; id < program->variables->len; id++) {
        builder->deeds[id] = NO_ID;
        if (program_variable(program, id)->kind == VARIABLE_SHARED && is_contested[id] &&
            builder->is_written[id]) {
            builder->deeds[id] = builder->deed_count;
            builder->deed_count += 2;
        }
        builder->footprints->is_private[id] =
            builder->deeds[id] == NO_ID && !variable_is_input(program_variable(program, id));
    }
}

static void add_access(Builder *builder, const Access *access, Footprint *does, Footprint *minds) {
    gpointer region = GUINT_TO_POINTER(access->region);
    if (!g_hash_table_contains(builder->regions, region)) {
        g_hash_table_insert(builder->regions, region, GUINT_TO_POINTER(builder->deed_count + 1));
        builder->deed_count += 4;
    }
    uint32_t first = GPOINTER_TO_UINT(g_hash_table_lookup(builder->regions, region)) - 1;
    unsigned own = (access->is_write ? WRITES : 0U) | (access->is_atomic ? IS_ATOMIC : 0U);
    add_data_deed(does, first, own);
    for (unsigned other = 0; other < 4; other++) {
        if (((own | other) & WRITES) && !(own & other & IS_ATOMIC)) {
            add_data_deed(minds, first, other);
        }
    }
}

static void add_data(const Builder *builder, const Step *step, Footprint *does, Footprint *minds) {
    for (uint32_t i = 0; i < step->read_count; i++) {
        add_data_deed(does, builder->deeds[step->reads[i]], 0);
        add_data_deed(minds, builder->deeds[step->reads[i]], WRITES);
    }
    for (uint32_t i = 0; !step_is_probe(step) && i < step->write_count; i++) {
        add_data_deed(does, builder->deeds[step->writes[i]], WRITES);
        add_data_deed(minds, builder->deeds[step->writes[i]], WRITES);
        add_data_deed(minds, builder->deeds[step->writes[i]], 0);
    }
}

/* A memtrack probe reads every pointer, even the locals of other threads. */
static void add_tracking(const Program *program, const Step *step, Footprint *does,
                         Footprint *minds) {
    if (!(program->properties & PROPERTY_VALID_MEMTRACK)) {
        return;
    }
    bool moves_pointer = step->kind == STEP_CREATE || step->kind == STEP_JOIN;
    for (uint32_t i = 0; !step_is_probe(step) && i < step->write_count; i++) {
        moves_pointer |= program_variable(program, step->writes[i])->role != ROLE_NONE;
    }
    if (moves_pointer) {
        add(does, DEED_MOVE_POINTER);
        add(minds, DEED_TRACK_POINTERS);
    }
    if (step->kind == STEP_FAIL && (step->violated & PROPERTY_VALID_MEMTRACK)) {
        add(does, DEED_TRACK_POINTERS);
        add(minds, DEED_MOVE_POINTER);
    }
}

static void add_control(const Program *program, const Step *step, Footprint *does,
                        Footprint *minds) {
    LocationKind target =
        step_is_probe(step) ? LOCATION_PLAIN : program_location(program, step->to)->kind;
    add(does, DEED_ANY);
    if (step->kind == STEP_CREATE) {
        add(does, DEED_CREATE);
        LocationId entry = program_routine(program, step->started)->entry;
        if (program_location(program, entry)->kind == LOCATION_ATOMIC) {
            add(minds, DEED_ANY);
        }
    }
    if (step->kind == STEP_JOIN) {
        add(does, DEED_JOIN);
        add(minds, DEED_JOIN);
        add(minds, DEED_CREATE);
    }
    if (target == LOCATION_FINISHED) {
        add(does, DEED_FINISH);
    }
    if (target == LOCATION_ATOMIC) {
        add(minds, DEED_ANY);
    }
    if (step_is_probe(step) ||
        (step->kind == STEP_JOIN && (program->properties & PROPERTY_NO_DEADLOCK))) {
        add(does, DEED_CHECK);
    }
}

static void describe_step(Builder *builder, const Step *step) {
    Footprints *footprints = builder->footprints;
    Footprint *does = &footprints->steps[step->id].does;
    Footprint *minds = &footprints->minds[step->id];
    /* A deadlock needs every thread blocked, so no single thread's wait is a deed of its own. */
    Footprint unused = {0};
    add_data(builder, step, step->kind == STEP_BLOCKED ? &unused : does, minds);
    add_control(builder->program, step, does, minds);
    add_tracking(builder->program, step, does, minds);
    if (step->kind == STEP_ACCESS) {
        add_access(builder, &step->access, does, minds);
    }
    if (step->kind == STEP_JOIN) {
        add_data(builder, step, &unused, &footprints->unblocking);
    }
}

/* False if the condition depends on anything that could change unnoticed. */
static bool find_openers(const Builder *builder, Term condition, Footprint *opened_by) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(condition, variables);
    for (guint i = 0; i < variables->len; i++) {
        VariableId id = ((Term)variables->pdata[i])->symbol.variable;
        if (program_variable(builder->program, id)->kind != VARIABLE_SHARED ||
            (builder->is_written[id] && builder->deeds[id] == NO_ID)) {
            return false;
        }
        add_data_deed(opened_by, builder->deeds[id], WRITES);
    }
    return variables->len > 0;
}

static bool is_only_move(const Program *program, const Step *step) {
    const Location *location = program_location(program, step->from);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *other = program_step(program, location->first_step + i);
        if (other != step && !step_is_probe(other)) {
            return false;
        }
    }
    return true;
}

/* Only conditions that a step waits for, or tests and changes, are worth a gate. */
static void add_gate(const Builder *builder, const Step *step, Term condition) {
    Footprints *footprints = builder->footprints;
    Conduct *conduct = &footprints->steps[step->id];
    unsigned index = 0;
    while (index < footprints->gate_count && footprints->gates[index].condition != condition) {
        index++;
    }
    if (index == footprints->gate_count) {
        Gate gate = {.condition = condition};
        if (index == MAX_GATES || !find_openers(builder, condition, &gate.opened_by) ||
            !(footprints_meet(&gate.opened_by, &conduct->does) ||
              is_only_move(builder->program, step))) {
            return;
        }
        footprints->gates[footprints->gate_count++] = gate;
        footprint_merge(&footprints->unblocking, &gate.opened_by);
    }
    conduct->gates |= UINT64_C(1) << index;
}

static void find_gates(const Builder *builder, const Step *step) {
    if (step_is_probe(step) || term_is_constant(step->guard)) {
        return;
    }
    bool is_conjunction = step->guard->kind == TERM_AND;
    for (uint32_t i = 0; i < (is_conjunction ? step->guard->arity : 1); i++) {
        add_gate(builder, step, is_conjunction ? step->guard->arguments[i] : step->guard);
    }
}

Footprints *footprints_new(const Program *program) {
    Footprints *footprints = g_new0(Footprints, 1);
    footprints->program = program;
    footprints->steps = g_new0(Conduct, program->steps->len + 1);
    footprints->minds = g_new0(Footprint, program->steps->len + 1);
    footprints->is_private = g_new(bool, program->variables->len + 1);
    add(&footprints->unblocking, DEED_CREATE);
    add(&footprints->unblocking, DEED_JOIN);
    g_autofree uint32_t *deeds = g_new(uint32_t, program->variables->len + 1);
    g_autofree bool *is_written = g_new0(bool, program->variables->len + 1);
    g_autoptr(GHashTable) regions = g_hash_table_new(NULL, NULL);
    Builder builder = {footprints, program, deeds, is_written, regions, 0};
    number_variables(&builder);
    for (StepId id = 0; id < program->steps->len; id++) {
        describe_step(&builder, program_step(program, id));
        find_gates(&builder, program_step(program, id));
    }
    return footprints;
}

static bool is_private(const Footprints *footprints, Term condition) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(condition, variables);
    for (guint i = 0; i < variables->len; i++) {
        if (!footprints->is_private[((Term)variables->pdata[i])->symbol.variable]) {
            return false;
        }
    }
    return true;
}

Term footprints_private_guard(const Footprints *footprints, const Step *step) {
    bool is_conjunction = step->guard->kind == TERM_AND;
    Term guard = term_true();
    for (uint32_t i = 0; i < (is_conjunction ? step->guard->arity : 1); i++) {
        Term conjunct = is_conjunction ? step->guard->arguments[i] : step->guard;
        guard = is_private(footprints, conjunct) ? term_and(guard, conjunct) : guard;
    }
    return guard;
}

void footprints_free(Footprints *footprints) {
    g_free(footprints->steps);
    g_free(footprints->minds);
    g_free(footprints->is_private);
    g_free(footprints);
}
