/* Calls, contracts and threads. Without recursion a procedure is active at most once in a thread,
 * so all its calls in a routine share its locals. */
#include "shared/frontend/boogie/lowering.h"

/* The conjunction of the procedure's clauses of one kind, either the free ones or the others. */
static Term conjoin_clauses(Lowering *lowering, const Procedure *procedure, ClauseKind kind,
                            bool is_free) {
    Term all = term_true();
    for (unsigned i = 0; i < procedure->clauses->len; i++) {
        const Clause *clause = list_at(procedure->clauses, i);
        if (clause->kind == kind && clause->is_free == is_free) {
            all = term_and(all, lower_expression(lowering, clause->expression));
        }
    }
    return all;
}

/* Lets the arguments stand in for the parameters, and checks the precondition. Returns the guard.
 */
static Term pass_arguments(Lowering *lowering, const Statement *call, const Term *arguments) {
    const Procedure *callee = call->procedure;
    for (unsigned i = 0; i < callee->parameters->len; i++) {
        g_hash_table_insert(lowering->stand_ins, list_at(callee->parameters, i),
                            (void *)arguments[i]);
    }
    step_note(lowering, (Note){.position = call->position});
    return lower_check(lowering, call->position,
                       conjoin_clauses(lowering, callee, CLAUSE_REQUIRES, false),
                       "the precondition does not hold");
}

static void havoc_all(Lowering *lowering, const List *binders) {
    for (unsigned i = 0; i < binders->len; i++) {
        const Binder *binder = list_at(binders, i);
        step_assign(lowering, lower_variable(lowering, binder), lower_arbitrary(lowering, binder));
    }
}

static void keep_old_values(Lowering *lowering, const Procedure *procedure) {
    for (unsigned i = 0; i < procedure->olds->len; i++) {
        const Binder *old = list_at(procedure->olds, i);
        step_assign(lowering, lower_variable(lowering, old), lower_variable(lowering, old->old_of));
    }
}

/* Gives the modified globals new values in the step in hand, and lets inputs stand in for the
 * results. Returns what the contract says of them. */
static Term apply_contract(Lowering *lowering, const Procedure *procedure, Position position) {
    List *modified = unit_list(lowering->unit, NULL);
    for (unsigned i = 0; i < procedure->olds->len; i++) {
        Binder *old = list_at(procedure->olds, i);
        g_hash_table_insert(lowering->stand_ins, old,
                            (void *)lower_variable(lowering, old->old_of));
    }
    for (unsigned i = 0; i < procedure->clauses->len; i++) {
        const Clause *clause = list_at(procedure->clauses, i);
        if (clause->kind == CLAUSE_MODIFIES) {
            g_ptr_array_add(modified, clause->expression->binder);
            lower_assignment(lowering, position, clause->expression,
                             lower_arbitrary(lowering, clause->expression->binder));
        }
    }
    for (unsigned i = 0; i < procedure->results->len; i++) {
        lower_arbitrary(lowering, list_at(procedure->results, i));
    }
    Term holds = conjoin_clauses(lowering, procedure, CLAUSE_ENSURES, false);
    holds = term_and(holds, conjoin_clauses(lowering, procedure, CLAUSE_ENSURES, true));
    holds = term_and(holds, lower_where_clauses(lowering, modified));
    return term_and(holds, lower_where_clauses(lowering, procedure->results));
}

static Term result_stand_in(const Lowering *lowering, const Procedure *procedure, unsigned index) {
    return g_hash_table_lookup(lowering->stand_ins, list_at(procedure->results, index));
}

static void call_contract(Lowering *lowering, const Statement *call, Term guard) {
    guard = term_and(guard, apply_contract(lowering, call->procedure, call->position));
    for (unsigned i = 0; i < list_length(call->targets); i++) {
        lower_assignment(lowering, call->position, list_at(call->targets, i),
                         result_stand_in(lowering, call->procedure, i));
    }
    step_advance(lowering, (Step){.guard = guard, .position = call->position});
}

/* A thread's own locals start arbitrary; those of a call may hold values from the last one. */
static void enter_implementation(Lowering *lowering, const Procedure *procedure,
                                 const Procedure *implementation, bool is_call) {
    if (is_call) {
        havoc_all(lowering, procedure->results);
        havoc_all(lowering, implementation->locals);
    }
    Term guard = conjoin_clauses(lowering, procedure, CLAUSE_REQUIRES, true);
    guard = term_and(guard, lower_where_clauses(lowering, procedure->parameters));
    guard = term_and(guard, lower_where_clauses(lowering, procedure->results));
    guard = term_and(guard, lower_where_clauses(lowering, implementation->locals));
    step_advance(lowering, (Step){.guard = guard, .position = implementation->position});
}

/* Runs any one of the implementations, and checks the postcondition. */
static void run_body(Lowering *lowering, const Procedure *procedure, bool is_call) {
    Frame *caller = lowering->frame;
    Node *start = lowering->here;
    Node *exit = node_new(lowering);
    g_hash_table_add(lowering->in_progress, (void *)procedure);
    for (unsigned i = 0; i < procedure->implementations->len; i++) {
        const Procedure *implementation = list_at(procedure->implementations, i);
        lowering->frame = UNIT_NEW(lowering->unit, Frame, unit_table(lowering->unit), exit);
        lowering->here = start;
        enter_implementation(lowering, procedure, implementation, is_call);
        lower_block(lowering, implementation->body);
        step_skip_to(lowering, implementation->position, exit);
    }
    g_hash_table_remove(lowering->in_progress, procedure);
    lowering->frame = caller;
    lower_clauses(lowering, procedure->clauses, CLAUSE_ENSURES, "the postcondition does not hold");
}

