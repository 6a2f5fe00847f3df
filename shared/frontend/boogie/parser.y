/* Boogie 2 without type parameters, with Ultimate's atomic, fork and join. */
%define api.pure full
%define api.prefix {boogie_}
%define api.token.prefix {T_}
%define api.location.type {Position}
%define parse.error detailed
%locations
%param {void *scanner}
%parse-param {Unit *unit}
%expect 0

%code requires {
#include "shared/frontend/boogie/syntax.h"
}

%code provides {
int boogie_lex(BOOGIE_STYPE *value, Position *position, void *scanner);
}

%code top {
#include <string.h>
}

%code {
#define YYLLOC_DEFAULT(result, parts, count) ((result) = YYRHSLOC(parts, (count) ? 1 : 0))
/* The stack never moves to the heap, so a refusal leaks nothing. */
#define YYINITDEPTH 8192
#define YYMAXDEPTH YYINITDEPTH

#define LIST(...) unit_list(unit, __VA_ARGS__, NULL)
#define EMPTY unit_list(unit, NULL)
#define NEW(T, ...) UNIT_NEW(unit, T, __VA_ARGS__)
#define UNARY(kind, at, only) expression_new(unit, EXPRESSION_##kind, at, only, NULL)
#define BINARY(kind, at, left, right) expression_new(unit, EXPRESSION_##kind, at, left, right)
#define NODE(which, at, ...) NEW(Expression, .kind = EXPRESSION_##which, .position = at, __VA_ARGS__)
#define STATEMENT(which, at, ...) NEW(Statement, .kind = STATEMENT_##which, .position = at, __VA_ARGS__)

static void yyerror(const Position *position, void *scanner, Unit *unit, const char *message) {
    (void)scanner;
    boogie_refuse(unit, *position, "%s", strstr(message, "memory") ? "nested too deeply" : message);
}

static List *appended(List *list, void *item) {
    g_ptr_array_add(list, item);
    return list;
}

static List *joined(List *list, List *more) {
    g_ptr_array_extend(list, more, NULL, NULL);
    return list;
}

static List *with_kind(List *binders, BinderKind kind, bool is_unique) {
    for (unsigned i = 0; i < binders->len; i++) {
        Binder *binder = list_at(binders, i);
        binder->kind = kind;
        binder->is_unique = is_unique;
    }
    return binders;
}

static List *declared(Unit *unit, const List *names, Type *type, Expression *where) {
    List *binders = EMPTY;
    for (unsigned i = 0; i < names->len; i++) {
        const Expression *name = list_at(names, i);
        appended(binders, NEW(Binder, .position = name->position, .name = name->text, .type = type,
                              .where = where));
    }
    return binders;
}

/* In f(a, b: int), `a` was read as a type and is a name. */
static List *with_shared_types(List *formals) {
    Type *shared = NULL;
    for (unsigned i = formals->len; i-- > 0;) {
        Binder *formal = list_at(formals, i);
        if (formal->name) {
            shared = formal->type;
        } else if (shared && formal->type->kind == TYPE_NAMED) {
            formal->name = formal->type->text;
            formal->type = shared;
        }
    }
    return with_kind(formals, BINDER_PARAMETER, false);
}

static List *with_modified(Unit *unit, List *clauses, const List *names) {
    for (unsigned i = 0; i < names->len; i++) {
        Expression *name = list_at(names, i);
        appended(clauses, NEW(Clause, CLAUSE_MODIFIES, name->position, false, name));
    }
    return clauses;
}

static Procedure *with_body(Procedure *procedure, List *clauses, List *locals, List *body) {
    procedure->clauses = clauses;
    procedure->locals = locals;
    procedure->body = body;
    return procedure;
}
}

%union {
    bool flag;
    const char *text;
    List *list;
    Type *type;
    Binder *binder;
    Attribute *attribute;
    Expression *expression;
    Statement *statement;
    Procedure *procedure;
}

