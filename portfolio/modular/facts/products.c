/* A bound that is multiplied by a factor which is not negative stays true. That relates products:
 * i < n and m >= 0 give m * i + m <= m * n. */
#include "portfolio/modular/facts/forms.h"
#include "portfolio/modular/facts/rows.h"

enum { MAX_MULTIPLIED_LENGTH = 2 };

/* A lower bound from one fact at most, since a full answer would come back here. */
static Number least_value(const Facts *facts, Term factor) {
    Number least = facts_estimate(facts, factor).low;
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        Number sign = fact->form->kind == TERM_SUM ? form_coefficient_of(fact->form, factor) : 0;
        if (magnitude(sign) == 1) {
            Term rest = term_subtract(factor, term_scale(sign, fact->form));
            Interval range =
                interval_add(interval_scale(sign, fact->range), facts_estimate(facts, rest));
            least = MAX(least, range.low);
        }
    }
    return least;
}

/* For b > 0, b * (a div b) is at most a. */
static void describe_multiple(Rows *rows, const Facts *facts, Term factor, Term other) {
    if (other->kind == TERM_DIV && other->arguments[1] == factor &&
        least_value(facts, factor) > 0) {
        rows_add(rows, term_subtract(other->arguments[0], term_multiply(factor, other)),
                 (Interval){0, NUMBER_MAX});
    }
}

static void multiply_bounds(Rows *rows, const Facts *facts, Term factor, Term other) {
    for (uint32_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (fact->form->kind != TERM_SUM || form_length(fact->form) > MAX_MULTIPLIED_LENGTH ||
            form_coefficient_of(fact->form, other) == 0 ||
            find_part(fact->form, TERM_PRODUCT) != NULL) {
            continue;
        }
        if (fact->range.low != NUMBER_MIN) {
            Term excess = term_subtract(fact->form, term_integer(fact->range.low));
            rows_add(rows, term_multiply(factor, excess), (Interval){0, NUMBER_MAX});
        }
        if (fact->range.high != NUMBER_MAX) {
            Term excess = term_subtract(fact->form, term_integer(fact->range.high));
            rows_add(rows, term_multiply(factor, excess), (Interval){NUMBER_MIN, 0});
        }
    }
}

void rows_relate_product(Rows *rows, const Facts *facts, Term product) {
    for (unsigned side = 0; side < 2; side++) {
        Term factor = product->arguments[side];
        describe_multiple(rows, facts, factor, product->arguments[1 - side]);
        if (least_value(facts, factor) >= 0) {
            multiply_bounds(rows, facts, factor, product->arguments[1 - side]);
        }
    }
}
