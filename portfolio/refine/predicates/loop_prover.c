#include "portfolio/refine/predicates/loop_prover.h"

#include "portfolio/invariants/spacer.h"
#include "portfolio/refine/predicates/justification.h"
#include "portfolio/refine/predicates/tour.h"

enum {
    SPACER_EFFORT_MS = 500,
    FIRST_PATIENCE_MS = 60, /* for one guess; later it is half the time so far */
    WASTE_DIVISOR = 5,
    FEW_HINTS = 24,
    MAX_HINTS = 200,
    MAX_PAIRED_CONJUNCTS = 6,
};

/* Dear levels start in debt, so that they wait until the cheap ones have had their chance. */
static const double head_starts_ms[GUESS_LEVEL_COUNT] = {
    [GUESS_PLAIN] = 70,     [GUESS_NONLINEAR] = 15,   [GUESS_CONDITIONAL] = 10,
    [GUESS_UNIVERSAL] = -1, [GUESS_RELATIONAL] = -12,
};

typedef enum { SCOPE_TOUR, SCOPE_TRACE, SCOPE_COUNT } Scope;

struct LoopProver {
    Prover *prover;
    const ReductionView *reduction;
    Ledger *ledger;
    bool uses_spacer;
    GRand *random;
    GHashTable *known; /* the predicates that the search has */
    GPtrArray *hints;
    GHashTable *failed; /* by the signature of a path program: a bit for each level that failed */
    double start_ms;
    double wasted_ms[SCOPE_COUNT][GUESS_LEVEL_COUNT];
    double all_wasted_ms;
    bool has_toured;
    Tour *tour; /* may be NULL even then */
};

LoopProver *loop_prover_new(Prover *prover, const ReductionView *reduction, Ledger *ledger,
                            bool uses_spacer, uint64_t seed) {
    LoopProver *loops = g_new(LoopProver, 1);
    *loops = (LoopProver){.prover = prover,
                          .reduction = reduction,
                          .ledger = ledger,
                          .uses_spacer = uses_spacer,
                          .random = g_rand_new_with_seed((guint32)seed),
                          .known = g_hash_table_new(NULL, NULL),
                          .hints = g_ptr_array_new(),
                          .failed = g_hash_table_new(NULL, NULL),
                          .start_ms = work_ms()};
    return loops;
}

void loop_prover_free(LoopProver *loops) {
    g_rand_free(loops->random);
    g_hash_table_unref(loops->known);
    g_ptr_array_unref(loops->hints);
    g_hash_table_unref(loops->failed);
    g_clear_pointer(&loops->tour, tour_free);
    g_free(loops);
}

static void add_hint(LoopProver *loops, Term formula) {
    if (loops->hints->len < MAX_HINTS) {
        terms_add_conjuncts(loops->hints, formula);
    }
}

/* Often the alarm is off long before the end, because two of its conditions exclude each other. */
static void add_hints_against(LoopProver *loops, Term alarm) {
    add_hint(loops, term_not(alarm));
    bool has_pairs = alarm->kind == TERM_AND && alarm->arity <= MAX_PAIRED_CONJUNCTS;
    for (uint32_t i = 0; has_pairs && i < alarm->arity; i++) {
        for (uint32_t j = 0; j <= i; j++) {
            add_hint(loops, term_not(term_and(alarm->arguments[i], alarm->arguments[j])));
        }
    }
}

void loop_prover_note(LoopProver *loops, const GPtrArray *predicates) {
    for (guint i = 0; i < predicates->len; i++) {
        if (g_hash_table_add(loops->known, predicates->pdata[i])) {
            add_hint(loops, terms_at(predicates, i));
        }
    }
}

static InvariantStatus find_proof(LoopProver *loops, const PathProgram *program, GuessLevel level,
                                  GPtrArray *predicates) {
    g_autoptr(GPtrArray) invariants = term_lists_new(program->flow.node_count);
    InvariantStatus status =
        loops->uses_spacer
            ? invariants_by_spacer(&program->flow, SPACER_EFFORT_MS, invariants)
            : invariants_guess(loops->prover, &program->flow, level, loops->random, invariants);
    bool is_in_vain = status == INVARIANTS_FOUND &&
                      !justify(loops->prover, program, invariants, loops->known, predicates);
    return is_in_vain ? INVARIANTS_TOO_WEAK : status;
}

