/* Types, scopes and expressions. */
#include <stdlib.h>
#include <string.h>

#include "shared/frontend/boogie/checker.h"

/* Synonyms can double a type's size with each line. */
enum { MAX_TYPE_TEXT = 1000 };

void checker_declare(Checker *checker, GHashTable *table, const char *name, Position position,
                     void *declaration) {
    if (!g_hash_table_insert(table, (void *)name, declaration)) {
        boogie_refuse(checker->unit, position, "'%s' is declared twice", name);
    }
}

void checker_open_scope(Checker *checker, List *binders) {
    Scope *scope = UNIT_NEW(checker->unit, Scope, unit_table(checker->unit), checker->scope);
    checker->scope = scope;
    for (unsigned i = 0; i < list_length(binders); i++) {
        Binder *binder = list_at(binders, i);
        binder->type = check_type(checker, binder->type);
        if (binder->name) {
            checker_declare(checker, scope->binders, binder->name, binder->position, binder);
        }
    }
}

static Type *bits_type(Checker *checker, unsigned long width) {
    g_autofree char *text = g_strdup_printf("bv%lu", width);
    return UNIT_NEW(checker->unit, Type, .kind = TYPE_BITS, .text = g_intern_string(text));
}

/* The number after "bv" in a type or literal. */
static unsigned long bits_width(const char *text) {
    return strtoul(strchr(text, 'v') + 1, NULL, 10);
}

/* Its parts are checked. */
static Type *map_type(Checker *checker, Position position, List *indices, Type *element) {
    GString *text = g_string_new("[");
    for (unsigned i = 0; i < indices->len && text->len <= MAX_TYPE_TEXT; i++) {
        g_string_append_printf(text, "%s%s", i ? ", " : "", ((Type *)list_at(indices, i))->text);
    }
    g_string_append_printf(text, "]%s", element->text);
    const char *interned = g_intern_string(text->str);
    g_string_free(text, true);
    if (strlen(interned) > MAX_TYPE_TEXT) {
        boogie_refuse(checker->unit, position, "this type is too large");
    }
    return UNIT_NEW(checker->unit, Type, TYPE_MAP, position, interned, indices, element);
}

static Type *check_named_type(Checker *checker, Type *type) {
    TypeDeclaration *declaration = g_hash_table_lookup(checker->types, type->text);
    if (!declaration && g_regex_match_simple("^bv[0-9]{1,6}$", type->text, 0, 0)) {
        return bits_type(checker, bits_width(type->text));
    }
    if (!declaration) {
        boogie_refuse(checker->unit, type->position, "unknown type '%s'", type->text);
    }
    if (!declaration->synonym_for) {
        return type;
    }
    if (!declaration->meaning) {
        if (declaration->is_visited) {
            boogie_refuse(checker->unit, type->position, "'%s' is defined by itself", type->text);
        }
        declaration->is_visited = true;
        declaration->meaning = check_type(checker, declaration->synonym_for);
    }
    return declaration->meaning;
}

static Type *check_map_type(Checker *checker, Type *type) {
    List *indices = unit_list(checker->unit, NULL);
    for (unsigned i = 0; i < type->indices->len; i++) {
        g_ptr_array_add(indices, check_type(checker, list_at(type->indices, i)));
    }
    return map_type(checker, type->position, indices, check_type(checker, type->element));
}

Type *check_type(Checker *checker, Type *type) {
    unit_descend(checker->unit, type->position);
    switch (type->kind) {
    case TYPE_INT: type = checker->integer; break;
    case TYPE_BOOL: type = checker->boolean; break;
    case TYPE_REAL: type = checker->real; break;
    case TYPE_BITS: break;
    case TYPE_NAMED: type = check_named_type(checker, type); break;
    case TYPE_MAP: type = check_map_type(checker, type); break;
    }
    unit_ascend(checker->unit);
    return type;
}

/* The local of the procedure that keeps the global's value from its entry. */
static Binder *old_binder(Checker *checker, Binder *global) {
    List *olds = checker->old_owner->olds;
    for (unsigned i = 0; i < olds->len; i++) {
        if (((Binder *)list_at(olds, i))->old_of == global) {
            return list_at(olds, i);
        }
    }
    g_autofree char *name = g_strdup_printf("old(%s)", global->name);
    Binder *old = UNIT_NEW(checker->unit, Binder, .position = global->position,
                           .name = g_intern_string(name), .type = global->type, .old_of = global);
    g_ptr_array_add(olds, old);
    return old;
}

