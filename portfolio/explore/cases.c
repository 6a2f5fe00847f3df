#include "portfolio/explore/cases.h"

enum { FEW_INDICES = 16 };

static uint32_t choose(Cases *cases, uint32_t count) {
    if (count == 1) {
        return 0;
    }
    if (cases->is_single) {
        cases->has_forked = true;
        return 0;
    }
    if (cases->position == cases->trail->len) {
        Fork fork = {0, count};
        g_array_append_val(cases->trail, fork);
    }
    const Fork *fork = &g_array_index(cases->trail, Fork, cases->position++);
    g_assert(fork->count == count);
    return fork->taken;
}

bool cases_advance(Cases *cases) {
    GArray *trail = cases->trail;
    g_assert(cases->position == trail->len);
    cases->position = 0;
    for (; trail->len > 0; g_array_set_size(trail, trail->len - 1)) {
        Fork *last = &g_array_index(trail, Fork, trail->len - 1);
        if (++last->taken < last->count) {
            return true;
        }
    }
    return false;
}

static const Representatives *representatives_of(Cases *cases, VariableId input) {
    if (!cases->representatives) {
        cases->representatives = find_representatives(cases->world->program);
    }
    return &cases->representatives[input];
}

static Value draw(Chooser *chooser, VariableId id) {
    Cases *cases = (Cases *)chooser;
    const Calculator *calculator = &cases->world->calculator;
    const Variable *variable = program_variable(cases->world->program, id);
    if (variable->kind == VARIABLE_FRESH) {
        cases->has_looked_around = true;
        return recycler_draw_name(cases->recycler, &cases->used, id, calculator->banks[BANK_FRAME]);
    }
    if (calculator->may_split && variable_is_input(variable)) {
        if (variable->sort == SORT_BOOLEAN) {
            return choose(cases, 2);
        }
        const Representatives *few = representatives_of(cases, id);
        if (few->count > 0) {
            return value_from_number(few->values[choose(cases, few->count)]);
        }
    }
    cases->has_looked_around = true;
    return recycler_draw_symbol(cases->recycler, &cases->used, id);
}

static bool is_allowed(const Cases *cases, Term condition) {
    return paths_allow(cases->paths, world_path(cases->world), condition);
}

static bool split(Cases *cases, Term condition) {
    if (!is_allowed(cases, condition)) {
        return false;
    }
    if (!is_allowed(cases, term_not(condition))) {
        return true;
    }
    bool holds = choose(cases, 2) == 0;
    world_assume(cases->world, value_box(holds ? condition : term_not(condition)));
    return holds;
}

/* An index that is known to be one of the first few takes each of these values in turn. */
static Value split_index(Cases *cases, Term index) {
    bool is_scaled = index->kind == TERM_SUM && index->arity == 1;
    Term counter = is_scaled ? index->arguments[0] : index;
    if (is_allowed(cases, term_not(term_within(counter, 0, FEW_INDICES - 1)))) {
        return value_box(index);
    }
    Number number = 0;
    while (number < FEW_INDICES - 1 && !split(cases, term_equal(counter, term_integer(number)))) {
        number++;
    }
    Term value = term_integer(number);
    return value_from_term(NULL, is_scaled ? term_rebuild(index, &value) : value);
}

static Value settle(Chooser *chooser, Value symbolic) {
    Term term = value_unbox(symbolic);
    ((Cases *)chooser)->has_looked_around = true;
    return term->sort == SORT_BOOLEAN ? split((Cases *)chooser, term)
                                      : split_index((Cases *)chooser, term);
}

void cases_init(Cases *cases, const Layout *layout) {
    *cases = (Cases){.chooser = {draw, settle},
                     .world = world_new(layout, &cases->chooser),
                     .paths = paths_new(layout->program),
                     .trail = g_array_new(FALSE, FALSE, sizeof(Fork))};
    cases->recycler = recycler_new(cases->world);
}

void cases_release(Cases *cases) {
    g_array_unref(cases->trail);
    g_free(cases->representatives);
    recycler_free(cases->recycler);
    paths_free(cases->paths);
    world_free(cases->world);
}
