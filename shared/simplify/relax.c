#include "shared/simplify/edit.h"
#include "shared/simplify/passes.h"
#include "shared/simplify/ranges.h"
#include "shared/simplify/simplify.h"

/* Says whether any has become wider. Others may have rested on it, through an arbitrary start or a
 * lock. */
static bool widen_ranges(Program *program) {
    g_autoptr(Ranges) ranges = ranges_new(program, false);
    bool has_widened = false;
    for (VariableId id = 0; id < program->variables->len; id++) {
        Variable *variable = program_variable(program, id);
        Interval range = ranges_overall(ranges, id);
        if (sort_leaf(variable->sort) == SORT_INTEGER &&
            !interval_includes((Interval){variable->low, variable->high}, range)) {
            variable->low = range.low < variable->low ? NUMBER_MIN : variable->low;
            variable->high = range.high > variable->high ? NUMBER_MAX : variable->high;
            has_widened = true;
        }
    }
    return has_widened;
}

/* A test such as `b <= 0 || a + b <= INT_MAX` only keeps the step defined. Without it, two
 * additions to one variable commute. */
static Term without_overflow_tests(Term guard, Term defined) {
    if (guard->kind == TERM_AND) {
        g_autofree Term *kept = g_new(Term, guard->arity);
        for (uint32_t i = 0; i < guard->arity; i++) {
            kept[i] = without_overflow_tests(guard->arguments[i], defined);
        }
        return term_all(guard->arity, kept);
    }
    for (uint32_t i = 0; guard->kind == TERM_OR && i < guard->arity; i++) {
        if (has_conjunct(defined, guard->arguments[i])) {
            return term_true();
        }
    }
    return guard;
}

static Term without_conjuncts(Term guard, uint64_t ignored) {
    Term kept = term_true();
    for (uint32_t i = 0; i < term_conjunct_count(guard); i++) {
        kept = i < 64 && ((ignored >> i) & 1U) ? kept : term_and(kept, term_conjunct(guard, i));
    }
    return kept;
}

Program *program_relax(const Program *program) { return program_relax_guards(program, NULL); }

Program *program_relax_guards(const Program *program, const uint64_t *ignored) {
    Program *copy = program_copy(program);
    bool has_new_runs = false;
    for (StepId id = 0; id < copy->steps->len; id++) {
        Step *step = program_step(copy, id);
        if (ignored != NULL && ignored[id] != 0 && step->kind == STEP_MOVE) {
            step->guard = without_conjuncts(step->guard, ignored[id]);
            has_new_runs = true;
        }
        has_new_runs |= !step_is_probe(step) && !term_is_true(step->defined);
        if (!step_is_probe(step)) {
            step->guard = without_overflow_tests(step->guard, step->defined);
        }
        step->defined = term_true();
    }
    prune_assignments(copy);
    program_seal(copy);
    while (has_new_runs) {
        has_new_runs = widen_ranges(copy);
    }
    return copy;
}
