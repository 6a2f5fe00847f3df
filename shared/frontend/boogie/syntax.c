#include "shared/frontend/boogie/syntax.h"

#include "shared/frontend/translate.h"

enum { MAX_CAUSE_BYTES = 4096 };

typedef struct {
    void *object;
    GDestroyNotify release;
} Owned;

static void release_owned(void *element) {
    const Owned *owned = element;
    owned->release(owned->object);
}

Unit *unit_new(void) {
    Unit *unit = g_new0(Unit, 1);
    unit->owned = g_array_new(false, false, sizeof(Owned));
    g_array_set_clear_func(unit->owned, release_owned);
    unit->types = unit_list(unit, NULL);
    unit->globals = unit_list(unit, NULL);
    unit->functions = unit_list(unit, NULL);
    unit->axioms = unit_list(unit, NULL);
    unit->procedures = unit_list(unit, NULL);
    unit->implementations = unit_list(unit, NULL);
    return unit;
}

void unit_free(Unit *unit) {
    g_array_unref(unit->owned);
    g_clear_error(&unit->error);
    g_free(unit);
}

void *unit_own(Unit *unit, void *object, GDestroyNotify release) {
    g_array_append_vals(unit->owned, &(Owned){object, release}, 1);
    return object;
}

GHashTable *unit_table(Unit *unit) {
    return unit_own(unit, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

List *unit_list(Unit *unit, ...) {
    List *list = unit_own(unit, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    va_list items;
    va_start(items, unit);
    for (void *item = va_arg(items, void *); item; item = va_arg(items, void *)) {
        g_ptr_array_add(list, item);
    }
    va_end(items);
    return list;
}

Expression *expression_new(Unit *unit, ExpressionKind kind, Position position, Expression *first,
                           Expression *second) {
    return UNIT_NEW(unit, Expression, .kind = kind, .position = position,
                    .operands = first ? unit_list(unit, first, second, NULL) : NULL);
}

const Expression *target_name(const Expression *target) {
    while (target->kind == EXPRESSION_SELECT) {
        target = operand(target, 0);
    }
    return target;
}

void boogie_refuse(Unit *unit, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char cause[MAX_CAUSE_BYTES]; /* a name in it may be as long as the file */
    g_vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    g_set_error(&unit->error, INPUT_ERROR, 0, "%s:%u:%u: %s", position.file, position.line,
                position.column, cause);
    longjmp(unit->refusal, 1);
}

void unit_descend(Unit *unit, Position position) {
    if (++unit->nesting > BOOGIE_MAX_NESTING) {
        boogie_refuse(unit, position, "nested more than %d deep", BOOGIE_MAX_NESTING);
    }
}
