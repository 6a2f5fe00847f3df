/* The statements of an implementation. */
#include "shared/frontend/boogie/checker.h"

/* A statement that a break may leave. */
typedef struct Enclosing Enclosing;
struct Enclosing {
    Statement *statement;
    const char *label;
    const Enclosing *outer;
};

typedef struct {
    Checker *checker;
    GHashTable *labels;
    List *jumps; /* Expression: the labels that gotos name */
} Body;

static void check_targets(Checker *checker, const Statement *statement) {
    GHashTable *assigned = unit_table(checker->unit);
    for (unsigned i = 0; i < list_length(statement->targets); i++) {
        check_expression(checker, list_at(statement->targets, i));
        const Expression *name = target_name(list_at(statement->targets, i));
        if (name->binder->kind == BINDER_CONSTANT || name->binder->kind == BINDER_PARAMETER) {
            boogie_refuse(checker->unit, name->position, "cannot assign to the %s '%s'",
                          name->binder->kind == BINDER_CONSTANT ? "constant" : "parameter",
                          name->text);
        }
        if (!g_hash_table_add(assigned, name->binder) && statement->kind != STATEMENT_HAVOC) {
            boogie_refuse(checker->unit, name->position, "'%s' is assigned twice", name->text);
        }
    }
}

/* Published benchmarks hold leftovers such as "i := 0" without a declaration of i. Any read of the
 * name is still an error, so the assignment can have no effect. */
static bool accept_leftover(Checker *checker, const Statement *assignment) {
    Expression *name = list_at(assignment->targets, 0);
    Expression *value = list_at(assignment->values, 0);
    if (assignment->targets->len > 1 || assignment->values->len > 1 ||
        name->kind != EXPRESSION_NAME || checker_find(checker, name->text) ||
        value->kind != EXPRESSION_INTEGER || !g_str_equal(value->text, "0")) {
        return false;
    }
    name->type = check_expression(checker, value);
    name->binder = UNIT_NEW(checker->unit, Binder, .name = name->text, .type = name->type);
    g_printerr("%s:%u:%u: warning: '%s' is not declared, so clearing it has no effect\n",
               name->position.file, name->position.line, name->position.column, name->text);
    return true;
}

static void check_assignment(Checker *checker, const Statement *assignment) {
    if (accept_leftover(checker, assignment)) {
        return;
    }
    check_targets(checker, assignment);
    if (assignment->targets->len != assignment->values->len) {
        boogie_refuse(checker->unit, assignment->position,
                      "wrong number of values: expected %u, found %u", assignment->targets->len,
                      assignment->values->len);
    }
    for (unsigned i = 0; i < assignment->values->len; i++) {
        const Expression *target = list_at(assignment->targets, i);
        check_expression_has(checker, list_at(assignment->values, i), target->type);
    }
}

static void check_call_or_fork(Checker *checker, Statement *call) {
    call->procedure = g_hash_table_lookup(checker->procedures, call->name);
    if (!call->procedure) {
        boogie_refuse(checker->unit, call->position, "unknown procedure '%s'", call->name);
    }
    check_against_binders(checker, call->position, call->values, call->procedure->parameters,
                          "arguments");
    if (call->kind == STATEMENT_CALL) {
        check_targets(checker, call);
        check_against_binders(checker, call->position, call->targets, call->procedure->results,
                              "results");
    }
}

static void check_break(Checker *checker, Statement *jump, const Enclosing *enclosing) {
    for (; enclosing && !jump->broken; enclosing = enclosing->outer) {
        if (jump->name ? enclosing->label == jump->name
                       : enclosing->statement->kind == STATEMENT_WHILE) {
            jump->broken = enclosing->statement;
        }
    }
    if (!jump->broken) {
        boogie_refuse(checker->unit, jump->position, "this break is in no %s",
                      jump->name ? "statement with that label" : "loop");
    }
}

static void check_parts(Checker *checker, const Statement *statement) {
    if (statement->condition) {
        check_expression_has(checker, statement->condition, checker->boolean);
    }
    for (unsigned i = 0; i < list_length(statement->invariants); i++) {
        const Clause *invariant = list_at(statement->invariants, i);
        check_expression_has(checker, invariant->expression, checker->boolean);
    }
    for (unsigned i = 0; i < list_length(statement->thread_id); i++) {
        check_expression(checker, list_at(statement->thread_id, i));
    }
}

static void check_statement(Body *body, Statement *statement, const Enclosing *enclosing) {
    Checker *checker = body->checker;
    check_parts(checker, statement);
    switch (statement->kind) {
    case STATEMENT_ASSIGN: check_assignment(checker, statement); break;
    case STATEMENT_HAVOC:
    case STATEMENT_JOIN: check_targets(checker, statement); break;
    case STATEMENT_CALL:
    case STATEMENT_FORK: check_call_or_fork(checker, statement); break;
    case STATEMENT_LABEL:
        checker_declare(checker, body->labels, statement->name, statement->position, statement);
        break;
    case STATEMENT_GOTO: g_ptr_array_extend(body->jumps, statement->targets, NULL, NULL); break;
    case STATEMENT_BREAK: check_break(checker, statement, enclosing); break;
    default: break;
    }
}

static void check_block(Body *body, const List *block, const Enclosing *enclosing) {
    const char *label = NULL;
    for (unsigned i = 0; i < list_length(block); i++) {
        Statement *statement = list_at(block, i);
        Enclosing inner = {statement, label, enclosing};
        unit_descend(body->checker->unit, statement->position);
        check_statement(body, statement, enclosing);
        check_block(body, statement->body, &inner);
        check_block(body, statement->otherwise, &inner);
        unit_ascend(body->checker->unit);
        label = statement->kind == STATEMENT_LABEL ? statement->name : NULL;
    }
}

void check_body(Checker *checker, List *statements) {
    Body body = {checker, unit_table(checker->unit), unit_list(checker->unit, NULL)};
    check_block(&body, statements, NULL);
    for (unsigned i = 0; i < body.jumps->len; i++) {
        const Expression *label = list_at(body.jumps, i);
        if (!g_hash_table_contains(body.labels, label->text)) {
            boogie_refuse(checker->unit, label->position, "unknown label '%s'", label->text);
        }
    }
}
