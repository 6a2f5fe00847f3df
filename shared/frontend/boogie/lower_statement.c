/* Statements within one procedure. */
#include "shared/frontend/boogie/lowering.h"

/* A step that only tests `guard`, and shows its line in a counterexample. */
static void add_test(Lowering *lowering, Position position, Term guard, Node *to) {
    step_note(lowering, (Note){.position = position});
    step_add(lowering, (Step){.guard = guard, .position = position}, to);
}

static void assume(Lowering *lowering, Position position, Term guard) {
    step_note(lowering, (Note){.position = position});
    step_advance(lowering, (Step){.guard = guard, .position = position});
}

Term lower_check(Lowering *lowering, Position position, Term condition, const char *message) {
    if (!(lowering->program->properties & PROPERTY_UNREACH_CALL)) {
        return condition;
    }
    Step probe = {.kind = STEP_FAIL,
                  .guard = term_not(condition),
                  .position = position,
                  .violated = PROPERTY_UNREACH_CALL,
                  .message = message};
    step_add(lowering, probe, NULL);
    /* A run that passes a failed assertion has already been in a bad state. */
    return term_is_false(condition) ? condition : term_true();
}

void lower_clauses(Lowering *lowering, const List *clauses, ClauseKind kind, const char *message) {
    for (unsigned i = 0; i < clauses->len; i++) {
        const Clause *clause = list_at(clauses, i);
        if (clause->kind == kind) {
            Term holds = lower_expression(lowering, clause->expression);
            assume(lowering, clause->position,
                   clause->is_free ? holds
                                   : lower_check(lowering, clause->position, holds, message));
        }
    }
}

static void lower_assign(Lowering *lowering, const Statement *assign) {
    const Term *values = lower_expressions(lowering, assign->values);
    for (unsigned i = 0; i < assign->targets->len; i++) {
        lower_assignment(lowering, assign->position, list_at(assign->targets, i), values[i]);
    }
    step_advance(lowering, (Step){.position = assign->position});
}

static void lower_havoc(Lowering *lowering, const Statement *havoc) {
    List *binders = unit_list(lowering->unit, NULL);
    for (unsigned i = 0; i < havoc->targets->len; i++) {
        const Expression *name = list_at(havoc->targets, i);
        g_ptr_array_add(binders, name->binder);
        lower_assignment(lowering, havoc->position, name, lower_arbitrary(lowering, name->binder));
    }
    Term guard = lower_where_clauses(lowering, binders);
    step_advance(lowering, (Step){.guard = guard, .position = havoc->position});
}

/* The node of a label, or the one after a statement. */
static Node *node_for(Lowering *lowering, const void *key) {
    Node *node = g_hash_table_lookup(lowering->frame->nodes, key);
    if (!node) {
        node = node_new(lowering);
        g_hash_table_insert(lowering->frame->nodes, (void *)key, node);
    }
    return node;
}

/* Goes on where the statement's condition holds, and leads to `otherwise` where it does not. */
static void branch(Lowering *lowering, const Statement *statement, Node *otherwise) {
    Node *then = node_new(lowering);
    Term condition = statement->condition ? lower_expression(lowering, statement->condition) : NULL;
    add_test(lowering, statement->position, condition, then);
    add_test(lowering, statement->position, condition ? term_not(condition) : NULL, otherwise);
    lowering->here = then;
}

static void lower_if(Lowering *lowering, const Statement *choice) {
    Node *after = node_for(lowering, choice);
    Node *otherwise = node_new(lowering);
    branch(lowering, choice, otherwise);
    lower_block(lowering, choice->body);
    step_skip_to(lowering, choice->position, after);
    lowering->here = otherwise;
    lower_block(lowering, choice->otherwise);
    step_skip_to(lowering, choice->position, after);
}

static void lower_while(Lowering *lowering, const Statement *loop) {
    Node *head = node_new(lowering);
    Node *after = node_for(lowering, loop);
    step_skip_to(lowering, loop->position, head);
    lower_clauses(lowering, loop->invariants, CLAUSE_INVARIANT, "the loop invariant does not hold");
    branch(lowering, loop, after);
    lower_block(lowering, loop->body);
    step_skip_to(lowering, loop->position, head);
    lowering->here = after;
}

static void lower_atomic(Lowering *lowering, const Statement *atomic) {
    Node *after = node_for(lowering, atomic);
    lowering->atomic_depth++;
    step_skip_to(lowering, atomic->position, node_new(lowering));
    lower_block(lowering, atomic->body);
    lowering->atomic_depth--;
    step_skip_to(lowering, atomic->position, after);
}

static void lower_label(Lowering *lowering, const Statement *label) {
    Node *node = node_for(lowering, label->name);
    node->is_atomic = lowering->atomic_depth > 0; /* a goto may have made it elsewhere */
    step_skip_to(lowering, label->position, node);
}

static void lower_jump(Lowering *lowering, const Statement *jump) {
    for (unsigned i = 0; i < list_length(jump->targets); i++) {
        const Expression *label = list_at(jump->targets, i);
        add_test(lowering, jump->position, NULL, node_for(lowering, label->text));
    }
    if (jump->kind != STATEMENT_GOTO) {
        add_test(lowering, jump->position, NULL,
                 jump->broken ? node_for(lowering, jump->broken) : lowering->frame->exit);
    }
    lowering->here = node_new(lowering);
}

static void lower_statement(Lowering *lowering, const Statement *statement) {
    Position position = statement->position;
    switch (statement->kind) {
    case STATEMENT_ASSIGN: lower_assign(lowering, statement); break;
    case STATEMENT_HAVOC: lower_havoc(lowering, statement); break;
    case STATEMENT_ASSERT:
        assume(lowering, position,
               lower_check(lowering, position, lower_expression(lowering, statement->condition),
                           "the assertion fails"));
        break;
    case STATEMENT_ASSUME:
        assume(lowering, position, lower_expression(lowering, statement->condition));
        break;
    case STATEMENT_CALL: lower_call(lowering, statement); break;
    case STATEMENT_FORK: lower_fork(lowering, statement); break;
    case STATEMENT_JOIN: lower_join(lowering, statement); break;
    case STATEMENT_IF: lower_if(lowering, statement); break;
    case STATEMENT_WHILE: lower_while(lowering, statement); break;
    case STATEMENT_ATOMIC: lower_atomic(lowering, statement); break;
    case STATEMENT_LABEL: lower_label(lowering, statement); break;
    case STATEMENT_GOTO:
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: lower_jump(lowering, statement); break;
    }
}

void lower_block(Lowering *lowering, const List *block) {
    for (unsigned i = 0; i < list_length(block); i++) {
        const Statement *statement = list_at(block, i);
        unit_descend(lowering->unit, statement->position);
        lower_statement(lowering, statement);
        unit_ascend(lowering->unit);
    }
}