Binder *checker_find(const Checker *checker, const char *name) {
    Binder *binder = NULL;
    for (const Scope *scope = checker->scope; scope && !binder; scope = scope->outer) {
        binder = g_hash_table_lookup(scope->binders, name);
    }
    return binder;
}

static Type *check_name(Checker *checker, Expression *name) {
    Binder *binder = checker_find(checker, name->text);
    if (!binder) {
        boogie_refuse(checker->unit, name->position, "unknown name '%s'", name->text);
    }
    if (binder->kind == BINDER_GLOBAL && !checker->sees_variables) {
        boogie_refuse(checker->unit, name->position,
                      "an axiom or function cannot read the variable '%s'", name->text);
    }
    bool is_old = binder->kind == BINDER_GLOBAL && checker->is_in_old;
    name->binder = is_old ? old_binder(checker, binder) : binder;
    return binder->type;
}

static Type *check_old(Checker *checker, Expression *old) {
    if (!checker->old_owner) {
        boogie_refuse(checker->unit, old->position, "'old' belongs in a body or an ensures clause");
    }
    bool was_in_old = checker->is_in_old;
    checker->is_in_old = true;
    Type *type = check_expression(checker, operand(old, 0));
    checker->is_in_old = was_in_old;
    return type;
}

static Type *check_binding(Checker *checker, Expression *binding) {
    checker_open_scope(checker, binding->bound);
    Type *type = checker->boolean;
    if (binding->kind == EXPRESSION_QUANTIFIER) {
        check_expression_has(checker, operand(binding, 0), type);
    } else {
        List *indices = unit_list(checker->unit, NULL);
        for (unsigned i = 0; i < binding->bound->len; i++) {
            g_ptr_array_add(indices, ((Binder *)list_at(binding->bound, i))->type);
        }
        type = map_type(checker, binding->position, indices,
                        check_expression(checker, operand(binding, 0)));
    }
    checker->scope = checker->scope->outer;
    return type;
}

static Type *check_all_have(Checker *checker, Expression *expression, Type *type) {
    for (unsigned i = 0; i < expression->operands->len; i++) {
        check_expression_has(checker, operand(expression, i), type);
    }
    return type;
}

/* The one type of the operands from `first` on. */
static Type *check_alike(Checker *checker, Expression *expression, unsigned first) {
    Type *type = check_expression(checker, operand(expression, first));
    for (unsigned i = first + 1; i < expression->operands->len; i++) {
        check_expression_has(checker, operand(expression, i), type);
    }
    return type;
}

static _Noreturn void refuse_type(Checker *checker, const Expression *found, const char *expected) {
    boogie_refuse(checker->unit, found->position, "expected %s, found %s", expected,
                  found->type->text);
}

static Type *check_numbers(Checker *checker, Expression *expression) {
    Type *type = check_alike(checker, expression, 0);
    if (type->kind != TYPE_INT && type->kind != TYPE_REAL) {
        refuse_type(checker, operand(expression, 0), "a number");
    }
    return type;
}

static unsigned long check_bits(Checker *checker, Expression *bits) {
    if (check_expression(checker, bits)->kind != TYPE_BITS) {
        refuse_type(checker, bits, "a bit-vector");
    }
    return bits_width(bits->type->text);
}

static Type *check_extract(Checker *checker, Expression *extract) {
    unsigned long high = strtoul(operand(extract, 1)->text, NULL, 10);
    unsigned long low = strtoul(operand(extract, 2)->text, NULL, 10);
    if (check_bits(checker, operand(extract, 0)) < high || high < low) {
        boogie_refuse(checker->unit, extract->position, "these bits are out of range");
    }
    return bits_type(checker, high - low);
}