/* Plain guesses mostly succeed, so each member of a crew pays for its own. */
static void book(LoopProver *loops, Scope scope, GuessLevel level, double amount_ms) {
    if (level != GUESS_PLAIN) {
        ledger_book(loops->ledger, scope * GUESS_LEVEL_COUNT + level, amount_ms);
    }
}

/* A level may waste its head start, and then a share of the time that was not wasted. */
static bool can_afford(const LoopProver *loops, Scope scope, GuessLevel level) {
    double useful_ms = work_ms() - loops->start_ms - loops->all_wasted_ms;
    double wasted_ms = loops->wasted_ms[scope][level] +
                       ledger_of_others(loops->ledger, scope * GUESS_LEVEL_COUNT + level);
    return wasted_ms <= head_starts_ms[level] + useful_ms / WASTE_DIVISOR;
}

/* Tries the levels that it can afford, and that have not failed under this `key` before. */
static bool prove_program(LoopProver *loops, Scope scope, const PathProgram *program, gpointer key,
                          GPtrArray *predicates) {
    guint failed = GPOINTER_TO_UINT(g_hash_table_lookup(loops->failed, key));
    for (GuessLevel level = 0; level < (loops->uses_spacer ? 1 : GUESS_LEVEL_COUNT); level++) {
        if ((failed & 1U << level) || !can_afford(loops, scope, level)) {
            continue;
        }
        double start_ms = work_ms();
        double patience_ms = MAX(FIRST_PATIENCE_MS, (start_ms - loops->start_ms) / 2);
        loops->prover->deadline_ms = start_ms + patience_ms;
        book(loops, scope, level,
             patience_ms); /* at once, so that nobody does the same meanwhile */
        InvariantStatus status = find_proof(loops, program, level, predicates);
        double wasted_ms = status == INVARIANTS_FOUND ? 0 : work_ms() - start_ms;
        book(loops, scope, level, wasted_ms - patience_ms);
        if (status == INVARIANTS_FOUND) {
            return true;
        }
        loops->wasted_ms[scope][level] += wasted_ms;
        loops->all_wasted_ms += wasted_ms;
        if (!loops->uses_spacer && prover_is_late(loops->prover)) {
            return false;
        }
        failed |= status == INVARIANTS_NONE ? G_MAXUINT : 1U << level;
        g_hash_table_insert(loops->failed, key, GUINT_TO_POINTER(failed));
    }
    return false;
}

/* Takes over the graph. What has failed is tried again each time that the hints have doubled. */
static bool prove_graph(LoopProver *loops, Scope scope, GPtrArray *graph, GPtrArray *predicates) {
    g_autoptr(PathProgram) program = path_program_new(loops->prover->program, graph);
    if (program == NULL) {
        return false;
    }
    program->flow.hints = loops->hints;
    guint doublings = loops->uses_spacer ? 0 : g_bit_storage(loops->hints->len / FEW_HINTS + 1);
    return prove_program(loops, scope, program,
                         GUINT_TO_POINTER((guint)program->signature + doublings), predicates);
}

/* The more that one proof covers, the more general its predicates are. */
bool loop_prover_refute(LoopProver *loops, const Trace *trace, GPtrArray *predicates) {
    add_hints_against(loops, trace->transitions[trace->length - 1]->guard);
    if (!loops->has_toured) {
        loops->has_toured = true;
        loops->tour = tour_new(loops->reduction, loops->random);
    }
    if (loops->tour != NULL && can_afford(loops, SCOPE_TOUR, GUESS_PLAIN) &&
        prove_graph(loops, SCOPE_TOUR, tour_graph(loops->tour, loops->prover, trace), predicates)) {
        return true;
    }
    return can_afford(loops, SCOPE_TRACE, GUESS_PLAIN) &&
           (prove_graph(loops, SCOPE_TRACE, control_graph_new(trace, loops->reduction),
                        predicates) ||
            prove_graph(loops, SCOPE_TRACE, control_graph_new(trace, NULL), predicates));
}