static void call_body(Lowering *lowering, const Statement *call, const Term *arguments,
                      Term guard) {
    const Procedure *callee = call->procedure;
    unsigned atomic_depth = lowering->atomic_depth;
    for (unsigned i = 0; i < callee->parameters->len; i++) {
        const Binder *parameter = list_at(callee->parameters, i);
        step_assign(lowering, lower_variable(lowering, parameter), arguments[i]);
        step_note(
            lowering,
            (Note){.position = call->position, .name = parameter->name, .value = arguments[i]});
    }
    keep_old_values(lowering, callee);
    lowering->atomic_depth += g_str_has_prefix(callee->name, "__VERIFIER_atomic_");
    step_advance(lowering, (Step){.guard = guard, .position = call->position});
    run_body(lowering, callee, true);
    lowering->atomic_depth = atomic_depth;
    for (unsigned i = 0; i < list_length(call->targets); i++) {
        lower_assignment(lowering, call->position, list_at(call->targets, i),
                         lower_variable(lowering, list_at(callee->results, i)));
    }
    step_advance(lowering, (Step){.position = call->position});
}

void lower_call(Lowering *lowering, const Statement *call) {
    const Procedure *callee = call->procedure;
    const Term *arguments = lower_expressions(lowering, call->values);
    Term guard = pass_arguments(lowering, call, arguments);
    if (g_str_equal(callee->name, "__VERIFIER_atomic_begin")) {
        step_change_section(lowering, call->position, 1);
    } else if (g_str_equal(callee->name, "__VERIFIER_atomic_end")) {
        step_change_section(lowering, call->position, -1);
    } else if (callee->implementations->len == 0) {
        call_contract(lowering, call, guard);
    } else if (g_hash_table_contains(lowering->in_progress, callee)) {
        lowering->unmodelled = "a recursive procedure";
        step_advance(lowering, (Step){.position = call->position});
    } else {
        call_body(lowering, call, arguments, guard);
    }
}

void lower_thread(Lowering *lowering, const Procedure *procedure) {
    Step first = {.position = procedure->position};
    if (lowering->routine == 0) { /* nobody calls it, so its precondition is an assumption */
        first.guard = conjoin_clauses(lowering, procedure, CLAUSE_REQUIRES, false);
    }
    if (procedure->implementations->len > 0) {
        keep_old_values(lowering, procedure);
        step_advance(lowering, first);
        run_body(lowering, procedure, false);
        return;
    }
    first.guard = apply_contract(lowering, procedure, procedure->position);
    for (unsigned i = 0; i < procedure->results->len; i++) {
        step_assign(lowering, lower_variable(lowering, list_at(procedure->results, i)),
                    result_stand_in(lowering, procedure, i));
    }
    step_advance(lowering, first);
}

RoutineId lowering_add_routine(Lowering *lowering, const Procedure *procedure) {
    g_ptr_array_add(lowering->started, (void *)procedure);
    return program_add_routine(lowering->program, &(Routine){.name = procedure->name});
}

static RoutineId forked_routine(Lowering *lowering, Procedure *procedure) {
    RoutineId routine = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->routines, procedure));
    if (routine == 0) { /* the first thread's routine is never forked */
        routine = lowering_add_routine(lowering, procedure);
        g_hash_table_insert(lowering->routines, procedure, GUINT_TO_POINTER(routine));
    }
    return routine;
}

/* A join compares sorts, which is right as long as no two types that it meets share one. */
static void claim_sort(Lowering *lowering, const Type *type) {
    void *sort = GUINT_TO_POINTER(lower_sort(type));
    const char *owner = g_hash_table_lookup(lowering->thread_types, sort);
    if (!owner) {
        g_hash_table_insert(lowering->thread_types, sort, (void *)type->text);
    } else if (owner != type->text) {
        lowering->unmodelled = "thread ids or results of types that facet cannot tell apart";
    }
}

static Step thread_step(Lowering *lowering, const Statement *statement, StepKind kind) {
    for (unsigned i = 0; i < statement->thread_id->len; i++) {
        const Type *type = ((const Expression *)list_at(statement->thread_id, i))->type;
        claim_sort(lowering, type);
        if (type->kind == TYPE_MAP) {
            lowering->unmodelled = "a map as a thread id";
        }
    }
    return (Step){.kind = kind,
                  .position = statement->position,
                  .thread_id = lower_expressions(lowering, statement->thread_id),
                  .thread_id_length = statement->thread_id->len};
}

void lower_fork(Lowering *lowering, const Statement *fork) {
    Step step = thread_step(lowering, fork, STEP_CREATE);
    for (unsigned i = 0; i < fork->procedure->results->len; i++) {
        claim_sort(lowering, ((const Binder *)list_at(fork->procedure->results, i))->type);
    }
    step.started = forked_routine(lowering, fork->procedure);
    step.arguments = lower_expressions(lowering, fork->values);
    step.argument_count = fork->values->len;
    step.guard = pass_arguments(lowering, fork, step.arguments);
    step_advance(lowering, step);
}

void lower_join(Lowering *lowering, const Statement *join) {
    Step step = thread_step(lowering, join, STEP_JOIN);
    step.result_count = list_length(join->targets);
    VariableId *results = unit_own(lowering->unit, g_new(VariableId, step.result_count), g_free);
    for (unsigned i = 0; i < step.result_count; i++) {
        const Expression *name = list_at(join->targets, i);
        claim_sort(lowering, name->type);
        results[i] = lower_variable(lowering, name->binder)->symbol.variable;
    }
    step.results = results;
    step_note(lowering, (Note){.position = join->position});
    step_advance(lowering, step);
}
