#include "portfolio/bisim/quotient.h"

#include "shared/program/ranges.h"

/* Control has no history: its origin is its value. A variable that was never assigned is its own
 * origin, and then counts as an input wherever it is tested, which only adds runs. */
typedef struct {
    Term origin;
    Term history; /* over function_argument() */
    Term value;   /* the history of the origin */
} Cell;

typedef struct {
    uint32_t location;
    Cell cells[]; /* by the diagram's variables */
} State;

struct Quotient {
    const Diagram *diagram;
    const Templates *templates;
    Solver *solver;
    Exits exits;
    GHashTable *places;      /* from a variable to its cell's index, plus 1 */
    GHashTable *classes;     /* from a likeness to the list of the classes that have it */
    GHashTable *answers;     /* from a formula to 1 if it cannot hold, and else 2 */
    GPtrArray *states;       /* by class: the first State seen */
    GPtrArray *conditionals; /* by class: as likeness_of gives them */
    GPtrArray *likenesses;   /* by class: likewise */
    GArray *edges;
    uint32_t expanded_count;
    const GArray *plan; /* NULL in a search */
    bool defies_plan;
};

typedef struct {
    const Quotient *quotient;
    const State *state;
    const Template *template;
} Reader;

static size_t state_size(const Quotient *quotient) {
    return sizeof(State) + quotient->diagram->variables->len * sizeof(Cell);
}

static guint place_of(const Quotient *quotient, Term variable) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(quotient->places, variable)) - 1;
}

static Term read_value(Term variable, void *context) {
    const Reader *reader = context;
    guint place = place_of(reader->quotient, variable);
    return place == NO_ID ? NULL : reader->state->cells[place].value;
}

static Term evaluate(const Quotient *quotient, const State *state, Term term) {
    return term_substitute(term, read_value, &(Reader){quotient, state, NULL});
}

static Term read_history(Term variable, void *context) {
    const Reader *reader = context;
    guint index = 0;
    if (!g_ptr_array_find(reader->template->predicate->data, variable, &index) ||
        reader->template->sources[index] == NULL) {
        return NULL;
    }
    guint place = place_of(reader->quotient, reader->template->sources[index]);
    return formula_replace(reader->state->cells[place].history, function_argument(), variable);
}

static bool is_difference_of_wraps(Term sum) {
    return sum->kind == TERM_SUM && sum->arity == 2 && sum->value == 0 &&
           sum->coefficients[0] == -sum->coefficients[1] && sum->arguments[0]->kind == TERM_WRAP &&
           sum->arguments[1]->kind == TERM_WRAP &&
           sum->arguments[0]->width == sum->arguments[1]->width &&
           sum->arguments[0]->is_signed == sum->arguments[1]->is_signed;
}

/* Turns `uint32(a) == uint32(b)` into `uint32(a - b) == 0`. Z3 takes tenths of a second to see that
 * the first form does not change when both sides grow by one. */
static Term with_distances(Term formula) {
    g_autoptr(GPtrArray) equations = g_ptr_array_new();
    terms_add_subterms(equations, formula, TERM_IS_ZERO);
    for (guint i = 0; i < equations->len; i++) {
        Term sum = terms_at(equations, i)->arguments[0];
        if (is_difference_of_wraps(sum)) {
            Term distance = term_wrap(term_subtract(sum->arguments[0], sum->arguments[1]),
                                      sum->arguments[0]->width, false);
            formula = formula_replace(formula, terms_at(equations, i),
                                      term_equal(distance, term_integer(0)));
        }
    }
    return formula;
}

static bool may_hold(Quotient *quotient, Term formula) {
    if (term_is_constant(formula)) {
        return term_is_true(formula);
    }
    if (!g_hash_table_contains(quotient->answers, formula)) {
        Term question = with_distances(formula);
        bool is_possible = solver_check(quotient->solver, 1, &question) != SOLVER_UNSAT;
        g_hash_table_insert(quotient->answers, (gpointer)formula,
                            GUINT_TO_POINTER(1 + is_possible));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(quotient->answers, formula)) == 2;
}

static bool is_enabled(Quotient *quotient, Term guard) {
    return may_hold(quotient, term_and(guard, program_ranges(quotient->diagram->program, guard)));
}

/* What alike states have in common. Templates with a premise are no equivalence, so they are left
 * to be compared in pairs: their premises and tests go into `conditional`. A check compares all
 * templates that way. */
