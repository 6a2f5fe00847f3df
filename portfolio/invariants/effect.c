#include "portfolio/invariants/effect.h"

Effect effect_new(void) {
    return (Effect){g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

void effect_clear(Effect *effect) {
    g_ptr_array_unref(effect->guards);
    g_ptr_array_unref(effect->assigned);
    g_hash_table_unref(effect->values);
}

void effect_assign(Effect *effect, Term variable, Term value) {
    if (g_hash_table_insert(effect->values, (gpointer)variable, (gpointer)value)) {
        terms_append(effect->assigned, variable);
    }
}
