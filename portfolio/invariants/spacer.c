#include "portfolio/invariants/spacer.h"

#include "shared/solver/work.h"
#include "shared/solver/z3_bridge.h"

typedef struct {
    const HornSystem *system;
    Z3_context z3;
    Z3_fixedpoint engine;
    Z3_ast_vector kept; /* holds a reference to all that is made here */
    Z3_func_decl *relations;
} Clauses;

static Z3_ast keep(const Clauses *clauses, Z3_ast ast) {
    Z3_ast_vector_push(clauses->z3, clauses->kept, ast);
    return ast;
}

/* Relations must stay as they are, or their solutions could not be read back. */
static void configure(const Clauses *clauses) {
    static const char *const switched_off[] = {"xform.slice", "xform.inline_linear",
                                               "xform.inline_eager", "ctrl_c"};
    Z3_context z3 = clauses->z3;
    Z3_params parameters = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, parameters);
    Z3_params_set_symbol(z3, parameters, Z3_mk_string_symbol(z3, "engine"),
                         Z3_mk_string_symbol(z3, "spacer"));
    for (size_t i = 0; i < G_N_ELEMENTS(switched_off); i++) {
        Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, switched_off[i]), false);
    }
    Z3_fixedpoint_set_params(z3, clauses->engine, parameters);
    Z3_params_dec_ref(z3, parameters);
}

static void declare_relation(Clauses *clauses, uint32_t index) {
    const GPtrArray *parameters = clauses->system->parameters->pdata[index];
    g_autofree Z3_sort *sorts = g_new(Z3_sort, parameters->len + 1);
    for (guint i = 0; i < parameters->len; i++) {
        sorts[i] = z3_from_sort(terms_at(parameters, i)->sort);
    }
    Z3_func_decl relation = Z3_mk_fresh_func_decl(clauses->z3, "node", parameters->len, sorts,
                                                  z3_from_sort(SORT_BOOLEAN));
    keep(clauses, Z3_func_decl_to_ast(clauses->z3, relation));
    Z3_fixedpoint_register_relation(clauses->z3, clauses->engine, relation);
    clauses->relations[index] = relation;
}

/* Adds what the application reads to `variables`. */
static Z3_ast apply_relation(const Clauses *clauses, const Application *application,
                             GPtrArray *variables) {
    const GPtrArray *values = application->arguments;
    g_autofree Z3_ast *arguments = g_new(Z3_ast, values->len + 1);
    for (guint i = 0; i < values->len; i++) {
        term_collect_variables(terms_at(values, i), variables);
        arguments[i] = z3_from_term(terms_at(values, i));
    }
    return keep(clauses, Z3_mk_app(clauses->z3, clauses->relations[application->relation],
                                   values->len, arguments));
}

static Term with_ranges(const Program *program, Term formula, const GPtrArray *variables) {
    for (guint i = 0; i < variables->len; i++) {
        Term variable = terms_at(variables, i);
        const Variable *range = formula_declaration(program, variable);
        if (variable->sort == SORT_INTEGER && range != NULL) {
            formula = term_and(formula, term_within(variable, range->low, range->high));
        }
    }
    return formula;
}

static void add_clause(const Clauses *clauses, const Clause *clause) {
    Z3_context z3 = clauses->z3;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    Z3_ast head = apply_relation(clauses, &clause->conclusion, variables);
    term_collect_variables(clause->guard, variables);
    Z3_ast body = z3_from_term(with_ranges(clauses->system->program, clause->guard, variables));
    for (guint i = 0; i < clause->premises->len; i++) {
        Z3_ast premise =
            apply_relation(clauses, &g_array_index(clause->premises, Application, i), variables);
        body = keep(clauses, Z3_mk_and(z3, 2, (Z3_ast[]){premise, body}));
    }
    Z3_ast rule = keep(clauses, Z3_mk_implies(z3, body, head));
    g_autofree Z3_app *bound = g_new(Z3_app, variables->len + 1);
    for (guint i = 0; i < variables->len; i++) {
        bound[i] = Z3_to_app(z3, z3_from_term(terms_at(variables, i)));
    }
    if (variables->len > 0) {
        rule = keep(clauses, Z3_mk_forall_const(z3, 0, variables->len, bound, 0, NULL, rule));
    }
    Z3_fixedpoint_add_rule(z3, clauses->engine, rule, NULL);
}

