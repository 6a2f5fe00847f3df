#include "portfolio/invariants/spacer.h"

#include "shared/solver/z3_bridge.h"

typedef struct {
    const Flow *flow;
    Z3_context z3;
    Z3_fixedpoint engine;
    Z3_ast_vector kept;      /* holds a reference to all that is made here */
    GPtrArray *live;         /* by node: the arguments of its relation */
    Z3_func_decl *relations; /* by node */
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

static void declare_relation(Clauses *clauses, uint32_t node) {
    const GPtrArray *live = clauses->live->pdata[node];
    g_autofree Z3_sort *sorts = g_new(Z3_sort, live->len + 1);
    for (guint i = 0; i < live->len; i++) {
        sorts[i] = z3_from_sort(terms_at(live, i)->sort);
    }
    Z3_func_decl relation =
        Z3_mk_fresh_func_decl(clauses->z3, "node", live->len, sorts, z3_from_sort(SORT_BOOLEAN));
    keep(clauses, Z3_func_decl_to_ast(clauses->z3, relation));
    Z3_fixedpoint_register_relation(clauses->z3, clauses->engine, relation);
    clauses->relations[node] = relation;
}

/* The node's relation on its variables, after `effect` if there is one. Adds what it reads. */
static Z3_ast apply_relation(const Clauses *clauses, uint32_t node, const Effect *effect,
                             GPtrArray *variables) {
    const GPtrArray *live = clauses->live->pdata[node];
    g_autofree Z3_ast *arguments = g_new(Z3_ast, live->len + 1);
    for (guint i = 0; i < live->len; i++) {
        Term value = effect != NULL ? effect_apply(effect, terms_at(live, i)) : terms_at(live, i);
        term_collect_variables(value, variables);
        arguments[i] = z3_from_term(value);
    }
    return keep(clauses, Z3_mk_app(clauses->z3, clauses->relations[node], live->len, arguments));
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

static void add_clause(const Clauses *clauses, const Arc *arc) {
    Z3_context z3 = clauses->z3;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    Z3_ast head = apply_relation(clauses, arc->to, arc->effect, variables);
    Term guard = terms_conjunction(arc->effect->guards);
    term_collect_variables(guard, variables);
    Z3_ast body = z3_from_term(with_ranges(clauses->flow->program, guard, variables));
    if (arc->from != FLOW_ENTRY) {
        Z3_ast source = apply_relation(clauses, arc->from, NULL, variables);
        body = keep(clauses, Z3_mk_and(z3, 2, (Z3_ast[]){source, body}));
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
    terms_append(invariants->pdata[FLOW_BAD], term_false());
    for (uint32_t node = FLOW_BAD + 1; node < clauses->flow->node_count; node++) {
        const GPtrArray *live = clauses->live->pdata[node];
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
    Z3_ast query = apply_relation(clauses, FLOW_BAD, NULL, NULL);
    z3_interrupt_after(effort_ms, NULL);
    Z3_lbool is_reachable = Z3_fixedpoint_query(clauses->z3, clauses->engine, query);
    z3_interrupt_after(0, NULL);
    if (is_reachable == Z3_L_TRUE) {
        return INVARIANTS_NONE;
    }
    bool is_found = is_reachable == Z3_L_FALSE && read_solution(clauses, invariants);
    return is_found ? INVARIANTS_FOUND : INVARIANTS_TOO_WEAK;
}

InvariantStatus invariants_by_spacer(const Flow *flow, unsigned effort_ms, GPtrArray *invariants) {
    Z3_context z3 = z3_context();
    g_autoptr(GPtrArray) live = flow_live_variables(flow);
    g_autofree Z3_func_decl *relations = g_new(Z3_func_decl, flow->node_count);
    Clauses clauses = {flow, z3, .live = live, .relations = relations};
    clauses.engine = Z3_mk_fixedpoint(z3);
    Z3_fixedpoint_inc_ref(z3, clauses.engine);
    clauses.kept = Z3_mk_ast_vector(z3);
    Z3_ast_vector_inc_ref(z3, clauses.kept);
    configure(&clauses);
    for (uint32_t node = FLOW_BAD; node < flow->node_count; node++) {
        declare_relation(&clauses, node);
    }
    for (guint i = 0; i < flow->arcs->len; i++) {
        if (!flow_arc(flow, i)->is_optional) {
            add_clause(&clauses, flow_arc(flow, i));
        }
    }
    InvariantStatus status = solve(&clauses, effort_ms, invariants);
    Z3_ast_vector_dec_ref(z3, clauses.kept);
    Z3_fixedpoint_dec_ref(z3, clauses.engine);
    return status;
}
