/* Declarations. They may stand in any order, so all are entered before any is checked. */
#include "shared/frontend/boogie/checker.h"

static Type *basic_type(Unit *unit, TypeKind kind, const char *name) {
    return UNIT_NEW(unit, Type, .kind = kind, .text = g_intern_static_string(name));
}

static void check_binder_types(Checker *checker, const List *binders) {
    for (unsigned i = 0; i < binders->len; i++) {
        Binder *binder = list_at(binders, i);
        binder->type = check_type(checker, binder->type);
    }
}

static void declare_types(Checker *checker) {
    const List *types = checker->unit->types;
    for (unsigned i = 0; i < types->len; i++) {
        TypeDeclaration *type = list_at(types, i);
        checker_declare(checker, checker->types, type->name, type->position, type);
    }
    for (unsigned i = 0; i < types->len; i++) {
        const TypeDeclaration *type = list_at(types, i);
        if (type->synonym_for) {
            check_type(checker, type->synonym_for);
        }
    }
}

static void declare_function(Checker *checker, Function *function) {
    checker_declare(checker, checker->functions, function->name, function->position, function);
    check_binder_types(checker, function->parameters);
    function->result = check_type(checker, function->result);
    boogie_read_smt_definition(checker->unit, function);
}

static void declare_procedure(Checker *checker, Procedure *procedure) {
    checker_declare(checker, checker->procedures, procedure->name, procedure->position, procedure);
    check_binder_types(checker, procedure->parameters);
    check_binder_types(checker, procedure->results);
    procedure->implementations = unit_list(checker->unit, NULL);
    procedure->olds = unit_list(checker->unit, NULL);
}

static void check_function(Checker checker, const Function *function) {
    checker_open_scope(&checker, function->parameters);
    if (function->body) {
        check_expression_has(&checker, function->body, function->result);
    }
}

static void check_where_clauses(Checker *checker, const List *binders) {
    for (unsigned i = 0; i < binders->len; i++) {
        const Binder *binder = list_at(binders, i);
        if (binder->where) {
            check_expression_has(checker, binder->where, checker->boolean);
        }
    }
}

static void check_clauses(Checker *checker, const Procedure *procedure, ClauseKind kind) {
    for (unsigned i = 0; i < procedure->clauses->len; i++) {
        const Clause *clause = list_at(procedure->clauses, i);
        if (clause->kind != kind) {
            continue;
        }
        if (kind != CLAUSE_MODIFIES) {
            check_expression_has(checker, clause->expression, checker->boolean);
            continue;
        }
        check_expression(checker, clause->expression);
        if (clause->expression->binder->kind != BINDER_GLOBAL) {
            boogie_refuse(checker->unit, clause->position, "'%s' is not a global variable",
                          clause->expression->text);
        }
    }
}

static void check_contract(Checker checker, Procedure *procedure) {
    check_clauses(&checker, procedure, CLAUSE_MODIFIES);
    checker_open_scope(&checker, procedure->parameters);
    check_where_clauses(&checker, procedure->parameters);
    check_clauses(&checker, procedure, CLAUSE_REQUIRES);
    checker_open_scope(&checker, procedure->results);
    check_where_clauses(&checker, procedure->results);
    checker.old_owner = procedure;
    check_clauses(&checker, procedure, CLAUSE_ENSURES);
}

/* Enters the procedure's binders into the innermost scope under the implementation's names. */
static void declare_renamed(Checker *checker, const Procedure *implementation, const List *names,
                            const List *binders) {
    check_binder_types(checker, names);
    bool is_alike = names->len == binders->len;
    for (unsigned i = 0; is_alike && i < names->len; i++) {
        const Binder *name = list_at(names, i);
        Binder *binder = list_at(binders, i);
        is_alike = name->type->text == binder->type->text;
        checker_declare(checker, checker->scope->binders, name->name, name->position, binder);
    }
    if (!is_alike) {
        boogie_refuse(checker->unit, implementation->position,
                      "the signature differs from that of procedure '%s'", implementation->name);
    }
}

static void check_implementation(Checker checker, Procedure *implementation) {
    Procedure *procedure = g_hash_table_lookup(checker.procedures, implementation->name);
    if (!procedure) {
        boogie_refuse(checker.unit, implementation->position, "unknown procedure '%s'",
                      implementation->name);
    }
    g_ptr_array_add(procedure->implementations, implementation);
    checker_open_scope(&checker, implementation->locals);
    declare_renamed(&checker, implementation, implementation->parameters, procedure->parameters);
    declare_renamed(&checker, implementation, implementation->results, procedure->results);
    check_where_clauses(&checker, implementation->locals);
    checker.old_owner = procedure;
    check_body(&checker, implementation->body);
}

static void check_procedures(Checker *checker) {
    const Unit *unit = checker->unit;
    for (unsigned i = 0; i < unit->procedures->len; i++) {
        Procedure *procedure = list_at(unit->procedures, i);
        check_contract(*checker, procedure);
        if (procedure->body) {
            check_implementation(*checker, procedure);
        }
    }
    for (unsigned i = 0; i < unit->implementations->len; i++) {
        check_implementation(*checker, list_at(unit->implementations, i));
    }
}

void boogie_check(Unit *unit) {
    Checker checker = {
        .unit = unit,
        .types = unit_table(unit),
        .functions = unit_table(unit),
        .procedures = unit_table(unit),
        .integer = basic_type(unit, TYPE_INT, "int"),
        .boolean = basic_type(unit, TYPE_BOOL, "bool"),
        .real = basic_type(unit, TYPE_REAL, "real"),
    };
    declare_types(&checker);
    checker_open_scope(&checker, unit->globals);
    for (unsigned i = 0; i < unit->functions->len; i++) {
        declare_function(&checker, list_at(unit->functions, i));
    }
    for (unsigned i = 0; i < unit->procedures->len; i++) {
        declare_procedure(&checker, list_at(unit->procedures, i));
    }
    for (unsigned i = 0; i < unit->functions->len; i++) {
        check_function(checker, list_at(unit->functions, i));
    }
    for (unsigned i = 0; i < unit->axioms->len; i++) {
        check_expression_has(&checker, list_at(unit->axioms, i), checker.boolean);
    }
    checker.sees_variables = true;
    check_where_clauses(&checker, unit->globals);
    check_procedures(&checker);
}
