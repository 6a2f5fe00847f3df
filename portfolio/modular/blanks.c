/* A field of fresh objects starts arbitrary, which spoils every fact about all its cells. But if no
 * cell is read before it is written, the start does not matter, and may be taken as 0.
 *
 * That is so if the field is indexed only by fresh numbers and by constants whose cells nobody
 * uses, and a new object's cell, which is *blank*, is written before it is read or shared. */
#include "portfolio/modular/analysis.h"
#include "portfolio/modular/facts/forms.h"

static bool trace(const Analysis *analysis, Term value, GPtrArray *sources);

static bool trace_step(const Analysis *analysis, const Step *step, VariableId id,
                       GPtrArray *sources) {
    bool is_traced = true;
    for (uint32_t i = 0; !step_is_probe(step) && i < step->assignment_count; i++) {
        is_traced &= step->assignments[i].variable != id ||
                     trace(analysis, step->assignments[i].value, sources);
    }
    for (uint32_t i = 0; step->kind == STEP_CREATE && i < step->argument_count; i++) {
        is_traced &= program_routine(analysis->program, step->started)->parameters[i] != id ||
                     trace(analysis, step->arguments[i], sources);
    }
    for (uint32_t i = 0; i < step->result_count; i++) {
        is_traced &= step->results[i] != id;
    }
    return is_traced;
}

static bool trace_variable(const Analysis *analysis, VariableId id, GPtrArray *sources) {
    const Program *program = analysis->program;
    const Variable *variable = program_variable(program, id);
    if (variable_is_input(variable)) {
        return variable->kind == VARIABLE_FRESH;
    }
    bool is_traced =
        (variable->kind == VARIABLE_LOCAL && !model_reads_start(analysis->model, id)) ||
        (variable->initial != NULL && trace(analysis, variable->initial, sources));
    for (StepId step = 0; is_traced && step < program->steps->len; step++) {
        is_traced = trace_step(analysis, program_step(program, step), id, sources);
    }
    return is_traced;
}

/* Lists the constants and variables that the value may be a copy of; false if it may be more. */
static bool trace(const Analysis *analysis, Term value, GPtrArray *sources) {
    enum { MAX_SOURCES = 400 };
    if (g_ptr_array_find(sources, value, NULL) || sources->len == MAX_SOURCES) {
        return sources->len < MAX_SOURCES;
    }
    g_ptr_array_add(sources, (gpointer)value);
    const Term *parts = value->arguments;
    switch (value->kind) {
    case TERM_CONSTANT: return true;
    case TERM_VARIABLE: return trace_variable(analysis, value->symbol.variable, sources);
    case TERM_FILLED:
    case TERM_SELECT: return trace(analysis, parts[0], sources);
    case TERM_STORE:
        return trace(analysis, parts[0], sources) && trace(analysis, parts[2], sources);
    case TERM_CHOICE:
        return trace(analysis, parts[1], sources) && trace(analysis, parts[2], sources);
    default: return false;
    }
}

typedef struct {
    Term field;
    bool is_found;
} Search;

static void find_use_as_whole(Term term, void *context) {
    Search *search = context;
    for (uint32_t i = 0; i < term->arity; i++) {
        search->is_found |= is_version_of(term->arguments[i], search->field) &&
                            !is_version_of(term, search->field) && term->kind != TERM_SELECT;
    }
}

static bool is_used_by_cells(const Action *action, Term field) {
    Search search = {field, false};
    for (guint i = 0; i < action->terms->len; i++) {
        term_walk(action->terms->pdata[i], NULL, find_use_as_whole, &search);
    }
    for (guint i = 0; i < action->arguments->len; i++) {
        search.is_found |= action->arguments->pdata[i] != NULL &&
                           is_version_of(action->arguments->pdata[i], field);
    }
    for (guint i = 0; i < action->targets->len; i++) {
        search.is_found |=
            (action->targets->pdata[i] == field) != is_version_of(action->values->pdata[i], field);
    }
    return !search.is_found;
}

/* What the index may be a copy of; NULL if it may be anything. */
static const GPtrArray *sources_of(const Analysis *analysis, Term index) {
    gpointer known = NULL;
    if (!g_hash_table_lookup_extended(analysis->sources, index, NULL, &known)) {
        g_autoptr(GPtrArray) sources = g_ptr_array_new();
        known = trace(analysis, index, sources) ? g_steal_pointer(&sources) : NULL;
        g_hash_table_insert(analysis->sources, (gpointer)index, known);
    }
    return known;
}

static bool has_fresh_source(const Analysis *analysis, const GPtrArray *sources) {
    for (guint i = 0; i < sources->len; i++) {
        Term source = sources->pdata[i];
        if (source->kind == TERM_VARIABLE &&
            model_variable(analysis->model, source)->kind == VARIABLE_FRESH) {
            return true;
        }
    }
    return false;
}

