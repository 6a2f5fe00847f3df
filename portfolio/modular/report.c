#include "portfolio/modular/report.h"

#include "portfolio/modular/facts/forms.h"

/* Whether a thread that sees the variable may see another of its name. */
static bool is_ambiguous(const GArray *variables, const Variable *variable) {
    for (guint id = 0; id < variables->len; id++) {
        const Variable *other = &g_array_index(variables, Variable, id);
        if (other != variable && other->name == variable->name && !variable_is_input(other) &&
            (other->kind != VARIABLE_LOCAL || variable->kind != VARIABLE_LOCAL ||
             other->routine == variable->routine)) {
            return true;
        }
    }
    return false;
}

static void append_name(GString *text, Symbol symbol, const void *context) {
    const Model *model = context;
    if (is_any_index(term_variable(symbol, SORT_INTEGER))) {
        g_string_append(text, "*");
        return;
    }
    const Variable *variable = &g_array_index(model->variables, Variable, symbol.variable);
    g_string_append(text, variable->name == NULL ? "" : variable->name);
    if (variable->name == NULL || is_ambiguous(model->variables, variable)) {
        g_string_append_printf(text, "#%u", symbol.variable);
    }
}

static void append_state(GString *text, const Analysis *analysis, const State *state) {
    static const char *const verbs[] = {[CLAIM_LOCK] = "holds",
                                        [CLAIM_SHARE] = "shares",
                                        [CLAIM_TICKET] = "has a ticket of",
                                        [CLAIM_NAME] = "owns the last",
                                        [CLAIM_SECRET] = "hides the last",
                                        [CLAIM_BLANK] = "has yet to write",
                                        [CLAIM_KEEP] = "keeps"};
    g_string_append(text, "   ");
    for (ClaimSet rest = state->claims & ~(COMPANY | CHILD); rest != 0; rest &= rest - 1) {
        const Claim *claim = claims_first(analysis->claims, rest);
        g_string_append_printf(text, " %s ", verbs[claim->kind]);
        term_print(text, claim->resource != NULL ? claim->resource : claim->keys[0], append_name,
                   analysis->model);
        g_string_append_c(text, ';');
    }
    for (uint32_t i = 0; i < state->facts->count; i++) {
        g_string_append_c(text, ' ');
        term_print(text, fact_formula(&state->facts->items[i]), append_name, analysis->model);
        g_string_append_c(text, ';');
    }
    g_string_append_c(text, '\n');
}

static void append_bag(GString *text, const Analysis *analysis, const Bag *bag) {
    for (guint i = 0; i < bag->len; i++) {
        append_state(text, analysis, bag_at(bag, i));
    }
}

char *report_invariants(const Analysis *analysis, bool is_complete) {
    const Program *program = analysis->program;
    GString *text = g_string_new("While several threads run:\n");
    append_bag(text, analysis, invariants_of(analysis, NULL));
    for (guint i = 0; i < analysis->locks->len; i++) {
        const Bag *invariant = invariants_of(analysis, analysis->locks->pdata[i]);
        if (invariant != NULL) {
            g_string_append(text, "While ");
            term_print(text, analysis->locks->pdata[i], append_name, analysis->model);
            g_string_append(text, " is free:\n");
            append_bag(text, analysis, invariant);
        }
    }
    for (LocationId id = 0; id < program->locations->len; id++) {
        const Location *location = program_location(program, id);
        if ((is_complete || location->is_loop_head) && analysis->reached[id]->len > 0) {
            uint32_t line = location->step_count == 0
                                ? 0
                                : program_step(program, location->first_step)->position.line;
            g_string_append_printf(text, "In %s at location %u, line %u:\n",
                                   program_routine(program, location->routine)->name, id, line);
            append_bag(text, analysis, analysis->reached[id]);
        }
    }
    return g_string_free(text, FALSE);
}
