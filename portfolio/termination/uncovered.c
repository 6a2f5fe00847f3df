#include "portfolio/termination/uncovered.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/ranking/ranking.h"
#include "portfolio/termination/transcript.h"
#include "shared/program/ranges.h"
#include "shared/run/replay.h"
#include "shared/run/round.h"

static const RankingEffort EFFORT = {.phases = 3, .splits = 1, .questions = 1500};

typedef struct {
    const Program *original, *watched;
    const Schedule *run;
    const Move *saving, *last;
} Pair;

/* The effect of the moves from the first visit up to the second, for any inputs. */
static Round *loop_of(const Pair *pair) {
    Round *round = round_new(pair->watched, term_true());
    g_autoptr(GPtrArray) no_id = g_ptr_array_new();
    round_add_thread(round, THREAD_MAIN, program_routine(pair->watched, 0)->entry, no_id);
    g_autoptr(GHashTable) created = g_hash_table_new(NULL, NULL);
    for (const Move *move = (const Move *)pair->run->moves->data; move < pair->last; move++) {
        if (move == pair->saving) {
            g_hash_table_remove_all(round->values);
            round->condition = term_true();
        }
        bool creates = program_step(pair->watched, move->step)->kind == STEP_CREATE;
        Move unbound = {.thread = move->thread, .step = move->step, .joined = move->joined};
        round_take(round, pair->run, &unbound,
                   creates ? transcript_name_child(created, move->thread, move->step)
                           : THREAD_NONE);
    }
    return round;
}

static bool is_visible(const Pair *pair, Symbol symbol) {
    return symbol.variable < pair->original->variables->len &&
           (symbol.owner == THREAD_NONE || symbol.owner == pair->last->thread);
}

/* No function can read a ghost, or another thread's local. */
static Term input_unless_visible(Term variable, void *pair) {
    Symbol symbol = variable->symbol;
    symbol.version = symbol.version == 0 && !is_visible(pair, symbol) ? NO_ID : symbol.version;
    return term_variable(symbol, variable->sort);
}

static GArray *changes_of(const Pair *pair, const Round *round) {
    GArray *changes = g_array_new(false, false, sizeof(Change));
    for (VariableId id = 0; id < pair->original->variables->len; id++) {
        Term variable = program_instantiate(pair->original, program_term(pair->original, id),
                                            pair->last->thread);
        Term value =
            term_substitute(round_value(round, variable), input_unless_visible, (void *)pair);
        if (value != variable) {
            g_array_append_val(changes, ((Change){variable, value}));
        }
    }
    return changes;
}

static Term ranges(const void *program, Term term) { return program_ranges(program, term); }

/* First the functions that rank the loop from any state. Then the distances to its bounds: whatever
 * invariant they need is for the safety engines to find. */
static void add_candidates(const Pair *pair, GPtrArray *candidates) {
    Round *round = loop_of(pair);
    g_autoptr(GArray) changes = changes_of(pair, round);
    Link loop = {.guard = term_substitute(round->condition, input_unless_visible, (void *)pair),
                 .changes = (const Change *)changes->data,
                 .change_count = changes->len};
    round_free(round);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_array_append_val(links, loop);
    FairSystem system = {
        .node_count = 1, .links = links, .ranges = ranges, .context = pair->watched};
    g_auto(Inquiry) inquiry = inquiry_new(&system);
    g_autoptr(GArray) uses = rule_uses_new();
    ranking_prove(&inquiry, &EFFORT, uses, NULL);
    for (guint i = 0; i < uses->len; i++) {
        const RuleUse *use = &g_array_index(uses, RuleUse, i);
        if (use->rule == RULE_DESCENT || use->rule == RULE_UNION) {
            terms_add_all(candidates, use->terms);
        }
    }
    g_autoptr(GPtrArray) tails = tails_of_system(&inquiry);
    if (tails->len > 0) {
        guess_distances(&inquiry, tails->pdata[0], candidates);
    }
}

typedef struct {
    const Pair *pair;
    Term function;
    Number before, after;
    bool is_known;
} Measurement;

static void measure(const Machine *machine, const Move *move, void *context) {
    Measurement *measurement = context;
    const Pair *pair = measurement->pair;
    if (move == pair->saving || move == pair->last) {
        measurement->is_known &=
            machine_evaluate(machine, move->thread, measurement->function,
                             move == pair->saving ? &measurement->before : &measurement->after);
    }
}

static Term first_that_covers(const Pair *pair, const GPtrArray *candidates) {
    RoutineId routine =
        program_location(pair->watched, program_step(pair->watched, pair->last->step)->from)
            ->routine;
    for (guint i = 0; i < candidates->len; i++) {
        Measurement measurement = {pair, term_without_owners(terms_at(candidates, i)), 0, 0, true};
        if (term_is_visible_in(pair->original, routine, measurement.function)) {
            replay(pair->watched, pair->run, measure, &measurement);
        }
        if (measurement.is_known && measurement.before >= 0 &&
            measurement.after < measurement.before) {
            return measurement.function;
        }
    }
    return NULL;
}

Term uncovered_rank(const Watch *watch, const Program *watched, const Schedule *run,
                    const GPtrArray *hints) {
    const Move *moves = (const Move *)run->moves->data;
    Pair pair = {watch->claim->program, watched, run, moves, moves + run->moves->len - 1};
    while (program_step(watched, pair.saving->step)->to < pair.original->locations->len) {
        pair.saving++;
    }
    Term function = first_that_covers(&pair, hints);
    if (function != NULL) {
        return function;
    }
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    add_candidates(&pair, candidates);
    return first_that_covers(&pair, candidates);
}
