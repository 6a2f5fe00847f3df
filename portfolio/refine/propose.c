#include "portfolio/refine/propose.h"

void refine_propose(const Program *program G_GNUC_UNUSED, GPtrArray *specs) {
    g_ptr_array_add(specs, g_strdup("order=loop-lockstep"));
    g_ptr_array_add(specs, g_strdup("order=seq"));
    g_ptr_array_add(specs, g_strdup("order=loop-lockstep,commute=stratified"));
    g_ptr_array_add(specs, g_strdup("order=seq,commute=stratified"));
}
