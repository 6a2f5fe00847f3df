/* Claims on fresh numbers, which name objects. The thread that draws one has its *name*, and may
 * hand that to a child. The number is also its *secret*, until it may have been stored or passed.
 */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

/* Visits the terms whose value may become that of `term`, or of one of its cells. */
static void visit_sources(Term term, TermVisitor visit, void *context) {
    static Memo seen;
    uint32_t walk = memo_start(&seen);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (g_ptr_array_add(open, (gpointer)term); open->len > 0;) {
        term = g_ptr_array_steal_index(open, open->len - 1);
        if (term->sort == SORT_BOOLEAN || term->variable_mask == 0 ||
            memo_find(&seen, walk, term) != NULL) {
            continue;
        }
        memo_keep(&seen, walk, term, "");
        if (term->kind == TERM_VARIABLE) {
            visit(term, context);
        }
        for (uint32_t i = 0; i < term->arity; i++) {
            if (i != 1 || (term->kind != TERM_SELECT && term->kind != TERM_STORE)) {
                g_ptr_array_add(open, (gpointer)term->arguments[i]);
            }
        }
    }
}

typedef struct {
    const Analysis *analysis;
    uint64_t origins;
} Gathering;

static void gather_origins(Term variable, void *context) {
    Gathering *gathering = context;
    const Analysis *analysis = gathering->analysis;
    gathering->origins |= model_is_ghost(analysis->model, variable)
                              ? 0
                              : analysis->origins[variable->symbol.variable];
}

uint64_t fresh_origins(const Analysis *analysis, Term term) {
    Gathering gathering = {analysis, 0};
    visit_sources(term, gather_origins, &gathering);
    return gathering.origins;
}

static bool flow_into(Analysis *analysis, VariableId variable, uint64_t origins) {
    uint64_t before = analysis->origins[variable];
    analysis->origins[variable] |= origins;
    return analysis->origins[variable] != before;
}

/* Follows the program's own steps, not the model's: a number may travel through any variable. */
static bool spread_origins(Analysis *analysis, const Step *step) {
    bool changed = false;
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        const Assignment *assignment = &step->assignments[i];
        changed |=
            flow_into(analysis, assignment->variable, fresh_origins(analysis, assignment->value));
    }
    for (uint32_t i = 0; step->kind == STEP_CREATE && i < step->argument_count; i++) {
        changed |=
            flow_into(analysis, program_routine(analysis->program, step->started)->parameters[i],
                      fresh_origins(analysis, step->arguments[i]));
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        changed |= flow_into(analysis, step->results[i], UINT64_MAX);
    }
    return changed;
}

/* The origins of the numbers that select objects, where a claim can tell two apart. */
static uint64_t origins_of_objects(const Analysis *analysis, const Action *action) {
    uint64_t origins =
        action->step->kind == STEP_ACCESS ? fresh_origins(analysis, action->access.object) : 0;
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (guint i = 0; i < action->targets->len; i++) {
        if (sort_dimensions(((Term)action->targets->pdata[i])->sort) > 0) {
            collect_written_cells(action->targets->pdata[i], action->values->pdata[i], cells);
        }
    }
    for (guint i = 0; i < cells->len; i++) {
        Term object = cell_object(cells->pdata[i]);
        origins |= is_any_index(object) ? 0 : fresh_origins(analysis, object);
    }
    return origins;
}

/* The fresh inputs at whose numbers the array is read, if it changes by stores alone; else none. */
static uint64_t origins_of_indices(const Analysis *analysis, Term array) {
    uint64_t origins = 0;
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        if (!is_version_of(action_value(action, array), array)) {
            return 0;
        }
        for (guint i = 0; i < action->cells->len; i++) {
            Term cell = action->cells->pdata[i];
            origins |= cell_array(cell) == array ? fresh_origins(analysis, cell_object(cell)) : 0;
        }
    }
    return origins;
}