static void consider(Analysis *analysis, Term field) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (StepId id = 0; id < analysis->program->steps->len; id++) {
        const Action *action = &analysis->model->actions[id];
        bool is_used =
            g_ptr_array_find(action->reads, field, NULL) || action_value(action, field) != field;
        if (is_used && !is_used_by_cells(action, field)) {
            return;
        }
        for (guint i = 0; is_used && i < action->cells->len; i++) {
            Term cell = action->cells->pdata[i];
            if (is_version_of(cell->arguments[0], field)) {
                const GPtrArray *own = sources_of(analysis, cell->arguments[1]);
                if (own == NULL) {
                    return;
                }
                g_ptr_array_extend(sources, (GPtrArray *)own, NULL, NULL);
            }
        }
    }
    if (!has_fresh_source(analysis, sources)) {
        return;
    }
    Resource *resource = claims_resource(analysis->claims, field);
    resource->admits[CLAIM_BLANK] = true;
    resource->sources = g_steal_pointer(&sources);
    g_ptr_array_add(analysis->fields, (gpointer)field);
}

void blanks_find(Analysis *analysis) {
    for (VariableId id = 0; id < analysis->program->variables->len; id++) {
        const Variable *variable = program_variable(analysis->program, id);
        if (analysis->model->is_relevant[id] && variable->kind == VARIABLE_SHARED &&
            variable->sort == sort_array_of(SORT_INTEGER) && variable->initial == NULL &&
            variable->role == ROLE_NONE && variable->low <= 0 && variable->high >= 0) {
            consider(analysis, model_term(analysis->model, id));
        }
    }
}

static void give_up(Analysis *analysis, Term field) {
    claims_resource(analysis->claims, field)->admits[CLAIM_BLANK] = false;
    analysis->must_restart = true;
}

static Term key_of(const Analysis *analysis, const Claim *blank) {
    return analysis->claims->items[blank->slot].keys[0];
}

void blanks_take(Analysis *analysis, State *state, Term fresh, ClaimSet name) {
    for (guint i = 0; i < analysis->fields->len; i++) {
        Term field = analysis->fields->pdata[i];
        const Resource *resource = claims_resource(analysis->claims, field);
        if (resource->admits[CLAIM_BLANK] && g_ptr_array_find(resource->sources, fresh, NULL)) {
            ClaimSet blank = name == 0 ? 0
                                       : claims_intern(analysis->claims, CLAIM_BLANK, field,
                                                       __builtin_ctzll(name));
            if ((blank & ~state->claims) == 0) {
                give_up(analysis, field);
            }
            state->claims |= blank;
        }
    }
}

ClaimSet blanks_filled(const Analysis *analysis, const State *state, const Action *action) {
    ClaimSet filled = 0;
    for (ClaimSet rest = claims_select(analysis->claims, state->claims, CLAIM_BLANK, NULL);
         rest != 0; rest &= rest - 1) {
        const Claim *blank = claims_first(analysis->claims, rest);
        Term key = facts_normalise(state->facts, key_of(analysis, blank));
        for (Term value = action_value(action, blank->resource); value->kind == TERM_STORE;
             value = value->arguments[0]) {
            filled |= facts_normalise(state->facts, value->arguments[1]) == key
                          ? claims_only_first(rest)
                          : 0;
        }
    }
    return filled;
}

void blanks_check_secrecy(Analysis *analysis, State *state) {
    const Claims *claims = analysis->claims;
    for (ClaimSet rest = claims_select(claims, state->claims, CLAIM_BLANK, NULL); rest != 0;
         rest &= rest - 1) {
        const Claim *blank = claims_first(claims, rest);
        if (claims_select(claims, state->claims, CLAIM_SECRET,
                          claims->items[blank->slot].resource) == 0) {
            give_up(analysis, blank->resource);
            state->claims &= ~claims_only_first(rest);
        }
    }
}

/* Whether the action may depend on the cell when its index is `object`. */
static bool may_use(const Analysis *analysis, const State *state, const Action *action, Term cell,
                    Term object) {
    Term unknown = analysis->claims->offended[0];
    g_autoptr(Facts) facts = facts_copy(state->facts);
    facts_assume(facts, term_equal(cell->arguments[1], object));
    Term guard = facts_normalise(facts, replace_part(action->guard, cell, unknown));
    bool does = has_part(guard, unknown);
    facts_assume(facts, does ? term_true() : guard);
    for (guint i = 0; !does && i < action->terms->len; i++) {
        does = has_part(
            facts_normalise(facts, replace_part(action->terms->pdata[i], cell, unknown)), unknown);
    }
    return does && !facts_refute(facts, guard, analysis->effort->proof_depth) &&
           !facts_are_refuted(facts, UINT64_MAX, 0);
}

void blanks_check_reads(Analysis *analysis, const State *state, const Action *action) {
    for (guint i = 0; i < analysis->fields->len * action->cells->len; i++) {
        Term field = analysis->fields->pdata[i / action->cells->len];
        Term cell = action->cells->pdata[i % action->cells->len];
        const Resource *resource = claims_resource(analysis->claims, field);
        if (!resource->admits[CLAIM_BLANK] || !is_version_of(cell->arguments[0], field)) {
            continue;
        }
        bool offends = false;
        const GPtrArray *sources = sources_of(analysis, cell->arguments[1]);
        for (guint j = 0; !offends && j < sources->len; j++) {
            Term source = sources->pdata[j];
            offends = term_is_constant(source) && may_use(analysis, state, action, cell, source);
        }
        for (ClaimSet rest = claims_select(analysis->claims, state->claims, CLAIM_BLANK, field);
             !offends && rest != 0; rest &= rest - 1) {
            offends = may_use(analysis, state, action, cell,
                              key_of(analysis, claims_first(analysis->claims, rest)));
        }
        if (offends) {
            give_up(analysis, field);
        }
    }
}
