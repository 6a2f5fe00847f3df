/* No block is lost, because each is reachable from a lasting root or from what some thread *keeps*.
 *
 * A thread keeps each block that it allocates, and each whose pointer it overwrites, until it sees
 * the block reachable without that. Meanwhile one of its scalars must lead to the block. So those
 * scalars may come and go freely otherwise, however long the path to a block that they point to. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

enum { MAX_KEPT = 4, LEAST_INDEXED_BLOCK = FIRST_FRESH / 2 };

static const Variable *declaration(const Analysis *analysis, Term variable) {
    return model_variable(analysis->model, variable);
}

static bool is_passing_root(const Variable *variable) {
    return variable->role == ROLE_POINTER && variable->kind == VARIABLE_LOCAL &&
           variable->object == OBJECT_NONE && variable->sort == SORT_INTEGER;
}

static bool is_zero(const Variable *variable) {
    Term value = variable->initial;
    while (value != NULL && value->kind == TERM_FILLED) {
        value = value->arguments[0];
    }
    return value == term_integer(0);
}

/* The first thread's locals last, since it is never joined. */
void anchors_find(Analysis *analysis) {
    const Program *program = analysis->program;
    analysis->may_lose_block = !analysis->model->tracks_blocks;
    g_ptr_array_set_size(analysis->holders, 0);
    for (VariableId id = 0; !analysis->may_lose_block && id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        if (variable->role != ROLE_POINTER && variable->role != ROLE_LIVE_BLOCK) {
            continue;
        }
        bool lasts = variable->kind == VARIABLE_SHARED ||
                     (variable->routine == 0 && program_routine(program, 0)->is_single);
        analysis->may_lose_block |= (!lasts && !is_passing_root(variable)) ||
                                    (variable->role == ROLE_LIVE_BLOCK && !is_zero(variable));
        if (variable->high > 0) {
            g_ptr_array_add(analysis->holders, (gpointer)model_term(analysis->model, id));
        }
    }
}

static bool is_visible(const Analysis *analysis, const Variable *variable) {
    return variable->kind == VARIABLE_SHARED || variable->routine == analysis->routine;
}

/* Whether the object may be a live block, or hold a pointer on the path to one. */
static bool may_matter(const Analysis *analysis, const State *state, Term object) {
    Term matters = term_false();
    for (guint i = 0; i < analysis->holders->len; i++) {
        Term holder = analysis->holders->pdata[i];
        const Variable *variable = declaration(analysis, holder);
        if (variable->object == OBJECT_NONE) {
            continue;
        }
        bool is_indexed = variable->object == OBJECT_INDEXED;
        Term is_this = is_indexed ? term_at_most(term_integer(LEAST_INDEXED_BLOCK), object)
                                  : term_equal(object, term_integer(variable->object));
        Term cell =
            is_indexed ? replace_part(any_cell(holder), any_index(0), object) : any_cell(holder);
        Term is_set = is_visible(analysis, variable) ? term_not(term_equal(cell, term_integer(0)))
                                                     : term_true();
        matters = term_or(matters, term_and(is_this, is_set));
    }
    return !facts_refute(state->facts, matters, analysis->effort->proof_depth);
}

static void keep(Analysis *analysis, State *state, Term object) {
    ClaimSet claim = 0;
    for (unsigned slot = 0; slot < MAX_KEPT && claim == 0; slot++) {
        claim = claims_intern(analysis->claims, CLAIM_KEEP, NULL, slot) & ~state->claims;
    }
    if (claim == 0 || mentions_any_index(object)) {
        analysis->may_lose_block = true;
    } else {
        claims_grant(analysis->claims, state, claim, &object);
    }
}

static void keep_for_change(Analysis *analysis, State *state, Term cell, Term value) {
    const Variable *variable = declaration(analysis, cell_array(cell));
    value = facts_normalise(state->facts, value);
    if (value == facts_normalise(state->facts, cell)) {
        return;
    }
    if (variable->role == ROLE_POINTER) {
        if (may_matter(analysis, state, cell)) {
            keep(analysis, state, cell);
        }
    } else if (value != term_integer(0)) {
        bool is_indexed = variable->object == OBJECT_INDEXED;
        Term object = is_indexed ? cell_object(cell) : term_integer(variable->object);
        analysis->may_lose_block |=
            is_indexed && facts_range(state->facts, object).low < LEAST_INDEXED_BLOCK;
        keep(analysis, state, object);
    }
}

void anchors_take(Analysis *analysis, State *state, const Action *action) {
    for (guint i = 0; !analysis->may_lose_block && i < action->targets->len; i++) {
        Term target = action->targets->pdata[i];
        if (is_passing_root(declaration(analysis, target)) ||
            !g_ptr_array_find(analysis->holders, target, NULL)) {
            continue;
        }
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        collect_written_cells(target, action->values->pdata[i], cells);
        for (guint j = 0; j < cells->len; j++) {
            keep_for_change(analysis, state, cells->pdata[j],
                            same_cell_of(action->values->pdata[i], cells->pdata[j]));
        }
    }
}

/* Says whether the object is new to the list, which holds normal forms. */
static bool reach(const Facts *facts, GPtrArray *reached, Term object) {
    object = facts_normalise(facts, object);
    bool is_new = !mentions_any_index(object) && !g_ptr_array_find(reached, object, NULL);
    if (is_new) {
        g_ptr_array_add(reached, (gpointer)object);
    }
    return is_new;
}

