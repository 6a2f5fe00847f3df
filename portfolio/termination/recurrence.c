/* A model gives the loop's inputs and the state in which it is first taken. Of many simple facts
 * about that state, those that the loop keeps are a recurrent set if they imply its guard. */
#include "portfolio/termination/recurrence.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/ranking/guess.h"
#include "portfolio/ranking/support.h"
#include "portfolio/termination/transcript.h"
#include "shared/program/ranges.h"
#include "shared/run/replay.h"

enum { ROUNDS_AHEAD = 4, TRIAL_ROUNDS = 30, MAX_LOOP_DEPTH = 120 };

typedef struct {
    Graph *graph;
    Solver *solver;
    const Link *stem, *loop;
    GPtrArray *variables; /* of the state, on which the loop's guard depends at once or later */
    GPtrArray *inputs;    /* likewise */
    GHashTable *rules;    /* from an input to the term over the state that it is to follow */
} Hunt;

static void find_variables(Hunt *hunt) {
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    term_collect_variables(hunt->loop->guard, read);
    for (guint i = 0; i < read->len; i++) {
        Term variable = terms_at(read, i);
        terms_append(variable->symbol.version == 0 ? hunt->variables : hunt->inputs, variable);
        term_collect_variables(link_apply(hunt->loop, variable), read);
    }
}

/* The value in the model of a term that is read where the loop starts. */
static Term value_at_start(const Hunt *hunt, Term term) {
    return solver_value(hunt->solver, graph_after(hunt->graph, hunt->stem, term));
}

typedef struct {
    const Hunt *hunt;
    const Link *round; /* the loop, with values for its inputs */
    GPtrArray *facts;
} Collection;

static void add_if_true(Collection *collection, Term formula) {
    if (!term_is_constant(formula) && !terms_have(collection->facts, formula) &&
        value_at_start(collection->hunt, formula) == term_true()) {
        terms_append(collection->facts, formula);
    }
}

static void add_sign(Collection *collection, Term term) {
    for (Number bound = -1; bound <= 0; bound++) {
        Term is_low = term_at_most(term, term_integer(bound));
        add_if_true(collection, is_low);
        add_if_true(collection, term_not(is_low));
    }
}

/* A test keeps its outcome if its sum moves away from 0, or does not move. */
static void collect_test(Term term, void *context) {
    Collection *collection = context;
    if (term_is_test(term)) {
        add_if_true(collection, term);
        add_if_true(collection, term_not(term));
    }
    if (term_is_test(term) && term->kind != TERM_VARIABLE) {
        Term sum = term->arguments[0];
        add_sign(collection, sum);
        add_sign(collection, term_subtract(link_apply(collection->round, sum), sum));
    }
}

static void add_value(Collection *collection, Term term) {
    Term value = value_at_start(collection->hunt, term);
    if (value != NULL && term->sort == SORT_INTEGER) {
        add_if_true(collection, term_at_most(term, value));
        add_if_true(collection, term_at_most(value, term));
        add_sign(collection, term);
        Term stride = value_at_start(collection->hunt,
                                     term_subtract(link_apply(collection->round, term), term));
        for (Number size = 2; stride != NULL && size <= 8; size++) {
            if (stride->value != 0 && stride->value % size == 0) {
                Term modulus = term_integer(size);
                add_if_true(collection,
                            term_equal(term_mod(term, modulus), term_mod(value, modulus)));
            }
        }
    } else if (value != NULL && sort_dimensions(term->sort) == 0) {
        add_if_true(collection, term_equal(term, value));
    }
}

static void collect_value(Term term, void *collection) {
    if (term->kind == TERM_VARIABLE || term->kind == TERM_SELECT) {
        add_value(collection, term);
    }
}

static void guess_facts(Collection *collection) {
    Term guard = collection->round->guard;
    for (unsigned ahead = 0; ahead < 2; ahead++) {
        g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
        terms_add_conjuncts(conjuncts, guard);
        for (guint i = 0; i < conjuncts->len; i++) {
            add_if_true(collection, terms_at(conjuncts, i));
        }
        term_walk(guard, NULL, collect_test, collection);
        term_walk(guard, NULL, collect_value, collection);
        guard = link_apply(collection->round, guard);
    }
    for (guint i = 0; i < collection->hunt->variables->len; i++) {
        add_value(collection, terms_at(collection->hunt->variables, i));
    }
}

