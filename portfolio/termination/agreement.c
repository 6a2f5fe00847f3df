#include "portfolio/termination/agreement.h"

#include "portfolio/invariants/formula.h"
#include "portfolio/termination/hints.h"
#include "portfolio/termination/safety.h"
#include "shared/message/term_json.h"
#include "shared/program/queries.h"

static Clause *clause_at(const Agreement *agreement, guint index) {
    return &g_array_index(agreement, Clause, index);
}

static void clear_clause(gpointer clause) { g_array_unref(((Clause *)clause)->exceptions); }

Agreement *agreement_new(void) {
    Agreement *agreement = g_array_new(false, false, sizeof(Clause));
    g_array_set_clear_func(agreement, clear_clause);
    return agreement;
}

bool agreement_strengthen(Agreement *agreement, const Program *program, Term term) {
    bool is_new = sort_dimensions(term->sort) == 0 && !term_is_constant(term) &&
                  term_is_visible_in(program, NO_ID, term);
    for (guint i = 0; i < agreement->len; i++) {
        is_new &= clause_at(agreement, i)->term != term;
    }
    if (is_new) {
        g_array_append_val(agreement, ((Clause){term, g_array_new(false, false, sizeof(StepId))}));
    }
    return is_new;
}

/* A join has no assignments, so nothing is demanded of it. */
static Term clause_demand(const Clause *clause, const Step *step) {
    for (guint i = 0; i < clause->exceptions->len; i++) {
        if (g_array_index(clause->exceptions, StepId, i) == step->id) {
            return term_true();
        }
    }
    Term before = clause->term;
    Term after = step_after(step, before);
    return after == before                ? term_true()
           : before->sort == SORT_INTEGER ? term_at_most(after, before)
                                          : term_implies(before, after);
}

Term agreement_demand(const Agreement *agreement, const Step *step) {
    Term demand = term_true();
    for (guint i = 0; i < agreement->len; i++) {
        demand = term_and(demand, clause_demand(clause_at(agreement, i), step));
    }
    return demand;
}

static Term breach(const Clause *clause, const Step *step) {
    return term_and(step->guard, term_not(clause_demand(clause, step)));
}

/* What is not modelled is left to the proof that relies on the agreement. */
Program *agreement_watch(const Agreement *agreement, const Program *program, RoutineId routine) {
    Program *watched = safety_begin(program);
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        bool is_foreign = program_location(program, step->from)->routine != routine ||
                          !program_routine(program, routine)->is_single;
        for (guint i = 0; is_foreign && i < agreement->len; i++) {
            safety_add_alarm(watched, step, breach(clause_at(agreement, i), step));
        }
        safety_add_move(watched, *step);
    }
    program_seal(watched);
    return watched;
}

void agreement_weaken(Agreement *agreement, const Program *program, const Step *probe) {
    const Location *location = program_location(program, probe->from);
    for (uint32_t i = 0; i < location->step_count * agreement->len; i++) {
        const Step *step = program_step(program, location->first_step + i / agreement->len);
        const Clause *clause = clause_at(agreement, i % agreement->len);
        if (breach(clause, step) == probe->guard) {
            g_array_append_val(clause->exceptions, step->id);
        }
    }
}

void agreement_print(const Agreement *agreement, const Program *program, GString *text) {
    for (guint i = 0; i < agreement->len; i++) {
        const Clause *clause = clause_at(agreement, i);
        g_string_append(text, clause->term->sort == SORT_INTEGER ? "no other thread raises "
                                                                 : "no other thread undoes ");
        program_print_term(text, program, clause->term);
        for (guint j = 0; j < clause->exceptions->len; j++) {
            Position position =
                program_step(program, g_array_index(clause->exceptions, StepId, j))->position;
            g_string_append_printf(text, "%s %s:%u", j == 0 ? ", except at" : " and", position.file,
                                   position.line);
        }
        g_string_append_c(text, '\n');
    }
}

json_t *agreement_to_json(const Agreement *agreement) {
    json_t *clauses = json_array();
    for (guint i = 0; i < agreement->len; i++) {
        const Clause *clause = clause_at(agreement, i);
        json_t *exceptions = json_array();
        for (guint j = 0; j < clause->exceptions->len; j++) {
            json_array_append_new(exceptions,
                                  json_integer(g_array_index(clause->exceptions, StepId, j)));
        }
        json_array_append_new(clauses, json_pack("{so so}", "term", terms_to_json(1, &clause->term),
                                                 "exceptions", exceptions));
    }
    return clauses;
}

const char *agreement_from_json(Agreement *agreement, const Program *program, const json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *entry = json_array_get(json, i);
        g_autoptr(GPtrArray) terms = g_ptr_array_new();
        if (terms_from_json(json_object_get(entry, "term"), NULL, terms) != NULL ||
            terms->len != 1 || !agreement_strengthen(agreement, program, terms_at(terms, 0))) {
            return "a clause of an agreement is malformed";
        }
        const json_t *exceptions = json_object_get(entry, "exceptions");
        for (size_t j = 0; j < json_array_size(exceptions); j++) {
            StepId id = (StepId)json_integer_value(json_array_get(exceptions, j));
            g_array_append_val(clause_at(agreement, agreement->len - 1)->exceptions, id);
        }
    }
    return NULL;
}
