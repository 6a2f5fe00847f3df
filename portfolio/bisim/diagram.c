#include "portfolio/bisim/diagram.h"

#include "portfolio/bisim/cells.h"

enum {
    MAX_CONTROL_VALUES = 256,
    MAX_CHOICES_IN_LINK = 12,
    MAX_RULES = 200000,
    MAX_SUITED_STEPS = 200
};

static bool has_few_values(const Program *program, Term variable) {
    const Variable *range = formula_declaration(program, variable);
    return variable->sort == SORT_BOOLEAN || (range != NULL && range->low != NUMBER_MIN &&
                                              range->high < range->low + MAX_CONTROL_VALUES);
}

bool diagram_is_input(const Diagram *diagram, Term variable) {
    const Variable *declared = formula_declaration(diagram->program, variable);
    return variable->symbol.version != 0 || (declared != NULL && variable_is_input(declared));
}

bool diagram_is_data(const Diagram *diagram, Term variable) {
    return !diagram_is_input(diagram, variable) && !has_few_values(diagram->program, variable);
}

GPtrArray *diagram_data_in(const Diagram *diagram, Term term) {
    GPtrArray *data = g_ptr_array_new();
    term_collect_variables(term, data);
    for (guint i = data->len; i-- > 0;) {
        if (!diagram_is_data(diagram, terms_at(data, i))) {
            g_ptr_array_remove_index(data, i);
        }
    }
    return data;
}

Term diagram_source(const Diagram *diagram, const Link *rule, Term variable) {
    g_autoptr(GPtrArray) data = diagram_data_in(diagram, link_apply(rule, variable));
    return data->len == 0 ? NULL : terms_at(data, 0);
}

/* The condition of some choice in a value for data; or NULL. */
static Term open_choice(const Diagram *diagram, const Link *link) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    for (uint32_t i = 0; i < link->change_count && choices->len == 0; i++) {
        if (diagram_is_data(diagram, link->changes[i].variable)) {
            terms_add_subterms(choices, link->changes[i].value, TERM_CHOICE);
        }
    }
    return choices->len == 0 ? NULL : terms_at(choices, choices->len - 1)->arguments[0];
}

static Link link_in_case(Diagram *diagram, Link link, Term condition, bool holds) {
    Change *changes = g_memdup2(link.changes, link.change_count * sizeof(Change));
    g_ptr_array_add(diagram->storage, changes);
    for (uint32_t i = 0; i < link.change_count; i++) {
        changes[i].value = formula_replace(changes[i].value, condition, term_boolean(holds));
    }
    link.changes = changes;
    link.guard = term_and(link.guard, holds ? condition : term_not(condition));
    return link;
}

static bool is_plain_change(const Diagram *diagram, const Change *change) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(change->value, variables);
    for (guint i = 0; i < variables->len; i++) {
        Term read = terms_at(variables, i);
        if (diagram_is_input(diagram, read) ||
            (diagram_is_data(diagram, read) && variables->len > 1)) {
            return false;
        }
    }
    return true;
}

/* Adds a rule for each outcome of the link's choices; returns what is wrong with them, or NULL. */
static const char *add_rules(Diagram *diagram, Link link, unsigned choices) {
    if (term_is_false(link.guard)) {
        return NULL;
    }
    if (choices > MAX_CHOICES_IN_LINK || diagram->rules->len > MAX_RULES) {
        return "incomplete: the transition diagram is too large";
    }
    Term condition = open_choice(diagram, &link);
    if (condition != NULL) {
        const char *fault =
            add_rules(diagram, link_in_case(diagram, link, condition, true), choices + 1);
        return fault != NULL
                   ? fault
                   : add_rules(diagram, link_in_case(diagram, link, condition, false), choices + 1);
    }
    for (uint32_t i = 0; i < link.change_count; i++) {
        if (diagram_is_data(diagram, link.changes[i].variable) &&
            !is_plain_change(diagram, &link.changes[i])) {
            return "incomplete: an assignment is no constant, copy or function of one variable";
        }
    }
    g_array_append_val(diagram->rules, link);
    return NULL;
}

static const char *find_variables(Diagram *diagram, const GArray *links) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < links->len; i++) {
        const Link *link = links_at(links, i);
        term_collect_variables(link->guard, all);
        for (uint32_t j = 0; j < link->change_count; j++) {
            terms_add(all, link->changes[j].variable);
            term_collect_variables(link->changes[j].value, all);
        }
    }
    for (guint i = 0; i < all->len; i++) {
        if (sort_dimensions(terms_at(all, i)->sort) > 0) {
            return "incomplete: an array is too large for a transition diagram";
        }
        if (!diagram_is_input(diagram, terms_at(all, i))) {
            terms_append(diagram->variables, terms_at(all, i));
        }
    }
    return NULL;
}