/* Runs the loop for a while from the model's state, which spares the solver most false hopes. */
static bool survives_trial(const Hunt *hunt, const Link *round) {
    g_autofree Change *values = g_new(Change, round->change_count);
    g_autofree Change *next = g_new(Change, round->change_count);
    for (uint32_t i = 0; i < round->change_count; i++) {
        Term variable = round->changes[i].variable;
        values[i] = (Change){variable, value_at_start(hunt, variable)};
        if (values[i].value == NULL) {
            return true;
        }
    }
    Link state = {.changes = values, .change_count = round->change_count};
    for (unsigned count = 0; count < TRIAL_ROUNDS; count++) {
        Term goes_on = link_apply(&state, round->guard);
        if (!term_is_true(goes_on)) {
            return !term_is_false(goes_on);
        }
        for (uint32_t i = 0; i < round->change_count; i++) {
            next[i].value = link_apply(&state, round->changes[i].value);
        }
        for (uint32_t i = 0; i < round->change_count; i++) {
            values[i].value = next[i].value;
        }
    }
    return true;
}

/* The recurrent set round the solver's model, or NULL. */
static Term recurrent_set(const Hunt *hunt) {
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < hunt->inputs->len; i++) {
        Term input = terms_at(hunt->inputs, i);
        Term value = transcript_value(hunt->graph, hunt->solver,
                                      graph_after(hunt->graph, hunt->stem, input));
        if (value == NULL) {
            return NULL;
        }
        Term rule = g_hash_table_lookup(hunt->rules, input);
        g_hash_table_insert(values, (gpointer)input, (gpointer)(rule != NULL ? rule : value));
    }
    g_autofree Change *changes = g_new(Change, hunt->variables->len);
    for (guint i = 0; i < hunt->variables->len; i++) {
        Term variable = terms_at(hunt->variables, i);
        changes[i] =
            (Change){variable, formula_substitute(link_apply(hunt->loop, variable), values)};
    }
    Link round = {.guard = formula_substitute(hunt->loop->guard, values),
                  .changes = changes,
                  .change_count = hunt->variables->len};
    if (!survives_trial(hunt, &round)) {
        return NULL;
    }
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_array_append_val(links, round);
    FairSystem system = {.node_count = 1,
                         .links = links,
                         .ranges = hunt->graph->system.ranges,
                         .context = hunt->graph};
    g_auto(Inquiry) inquiry = inquiry_new(&system);
    solver_set_manner(inquiry.solver, SOLVER_LINEAR);
    g_autoptr(GPtrArray) facts = term_lists_new(1);
    guess_facts(&(Collection){hunt, &round, facts->pdata[0]});
    support_settle(&inquiry, facts);
    Term set = terms_conjunction(facts->pdata[0]);
    return inquiry_proves(&inquiry, set, round.guard) ? set : NULL;
}

/* Looks at a model in which `wish` holds where the loop starts. */
static Schedule *find_with(const Hunt *hunt, Term wish, SolverAnswer *answer) {
    const Program *program = hunt->graph->program;
    wish = graph_after(hunt->graph, hunt->stem, wish);
    wish = term_and(wish, program_ranges(program, wish));
    *answer = solver_check(hunt->solver, 1, &wish);
    Term set = *answer == SOLVER_SAT ? recurrent_set(hunt) : NULL;
    if (set == NULL) {
        return NULL;
    }
    g_autoptr(Schedule) schedule =
        transcript_of_lasso(hunt->graph, hunt->solver, hunt->stem, hunt->loop, set, hunt->rules);
    bool is_real = replay(program, schedule, NULL, NULL).status == REPLAY_VIOLATION;
    return is_real ? g_steal_pointer(&schedule) : NULL;
}