static GBytes *likeness_of(const Quotient *quotient, const State *state, GPtrArray *conditional) {
    g_autoptr(GPtrArray) key = g_ptr_array_new();
    terms_append(key, term_integer(state->location));
    for (guint i = 0; i < quotient->diagram->variables->len; i++) {
        terms_append(key, state->cells[i].origin);
    }
    const GPtrArray *paths = quotient->templates->short_paths->pdata[state->location];
    for (guint i = 0; i < paths->len; i++) {
        terms_append(key, evaluate(quotient, state, terms_at(paths, i)));
    }
    const GPtrArray *templates = quotient->templates->at->pdata[state->location];
    for (guint i = 0; i < templates->len; i++) {
        Reader reader = {quotient, state, templates->pdata[i]};
        const Predicate *predicate = reader.template->predicate;
        Term test = term_substitute(predicate->test, read_history, &reader);
        if (quotient->plan == NULL) {
            test = meanings_representative(predicate->instances, quotient->solver, test);
        }
        if (quotient->plan == NULL && term_is_true(predicate->premise)) {
            terms_append(key, test);
        } else {
            terms_append(conditional, term_substitute(predicate->premise, read_history, &reader));
            terms_append(conditional, test);
        }
    }
    return g_bytes_new((void *)key->pdata, key->len * sizeof(Term));
}

static bool agree_under_premises(Quotient *quotient, const GPtrArray *first,
                                 const GPtrArray *second) {
    for (guint i = 0; i < first->len; i += 2) {
        Term differ = term_not(term_equal(terms_at(first, i + 1), terms_at(second, i + 1)));
        if (!term_is_false(differ) &&
            may_hold(quotient,
                     term_and(differ, term_and(terms_at(first, i), terms_at(second, i))))) {
            return false;
        }
    }
    return true;
}

static uint32_t add_class(Quotient *quotient, const State *state, GBytes *likeness,
                          GPtrArray *conditional) {
    g_ptr_array_add(quotient->states, g_memdup2(state, state_size(quotient)));
    g_ptr_array_add(quotient->likenesses, g_bytes_ref(likeness));
    g_ptr_array_add(quotient->conditionals, g_ptr_array_ref(conditional));
    return quotient->states->len - 1;
}

/* The class that the plan names for the next edge: a new one, or one that the state is like. */
static uint32_t planned_class(Quotient *quotient, const State *state) {
    g_autoptr(GPtrArray) conditional = g_ptr_array_new();
    g_autoptr(GBytes) key = likeness_of(quotient, state, conditional);
    guint next = quotient->edges->len;
    uint32_t class =
        next < quotient->plan->len ? g_array_index(quotient->plan, uint32_t, next) : NO_ID;
    if (class == quotient->states->len) {
        return add_class(quotient, state, key, conditional);
    }
    quotient->defies_plan =
        quotient->defies_plan || class > quotient->states->len ||
        !g_bytes_equal(key, quotient->likenesses->pdata[class]) ||
        !agree_under_premises(quotient, conditional, quotient->conditionals->pdata[class]);
    return class;
}

static uint32_t class_of(Quotient *quotient, const State *state) {
    g_autoptr(GPtrArray) conditional = g_ptr_array_new();
    g_autoptr(GBytes) key = likeness_of(quotient, state, conditional);
    GArray *similar = g_hash_table_lookup(quotient->classes, key);
    if (similar == NULL) {
        similar = g_array_new(false, false, sizeof(uint32_t));
        g_hash_table_insert(quotient->classes, g_bytes_ref(key), similar);
    }
    for (guint i = 0; i < similar->len; i++) {
        uint32_t class = g_array_index(similar, uint32_t, i);
        if (agree_under_premises(quotient, conditional, quotient->conditionals->pdata[class])) {
            return class;
        }
    }
    g_array_append_val(similar, quotient->states->len);
    return add_class(quotient, state, key, conditional);
}

static Cell reset_to(Term value) { return (Cell){value, function_argument(), value}; }

static Cell cell_after(const Quotient *quotient, const State *state, const Link *rule,
                       const Change *change) {
    Term value = evaluate(quotient, state, change->value);
    Term source = diagram_is_data(quotient->diagram, change->variable)
                      ? diagram_source(quotient->diagram, rule, change->variable)
                      : NULL;
    if (source == NULL) {
        return reset_to(value);
    }
    const Cell *old = &state->cells[place_of(quotient, source)];
    return (Cell){old->origin, formula_replace(change->value, source, old->history), value};
}

/* Adds the edge, once for each value of the control, from change `next` on, that inputs leave open.
 */