%token <text> NAME "name" INTEGER "integer" DECIMAL "decimal" BITS "bit-vector" STRING "string"
%token ASSERT "assert" ASSIGN "assign" ASSUME "assume" ATOMIC "atomic" AXIOM "axiom" BOOL "bool"
%token BREAK "break" CALL "call" CONST "const" ELSE "else" ENSURES "ensures" FALSE "false"
%token FORK "fork" FREE "free" FUNCTION "function" GOTO "goto" HAVOC "havoc" IF "if"
%token IMPLEMENTATION "implementation" INT "int" INVARIANT "invariant" JOIN "join" LAMBDA "lambda"
%token MODIFIES "modifies" OLD "old" PROCEDURE "procedure" QUANTIFIER "quantifier" REAL "real"
%token REQUIRES "requires" RETURN "return" RETURNS "returns" THEN "then" TRUE "true" TYPE "type"
%token UNIQUE "unique" VAR "var" WHERE "where" WHILE "while"
%token IFF "<==>" IMPLIES "==>" FOLLOWS "<==" AND "&&" OR "||" EQUAL "==" UNEQUAL "!="
%token AT_MOST "<=" AT_LEAST ">=" CONCATENATE "++" BECOMES ":=" SUCH_THAT "::"

%type <flag> unique free
%type <text> attribute_value attribute_values
%type <attribute> attribute
%type <type> type function_result
%type <binder> formal
%type <expression> expression name target guard where function_body
%type <statement> statement if_statement
%type <procedure> signature
%type <list> attributes types names optional_names binder_group binders optional_binders results
%type <list> formals optional_formals clauses invariants locals statements block otherwise
%type <list> targets expressions arguments join_targets

%precedence "else"
%left "<==>"
%right "==>"
%left "<=="
%left "||"
%left "&&"
%nonassoc "==" "!=" '<' "<=" '>' ">="
%left "++"
%left '+' '-'
%left '*' '/' '%'
%precedence '!'
%precedence '['

%%

unit: %empty | unit declaration;

declaration:
  "type" attributes type_declarations ';'
| "const" attributes unique binder_group ';'
    { joined(unit->globals, with_kind($4, BINDER_CONSTANT, $3)); }
| "var" attributes binders ';'      { joined(unit->globals, with_kind($3, BINDER_GLOBAL, false)); }
| "axiom" attributes expression ';' { appended(unit->axioms, $3); }
| "function" attributes NAME no_type_parameters '(' optional_formals ')' function_result function_body
    { appended(unit->functions, NEW(Function, @3, $3, with_shared_types($6), $8, $2, $9, false)); }
| "procedure" signature ';' clauses { appended(unit->procedures, with_body($2, $4, NULL, NULL)); }
| "procedure" signature clauses '{' locals statements '}'
    { appended(unit->procedures, with_body($2, $3, $5, $6)); }
| "implementation" signature '{' locals statements '}'
    { appended(unit->implementations, with_body($2, NULL, $4, $5)); }
;

type_declarations: type_declaration | type_declarations ',' type_declaration;
type_declaration:
  NAME          { appended(unit->types, NEW(TypeDeclaration, .position = @1, .name = $1)); }
| NAME '=' type { appended(unit->types, NEW(TypeDeclaration, @1, $1, $3, false, NULL)); }
| NAME NAME     { boogie_refuse(unit, @2, "type parameters are not supported"); }
;
no_type_parameters: %empty | '<' { boogie_refuse(unit, @1, "type parameters are not supported"); };

type:
  "int"        { $$ = NEW(Type, .kind = TYPE_INT, .position = @1); }
| "bool"       { $$ = NEW(Type, .kind = TYPE_BOOL, .position = @1); }
| "real"       { $$ = NEW(Type, .kind = TYPE_REAL, .position = @1); }
| NAME         { $$ = NEW(Type, .kind = TYPE_NAMED, .position = @1, .text = $1); }
| '(' type ')' { $$ = $2; }
| no_type_parameters '[' types ']' type { $$ = NEW(Type, TYPE_MAP, @2, NULL, $3, $5); }
;
types: type { $$ = LIST($1); } | types ',' type { $$ = appended($1, $3); };

attributes: %empty { $$ = NULL; } | attributes attribute { $$ = appended($1 ? $1 : EMPTY, $2); };
attribute:
  '{' ':' NAME '}'                  { $$ = NEW(Attribute, $3, NULL); }
| '{' ':' NAME attribute_values '}' { $$ = NEW(Attribute, $3, $4); }
;
attribute_values: attribute_value | attribute_values ',' attribute_value { $$ = $1; };
attribute_value: STRING | expression { $$ = NULL; };

unique: %empty { $$ = false; } | "unique" { $$ = true; };
free: %empty { $$ = false; } | "free" { $$ = true; };

