#include "portfolio/termination/argument.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/rule_json.h"
#include "portfolio/ranking/support.h"
#include "shared/message/term_json.h"

enum {
    MAX_SUPPORTED_LINKS = 20000,
    MAX_EQUATED_LINKS = 1000,
    MAX_PRINTED_LINES = 40,
    PATIENT_EFFORT_MS = 5000
};

static const char *const CAPTIONS[RULE_COUNT] = {
    [RULE_DESCENT] = "ranking function ",
    [RULE_SPLIT] = "cases on ",
    [RULE_UNION] = "union of the ranking functions ",
    [RULE_ONWARD] = "rounds looked ahead, at most: ",
};

static Term facts_at(const Argument *argument, uint32_t node) {
    return argument->facts == NULL ? term_true() : terms_conjunction(argument->facts->pdata[node]);
}

static void take_links(Argument *argument) {
    const Graph *graph = argument->graph;
    g_array_set_size(argument->system.links, 0);
    for (guint i = 0; i < graph->system.links->len; i++) {
        Link link = *links_at(graph->system.links, i);
        link.guard = term_and(link.guard, facts_at(argument, link.from));
        if (!graph_passage(graph, link.label)->is_spurious && !term_is_false(link.guard)) {
            g_array_append_val(argument->system.links, link);
        }
    }
}

Argument *argument_new(const Program *program, TrackingLevel level, const char **reason) {
    Graph *graph = product_build(program, level, reason);
    if (graph == NULL) {
        return NULL;
    }
    Argument *argument = g_new(Argument, 1);
    *argument = (Argument){.graph = graph, .system = graph->system, .uses = rule_uses_new()};
    argument->system.links = g_array_new(false, false, sizeof(Link));
    argument->inquiry = inquiry_new(&argument->system);
    take_links(argument);
    return argument;
}

void argument_free(Argument *argument) {
    if (argument != NULL) {
        fair_graph_free(argument->graph);
        g_array_unref(argument->system.links);
        inquiry_clear(&argument->inquiry);
        g_clear_pointer(&argument->facts, g_ptr_array_unref);
        g_array_unref(argument->uses);
        g_free(argument);
    }
}

/* Invariants must survive the spurious links too. */
static void adopt_facts(Argument *argument, GPtrArray *facts) {
    g_auto(Inquiry) inquiry = inquiry_new(&argument->graph->system);
    g_ptr_array_set_size(facts->pdata[NODE_START], 0);
    support_settle(&inquiry, facts);
    argument->inquiry.question_count += inquiry.question_count;
    g_clear_pointer(&argument->facts, g_ptr_array_unref);
    argument->facts = facts;
    take_links(argument);
}

void argument_support(Argument *argument) {
    if (argument->facts == NULL && argument->system.links->len <= MAX_SUPPORTED_LINKS) {
        adopt_facts(argument, support_guess(&argument->graph->system, NODE_START, NULL));
    }
}

void argument_equate(Argument *argument) {
    if (argument->facts == NULL || argument->has_equalities ||
        argument->system.links->len > MAX_EQUATED_LINKS) {
        return;
    }
    argument->has_equalities = true;
    g_auto(Inquiry) inquiry = inquiry_new(&argument->graph->system);
    g_autoptr(GPtrArray) equalities = support_equalities(&inquiry, NODE_START, argument->facts);
    argument->inquiry.question_count += inquiry.question_count;
    adopt_facts(argument, support_guess(inquiry.system, NODE_START, equalities));
}

bool argument_prove(Argument *argument, const RankingEffort *effort, GPtrArray *suspects) {
    g_array_set_size(argument->uses, 0);
    return ranking_prove(&argument->inquiry, effort, argument->uses, suspects);
}

const char *argument_doubt(Argument *argument) {
    const Graph *graph = argument->graph;
    for (guint i = 0; i < graph->system.links->len; i++) {
        const Link *link = links_at(graph->system.links, i);
        const char *doubt = graph_passage(graph, link->label)->doubt;
        if (doubt != NULL &&
            !inquiry_refutes(&argument->inquiry,
                             term_and(link->guard, facts_at(argument, link->from)))) {
            return doubt;
        }
    }
    return NULL;
}

static json_t *list_to_json(const GPtrArray *terms) {
    return terms_to_json(terms->len, (const Term *)terms->pdata);
}

json_t *argument_to_json(const Argument *argument) {
    g_autoptr(GPtrArray) invariants = g_ptr_array_new();
    for (uint32_t node = 0; argument->facts != NULL && node < argument->facts->len; node++) {
        terms_append(invariants, facts_at(argument, node));
    }
    return json_pack("{soso}", "invariants", list_to_json(invariants), "rules",
                     rule_uses_to_json(argument->uses));
}

