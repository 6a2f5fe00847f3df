/* The stack of a recursive frame: an array for each variable that is needed after a call. Which
 * those are is known only when all else has been lowered. */
#include "shared/frontend/c/lowering.h"
#include "shared/program/liveness.h"

typedef struct {
    Lowering *lowering;
    GHashTable *stacks; /* (frame, variable) -> its array + 1; for variable NO_ID, the depth */
} Stacks;

void lower_frame_move(Lowering *lowering) {
    const Op *op = lowering->op;
    FrameMove move = {lowering->here, new_location(lowering, LOCATION_PLAIN), op->target, op->other,
                      op->kind == OP_PUSH};
    g_array_append_val(lowering->frame_moves, move);
    add_move(lowering, move.to, NULL, NULL);
    lowering->here = move.to;
}

static const Holder *holder_of(const Lowering *lowering, VariableId variable) {
    for (unsigned i = 0; i < lowering->holders->len; i++) {
        if (g_array_index(lowering->holders, Holder, i).variable == variable) {
            return &g_array_index(lowering->holders, Holder, i);
        }
    }
    return NULL;
}

/* The value of a cell that holds nothing: it must be in range. */
static Term filler(const Variable *variable) {
    return term_integer(CLAMP(0, variable->low, variable->high));
}

static VariableId new_stack(Lowering *lowering, RoutineId routine, VariableId saved) {
    Variable model = {.name = "call depth", .low = 0, .high = NUMBER_MAX};
    if (saved != NO_ID) {
        model = *program_variable(lowering->program, saved);
    }
    g_autofree char *name = g_strconcat(saved == NO_ID ? "" : "saved ", model.name, NULL);
    Storage storage = {name, false, routine, NO_ID, saved != NO_ID};
    VariableId id = new_integer(lowering, storage, model.low, model.high);
    program_variable(lowering->program, id)->initial =
        saved == NO_ID ? filler(&model) : term_filled(filler(&model));
    if (holder_of(lowering, saved) != NULL) {
        add_holder(lowering, (Holder){id, NULL, OBJECT_NONE, false});
    }
    return id;
}

static VariableId stack_of(Stacks *stacks, FrameId frame, VariableId saved) {
    gint64 key = (gint64)(((uint64_t)frame << 32) | saved);
    VariableId id = GPOINTER_TO_UINT(g_hash_table_lookup(stacks->stacks, &key)) - 1;
    if (id == NO_ID) {
        id = new_stack(stacks->lowering, flat_frame(stacks->lowering->flat, frame)->thread, saved);
        g_hash_table_insert(stacks->stacks, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(id + 1));
    }
    return id;
}

/* The frame's variables that are read after the call, or that keep a block reachable. */
static GArray *saved_variables(const Lowering *lowering, const Liveness *liveness,
                               const FrameMove *pop, uint32_t variable_count) {
    GArray *saved = g_array_new(false, false, sizeof(VariableId));
    for (VariableId id = 0; id < variable_count; id++) {
        FrameId frame = g_array_index(lowering->variable_frames, FrameId, id);
        if (frame == NO_ID || !flat_is_within(lowering->flat, frame, pop->frame)) {
            continue;
        }
        const Holder *holder = holder_of(lowering, id);
        if (liveness_has(liveness, pop->to, id) || (holder != NULL && !holder->is_temporary)) {
            g_array_append_val(saved, id);
        }
    }
    return saved;
}

static Step *step_of(const Lowering *lowering, const FrameMove *move) {
    return program_step(lowering->program,
                        program_location(lowering->program, move->from)->first_step);
}

static void complete_move(Stacks *stacks, const FrameMove *move, const GArray *saved,
                          int32_t call) {
    Lowering *lowering = stacks->lowering;
    Program *program = lowering->program;
    VariableId depth = stack_of(stacks, move->frame, NO_ID);
    Term new_depth = term_add(program_term(program, depth), term_integer(move->is_push ? 1 : -1));
    Term top = move->is_push ? program_term(program, depth) : new_depth;
    assign(lowering, depth, new_depth);
    for (unsigned i = 0; i < saved->len; i++) {
        VariableId id = g_array_index(saved, VariableId, i);
        VariableId stack = stack_of(stacks, move->frame, id);
        if (!move->is_push) {
            assign(lowering, id, term_select(program_term(program, stack), top));
        } else if (holder_of(lowering, id) != NULL && !holder_of(lowering, id)->is_temporary) {
            assign(lowering, id, term_integer(0));
        }
        assign_at(lowering, stack, &top, 1,
                  move->is_push ? program_term(program, id)
                                : filler(program_variable(program, id)));
    }
    Step *step = step_of(lowering, move);
    step->assignment_count = lowering->assignments->len;
    step->assignments = program_keep(program, lowering->assignments->data,
                                     step->assignment_count * sizeof(Assignment));
    step->call = is_asked(lowering, PROPERTIES_LIVENESS) ? call : 0;
    g_array_set_size(lowering->assignments, 0);
}

/* Liveness as if each recursive call could also change nothing, which is what saving must bring
 * about. The steps that pass over the calls are never taken. The calls themselves stay, as they
 * read their arguments after the push. */
static Liveness *liveness_across_calls(Lowering *lowering) {
    const GArray *moves = lowering->frame_moves;
    for (unsigned i = 0; i < moves->len; i += 2) {
        program_add_step(lowering->program, &(Step){.from = g_array_index(moves, FrameMove, i).from,
                                                    .to = g_array_index(moves, FrameMove, i + 1).to,
                                                    .guard = term_false()});
    }
    program_seal(lowering->program);
    return liveness_new(lowering->program);
}

void complete_frame_moves(Lowering *lowering) {
    const GArray *moves = lowering->frame_moves;
    if (moves->len == 0) {
        return;
    }
    Liveness *liveness = liveness_across_calls(lowering);
    uint32_t variable_count = lowering->program->variables->len;
    g_autoptr(GHashTable) table = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Stacks stacks = {lowering, table};
    for (unsigned i = 0; i < moves->len; i += 2) {
        const FrameMove *push = &g_array_index(moves, FrameMove, i);
        const FrameMove *pop = &g_array_index(moves, FrameMove, i + 1);
        g_assert(push->is_push && !pop->is_push && push->call == pop->call);
        g_autoptr(GArray) saved = saved_variables(lowering, liveness, pop, variable_count);
        complete_move(&stacks, push, saved, (int32_t)(i / 2) + 1);
        complete_move(&stacks, pop, saved, -(int32_t)(i / 2) - 1);
    }
    liveness_free(liveness);
}
