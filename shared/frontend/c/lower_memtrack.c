/* valid-memtrack. A pointer that is overwritten first moves into a temporary, so that a block can
 * be lost in just one way: a temporary that is no longer needed is cleared. Each such step gets a
 * probe, whose guard says what must at least be true for a block to be lost there. */
#include "shared/frontend/c/lowering.h"
#include "shared/program/liveness.h"

/* How many other variables a guard asks whether they hold the same pointer. */
enum { MAX_OTHER_HOLDERS = 12 };

static const char *const MESSAGE = "the last pointer to a block is lost";

bool may_hold_block(const Lowering *lowering, const Targets *targets) {
    for (unsigned i = 0; i < targets->count && is_asked(lowering, PROPERTY_VALID_MEMTRACK); i++) {
        if (objects_family(&lowering->objects, targets->items[i].site)->has_heap) {
            return true;
        }
    }
    return false;
}

void add_holder(Lowering *lowering, Holder holder) {
    if (holder.targets == NULL || may_hold_block(lowering, holder.targets)) {
        g_array_append_val(lowering->holders, holder);
    }
}

void drop_pointer(Lowering *lowering, Term object, const Targets *targets) {
    if (!may_hold_block(lowering, targets)) {
        return;
    }
    Storage storage = {.name = "dropped", .owner = lowering->routine, .frame = lowering->op->frame};
    VariableId dropped = new_integer(lowering, storage, 0, NUMBER_MAX);
    program_variable(lowering->program, dropped)->initial = term_integer(0);
    add_holder(lowering, (Holder){dropped, object == NULL ? NULL : targets, OBJECT_NONE, true});
    assign(lowering, dropped, object == NULL ? term_integer(0) : object);
}

typedef struct {
    Lowering *lowering;
    Liveness *liveness;
    const Holder **holders; /* by variable */
    GPtrArray *variables;   /* the holders that are no temporaries */
} Tracker;

Term is_live_block(Lowering *lowering, const Targets *targets, Term object) {
    Term is_live = term_false();
    for (unsigned i = 0; i < targets->count; i = targets_next_site(targets, i)) {
        SiteId site = targets->items[i].site;
        const Family *family = objects_family(&lowering->objects, site);
        if (family->has_heap) {
            Term is_here =
                family->is_dynamic ? term_not(term_is(object, 0)) : term_is(object, site);
            Term is_on_heap = term_is(read_record(lowering, site, object, RECORD_IS_ON_HEAP), 1);
            is_live = term_or(is_live, family->has_other ? is_here : term_and(is_here, is_on_heap));
        }
    }
    return is_live;
}

static bool is_root_in_scope(const Lowering *lowering, const Holder *holder, LocationId at) {
    const Variable *variable = program_variable(lowering->program, holder->variable);
    FrameId frame = g_array_index(lowering->variable_frames, FrameId, holder->variable);
    return holder->object == OBJECT_NONE && variable->sort == SORT_INTEGER &&
           (variable->kind == VARIABLE_SHARED || variable->routine == lowering->routine) &&
           (frame == NO_ID ||
            flat_is_within(lowering->flat, location_facts(lowering, at)->frame, frame));
}

static void exclude_holder(const Tracker *tracker, const Holder *dying, const Holder *other,
                           GPtrArray *conditions) {
    if (other->targets != NULL && conditions->len <= MAX_OTHER_HOLDERS &&
        targets_share_site(dying->targets, other->targets)) {
        const Program *program = tracker->lowering->program;
        Term is_same = term_equal(program_term(program, dying->variable),
                                  program_term(program, other->variable));
        g_ptr_array_add(conditions, (void *)term_not(is_same));
    }
}

