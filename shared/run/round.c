#include "shared/run/round.h"

static void clear_thread(gpointer thread) { g_ptr_array_unref(((RoundThread *)thread)->id); }

/* A variable that the recurrent set fixes is replaced at once, which spares the solver. */
static void adopt_fixed_value(Round *round, Term fact) {
    Term left = fact->arity > 0 ? fact->arguments[0] : fact;
    Term right = term_boolean(fact->kind != TERM_NOT);
    if (fact->kind == TERM_IS_ZERO) {
        right = term_integer(left->kind == TERM_SUM ? -left->value : 0);
        left = term_add(left, right);
    } else if (fact->kind != TERM_NOT && fact->kind != TERM_VARIABLE) {
        return;
    }
    if (left->kind == TERM_VARIABLE) {
        g_hash_table_insert(round->values, (gpointer)left, (gpointer)right);
    }
}

Round *round_new(const Program *program, Term recurrent) {
    Round *round = g_new(Round, 1);
    *round = (Round){.program = program,
                     .threads = g_array_new(false, false, sizeof(RoundThread)),
                     .values = g_hash_table_new(NULL, NULL),
                     .premise = recurrent,
                     .condition = term_true()};
    g_array_set_clear_func(round->threads, clear_thread);
    for (uint32_t i = 0; recurrent->kind == TERM_AND && i < recurrent->arity; i++) {
        adopt_fixed_value(round, recurrent->arguments[i]);
    }
    adopt_fixed_value(round, recurrent);
    return round;
}

void round_free(Round *round) {
    if (round != NULL) {
        g_array_unref(round->threads);
        g_hash_table_unref(round->values);
        g_free(round);
    }
}

void round_add_thread(Round *round, ThreadName name, LocationId location, GPtrArray *id) {
    RoundThread thread = {name, location, location, g_ptr_array_ref(id), false};
    g_array_append_val(round->threads, thread);
}

static guint index_of(const Round *round, ThreadName name) {
    guint index = 0;
    while (round_thread_at(round, index)->name != name) {
        index++;
    }
    return index;
}

static Term present_value(Term variable, void *values) {
    return g_hash_table_lookup(values, variable);
}

Term round_value(const Round *round, Term term) {
    return term_substitute(term, present_value, round->values);
}

static Term read_term(const Round *round, ThreadName thread, Term term) {
    return round_value(round, program_instantiate(round->program, term, thread));
}

static Term owned(const Round *round, ThreadName thread, VariableId variable) {
    return program_instantiate(round->program, program_term(round->program, variable), thread);
}

static void write_value(Round *round, ThreadName thread, VariableId variable, Term value) {
    g_hash_table_insert(round->values, (gpointer)owned(round, thread, variable), (gpointer)value);
}

/* Whatever the rule gives must be in range. */
static Term follow_rule(Round *round, const Variable *input, Term rule) {
    bool is_number = input->sort == SORT_INTEGER && rule->sort == SORT_INTEGER;
    round->condition = is_number
                           ? term_and(round->condition, term_within(rule, input->low, input->high))
                           : term_false();
    return is_number ? rule : term_variable((Symbol){.variable = NO_ID}, input->sort);
}

/* An input that is fresh or not bound may have any value, another in each move. */
static void bind_inputs(Round *round, const Schedule *schedule, const Move *move) {
    const Step *step = program_step(round->program, move->step);
    for (uint32_t i = 0; i < step->read_count; i++) {
        const Variable *variable = program_variable(round->program, step->reads[i]);
        if (!variable_is_input(variable)) {
            continue;
        }
        Term value = term_variable((Symbol){step->reads[i], move->thread, round->move_count},
                                   variable->sort);
        for (uint32_t j = 0; variable->kind != VARIABLE_FRESH && j < move->input_count; j++) {
            const Binding *bound = &g_array_index(schedule->inputs, Binding, move->first_input + j);
            if (bound->variable == step->reads[i]) {
                value =
                    bound->rule != NULL ? follow_rule(round, variable, bound->rule) : bound->value;
            }
        }
        if (variable->kind == VARIABLE_FRESH) {
            round->premise =
                term_and(round->premise, term_at_most(term_integer(FIRST_FRESH), value));
        }
        write_value(round, move->thread, step->reads[i], value);
    }
}

static void forget_inputs(Round *round, const Move *move) {
    const Step *step = program_step(round->program, move->step);
    for (uint32_t i = 0; i < step->read_count; i++) {
        if (variable_is_input(program_variable(round->program, step->reads[i]))) {
            g_hash_table_remove(round->values, owned(round, move->thread, step->reads[i]));
        }
    }
}