static bool commute(Term first, Term second, Solver *solver) {
    static const int trials[] = {0, 1, -3, 7, 1000};
    Term differ = term_not(term_equal(formula_replace(first, function_argument(), second),
                                      formula_replace(second, function_argument(), first)));
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        if (term_is_true(formula_replace(differ, function_argument(), term_integer(trials[i])))) {
            return false;
        }
    }
    return term_is_false(differ) || solver == NULL ||
           solver_check(solver, 1, &differ) == SOLVER_UNSAT;
}

typedef struct {
    GHashTable *parents;   /* a forest of variables, one tree for each family */
    GHashTable *functions; /* from the root of a tree to the list of the family's functions */
} Families;

static Term family_of(const Families *families, Term variable) {
    while (g_hash_table_contains(families->parents, variable)) {
        variable = g_hash_table_lookup(families->parents, variable);
    }
    return variable;
}

static void join_families(Families *families, Term first, Term second) {
    if (family_of(families, first) != family_of(families, second)) {
        g_hash_table_insert(families->parents, (gpointer)family_of(families, first),
                            (gpointer)family_of(families, second));
    }
}

/* False if it does not commute with the family's others. */
static bool add_function(Families *families, Term variable, Term function, Solver *solver) {
    Term family = family_of(families, variable);
    if (!g_hash_table_contains(families->functions, family)) {
        g_hash_table_insert(families->functions, (gpointer)family, g_ptr_array_new());
    }
    GPtrArray *functions = g_hash_table_lookup(families->functions, family);
    if (terms_have(functions, function)) {
        return true;
    }
    for (guint i = 0; i < functions->len; i++) {
        if (!commute(function, terms_at(functions, i), solver)) {
            return false;
        }
    }
    terms_append(functions, function);
    return true;
}

static const char *check_functions(Diagram *diagram, Solver *solver) {
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Families families = {parents, functions};
    g_autoptr(GArray) applied = g_array_new(false, false, sizeof(Change));
    for (guint i = 0; i < diagram->rules->len; i++) {
        const Link *rule = links_at(diagram->rules, i);
        for (uint32_t j = 0; j < rule->change_count; j++) {
            Change change = rule->changes[j];
            Term source = diagram_is_data(diagram, change.variable)
                              ? diagram_source(diagram, rule, change.variable)
                              : NULL;
            if (source != NULL) {
                join_families(&families, change.variable, source);
                change.value = formula_replace(change.value, source, function_argument());
                g_array_append_val(applied, change);
            }
        }
    }
    for (guint i = 0; i < applied->len; i++) {
        const Change *change = &g_array_index(applied, Change, i);
        diagram->has_function |= change->value != function_argument();
        if (!add_function(&families, change->variable, change->value, solver)) {
            return "incomplete: the program's functions do not commute";
        }
    }
    return NULL;
}

Diagram *diagram_new(const Program *program, const GArray *links, Solver *solver,
                     const char **reason) {
    g_autoptr(Diagram) diagram = g_new(Diagram, 1);
    *diagram = (Diagram){program, g_array_new(false, false, sizeof(Link)), g_ptr_array_new(),
                         .storage = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GArray) scalar = links_with_cells(program, links, diagram->storage);
    *reason = find_variables(diagram, scalar);
    for (guint i = 0; i < scalar->len && *reason == NULL; i++) {
        Link link = *links_at(scalar, i);
        link.label = i;
        *reason = add_rules(diagram, link, 0);
    }
    *reason = *reason != NULL ? *reason : check_functions(diagram, solver);
    return *reason == NULL ? g_steal_pointer(&diagram) : NULL;
}

void diagram_free(Diagram *diagram) {
    g_array_unref(diagram->rules);
    g_ptr_array_unref(diagram->variables);
    g_ptr_array_unref(diagram->storage);
    g_free(diagram);
}

bool program_suits_diagram(const Program *program) {
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    bool has_loop = false;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        bool is_in_loop = program_location(program, step->from)->is_in_loop;
        if (id == MAX_SUITED_STEPS || (step->kind == STEP_CREATE && is_in_loop)) {
            return false;
        }
        has_loop |= is_in_loop;
        Change *changes = g_new(Change, step->assignment_count);
        g_ptr_array_add(storage, changes);
        for (uint32_t i = 0; i < step->assignment_count; i++) {
            changes[i] = (Change){program_term(program, step->assignments[i].variable),
                                  step->assignments[i].value};
        }
        Link link = {
            .guard = step->guard, .changes = changes, .change_count = step->assignment_count};
        g_array_append_val(links, link);
    }
    const char *reason = NULL;
    g_autoptr(Diagram) diagram = has_loop ? diagram_new(program, links, NULL, &reason) : NULL;
    return diagram != NULL && diagram->has_function;
}