/* That no sum which the guard bounds moves towards its bound, in this round or the next. */
static Term drifts_away(const Link *loop) {
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    terms_add_conjuncts(conjuncts, loop->guard);
    Term drifts = term_true();
    for (guint i = 0; i < conjuncts->len; i++) {
        Term bound = terms_at(conjuncts, i);
        bool is_disequality = bound->kind == TERM_NOT && bound->arguments[0]->kind == TERM_IS_ZERO;
        if (bound->kind == TERM_AT_MOST_ZERO || is_disequality) {
            Term sum = (is_disequality ? bound->arguments[0] : bound)->arguments[0];
            Term next = link_apply(loop, sum);
            drifts =
                term_and(drifts, term_choice(term_at_most(sum, term_integer(0)),
                                             term_at_most(next, sum), term_at_most(sum, next)));
        }
    }
    return term_and(drifts, link_apply(loop, drifts));
}

/* That the guard holds at both ends of the range of each unsigned variable that wraps. */
static Term holds_throughout(const Hunt *hunt) {
    Term holds = term_true();
    for (guint i = 0; i < hunt->variables->len; i++) {
        Term variable = terms_at(hunt->variables, i);
        Term next = link_apply(hunt->loop, variable);
        if (next->kind == TERM_WRAP && !next->is_signed) {
            holds = term_and(holds,
                             formula_replace(hunt->loop->guard, variable, term_integer(next->low)));
            holds = term_and(
                holds, formula_replace(hunt->loop->guard, variable, term_integer(next->high)));
        }
    }
    return holds;
}

/* Lets each input follow a bound that this round or the next puts on it. False if there is none. */
static bool find_rules(Hunt *hunt) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    terms_add_conjuncts(tests, hunt->loop->guard);
    terms_add_conjuncts(tests, graph_after(hunt->graph, hunt->loop, hunt->loop->guard));
    for (guint i = 0; i < tests->len * hunt->inputs->len; i++) {
        Term test = terms_at(tests, i / hunt->inputs->len);
        Term input = terms_at(hunt->inputs, i % hunt->inputs->len);
        bool is_bound = test->kind == TERM_AT_MOST_ZERO || test->kind == TERM_IS_ZERO;
        Number factor = is_bound ? sum_linear_coefficient(test->arguments[0], input) : 0;
        Term rule =
            ABS(factor) == 1 ? term_subtract(input, term_scale(factor, test->arguments[0])) : input;
        if (!term_is_constant(rule) && !term_has_input(rule) &&
            !g_hash_table_contains(hunt->rules, input)) {
            g_hash_table_insert(hunt->rules, (gpointer)input, (gpointer)rule);
        }
    }
    return g_hash_table_size(hunt->rules) > 0;
}

Schedule *recurrence_find(Graph *graph, Solver *solver, const Link *stem, const Link *loop) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GHashTable) rules = g_hash_table_new(NULL, NULL);
    Hunt hunt = {graph, solver, stem, loop, variables, inputs, rules};
    find_variables(&hunt);
    Term stays = term_true();
    for (guint i = 0; i < variables->len; i++) {
        Term variable = terms_at(variables, i);
        stays = term_and(stays, term_equal(variable, link_apply(loop, variable)));
    }
    Term goes_on = loop->guard;
    for (unsigned round = 0; round < ROUNDS_AHEAD && goes_on->depth < MAX_LOOP_DEPTH; round++) {
        goes_on = term_and(loop->guard, link_apply(loop, goes_on));
    }
    SolverAnswer answer = SOLVER_UNKNOWN;
    Schedule *schedule = find_with(&hunt, stays, &answer);
    if (schedule == NULL && !term_is_true(stays)) {
        schedule = find_with(&hunt, term_and(goes_on, drifts_away(loop)), &answer);
    }
    if (schedule == NULL && answer != SOLVER_SAT) {
        schedule = find_with(&hunt, goes_on, &answer);
    }
    if (schedule == NULL && !term_is_true(holds_throughout(&hunt))) {
        schedule = find_with(&hunt, holds_throughout(&hunt), &answer);
    }
    return schedule == NULL && find_rules(&hunt) ? find_with(&hunt, term_true(), &answer)
                                                 : schedule;
}