static bool read_solution(const Clauses *clauses, GPtrArray *invariants) {
    terms_append(invariants->pdata[RELATION_BAD], term_false());
    for (uint32_t node = RELATION_BAD + 1; node < clauses->system->parameters->len; node++) {
        const GPtrArray *live = clauses->system->parameters->pdata[node];
        Z3_ast lemmas = Z3_fixedpoint_get_cover_delta(clauses->z3, clauses->engine, -1,
                                                      clauses->relations[node]);
        Term invariant = lemmas == NULL ? NULL
                                        : z3_to_term(keep(clauses, lemmas), live->len,
                                                     (const Term *)live->pdata);
        if (invariant == NULL) {
            return false;
        }
        terms_add_conjuncts(invariants->pdata[node], invariant);
    }
    return true;
}

static InvariantStatus solve(const Clauses *clauses, unsigned effort_ms, GPtrArray *invariants) {
    Z3_ast query = keep(clauses, Z3_mk_app(clauses->z3, clauses->relations[RELATION_BAD], 0, NULL));
    z3_interrupt_after(effort_ms, NULL);
    Z3_lbool is_reachable = Z3_fixedpoint_query(clauses->z3, clauses->engine, query);
    z3_interrupt_after(0, NULL);
    work_add(is_reachable == Z3_L_UNDEF ? (uint64_t)effort_ms * 1000000 : WORK_OF_Z3_SOLVER);
    if (is_reachable == Z3_L_TRUE) {
        return INVARIANTS_NONE;
    }
    bool is_found = is_reachable == Z3_L_FALSE && read_solution(clauses, invariants);
    return is_found ? INVARIANTS_FOUND : INVARIANTS_TOO_WEAK;
}

InvariantStatus horn_solve_by_spacer(const HornSystem *system, unsigned effort_ms,
                                     GPtrArray *invariants) {
    Z3_context z3 = z3_context();
    g_autofree Z3_func_decl *relations = g_new(Z3_func_decl, system->parameters->len);
    Clauses clauses = {system, z3, .relations = relations};
    clauses.engine = Z3_mk_fixedpoint(z3);
    Z3_fixedpoint_inc_ref(z3, clauses.engine);
    clauses.kept = Z3_mk_ast_vector(z3);
    Z3_ast_vector_inc_ref(z3, clauses.kept);
    configure(&clauses);
    for (guint i = 0; i < system->parameters->len; i++) {
        declare_relation(&clauses, i);
    }
    for (guint i = 0; i < system->clauses->len; i++) {
        add_clause(&clauses, horn_clause(system, i));
    }
    InvariantStatus status = solve(&clauses, effort_ms, invariants);
    Z3_ast_vector_dec_ref(z3, clauses.kept);
    Z3_fixedpoint_dec_ref(z3, clauses.engine);
    return status;
}

/* A node's relation on its variables, after `effect` if there is one. FLOW_ENTRY has none. */
static Application node_application(const HornSystem *system, uint32_t node, const Effect *effect) {
    uint32_t relation = node - FLOW_BAD;
    const GPtrArray *live = system->parameters->pdata[relation];
    GPtrArray *arguments = g_ptr_array_new();
    for (guint i = 0; i < live->len; i++) {
        terms_append(arguments,
                     effect != NULL ? effect_apply(effect, terms_at(live, i)) : terms_at(live, i));
    }
    return (Application){relation, arguments};
}

static void add_arc(HornSystem *system, const Arc *arc) {
    g_autoptr(GArray) premises = premises_list_new();
    if (arc->from != FLOW_ENTRY) {
        Application source = node_application(system, arc->from, NULL);
        g_array_append_val(premises, source);
    }
    horn_system_add(system, premises, terms_conjunction(arc->effect->guards),
                    node_application(system, arc->to, arc->effect));
}

InvariantStatus invariants_by_spacer(const Flow *flow, unsigned effort_ms, GPtrArray *invariants) {
    g_autoptr(GPtrArray) live = flow_live_variables(flow);
    g_autoptr(HornSystem) system = horn_system_new(flow->program);
    g_autoptr(GPtrArray) by_relation = g_ptr_array_new();
    g_ptr_array_add(by_relation, invariants->pdata[FLOW_BAD]);
    for (uint32_t node = FLOW_BAD + 1; node < flow->node_count; node++) {
        g_ptr_array_add(system->parameters, g_ptr_array_ref(live->pdata[node]));
        g_ptr_array_add(by_relation, invariants->pdata[node]);
    }
    for (guint i = 0; i < flow->arcs->len; i++) {
        if (!flow_arc(flow, i)->is_optional) {
            add_arc(system, flow_arc(flow, i));
        }
    }
    return horn_solve_by_spacer(system, effort_ms, by_relation);
}
