#include "portfolio/termination/transcript.h"

#include "portfolio/explore/model.h"
#include "portfolio/invariants/formula.h"

typedef struct {
    const Graph *graph;
    Solver *solver;
    Schedule *schedule;
    ThreadName names[MAX_SLOTS]; /* of the threads that are in the slots now */
    GHashTable *created;         /* a set of ThreadName */
    GHashTable *rules; /* during the loop: with the real threads as owners of their terms */
} Writer;

Term transcript_value(const Graph *graph, Solver *solver, Term variable) {
    Term value = solver_value(solver, variable);
    return value == NULL
               ? NULL
               : value_clamped(program_variable(graph->program, variable->symbol.variable), value);
}

static Term value_in_version(const Writer *writer, uint32_t slot, VariableId id, uint32_t version) {
    Term variable = graph_variable(writer->graph, slot, id);
    Symbol symbol = {id, variable->symbol.owner, version};
    return transcript_value(writer->graph, writer->solver, term_variable(symbol, variable->sort));
}

/* Binds what starts arbitrary: the slot's locals, and with the first thread the shared variables.
 */
static void bind_starts(Writer *writer, uint32_t slot, RoutineId routine, uint32_t version) {
    const Program *program = writer->graph->program;
    for (VariableId id = 0; id < program->variables->len; id++) {
        const Variable *variable = program_variable(program, id);
        bool is_local = variable->kind == VARIABLE_LOCAL && variable->routine == routine;
        Term value = (is_local || (variable->kind == VARIABLE_SHARED && slot == 0)) &&
                             variable->initial == NULL
                         ? value_in_version(writer, slot, id, version)
                         : NULL;
        if (value != NULL) {
            schedule_bind_initial(writer->schedule, id,
                                  is_local ? writer->names[slot] : THREAD_NONE, value);
        }
    }
}

ThreadName transcript_name_child(GHashTable *created, ThreadName parent, StepId create) {
    ThreadOrigin origin = {parent, create, 0};
    while (!g_hash_table_add(created, GUINT_TO_POINTER(thread_name(origin)))) {
        origin.occurrence++;
    }
    return thread_name(origin);
}

static void write_create(Writer *writer, const Passage *passage) {
    ThreadName child =
        transcript_name_child(writer->created, writer->names[passage->slot], passage->step);
    if (passage->partner != NO_ID) {
        writer->names[passage->partner] = child;
        bind_starts(writer, passage->partner,
                    program_step(writer->graph->program, passage->step)->started,
                    writer->schedule->moves->len);
    }
}

static void bind_rule(Writer *writer, Term input) {
    Schedule *schedule = writer->schedule;
    Symbol symbol = input->symbol;
    symbol.version = schedule->moves->len - schedule->loop_start;
    if (writer->rules != NULL) {
        g_array_index(schedule->inputs, Binding, schedule->inputs->len - 1).rule =
            g_hash_table_lookup(writer->rules, term_variable(symbol, input->sort));
    }
}

static void write_step(Writer *writer, const Passage *passage) {
    const Program *program = writer->graph->program;
    const Step *step = program_step(program, passage->step);
    schedule_add_move(writer->schedule, writer->names[passage->slot], step->id,
                      step->kind == STEP_JOIN ? writer->names[passage->partner] : THREAD_NONE);
    Link chosen = {.changes = passage->chosen, .change_count = passage->chosen_count};
    for (uint32_t i = 0; i < step->read_count; i++) {
        VariableId id = step->reads[i];
        if (program_variable(program, id)->kind != VARIABLE_INPUT) {
            continue;
        }
        Term value = link_apply(&chosen, graph_variable(writer->graph, passage->slot, id));
        if (value->kind == TERM_VARIABLE) {
            value = value_in_version(writer, passage->slot, id, writer->schedule->moves->len);
        }
        if (value != NULL) {
            schedule_bind_input(writer->schedule, id, value);
            bind_rule(writer, graph_variable(writer->graph, passage->slot, id));
        }
    }
    if (step->kind == STEP_CREATE) {
        write_create(writer, passage);
    }
}

static void write_passage(Writer *writer, uint32_t label) {
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(pending, label);
    while (pending->len > 0) {
        const Passage *passage =
            graph_passage(writer->graph, g_array_index(pending, uint32_t, pending->len - 1));
        g_array_set_size(pending, pending->len - 1);
        if (passage->first != NO_ID) {
            g_array_append_val(pending, passage->second);
            g_array_append_val(pending, passage->first);
        } else if (passage->length > 0) {
            write_step(writer, passage);
        }
    }
}

static Term with_real_owner(Term variable, void *context) {
    const Writer *writer = context;
    Symbol symbol = variable->symbol;
    for (uint32_t slot = 0; slot < writer->graph->slot_count; slot++) {
        if (writer->graph->slots[slot].name == variable->symbol.owner) {
            symbol.owner = writer->names[slot];
        }
    }
    return term_variable(symbol, variable->sort);
}

/* The replay knows for itself what the graph's own variables stand for. */
static bool is_over_the_program(const Program *program, Term formula) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(formula, variables);
    for (guint i = 0; i < variables->len; i++) {
        if (terms_at(variables, i)->symbol.variable >= program->variables->len) {
            return false;
        }
    }
    return true;
}

Term transcript_of_set(const Graph *graph, uint32_t number, Term recurrent) {
    const GraphNode *node = graph_node(graph, number);
    g_autoptr(GPtrArray) facts = g_ptr_array_new();
    terms_add_conjuncts(facts, recurrent);
    for (uint32_t i = 0; i < node->known_count; i++) {
        terms_append(facts, term_equal(node->known[i].variable, node->known[i].value));
    }
    for (guint i = facts->len; i-- > 0;) {
        if (!is_over_the_program(graph->program, terms_at(facts, i))) {
            g_ptr_array_remove_index(facts, i);
        }
    }
    return terms_conjunction(facts);
}

Schedule *transcript_of_lasso(const Graph *graph, Solver *solver, const Link *stem,
                              const Link *loop, Term recurrent, GHashTable *rules) {
    g_autoptr(GHashTable) created = g_hash_table_new(NULL, NULL);
    Writer writer = {graph, solver, schedule_new(), {THREAD_MAIN}, created, NULL};
    bind_starts(&writer, 0, 0, 0);
    write_passage(&writer, stem->label);
    writer.schedule->loop_start = writer.schedule->moves->len;
    writer.schedule->recurrent =
        term_substitute(transcript_of_set(graph, stem->to, recurrent), with_real_owner, &writer);
    g_autoptr(GHashTable) real_rules = writer.rules = g_hash_table_new(NULL, NULL);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, rules);
    for (gpointer input = NULL, rule = NULL; g_hash_table_iter_next(&entries, &input, &rule);) {
        g_hash_table_insert(real_rules, input,
                            (gpointer)term_substitute(rule, with_real_owner, &writer));
    }
    write_passage(&writer, loop->label);
    return writer.schedule;
}

Schedule *transcript_of_run(const Graph *graph, Solver *solver, const Link *run) {
    g_autoptr(GHashTable) created = g_hash_table_new(NULL, NULL);
    Writer writer = {graph, solver, schedule_new(), {THREAD_MAIN}, .created = created};
    bind_starts(&writer, 0, 0, 0);
    write_passage(&writer, run->label);
    return writer.schedule;
}