static void add_outcomes(Quotient *quotient, const Link *rule, uint32_t next, Term guard,
                         State *target) {
    for (; next < rule->change_count; next++) {
        Term variable = rule->changes[next].variable;
        Cell *cell = &target->cells[place_of(quotient, variable)];
        Term open = cell->value;
        if (diagram_is_data(quotient->diagram, variable) || term_is_constant(open)) {
            continue;
        }
        const Variable *range = formula_declaration(quotient->diagram->program, variable);
        bool is_boolean = variable->sort == SORT_BOOLEAN;
        for (Number number = is_boolean ? 0 : range->low; number <= (is_boolean ? 1 : range->high);
             number++) {
            *cell = reset_to(is_boolean ? term_boolean(number != 0) : term_integer(number));
            Term narrowed = term_and(guard, term_equal(open, cell->value));
            if (is_enabled(quotient, narrowed)) {
                add_outcomes(quotient, rule, next + 1, narrowed, target);
            }
        }
        *cell = reset_to(open);
        return;
    }
    uint32_t class =
        quotient->plan != NULL ? planned_class(quotient, target) : class_of(quotient, target);
    Link edge = {quotient->expanded_count, class, .label = rule->label, .grants = rule->grants};
    g_array_append_val(quotient->edges, edge);
}

static void take_rule(Quotient *quotient, const State *state, const Link *rule) {
    Term guard = evaluate(quotient, state, rule->guard);
    if (!is_enabled(quotient, guard)) {
        return;
    }
    g_autofree State *target = g_memdup2(state, state_size(quotient));
    target->location = rule->to;
    for (uint32_t i = 0; i < rule->change_count; i++) {
        target->cells[place_of(quotient, rule->changes[i].variable)] =
            cell_after(quotient, state, rule, &rule->changes[i]);
    }
    add_outcomes(quotient, rule, 0, guard, target);
}

QuotientStatus quotient_grow(Quotient *quotient, uint32_t goal, uint32_t limit) {
    for (; quotient->expanded_count < quotient->states->len; quotient->expanded_count++) {
        if (quotient->states->len > limit) {
            return QUOTIENT_UNFINISHED;
        }
        const State *state = quotient->states->pdata[quotient->expanded_count];
        const Exits *exits = &quotient->exits;
        for (uint32_t i = exits->starts[state->location]; i < exits->starts[state->location + 1];
             i++) {
            take_rule(quotient, state, links_at(quotient->diagram->rules, exits->order[i]));
            if (quotient->defies_plan) {
                return QUOTIENT_UNFINISHED;
            }
            if (quotient_location(quotient, quotient->states->len - 1) == goal) {
                return QUOTIENT_GOAL_REACHED;
            }
        }
    }
    return QUOTIENT_COMPLETE;
}

Quotient *quotient_new(const Diagram *diagram, const Templates *templates, Solver *solver,
                       const GArray *plan) {
    Quotient *quotient = g_new(Quotient, 1);
    *quotient = (Quotient){
        .diagram = diagram,
        .templates = templates,
        .solver = solver,
        .exits = exits_new(templates->at->len, diagram->rules),
        .places = g_hash_table_new(NULL, NULL),
        .classes = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                         (GDestroyNotify)g_array_unref),
        .answers = g_hash_table_new(NULL, NULL),
        .states = g_ptr_array_new_with_free_func(g_free),
        .conditionals = term_lists_new(0),
        .likenesses = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .edges = g_array_new(false, false, sizeof(Link)),
        .plan = plan};
    g_autofree State *start = g_malloc0(state_size(quotient));
    for (guint i = 0; i < diagram->variables->len; i++) {
        g_hash_table_insert(quotient->places, diagram->variables->pdata[i],
                            GUINT_TO_POINTER(i + 1));
        start->cells[i] = reset_to(terms_at(diagram->variables, i));
    }
    class_of(quotient, start);
    return quotient;
}

void quotient_free(Quotient *quotient) {
    exits_clear(&quotient->exits);
    g_hash_table_unref(quotient->places);
    g_hash_table_unref(quotient->classes);
    g_hash_table_unref(quotient->answers);
    g_ptr_array_unref(quotient->states);
    g_ptr_array_unref(quotient->conditionals);
    g_ptr_array_unref(quotient->likenesses);
    g_array_unref(quotient->edges);
    g_free(quotient);
}

uint32_t quotient_size(const Quotient *quotient) { return quotient->states->len; }

uint32_t quotient_location(const Quotient *quotient, uint32_t class) {
    return ((const State *)quotient->states->pdata[class])->location;
}

const GArray *quotient_edges(const Quotient *quotient) { return quotient->edges; }
