#include "shared/rewriting/run.h"

#include "shared/rewriting/inclusion.h"
#include "shared/rewriting/rewrite.h"

static bool needs_missing_label(const RewriteRule *rule, const NestedGraph *state) {
    for (uint32_t index = 0; index < rule->pre->count; index++) {
        bool is_there = rule->pre->nodes[index].label == ANY_LABEL;
        for (uint32_t node = 0; node < state->count && !is_there; node++) {
            is_there = state->nodes[node].label == rule->pre->nodes[index].label;
        }
        if (!is_there) {
            return true;
        }
    }
    return false;
}

/* A loop that ends in a larger state can be taken again on the part that is like its start, if no
 * `no` graph can see the rest. Each round then ends in a state with the same labels, so a rule that
 * needs another label is disabled once in each; nothing is claimed for the states in between. */
bool rewriting_loop_repeats(const RewriteSystem *system, Fairness fairness,
                            const NestedGraph *start, const NestedGraph *end, const bool *is_taken,
                            const bool *is_excused) {
    bool has_grown = end->count != start->count;
    for (uint32_t index = 0; index < system->rules->len; index++) {
        const RewriteRule *rule = rewrite_rule(system, index);
        bool is_fair = fairness == FAIRNESS_NONE ||
                       (has_grown ? fairness == FAIRNESS_WEAK && needs_missing_label(rule, end)
                                  : is_excused[index]);
        if (is_taken[index] ? has_grown && rule->no != NULL : !is_fair) {
            return false;
        }
    }
    return nested_includes(end, start, NO_ID, NULL);
}

typedef struct {
    const GArray *numbers;
    guint next;
    bool is_cut_short;
} Reader;

static uint32_t read_number(void *context) {
    Reader *reader = context;
    reader->is_cut_short |= reader->next == reader->numbers->len;
    return reader->is_cut_short ? 0 : g_array_index(reader->numbers, uint32_t, reader->next++);
}

static const NestedGraph *last_state(const RewritingRun *run) {
    return run->states->pdata[run->states->len - 1];
}

static bool add_state(RewritingRun *run, const NestedGraph *nested, Reader *reader) {
    NestedGraph *state = nested_instantiate(nested, read_number, reader, MAX_STATE_NODES);
    if (state != NULL) {
        g_ptr_array_add(run->states, state);
    }
    return state != NULL && !reader->is_cut_short;
}

static bool take_step(const RewriteSystem *system, RewritingRun *run, Reader *reader) {
    uint32_t index = read_number(reader);
    if (index == RUN_LOOP_MARK && run->loop_start == NO_ID) {
        run->loop_start = run->rules->len;
        index = read_number(reader);
    }
    if (index >= system->rules->len) {
        return false;
    }
    const RewriteRule *rule = rewrite_rule(system, index);
    g_autofree uint32_t *match = ids_new(rule->pre->count);
    for (uint32_t i = 0; i < rule->pre->count; i++) {
        match[i] = read_number(reader);
    }
    if (!rewrite_is_match(last_state(run), rule->pre, match) ||
        rewrite_is_barred(last_state(run), rule, match, NULL)) {
        return false;
    }
    g_autoptr(NestedGraph) next = rewrite_apply(last_state(run), rule, match, NULL, NULL);
    g_array_append_val(run->rules, index);
    return add_state(run, next, reader);
}

static bool is_fair_lasso(const RewriteSystem *system, Fairness fairness, const RewritingRun *run) {
    g_autofree bool *is_taken = g_new0(bool, system->rules->len);
    g_autofree bool *is_excused = g_new0(bool, system->rules->len);
    for (uint32_t index = 0; index < system->rules->len; index++) {
        uint32_t enabled = 0;
        for (uint32_t step = run->loop_start; step < run->rules->len; step++) {
            is_taken[index] |= g_array_index(run->rules, uint32_t, step) == index;
            enabled += rewrite_is_enabled(run->states->pdata[step], rewrite_rule(system, index));
        }
        is_excused[index] = fairness == FAIRNESS_STRONG
                                ? enabled == 0
                                : enabled < run->rules->len - run->loop_start;
    }
    return rewriting_loop_repeats(system, fairness, run->states->pdata[run->loop_start],
                                  last_state(run), is_taken, is_excused);
}

Replay rewriting_replay(const Program *program, const RewriteSystem *system, const GArray *numbers,
                        RewritingRun *run) {
    *run = (RewritingRun){g_ptr_array_new_with_free_func((GDestroyNotify)nested_free),
                          g_array_new(false, false, sizeof(uint32_t)), NO_ID};
    Reader reader = {numbers, 0, false};
    bool is_run = system != NULL && add_state(run, system->initial, &reader);
    while (is_run && reader.next < numbers->len) {
        is_run = take_step(system, run, &reader);
    }
    if (!is_run) {
        return (Replay){.status = REPLAY_INVALID, .reason = "a rule does not apply"};
    }
    if (program->properties == PROPERTY_TERMINATION) {
        return run->loop_start != NO_ID && is_fair_lasso(system, program->temporal.fairness, run)
                   ? (Replay){.status = REPLAY_VIOLATION, .violated = PROPERTY_TERMINATION}
                   : (Replay){.status = REPLAY_INVALID, .reason = "the run has no fair loop"};
    }
    return system->target != NULL && rewrite_has_match(last_state(run), system->target)
               ? (Replay){.status = REPLAY_VIOLATION, .violated = PROPERTY_UNREACH_CALL}
               : (Replay){.status = REPLAY_INVALID, .reason = "the run does not cover the target"};
}

void rewriting_run_clear(RewritingRun *run) {
    g_clear_pointer(&run->states, g_ptr_array_unref);
    g_clear_pointer(&run->rules, g_array_unref);
}

char *rewriting_explain(const Program *program, const GArray *numbers) {
    g_autoptr(RewriteSystem) system = rewrite_system_of(program);
    g_auto(RewritingRun) run = {0};
    bool is_lasso =
        rewriting_replay(program, system, numbers, &run).violated == PROPERTY_TERMINATION;
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "%s:%u:1: error: %s\nFrom:\n", program->rewriting.path,
        is_lasso ? rewrite_rule(system, g_array_index(run.rules, uint32_t, run.loop_start))->line
                 : system->target_line,
        is_lasso ? "this rule can be taken for ever" : "the target can be covered");
    rewrite_print_graph(text, system, run.states->pdata[0], "    ");
    for (uint32_t step = 0; step < run.rules->len; step++) {
        const RewriteRule *rule = rewrite_rule(system, g_array_index(run.rules, uint32_t, step));
        g_string_append(text, step == run.loop_start ? "Then for ever:\n"
                              : step == 0            ? "Take:\n"
                                                     : "");
        g_string_append_printf(text, "  %6u  %s\n", rule->line, rule->name);
    }
    g_string_append(text, is_lasso ? "After one round:\n" : "This gives:\n");
    rewrite_print_graph(text, system, last_state(&run), "    ");
    return g_string_free(text, false);
}