/* Nobody can have stored anything at a number that was not drawn yet. */
static void find_untouched_cells(Analysis *analysis, Term array) {
    Term initial = model_variable(analysis->model, array)->initial;
    uint64_t origins =
        initial == NULL || initial->kind != TERM_FILLED ? 0 : origins_of_indices(analysis, array);
    for (VariableId id = 0; origins != 0 && id < analysis->program->variables->len; id++) {
        Term fresh = model_term(analysis->model, id);
        if (model_variable(analysis->model, fresh)->kind == VARIABLE_FRESH &&
            (origins & fresh->variable_mask) != 0) {
            Term cell = replace_part(any_cell(array), any_index(0), fresh);
            Resource *resource = claims_resource(analysis->claims, fresh);
            Term is_untouched = term_equal(cell, same_cell_of(initial, cell));
            resource->novelty = resource->novelty == NULL
                                    ? is_untouched
                                    : term_and(resource->novelty, is_untouched);
        }
    }
}

void fresh_find(Analysis *analysis) {
    const Program *program = analysis->program;
    bool changed = false;
    for (VariableId id = 0; id < program->variables->len; id++) {
        if (program_variable(program, id)->kind == VARIABLE_FRESH) {
            changed |= flow_into(analysis, id, term_variable_bit(id));
        }
    }
    uint64_t objects = 0;
    while (changed) {
        changed = false;
        for (StepId id = 0; id < program->steps->len; id++) {
            changed |= spread_origins(analysis, program_step(program, id));
            objects |= origins_of_objects(analysis, &analysis->model->actions[id]);
        }
    }
    for (VariableId id = 0; objects != 0 && id < program->variables->len; id++) {
        Term variable = model_term(analysis->model, id);
        if (sort_dimensions(variable->sort) > 0 && analysis->model->is_relevant[id] &&
            model_is_shared(analysis->model, variable)) {
            find_untouched_cells(analysis, variable);
        }
        if (program_variable(program, id)->kind == VARIABLE_FRESH &&
            (objects & term_variable_bit(id)) != 0) {
            claims_resource(analysis->claims, model_term(analysis->model, id))->admits[CLAIM_NAME] =
                true;
        }
    }
}

/* No object that the state speaks of has the new number. */
static void assume_new(State *state, Term fresh) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (uint32_t i = 0; i < state->facts->count; i++) {
        collect_cells(state->facts->items[i].form, cells);
    }
    for (guint i = 0; i < cells->len; i++) {
        Term object = cell_object(cells->pdata[i]);
        if (!mentions_any_index(object) && !has_part(object, fresh)) {
            facts_assume(state->facts, term_not(term_equal(object, fresh)));
        }
    }
}

void fresh_take(Analysis *analysis, State *state, const Action *action) {
    for (guint i = 0; i < action->reads->len; i++) {
        Term fresh = action->reads->pdata[i];
        if (model_variable(analysis->model, fresh)->kind != VARIABLE_FRESH) {
            continue;
        }
        facts_bound(state->facts, fresh, (Interval){FIRST_FRESH, NUMBER_MAX});
        if (!claims_admit(analysis->claims, fresh, CLAIM_NAME)) {
            blanks_take(analysis, state, fresh, 0);
            continue;
        }
        assume_new(state, fresh);
        Term novelty = claims_resource(analysis->claims, fresh)->novelty;
        facts_assume(state->facts, novelty != NULL ? novelty : term_true());
        ClaimSet name = claims_intern(analysis->claims, CLAIM_NAME, fresh, 0);
        claims_grant(analysis->claims, state, name, &fresh);
        state->claims |= name == 0 ? 0 : claims_intern(analysis->claims, CLAIM_SECRET, fresh, 0);
        blanks_take(analysis, state, fresh, name);
    }
}

/* A secret is in no shared place, but perhaps in its own object. */
void fresh_assume_secrecy(const Analysis *analysis, State *state, const Action *action) {
    const Claims *claims = analysis->claims;
    for (ClaimSet rest = claims_select(claims, state->claims, CLAIM_SECRET, NULL); rest != 0;
         rest &= rest - 1) {
        Term fresh = claims_first(claims, rest)->resource;
        Term key =
            claims_first(claims, claims_select(claims, state->claims, CLAIM_NAME, fresh))->keys[0];
        for (guint i = 0; i < action->cells->len; i++) {
            Term cell = action->cells->pdata[i];
            if (cell_array(cell) != NULL && model_is_shared(analysis->model, cell_array(cell)) &&
                fresh_origins(analysis, cell) != 0) {
                facts_assume(state->facts, term_implies(term_equal(cell, key),
                                                        term_equal(cell_object(cell), key)));
            }
        }
    }
}