name: NAME { $$ = NODE(NAME, @1, .text = $1); };
names: name { $$ = LIST($1); } | names ',' name { $$ = appended($1, $3); };
optional_names: %empty { $$ = EMPTY; } | names;

where: %empty { $$ = NULL; } | "where" expression { $$ = $2; };
binder_group: names ':' type where { $$ = declared(unit, $1, $3, $4); };
binders: binder_group | binders ',' binder_group { $$ = joined($1, $3); };
optional_binders: %empty { $$ = EMPTY; } | binders;

formal:
  type          { $$ = NEW(Binder, .position = @1, .type = $1); }
| NAME ':' type { $$ = NEW(Binder, .position = @1, .name = $1, .type = $3); }
;
formals: formal { $$ = LIST($1); } | formals ',' formal { $$ = appended($1, $3); };
optional_formals: %empty { $$ = EMPTY; } | formals;
function_result: "returns" '(' formal ')' { $$ = $3->type; } | ':' type { $$ = $2; };
function_body: ';' { $$ = NULL; } | '{' expression '}' { $$ = $2; };

signature: attributes NAME no_type_parameters '(' optional_binders ')' results
    { $$ = NEW(Procedure, .position = @2, .name = $2,
               .parameters = with_kind($5, BINDER_PARAMETER, false), .results = $7); };
results: %empty { $$ = EMPTY; } | "returns" '(' optional_binders ')' { $$ = $3; };

clauses:
  %empty { $$ = EMPTY; }
| clauses free "requires" attributes expression ';'
    { $$ = appended($1, NEW(Clause, CLAUSE_REQUIRES, @3, $2, $5)); }
| clauses free "ensures" attributes expression ';'
    { $$ = appended($1, NEW(Clause, CLAUSE_ENSURES, @3, $2, $5)); }
| clauses free "modifies" optional_names ';' { $$ = with_modified(unit, $1, $4); }
;
invariants:
  %empty { $$ = EMPTY; }
| invariants free "invariant" attributes expression ';'
    { $$ = appended($1, NEW(Clause, CLAUSE_INVARIANT, @3, $2, $5)); }
;

locals: %empty { $$ = EMPTY; } | locals "var" attributes binders ';' { $$ = joined($1, $4); };
statements: %empty { $$ = EMPTY; } | statements statement { $$ = appended($1, $2); };
block: '{' statements '}' { $$ = $2; };

statement:
  targets ":=" expressions ';'       { $$ = STATEMENT(ASSIGN, @1, .targets = $1, .values = $3); }
| "havoc" names ';'                  { $$ = STATEMENT(HAVOC, @1, .targets = $2); }
| "assert" attributes expression ';' { $$ = STATEMENT(ASSERT, @1, .condition = $3); }
| "assume" attributes expression ';' { $$ = STATEMENT(ASSUME, @1, .condition = $3); }
| "call" attributes NAME arguments ';' { $$ = STATEMENT(CALL, @1, .name = $3, .values = $4); }
| "call" attributes names ":=" NAME arguments ';'
    { $$ = STATEMENT(CALL, @1, .targets = $3, .name = $5, .values = $6); }
| "fork" expressions NAME arguments ';'
    { $$ = STATEMENT(FORK, @1, .thread_id = $2, .name = $3, .values = $4); }
| "join" expressions join_targets ';' { $$ = STATEMENT(JOIN, @1, .thread_id = $2, .targets = $3); }
| if_statement
| "while" guard invariants block
    { $$ = STATEMENT(WHILE, @1, .condition = $2, .invariants = $3, .body = $4); }
| "atomic" block    { $$ = STATEMENT(ATOMIC, @1, .body = $2); }
| NAME ':'          { $$ = STATEMENT(LABEL, @1, .name = $1); }
| "goto" names ';'  { $$ = STATEMENT(GOTO, @1, .targets = $2); }
| "break" ';'       { $$ = STATEMENT(BREAK, @1, .name = NULL); }
| "break" NAME ';'  { $$ = STATEMENT(BREAK, @1, .name = $2); }
| "return" ';'      { $$ = STATEMENT(RETURN, @1, .name = NULL); }
;
if_statement: "if" guard block otherwise
    { $$ = STATEMENT(IF, @1, .condition = $2, .body = $3, .otherwise = $4); };