static Type *check_map_access(Checker *checker, Expression *access) {
    Type *map = check_expression(checker, operand(access, 0));
    bool is_store = access->kind == EXPRESSION_STORE;
    unsigned index_count = access->operands->len - (is_store ? 2 : 1);
    if (map->kind != TYPE_MAP) {
        refuse_type(checker, operand(access, 0), "a map");
    }
    if (index_count != map->indices->len) {
        boogie_refuse(checker->unit, access->position, "wrong number of indices for %s", map->text);
    }
    for (unsigned i = 0; i < index_count; i++) {
        check_expression_has(checker, operand(access, i + 1), list_at(map->indices, i));
    }
    if (is_store) {
        check_expression_has(checker, operand(access, index_count + 1), map->element);
    }
    return is_store ? map : map->element;
}

static Type *check_application(Checker *checker, Expression *application) {
    Function *function = g_hash_table_lookup(checker->functions, application->text);
    if (!function) {
        boogie_refuse(checker->unit, application->position, "unknown function '%s'",
                      application->text);
    }
    application->function = function;
    check_against_binders(checker, application->position, application->operands,
                          function->parameters, "arguments");
    return function->result;
}

static Type *type_of(Checker *checker, Expression *expression) {
    switch (expression->kind) {
    case EXPRESSION_INTEGER: return checker->integer;
    case EXPRESSION_REAL: return checker->real;
    case EXPRESSION_BITS: return bits_type(checker, bits_width(expression->text));
    case EXPRESSION_TRUE:
    case EXPRESSION_FALSE: return checker->boolean;
    case EXPRESSION_NAME: return check_name(checker, expression);
    case EXPRESSION_OLD: return check_old(checker, expression);
    case EXPRESSION_TO_INT:
        check_all_have(checker, expression, checker->real);
        return checker->integer;
    case EXPRESSION_TO_REAL:
        check_all_have(checker, expression, checker->integer);
        return checker->real;
    case EXPRESSION_FILLED:
        return map_type(checker, expression->position,
                        unit_list(checker->unit, checker->integer, NULL),
                        check_expression(checker, operand(expression, 0)));
    case EXPRESSION_QUANTIFIER:
    case EXPRESSION_LAMBDA: return check_binding(checker, expression);
    case EXPRESSION_NOT:
    case EXPRESSION_IFF:
    case EXPRESSION_IMPLIES:
    case EXPRESSION_AND:
    case EXPRESSION_OR: return check_all_have(checker, expression, checker->boolean);
    case EXPRESSION_EQUAL: check_alike(checker, expression, 0); return checker->boolean;
    case EXPRESSION_LESS:
    case EXPRESSION_AT_MOST: check_numbers(checker, expression); return checker->boolean;
    case EXPRESSION_NEGATE:
    case EXPRESSION_ADD:
    case EXPRESSION_SUBTRACT:
    case EXPRESSION_MULTIPLY:
    case EXPRESSION_DIVIDE: return check_numbers(checker, expression);
    case EXPRESSION_MODULO: return check_all_have(checker, expression, checker->integer);
    case EXPRESSION_CONCATENATE: {
        unsigned long width = check_bits(checker, operand(expression, 0));
        return bits_type(checker, width + check_bits(checker, operand(expression, 1)));
    }
    case EXPRESSION_CHOICE:
        check_expression_has(checker, operand(expression, 0), checker->boolean);
        return check_alike(checker, expression, 1);
    case EXPRESSION_EXTRACT: return check_extract(checker, expression);
    case EXPRESSION_SELECT:
    case EXPRESSION_STORE: return check_map_access(checker, expression);
    case EXPRESSION_APPLY: return check_application(checker, expression);
    }
    g_assert_not_reached();
}

Type *check_expression(Checker *checker, Expression *expression) {
    unit_descend(checker->unit, expression->position);
    expression->type = type_of(checker, expression);
    unit_ascend(checker->unit);
    return expression->type;
}

void check_expression_has(Checker *checker, Expression *expression, const Type *expected) {
    if (check_expression(checker, expression)->text != expected->text) {
        refuse_type(checker, expression, expected->text);
    }
}

void check_against_binders(Checker *checker, Position position, List *expressions,
                           const List *binders, const char *what) {
    if (list_length(expressions) != binders->len) {
        boogie_refuse(checker->unit, position, "wrong number of %s: expected %u, found %u", what,
                      binders->len, list_length(expressions));
    }
    for (unsigned i = 0; i < binders->len; i++) {
        check_expression_has(checker, list_at(expressions, i),
                             ((const Binder *)list_at(binders, i))->type);
    }
}
