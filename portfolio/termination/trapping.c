/* The invariants of the cycle's component, for runs that start where the stem ends in a model and
 * keep the inputs of the first round. They are a trap if they always leave a way on. */
#include "portfolio/termination/trapping.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/support.h"
#include "portfolio/termination/hints.h"
#include "portfolio/termination/transcript.h"
#include "shared/run/replay.h"
#include "shared/run/trap.h"

enum { MAX_LINKS = 300 };

static Term fixed_input(Term variable, void *schedule) {
    return variable->symbol.version == 0 ? NULL : trap_input(schedule, variable->symbol.variable);
}

static GArray *links_around(Graph *graph, uint32_t node, Schedule *schedule) {
    const FairSystem *system = &graph->system;
    g_autofree uint32_t *components = links_components(system->node_count, system->links);
    GArray *links = g_array_new(false, false, sizeof(Link));
    for (guint i = 0; i < system->links->len; i++) {
        Link link = *links_at(system->links, i);
        if (components[link.from] != components[node] || components[link.to] != components[node] ||
            graph_passage(graph, link.label)->is_spurious) {
            continue;
        }
        g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
        for (uint32_t j = 0; j < link.change_count; j++) {
            Change change = link.changes[j];
            change.value = term_substitute(change.value, fixed_input, schedule);
            g_array_append_val(changes, change);
        }
        link.guard = term_substitute(link.guard, fixed_input, schedule);
        link.changes = graph_keep(graph, changes);
        g_array_append_val(links, link);
    }
    return links;
}

/* The usual candidates, as far as they hold where the stem ends. */
static GPtrArray *candidates_of(const Graph *graph, Solver *solver, const Link *stem) {
    GPtrArray *facts = support_guess(&graph->system, NODE_START, NULL);
    GPtrArray *first = facts->pdata[stem->to];
    for (guint i = first->len; i-- > 0;) {
        if (solver_value(solver, graph_after(graph, stem, terms_at(first, i))) != term_true()) {
            g_ptr_array_remove_index(first, i);
        }
    }
    return facts;
}

static bool always_leave_a_way(Inquiry *inquiry, const GPtrArray *facts) {
    const GArray *links = inquiry->system->links;
    for (guint i = 0; i < links->len; i++) {
        uint32_t node = links_at(links, i)->from;
        Term can_leave = term_false();
        for (guint j = 0; j < links->len; j++) {
            const Link *link = links_at(links, j);
            can_leave = link->from == node ? term_or(can_leave, link->guard) : can_leave;
        }
        if (!inquiry_proves(inquiry, terms_conjunction(facts->pdata[node]), can_leave)) {
            return false;
        }
    }
    return true;
}

static LocationId place_of(const Graph *graph, uint32_t node) {
    return graph_node(graph, node)->locations[0];
}

static void write_trap(const Graph *graph, const GArray *links, const GPtrArray *facts,
                       Schedule *schedule) {
    for (LocationId at = 0; at < graph->program->locations->len; at++) {
        Snare snare = {at, term_false()};
        for (guint i = 0; program_location(graph->program, at)->is_loop_head && i < links->len;
             i++) {
            uint32_t node = links_at(links, i)->from;
            if (place_of(graph, node) == at) {
                Term set = transcript_of_set(graph, node, terms_conjunction(facts->pdata[node]));
                snare.formula = term_or(snare.formula, term_without_owners(set));
            }
        }
        if (!term_is_false(snare.formula)) {
            g_array_append_val(schedule->trap, snare);
        }
    }
}

Schedule *trapping_find(Graph *graph, Solver *solver, const Link *stem, const Link *loop) {
    const Program *program = graph->program;
    if (graph->slot_count > 1 || program->temporal.formula != NULL ||
        graph->system.links->len > MAX_LINKS ||
        !program_location(program, place_of(graph, stem->to))->is_loop_head ||
        solver_check(solver, 0, NULL) != SOLVER_SAT) {
        return NULL;
    }
    g_autoptr(GHashTable) no_rules = g_hash_table_new(NULL, NULL);
    g_autoptr(Schedule) schedule =
        transcript_of_lasso(graph, solver, stem, loop, term_true(), no_rules);
    g_autoptr(GPtrArray) facts = candidates_of(graph, solver, stem);
    g_autoptr(GArray) links = links_around(graph, stem->to, schedule);
    FairSystem system = graph->system;
    system.links = links;
    g_auto(Inquiry) inquiry = inquiry_new(&system);
    solver_set_manner(inquiry.solver, SOLVER_LINEAR);
    support_settle(&inquiry, facts);
    if (!always_leave_a_way(&inquiry, facts)) {
        return NULL;
    }
    write_trap(graph, links, facts, schedule);
    Term start = trap_at(schedule, place_of(graph, stem->to));
    schedule->recurrent =
        program_instantiate(program, start != NULL ? start : term_false(), THREAD_MAIN);
    return replay(program, schedule, NULL, NULL).status == REPLAY_VIOLATION
               ? g_steal_pointer(&schedule)
               : NULL;
}