/* Whether the facts show a path to `goal` from a lasting root or one of the objects `reached`. */
static bool is_reached(const Analysis *analysis, const Facts *facts, GPtrArray *reached,
                       Term goal) {
    g_autoptr(GPtrArray) places = g_ptr_array_copy(analysis->holders, NULL, NULL);
    for (uint32_t i = 0; i < facts->count; i++) {
        collect_cells(facts->items[i].form, places);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint i = 0; i < places->len; i++) {
            Term place = places->pdata[i];
            const Variable *variable =
                cell_array(place) == NULL ? NULL : declaration(analysis, cell_array(place));
            if (place->sort != SORT_INTEGER || variable == NULL || variable->role != ROLE_POINTER ||
                is_passing_root(variable) || !is_visible(analysis, variable)) {
                continue;
            }
            Term owner = variable->object == OBJECT_INDEXED
                             ? facts_normalise(facts, cell_object(place))
                             : term_integer(variable->object);
            bool has_owner = variable->object != OBJECT_INDEXED ||
                             facts_estimate(facts, owner).low >= LEAST_INDEXED_BLOCK;
            if (variable->object == OBJECT_NONE ||
                (has_owner && g_ptr_array_find(reached, owner, NULL))) {
                has_grown |= reach(facts, reached, place);
            }
        }
    }
    return g_ptr_array_find(reached, facts_normalise(facts, goal), NULL);
}

ClaimSet anchors_give_up(const Analysis *analysis, const State *state) {
    const Claims *claims = analysis->claims;
    ClaimSet all = claims_select(claims, state->claims, CLAIM_KEEP, NULL);
    ClaimSet kept = all;
    for (ClaimSet rest = all; rest != 0; rest &= rest - 1) {
        Term key = claims_first(claims, rest)->keys[0];
        g_autoptr(GPtrArray) reached = g_ptr_array_new();
        for (ClaimSet others = kept & ~claims_only_first(rest); others != 0; others &= others - 1) {
            reach(state->facts, reached, claims_first(claims, others)->keys[0]);
        }
        if (is_reached(analysis, state->facts, reached, key) || !may_matter(analysis, state, key)) {
            kept &= ~claims_only_first(rest);
        }
    }
    return all & ~kept;
}

ClaimSet anchors_hand_over(const Analysis *analysis, const State *state, const Action *action) {
    ClaimSet handed_over = 0;
    ClaimSet kept = claims_select(analysis->claims, state->claims, CLAIM_KEEP, NULL);
    for (; kept != 0; kept &= kept - 1) {
        Term key = facts_normalise(state->facts, claims_first(analysis->claims, kept)->keys[0]);
        for (guint i = 0; i < action->arguments->len; i++) {
            Term argument = action->arguments->pdata[i];
            VariableId parameter =
                program_routine(analysis->program, action->step->started)->parameters[i];
            if (argument != NULL &&
                is_passing_root(program_variable(analysis->program, parameter)) &&
                facts_normalise(state->facts, argument) == key) {
                handed_over |= claims_only_first(kept);
            }
        }
    }
    return handed_over;
}

/* Whether the thread's scalars lead to all that it keeps. */
static bool holds_all(const Analysis *analysis, const State *state) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    ClaimSet kept = claims_select(analysis->claims, state->claims, CLAIM_KEEP, NULL);
    for (guint i = 0; kept != 0 && i < analysis->holders->len; i++) {
        const Variable *root = declaration(analysis, analysis->holders->pdata[i]);
        if (is_passing_root(root) && is_visible(analysis, root)) {
            reach(state->facts, reached, analysis->holders->pdata[i]);
        }
    }
    while (kept != 0 && is_reached(analysis, state->facts, reached,
                                   claims_first(analysis->claims, kept)->keys[0])) {
        kept &= kept - 1;
    }
    return kept == 0;
}

/* A probe asks about the state after its assignments, so it is followed like a step. */
static bool holds_all_after(Analysis *analysis, const State *reached, const Action *probe) {
    g_autoptr(State) state = transfer_prepare(analysis, reached, probe->aftermath);
    g_autoptr(Bag) cases = bag_new();
    transfer_split(analysis, g_steal_pointer(&state), probe->aftermath, cases);
    bool holds = true;
    for (guint i = 0; holds && i < cases->len; i++) {
        State *after = bag_at(cases, i);
        anchors_take(analysis, after, probe->aftermath);
        transfer_assign(analysis, after, probe->aftermath);
        claims_revoke(analysis->claims, after, anchors_give_up(analysis, after));
        holds = !analysis->may_lose_block && !after->facts->is_contradictory &&
                holds_all(analysis, after);
    }
    return holds;
}

static bool is_orderly(Analysis *analysis, const Location *location, const State *state) {
    bool is = holds_all(analysis, state) &&
              (location->kind != LOCATION_FINISHED || location->routine == 0 ||
               claims_select(analysis->claims, state->claims, CLAIM_KEEP, NULL) == 0);
    for (uint32_t i = 0; is && i < location->step_count; i++) {
        const Action *action = &analysis->model->actions[location->first_step + i];
        is = action->aftermath == NULL || holds_all_after(analysis, state, action);
    }
    return is;
}

bool anchors_hold(Analysis *analysis) {
    bool hold = !analysis->may_lose_block;
    for (LocationId id = 0; hold && id < analysis->program->locations->len; id++) {
        const Location *location = program_location(analysis->program, id);
        analysis->routine = location->routine;
        for (guint i = 0; hold && i < analysis->reached[id]->len; i++) {
            hold = is_orderly(analysis, location, bag_at(analysis->reached[id], i));
        }
    }
    return hold;
}