/* Nothing is lost if the pointer is to no live block, or if a root still holds it. */
static Term may_lose_block(const Tracker *tracker, const Holder *dying, LocationId at) {
    Lowering *lowering = tracker->lowering;
    if (dying->targets == NULL) {
        return term_true();
    }
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    g_ptr_array_add(conditions,
                    (void *)is_live_block(lowering, dying->targets,
                                          program_term(lowering->program, dying->variable)));
    uint32_t count = 0;
    const VariableId *live = liveness_at(tracker->liveness, at, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (tracker->holders[live[i]] != NULL && tracker->holders[live[i]]->is_temporary) {
            exclude_holder(tracker, dying, tracker->holders[live[i]], conditions);
        }
    }
    for (unsigned i = tracker->variables->len; i-- > 0;) {
        if (is_root_in_scope(lowering, tracker->variables->pdata[i], at)) {
            exclude_holder(tracker, dying, tracker->variables->pdata[i], conditions);
        }
    }
    return term_all(conditions->len, (const Term *)conditions->pdata);
}

static bool dies(const Tracker *tracker, VariableId id, const Step *step) {
    return tracker->holders[id] != NULL && tracker->holders[id]->is_temporary &&
           !liveness_has(tracker->liveness, step->to, id);
}

/* Clears those of the variables that die in the step, and returns when that may lose a block. */
static Term clear_dying(const Tracker *tracker, const Step *step, const VariableId *ids,
                        uint32_t count) {
    Term may_lose = term_false();
    for (uint32_t i = 0; i < count; i++) {
        if (dies(tracker, ids[i], step)) {
            assign(tracker->lowering, ids[i], term_integer(0));
            may_lose =
                term_or(may_lose, may_lose_block(tracker, tracker->holders[ids[i]], step->to));
        }
    }
    return may_lose;
}

static void follow_with_clearing(const Tracker *tracker, StepId id) {
    Lowering *lowering = tracker->lowering;
    const Step step = *program_step(lowering->program, id);
    const Op op = {.frame = location_facts(lowering, step.to)->frame, .position = step.position};
    lowering->op = &op;
    lowering->routine = program_location(lowering->program, step.from)->routine;
    uint32_t count = 0;
    const VariableId *live = liveness_at(tracker->liveness, step.from, &count);
    Term may_lose = term_or(clear_dying(tracker, &step, live, count),
                            clear_dying(tracker, &step, step.writes, step.write_count));
    if (lowering->assignments->len > 0) {
        lowering->here = new_location(lowering, LOCATION_PLAIN);
        program_step(lowering->program, id)->to = lowering->here;
        add_probe(lowering,
                  (Step){.kind = STEP_FAIL,
                         .guard = may_lose,
                         .assignments = (const Assignment *)(void *)lowering->assignments->data,
                         .assignment_count = lowering->assignments->len,
                         .violated = PROPERTY_VALID_MEMTRACK,
                         .message = MESSAGE});
        add_move(lowering, step.to, NULL, NULL);
    }
    lowering->op = NULL;
}

void complete_memtrack(Lowering *lowering) {
    Program *program = lowering->program;
    if (lowering->holders->len == 0) {
        return;
    }
    program_seal(program);
    g_autofree const Holder **holders = g_new0(const Holder *, program->variables->len);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    Tracker tracker = {lowering, liveness_new(program), holders, variables};
    for (unsigned i = 0; i < lowering->holders->len; i++) {
        Holder *holder = &g_array_index(lowering->holders, Holder, i);
        holders[holder->variable] = holder;
        if (!holder->is_temporary) {
            g_ptr_array_add(variables, holder);
        }
    }
    for (StepId id = 0, count = program->steps->len; id < count; id++) {
        if (!step_is_probe(program_step(program, id))) {
            follow_with_clearing(&tracker, id);
        }
    }
    liveness_free(tracker.liveness);
    for (unsigned i = 0; i < lowering->holders->len; i++) {
        const Holder *holder = &g_array_index(lowering->holders, Holder, i);
        program_variable(program, holder->variable)->role = ROLE_POINTER;
        program_variable(program, holder->variable)->object = holder->object;
    }
}