otherwise: %empty { $$ = NULL; } | "else" block { $$ = $2; } | "else" if_statement { $$ = LIST($2); };
guard: '(' '*' ')' { $$ = NULL; } | '(' expression ')' { $$ = $2; };
join_targets: %empty { $$ = NULL; } | "assign" names { $$ = $2; };

target: name | target '[' expressions ']' { $$ = NODE(SELECT, @1, .operands = joined(LIST($1), $3)); };
targets: target { $$ = LIST($1); } | targets ',' target { $$ = appended($1, $3); };

expressions: expression { $$ = LIST($1); } | expressions ',' expression { $$ = appended($1, $3); };
arguments: '(' ')' { $$ = EMPTY; } | '(' expressions ')' { $$ = $2; };
triggers: %empty | triggers attribute | triggers '{' expressions '}';

expression:
  INTEGER                       { $$ = NODE(INTEGER, @1, .text = $1); }
| DECIMAL                       { $$ = NODE(REAL, @1, .text = $1); }
| BITS                          { $$ = NODE(BITS, @1, .text = $1); }
| "true"                        { $$ = UNARY(TRUE, @1, NULL); }
| "false"                       { $$ = UNARY(FALSE, @1, NULL); }
| name
| NAME arguments                { $$ = NODE(APPLY, @1, .text = $1, .operands = $2); }
| '(' expression ')'            { $$ = $2; }
| "old" '(' expression ')'      { $$ = UNARY(OLD, @1, $3); }
| "int" '(' expression ')'      { $$ = UNARY(TO_INT, @1, $3); }
| "real" '(' expression ')'     { $$ = UNARY(TO_REAL, @1, $3); }
| '!' expression                { $$ = UNARY(NOT, @1, $2); }
| '-' expression %prec '!'      { $$ = UNARY(NEGATE, @1, $2); }
| expression "<==>" expression  { $$ = BINARY(IFF, @2, $1, $3); }
| expression "==>" expression   { $$ = BINARY(IMPLIES, @2, $1, $3); }
| expression "<==" expression   { $$ = BINARY(IMPLIES, @2, $3, $1); }
| expression "||" expression    { $$ = BINARY(OR, @2, $1, $3); }
| expression "&&" expression    { $$ = BINARY(AND, @2, $1, $3); }
| expression "==" expression    { $$ = BINARY(EQUAL, @2, $1, $3); }
| expression "!=" expression    { $$ = UNARY(NOT, @2, BINARY(EQUAL, @2, $1, $3)); }
| expression '<' expression     { $$ = BINARY(LESS, @2, $1, $3); }
| expression '>' expression     { $$ = BINARY(LESS, @2, $3, $1); }
| expression "<=" expression    { $$ = BINARY(AT_MOST, @2, $1, $3); }
| expression ">=" expression    { $$ = BINARY(AT_MOST, @2, $3, $1); }
| expression "++" expression    { $$ = BINARY(CONCATENATE, @2, $1, $3); }
| expression '+' expression     { $$ = BINARY(ADD, @2, $1, $3); }
| expression '-' expression     { $$ = BINARY(SUBTRACT, @2, $1, $3); }
| expression '*' expression     { $$ = BINARY(MULTIPLY, @2, $1, $3); }
| expression '/' expression     { $$ = BINARY(DIVIDE, @2, $1, $3); }
| expression '%' expression     { $$ = BINARY(MODULO, @2, $1, $3); }
| expression '[' expressions ']' { $$ = NODE(SELECT, @1, .operands = joined(LIST($1), $3)); }
| expression '[' expressions ":=" expression ']'
    { $$ = NODE(STORE, @1, .operands = appended(joined(LIST($1), $3), $5)); }
| expression '[' INTEGER ':' INTEGER ']'
    { $$ = NODE(EXTRACT, @1, .operands = LIST($1, NODE(INTEGER, @3, .text = $3),
                                              NODE(INTEGER, @5, .text = $5))); }
| "if" expression "then" expression "else" expression
    { $$ = NODE(CHOICE, @1, .operands = LIST($2, $4, $6)); }
| '(' QUANTIFIER no_type_parameters binders "::" triggers expression ')'
    { $$ = NODE(QUANTIFIER, @2, .bound = $4, .operands = LIST($7)); }
| '(' "lambda" no_type_parameters binders "::" triggers expression ')'
    { $$ = NODE(LAMBDA, @2, .bound = $4, .operands = LIST($7)); }
;
