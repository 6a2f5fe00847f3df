#include "shared/run/trap.h"

#include "shared/program/queries.h"

enum { MAX_PATH = 1000 };

Term trap_at(const Schedule *schedule, LocationId location) {
    for (guint i = 0; i < schedule->trap->len; i++) {
        if (g_array_index(schedule->trap, Snare, i).location == location) {
            return g_array_index(schedule->trap, Snare, i).formula;
        }
    }
    return NULL;
}

Term trap_input(const Schedule *schedule, VariableId input) {
    for (guint i = schedule->loop_start; i < schedule->moves->len; i++) {
        Move move = g_array_index(schedule->moves, Move, i);
        for (uint32_t j = 0; j < move.input_count; j++) {
            const Binding *bound = &g_array_index(schedule->inputs, Binding, move.first_input + j);
            if (bound->variable == input && term_is_constant(bound->value)) {
                return bound->value;
            }
        }
    }
    return NULL;
}

typedef struct {
    const Program *program;
    const Schedule *schedule;
    const Step *step;
} Reader;

/* A path has no step twice, so the step's number keeps its inputs apart from all others. */
static Term input_value(Term variable, void *context) {
    const Reader *reader = context;
    Symbol symbol = variable->symbol;
    const Variable *declared = program_variable(reader->program, symbol.variable);
    if (!variable_is_input(declared) || symbol.version != 0) {
        return NULL;
    }
    Term value =
        declared->kind == VARIABLE_INPUT ? trap_input(reader->schedule, symbol.variable) : NULL;
    bool fits = value != NULL && value->sort == variable->sort &&
                (value->sort == SORT_BOOLEAN ||
                 (declared->low <= value->value && value->value <= declared->high));
    symbol.version = reader->step->id + 1;
    return fits ? value : term_variable(symbol, variable->sort);
}

static bool is_plain_move(const Program *program, const Step *step) {
    bool is_plain = step->kind == STEP_MOVE && !step->is_spurious &&
                    program_location(program, step->to)->kind != LOCATION_STOPPED;
    for (uint32_t i = 0; i < step->read_count; i++) {
        is_plain &= program_variable(program, step->reads[i])->kind != VARIABLE_GUESS;
    }
    return is_plain;
}

typedef struct {
    const Program *program;
    const Schedule *schedule;
    Term *known; /* by location: the answer, or NULL */
} Search;

static Term leads_back(const Search *search, LocationId at, unsigned length);

static Term on_arrival(const Search *search, LocationId at, unsigned length) {
    Term formula = trap_at(search->schedule, at);
    if (formula != NULL) {
        return formula;
    }
    if (program_location(search->program, at)->is_loop_head || length == MAX_PATH) {
        return term_false();
    }
    if (search->known[at] == NULL) {
        search->known[at] = leads_back(search, at, length);
    }
    return search->known[at];
}

static Term leads_back(const Search *search, LocationId at, unsigned length) {
    const Location *location = program_location(search->program, at);
    Term can = term_false();
    Term is_modelled = term_true();
    for (uint32_t i = 0; i < location->step_count; i++) {
        const Step *step = program_step(search->program, location->first_step + i);
        Reader reader = {search->program, search->schedule, step};
        Term is_on = term_and(step->guard, step->defined);
        if (step->kind == STEP_FAIL) {
            is_modelled = term_and(is_modelled, term_not(is_on));
        } else if (is_plain_move(search->program, step)) {
            Term rest = step_after(step, on_arrival(search, step->to, length + 1));
            can = term_or(can, term_substitute(term_and(is_on, rest), input_value, &reader));
        }
    }
    return term_and(can, is_modelled);
}

Term trap_leads_back(const Program *program, const Schedule *schedule, LocationId location) {
    g_autofree Term *known = g_new0(Term, program->locations->len);
    return leads_back(&(Search){program, schedule, known}, location, 0);
}
