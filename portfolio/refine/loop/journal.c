#include "portfolio/refine/loop/journal.h"

#include <inttypes.h>
#include <time.h>

static bool is_wanted(void) {
    return !g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, "refine");
}

void journal_path(const GArray *path, uint64_t state_count) {
    if (!is_wanted()) {
        return;
    }
    g_printerr("at %ld ms, among %" PRIu64 " states:", clock() / (CLOCKS_PER_SEC / 1000),
               state_count);
    for (guint i = 1; i < path->len; i++) {
        const Leg *leg = path_leg(path, i);
        g_printerr(" %u:s%" PRIu32 "%s", action_thread(leg->action), leg->action->step->id,
                   leg->woken != 0 ? "!" : "");
    }
    g_printerr("\n");
}

static void print_formula(const Proof *proof, const char *label, Term formula) {
    g_autoptr(GString) text = g_string_new(label);
    program_print_term(text, proof->program, formula);
    g_printerr("%s\n", text->str);
}

void journal_swap(const Proof *proof, Term violation) {
    if (is_wanted()) {
        print_formula(proof, "  a swap fails if ", violation);
    }
}

void journal_predicates(const Proof *proof, const GPtrArray *predicates) {
    for (guint i = 0; is_wanted() && i < predicates->len; i++) {
        if (proof_find(proof, predicates->pdata[i]) == NO_ID) {
            print_formula(proof, "    ", predicates->pdata[i]);
        }
    }
}