static const char *adopt_invariants(Argument *argument, const json_t *json) {
    g_autoptr(GPtrArray) invariants = g_ptr_array_new();
    const char *fault = terms_from_json(json, NULL, invariants);
    if (fault != NULL || invariants->len == 0) {
        return fault;
    }
    if (invariants->len != argument->system.node_count) {
        return "the invariants are not one for each node";
    }
    g_autoptr(GPtrArray) facts = term_lists_new(invariants->len);
    for (uint32_t node = 0; node < invariants->len; node++) {
        Term invariant = terms_at(invariants, node);
        if (invariant->sort != SORT_BOOLEAN || term_has_input(invariant)) {
            return "an invariant is no formula over the state";
        }
        terms_add_conjuncts(facts->pdata[node], invariant);
    }
    adopt_facts(argument, g_steal_pointer(&facts));
    return NULL;
}

/* The rules fit the tails best if the solver gives up where it did in the search. But without the
 * quick solver before it, Z3 may need longer. */
static bool rules_suffice(Argument *argument, const GArray *uses) {
    if (tails_check(&argument->inquiry, uses)) {
        return true;
    }
    g_auto(Inquiry) patient = inquiry_new(&argument->system);
    solver_ask_only_z3(patient.solver);
    solver_set_effort(patient.solver, PATIENT_EFFORT_MS);
    return tails_check(&patient, uses);
}

const char *argument_check(Argument *argument, const json_t *proof) {
    solver_ask_only_z3(argument->inquiry.solver);
    const char *fault = adopt_invariants(argument, json_object_get(proof, "invariants"));
    g_autoptr(GArray) uses = rule_uses_new();
    fault = fault != NULL ? fault : rule_uses_from_json(json_object_get(proof, "rules"), uses);
    if (fault == NULL && !rules_suffice(argument, uses)) {
        fault = "the ranking functions do not rule out every infinite run";
    }
    return fault;
}

static bool reads_local_of(Term term, ThreadName thread) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(term, variables);
    bool does = false;
    for (guint i = 0; i < variables->len; i++) {
        does |= terms_at(variables, i)->symbol.owner == thread;
    }
    return does;
}

/* Where a thread stands in a loop at the rule's node: if possible, one whose locals it reads. */
static Position position_of(const Graph *graph, const RuleUse *use) {
    const GraphNode *state = graph_node(graph, use->node);
    Position best = {0};
    for (uint32_t slot = 0; state != NULL && slot < graph->slot_count; slot++) {
        LocationId id = state->locations[slot];
        const Location *location = id == NO_ID ? NULL : program_location(graph->program, id);
        if (location != NULL && location->is_in_loop && location->step_count > 0) {
            best = program_step(graph->program, location->first_step)->position;
            if (reads_local_of(terms_at(use->terms, 0), graph->slots[slot].name)) {
                break;
            }
        }
    }
    return best;
}

void argument_print(const Argument *argument, GString *text) {
    g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < argument->uses->len && g_hash_table_size(printed) < MAX_PRINTED_LINES;
         i++) {
        const RuleUse *use = &g_array_index(argument->uses, RuleUse, i);
        Position position = position_of(argument->graph, use);
        GString *line = g_string_new(NULL);
        if (position.line != 0) {
            g_string_append_printf(line, "%s:%u: ", position.file, position.line);
        }
        for (guint j = 0; j < (use->rule == RULE_UNION ? use->terms->len : 1); j++) {
            g_string_append(line, j == 0 ? CAPTIONS[use->rule] : ", ");
            graph_print_term(line, argument->graph, terms_at(use->terms, j));
        }
        if (!g_hash_table_contains(printed, line->str)) {
            g_string_append_printf(text, "%s\n", line->str);
        }
        g_hash_table_add(printed, g_string_free(line, false));
    }
}

void argument_dump(const Argument *argument, GString *text) {
    for (guint i = 0; i < argument->system.links->len; i++) {
        const Link *link = links_at(argument->system.links, i);
        g_string_append_printf(text, "%u -> %u when ", link->from, link->to);
        graph_print_term(text, argument->graph, link->guard);
        for (uint32_t j = 0; j < link->change_count; j++) {
            g_string_append(text, j == 0 ? " do " : "; ");
            graph_print_term(text, argument->graph, link->changes[j].variable);
            g_string_append(text, " := ");
            graph_print_term(text, argument->graph, link->changes[j].value);
        }
        g_string_append_c(text, '\n');
    }
    argument_print(argument, text);
}