static Term has_id(const Round *round, ThreadName joiner, const Step *join,
                   const RoundThread *thread) {
    Term matches =
        term_boolean(thread->name != THREAD_MAIN && thread->id->len == join->thread_id_length);
    for (uint32_t i = 0; !term_is_false(matches) && i < join->thread_id_length; i++) {
        Term own = thread->id->pdata[i];
        Term awaited = read_term(round, joiner, join->thread_id[i]);
        matches =
            own->sort == awaited->sort ? term_and(matches, term_equal(own, awaited)) : term_false();
    }
    return matches;
}

static void take_create(Round *round, ThreadName parent, const Step *step, ThreadName child) {
    const Program *program = round->program;
    const Routine *routine = program_routine(program, step->started);
    g_autoptr(GPtrArray) id = g_ptr_array_new();
    for (uint32_t i = 0; i < step->thread_id_length; i++) {
        g_ptr_array_add(id, (gpointer)read_term(round, parent, step->thread_id[i]));
    }
    round_add_thread(round, child, routine->entry, id);
    round_thread_at(round, round->threads->len - 1)->start = NO_ID;
    for (VariableId local = 0; local < program->variables->len; local++) {
        const Variable *variable = program_variable(program, local);
        if (variable->kind == VARIABLE_LOCAL && variable->routine == step->started &&
            variable->initial != NULL) {
            write_value(round, child, local, variable->initial);
        }
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        write_value(round, child, routine->parameters[i],
                    read_term(round, parent, step->arguments[i]));
    }
}

static void take_join(Round *round, const Move *move, const Step *step) {
    guint index = index_of(round, move->joined);
    const RoundThread *joined = round_thread_at(round, index);
    const Routine *routine = program_routine(
        round->program, program_location(round->program, joined->location)->routine);
    /* A thread from before the loop would not be there in the next round. */
    round->condition =
        term_and(round->condition,
                 joined->start == NO_ID ? has_id(round, move->thread, step, joined) : term_false());
    for (uint32_t i = 0; i < step->result_count; i++) {
        write_value(round, move->thread, step->results[i],
                    round_value(round, owned(round, joined->name, routine->results[i])));
    }
    g_array_remove_index(round->threads, index);
}

void round_take(Round *round, const Schedule *schedule, const Move *move, ThreadName child) {
    const Step *step = program_step(round->program, move->step);
    round->move_count++;
    bind_inputs(round, schedule, move);
    round->condition = term_and(
        round->condition, read_term(round, move->thread, term_and(step->guard, step->defined)));
    g_autofree Term *values = g_new(Term, step->assignment_count);
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        values[i] = read_term(round, move->thread, step->assignments[i].value);
    }
    if (step->kind == STEP_CREATE) {
        take_create(round, move->thread, step, child);
    } else if (step->kind == STEP_JOIN) {
        take_join(round, move, step);
    }
    for (uint32_t i = 0; i < step->assignment_count; i++) {
        write_value(round, move->thread, step->assignments[i].variable, values[i]);
    }
    forget_inputs(round, move);
    RoundThread *thread = round_thread_at(round, index_of(round, move->thread));
    thread->location = step->to;
    thread->has_moved = true;
}

static Term may_join(const Round *round, const RoundThread *thread, const Step *join) {
    Term may = term_false();
    for (guint i = 0; i < round->threads->len; i++) {
        const RoundThread *other = round_thread_at(round, i);
        if (program_location(round->program, other->location)->kind == LOCATION_FINISHED) {
            may = term_or(may, has_id(round, thread->name, join, other));
        }
    }
    return may;
}

Term round_may_move(const Round *round, const RoundThread *thread) {
    const Location *location = program_location(round->program, thread->location);
    Term may = term_false();
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(round->program, location->first_step + i);
        if (step->kind == STEP_JOIN) {
            may = may_join(round, thread, step);
        } else if (!step_is_probe(step) && !step->is_spurious) {
            may =
                term_or(may, read_term(round, thread->name, term_and(step->guard, step->defined)));
        }
    }
    return may;
}

Term round_is_at_rest(const Round *round, const RoundThread *thread) {
    const Location *location = program_location(round->program, thread->location);
    Term rests = term_boolean(location->kind == LOCATION_FINISHED);
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(round->program, location->first_step + i);
        if (step->kind == STEP_JOIN) {
            rests = term_not(may_join(round, thread, step));
        } else if (step->kind == STEP_BLOCKED) {
            rests = term_or(rests,
                            read_term(round, thread->name, term_and(step->guard, step->defined)));
        }
    }
    return rests;
}
