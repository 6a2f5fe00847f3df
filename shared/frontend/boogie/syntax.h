/* A Boogie program as a tree. The parser builds it, and the checker fills in what names refer to.
 *
 * Everything belongs to its Unit. Bad input ends the work at once through boogie_refuse, which
 * jumps back to translate_boogie; so no stage holds memory of its own while it may refuse. */
#pragma once

#include <setjmp.h>

#include "shared/program/program.h"

/* How deep expressions, types and statements may nest, also after inlining. */
enum { BOOGIE_MAX_NESTING = 2000 };

typedef GPtrArray List;

typedef enum { TYPE_INT, TYPE_BOOL, TYPE_REAL, TYPE_BITS, TYPE_NAMED, TYPE_MAP } TypeKind;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    Position position;
    const char *text; /* interned; once checked, free of synonyms, so equal types have one text */
    List *indices;    /* Type */
    Type *element;
};

typedef struct Expression Expression;

typedef enum { BINDER_LOCAL, BINDER_PARAMETER, BINDER_GLOBAL, BINDER_CONSTANT } BinderKind;

/* The declaration of a variable, constant or parameter. */
typedef struct Binder Binder;
struct Binder {
    BinderKind kind;
    Position position;
    const char *name; /* interned, as all names are; NULL for a function's unnamed parameter */
    Type *type;
    Expression *where;
    bool is_unique;
    Binder *old_of; /* for the local that stands for old(g): g */
};

typedef struct {
    Position position;
    const char *name;
    List *parameters; /* Binder */
    Type *result;
    List *attributes; /* Attribute */
    Expression *body;
    bool is_opaque; /* an attribute gives it a meaning that we cannot read */
} Function;

typedef struct {
    const char *name;
    const char *text; /* its first argument if that is a string, else NULL */
} Attribute;

typedef enum {
    /* Without operands; `text` is the literal or name. */
    EXPRESSION_INTEGER,
    EXPRESSION_REAL,
    EXPRESSION_BITS,
    EXPRESSION_TRUE,
    EXPRESSION_FALSE,
    EXPRESSION_NAME,
    /* With one. */
    EXPRESSION_NOT,
    EXPRESSION_NEGATE,
    EXPRESSION_OLD,
    EXPRESSION_TO_INT,
    EXPRESSION_TO_REAL,
    EXPRESSION_FILLED, /* the map that holds the operand everywhere */
    EXPRESSION_QUANTIFIER,
    EXPRESSION_LAMBDA,
    /* With two. */
    EXPRESSION_IFF,
    EXPRESSION_IMPLIES,
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_EQUAL,
    EXPRESSION_LESS,
    EXPRESSION_AT_MOST,
    EXPRESSION_ADD,
    EXPRESSION_SUBTRACT,
    EXPRESSION_MULTIPLY,
    EXPRESSION_DIVIDE,
    EXPRESSION_MODULO,
    EXPRESSION_CONCATENATE,
    /* With more. */
    EXPRESSION_CHOICE,
    EXPRESSION_EXTRACT, /* bit-vector, high, low */
    EXPRESSION_SELECT,  /* map, indices */
    EXPRESSION_STORE,   /* map, indices, element */
    EXPRESSION_APPLY,   /* arguments; `text` is the function */
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    Position position;
    const char *text;
    List *operands; /* Expression */
    List *bound;    /* Binder */
    /* Set by the checker. */
    Type *type;
    Binder *binder;
    Function *function;
};

typedef enum { CLAUSE_REQUIRES, CLAUSE_ENSURES, CLAUSE_INVARIANT, CLAUSE_MODIFIES } ClauseKind;

typedef struct {
    ClauseKind kind;
    Position position;
    bool is_free;           /* assumed, not checked */
    Expression *expression; /* for CLAUSE_MODIFIES, one name */
} Clause;

/* A procedure, or an implementation of one. */
typedef struct {
    Position position;
    const char *name;
    List *parameters, *results; /* Binder */
    List *clauses;              /* Clause */
    List *locals;               /* Binder */
    List *body;                 /* Statement; NULL if there is none */
    /* Of a procedure; set by the checker. Its implementations use its own binders, under their
     * names for them. */
    List *implementations; /* Procedure; itself too if it has a body */
    List *olds;            /* Binder */
} Procedure;

typedef enum {
    STATEMENT_ASSIGN,
    STATEMENT_HAVOC,
    STATEMENT_ASSERT,
    STATEMENT_ASSUME,
    STATEMENT_CALL,
    STATEMENT_FORK,
    STATEMENT_JOIN,
    STATEMENT_IF,
    STATEMENT_WHILE,
    STATEMENT_ATOMIC,
    STATEMENT_LABEL,
    STATEMENT_GOTO,
    STATEMENT_BREAK,
    STATEMENT_RETURN,
} StatementKind;

typedef struct Statement Statement;
struct Statement {
    StatementKind kind;
    Position position;
    const char *name;                   /* a procedure or label; NULL for a plain break */
    Expression *condition;              /* NULL for "*" */
    List *targets, *values, *thread_id; /* Expression; a goto's targets are its labels */
    List *body, *otherwise;             /* Statement */
    List *invariants;                   /* Clause */
    /* Set by the checker. */
    Procedure *procedure;
    Statement *broken; /* what a break leaves */
};

typedef struct {
    Position position;
    const char *name;
    Type *synonym_for; /* NULL for an uninterpreted type */
    /* Set by the checker. */
    bool is_visited;
    Type *meaning;
} TypeDeclaration;

typedef struct {
    List *types;                        /* TypeDeclaration */
    List *globals;                      /* Binder; constants too */
    List *functions;                    /* Function */
    List *axioms;                       /* Expression */
    List *procedures, *implementations; /* Procedure */
    unsigned nesting;
    GArray *owned;
    jmp_buf refusal;
    GError *error;
} Unit;

Unit *unit_new(void);
void unit_free(Unit *unit);

/* Returns `object`, which `release` will free with the unit. */
void *unit_own(Unit *unit, void *object, GDestroyNotify release);
#define UNIT_NEW(unit, T, ...)                                                                     \
    ((T *)unit_own(unit, g_memdup2(&(T){__VA_ARGS__}, sizeof(T)), g_free))

/* A table by address, which suits interned names. */
GHashTable *unit_table(Unit *unit);

/* A list of the arguments up to the first NULL. */
List *unit_list(Unit *unit, ...) G_GNUC_NULL_TERMINATED;

/* NULL is an empty list. */
static inline unsigned list_length(const List *list) { return list ? list->len : 0; }
static inline void *list_at(const List *list, unsigned index) { return list->pdata[index]; }

static inline Expression *operand(const Expression *expression, unsigned index) {
    return list_at(expression->operands, index);
}

/* The operands that are not NULL. */
Expression *expression_new(Unit *unit, ExpressionKind kind, Position position, Expression *first,
                           Expression *second);

/* The name that an assignment's target, such as a[i][j], starts with. */
const Expression *target_name(const Expression *target);

_Noreturn void boogie_refuse(Unit *unit, Position position, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Every recursion over the tree stands between these two, so that it cannot exhaust the stack. */
void unit_descend(Unit *unit, Position position);
static inline void unit_ascend(Unit *unit) { unit->nesting--; }

/* Adds the declarations in `text`, which came from the file with this interned name. */
void boogie_read_text(Unit *unit, const char *file, const char *text);

/* Gives a function that has an attribute :smtdefined or :builtin its body, or marks it opaque. */
void boogie_read_smt_definition(Unit *unit, Function *function);

/* Resolves names and checks types. */
void boogie_check(Unit *unit);
