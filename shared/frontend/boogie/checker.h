/* What the checks of expressions and of declarations share. Every check refuses bad input. */
#pragma once

#include "shared/frontend/boogie/syntax.h"

/* Names that hide those of the scopes further out. */
typedef struct Scope Scope;
struct Scope {
    GHashTable *binders; /* by name */
    const Scope *outer;
};

typedef struct {
    Unit *unit;
    GHashTable *types, *functions, *procedures; /* declarations by name */
    Type *integer, *boolean, *real;
    const Scope *scope;
    bool sees_variables;  /* axioms and functions see only the constants among the globals */
    Procedure *old_owner; /* the procedure whose entry "old" speaks of; NULL where it is barred */
    bool is_in_old;
} Checker;

/* Adds a declaration to a table, where its name must be new. */
void checker_declare(Checker *checker, GHashTable *table, const char *name, Position position,
                     void *declaration);

/* Resolves the binders' types, and makes them visible in a new innermost scope. */
void checker_open_scope(Checker *checker, List *binders);

/* What the name means in the present scope, or NULL. */
Binder *checker_find(const Checker *checker, const char *name);

/* The type without synonyms, and with its text. */
Type *check_type(Checker *checker, Type *type);

Type *check_expression(Checker *checker, Expression *expression);
void check_expression_has(Checker *checker, Expression *expression, const Type *expected);

/* Checks that there is one expression for each binder, of its type. `what` names them. */
void check_against_binders(Checker *checker, Position position, List *expressions,
                           const List *binders, const char *what);

/* Checks the statements of an implementation, in the present scope. */
void check_body(Checker *checker, List *statements);