/* Whether the value may be the number that is claimed, or hold it. */
static bool may_be(const Analysis *analysis, const State *state, Term value, const Claim *name) {
    return (fresh_origins(analysis, value) & name->resource->variable_mask) != 0 &&
           (value->sort != SORT_INTEGER ||
            (value->kind != TERM_VARIABLE && value->kind != TERM_SELECT) ||
            !facts_refute(state->facts, term_equal(value, name->keys[0]), 0));
}

static bool may_leak_into(const Analysis *analysis, const State *state, Term variable, Term value,
                          const Claim *name) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    collect_written_cells(variable, value, cells);
    for (guint i = 0; i < cells->len; i++) {
        Term cell = cells->pdata[i];
        bool is_own = cell != variable && facts_normalise(state->facts, cell_object(cell)) ==
                                              facts_normalise(state->facts, name->keys[0]);
        Term stored = same_cell_of(value, cell);
        if (!is_own && (mentions_any_index(cell)
                            ? (fresh_origins(analysis, stored) & name->resource->variable_mask) != 0
                            : may_be(analysis, state, stored, name))) {
            return true;
        }
    }
    return false;
}

/* What goes into a variable that the model leaves out never comes back to one that it keeps. */
static bool may_leak(const Analysis *analysis, const State *state, const Action *action,
                     const Claim *name) {
    for (guint i = 0; i < action->targets->len; i++) {
        Term target = action->targets->pdata[i];
        if (model_is_shared(analysis->model, target) &&
            may_leak_into(analysis, state, target, action->values->pdata[i], name)) {
            return true;
        }
    }
    return false;
}

ClaimSet fresh_give_up(const Analysis *analysis, const State *state, const Action *action,
                       ClaimSet *handed_over) {
    const Claims *claims = analysis->claims;
    bool ends = program_location(analysis->program, action->step->to)->kind == LOCATION_FINISHED;
    ClaimSet lost = 0;
    for (ClaimSet names = claims_select(claims, state->claims, CLAIM_NAME, NULL); names != 0;
         names &= names - 1) {
        const Claim *name = claims_first(claims, names);
        ClaimSet secret = claims_select(claims, state->claims, CLAIM_SECRET, name->resource);
        bool leaks = secret != 0 && (ends || may_leak(analysis, state, action, name));
        for (guint i = 0; i < action->arguments->len; i++) {
            Term argument = action->arguments->pdata[i];
            if (argument != NULL && may_be(analysis, state, argument, name)) {
                leaks = true;
                *handed_over |= claims_only_first(names);
            }
        }
        lost |= leaks ? secret : 0;
    }
    return lost;
}

static bool is_in_a_local(const Analysis *analysis, const Facts *facts, Term key) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    facts_collect_variables(facts, variables);
    key = facts_normalise(facts, key);
    for (guint i = 0; i < variables->len; i++) {
        Term variable = variables->pdata[i];
        if (model_variable(analysis->model, variable)->kind == VARIABLE_LOCAL &&
            !model_is_ghost(analysis->model, variable) && facts_normalise(facts, variable) == key) {
            return true;
        }
    }
    return false;
}

ClaimSet fresh_forgotten(const Analysis *analysis, const State *state) {
    const Claims *claims = analysis->claims;
    ClaimSet forgotten = 0;
    for (ClaimSet names = claims_select(claims, state->claims, CLAIM_NAME, NULL); names != 0;
         names &= names - 1) {
        const Claim *name = claims_first(claims, names);
        if (!is_in_a_local(analysis, state->facts, name->keys[0])) {
            forgotten |= claims_only_first(names) |
                         claims_select(claims, state->claims, CLAIM_SECRET, name->resource);
        }
    }
    return forgotten;
}
