/* Where a string from the input ends. That some cell of a buffer is 0 is more than a proof can say,
 * so a variable names one: the last that the library ended a string with, until it is overwritten.
 * A load of that cell gives 0, as it would anyway. */
#include "shared/frontend/c/lowering.h"

enum { NO_TERMINATOR = -1 };

static bool is_dynamic(const Lowering *lowering, RegionId id) {
    return lowering->objects.families[region_at(&lowering->regions, id)->family].is_dynamic;
}

static bool ends_in_zero(const Flat *flat, SiteId id) {
    const Site *site = flat_site(flat, id);
    if (site->kind != SITE_GLOBAL || !site->is_zeroed) {
        return false;
    }
    if (site->initial == NULL || site->initial->len == 0) {
        return true;
    }
    InitialCell last = g_array_index(site->initial, InitialCell, site->initial->len - 1);
    return last.offset + ((flat_width(flat, last.value) + 7) / 8) < site->size;
}

void create_terminator(Lowering *lowering, RegionId id) {
    const Region *region = region_at(&lowering->regions, id);
    const Family *family = &lowering->objects.families[region->family];
    if (!region->has_terminator || !region->is_array) {
        return;
    }
    Storage storage = {"end of string", false, family->owner, NO_ID, family->is_dynamic};
    Number last = family->size == SIZE_UNKNOWN ? NUMBER_MAX : family->size - 1;
    VariableId variable = lowering->terminators[id] =
        new_integer(lowering, storage, NO_TERMINATOR, last);
    Term first = term_integer(ends_in_zero(lowering->flat, region->family) ? last : NO_TERMINATOR);
    program_variable(lowering->program, variable)->initial =
        family->is_dynamic ? term_filled(first) : first;
}

static Term terminator_of(const Lowering *lowering, RegionId id, Term object) {
    Term variable = program_term(lowering->program, lowering->terminators[id]);
    return is_dynamic(lowering, id) ? term_select(variable, object) : variable;
}

static void set_terminator(Lowering *lowering, RegionId id, Term object, Term offset) {
    assign_at(lowering, lowering->terminators[id], &object, is_dynamic(lowering, id), offset);
}

void forget_terminators(Lowering *lowering, SiteId site, Term object) {
    const GArray *regions = regions_of_site(lowering, site);
    for (unsigned i = 0; i < regions->len; i++) {
        RegionId id = g_array_index(regions, RegionId, i);
        if (lowering->terminators[id] != NO_ID) {
            set_terminator(lowering, id, object, term_integer(NO_TERMINATOR));
        }
    }
}

void follow_terminator(Lowering *lowering, RegionId id, Term object, Term offset) {
    if (lowering->terminators[id] == NO_ID) {
        return;
    }
    const Op *store = lowering->op;
    Term known = terminator_of(lowering, id, object);
    Term end = term_add(offset, term_integer(flat_access_size(lowering->flat, store)));
    Value stored = value_of(lowering, store->b);
    Term is_lost = term_and(term_at_most(offset, known), term_less(known, end));
    if (store->is_terminator) {
        set_terminator(lowering, id, object, offset);
    } else if (stored.object != NULL || stored.number.term != term_integer(0)) {
        set_terminator(lowering, id, object,
                       term_choice(is_lost, term_integer(NO_TERMINATOR), known));
    }
}

Value with_terminator(const Lowering *lowering, RegionId id, Term object, Term offset, Value cell) {
    if (lowering->terminators[id] != NO_ID) {
        Term is_end = term_equal(offset, terminator_of(lowering, id, object));
        cell.number = integer_choice(is_end, integer_constant(0), cell.number);
    }
    return cell;
}
