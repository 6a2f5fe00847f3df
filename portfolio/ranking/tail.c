#include "portfolio/ranking/tail.h"

#include "portfolio/ranking/cover.h"

enum { MAX_ONWARD_SIZE = 200 }; /* of a guard, in subterms */

static Tail *tail_new(uint32_t node_count, Obligations obligations) {
    Tail *tail = g_new(Tail, 1);
    *tail = (Tail){node_count, g_new(uint32_t, node_count), g_array_new(false, false, sizeof(Link)),
                   obligations};
    return tail;
}

static void tail_free(Tail *tail) {
    if (tail != NULL) {
        g_free(tail->origins);
        g_array_unref(tail->links);
        g_free(tail);
    }
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tail, tail_free)

static Tail *tail_copy(const Tail *tail) {
    Tail *copy = tail_new(tail->node_count, tail->obligations);
    memcpy(copy->origins, tail->origins, tail->node_count * sizeof(uint32_t));
    g_array_append_vals(copy->links, tail->links->data, tail->links->len);
    return copy;
}

GPtrArray *tails_new(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)tail_free); }

/* The strongly connected parts that have a link. */
static GPtrArray *cyclic_parts(const Tail *whole) {
    g_autofree uint32_t *components = links_components(whole->node_count, whole->links);
    g_autofree uint32_t *sizes = g_new0(uint32_t, whole->node_count);
    g_autofree uint32_t *places = g_new(uint32_t, whole->node_count);
    g_autofree Tail **by_component = g_new0(Tail *, whole->node_count);
    for (uint32_t node = 0; node < whole->node_count; node++) {
        places[node] = sizes[components[node]]++;
    }
    GPtrArray *parts = tails_new();
    for (guint i = 0; i < whole->links->len; i++) {
        Link link = *links_at(whole->links, i);
        uint32_t component = components[link.from];
        if (component != components[link.to]) {
            continue;
        }
        if (by_component[component] == NULL) {
            by_component[component] = tail_new(sizes[component], whole->obligations);
            g_ptr_array_add(parts, by_component[component]);
        }
        by_component[component]->origins[places[link.from]] = whole->origins[link.from];
        link.own_guard = link.own_guard != NULL ? link.own_guard : link.guard;
        link.from = places[link.from];
        link.to = places[link.to];
        g_array_append_val(by_component[component]->links, link);
    }
    return parts;
}

/* A fair run that stays where an obligation is never granted is excused from it in the end. */
static void demand_excuses(const FairSystem *system, Tail *tail) {
    Obligations unmet = tail->obligations;
    for (guint i = 0; i < tail->links->len; i++) {
        unmet &= ~links_at(tail->links, i)->grants;
    }
    tail->obligations &= ~unmet;
    for (; unmet != 0; unmet &= unmet - 1) {
        unsigned index = (unsigned)__builtin_ctzll(unmet);
        bool is_excusable = system->excuse != NULL && (system->obligations & obligation_bit(index));
        for (guint i = 0; i < tail->links->len; i++) {
            Link *link = links_at(tail->links, i);
            link->guard =
                is_excusable
                    ? term_and(link->guard,
                               system->excuse(system->context, tail->origins[link->from], index))
                    : term_false();
        }
    }
}

/* Says whether any link was dropped. */
static bool drop_impossible_links(Inquiry *inquiry, Tail *tail) {
    guint count = tail->links->len;
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (!inquiry_refutes(inquiry, links_at(tail->links, i)->guard)) {
            *links_at(tail->links, kept++) = *links_at(tail->links, i);
        }
    }
    g_array_set_size(tail->links, kept);
    return kept < count;
}

/* Appends the parts of `whole` in which a fair run may stay. */
static void add_tails(Inquiry *inquiry, const Tail *whole, GPtrArray *tails) {
    g_autoptr(GPtrArray) pending = cyclic_parts(whole);
    while (pending->len > 0) {
        g_autoptr(Tail) part = g_ptr_array_steal_index(pending, pending->len - 1);
        demand_excuses(inquiry->system, part);
        if (drop_impossible_links(inquiry, part)) {
            g_ptr_array_extend_and_steal(pending, cyclic_parts(part));
        } else {
            g_ptr_array_add(tails, g_steal_pointer(&part));
        }
    }
}

GPtrArray *tails_of_system(Inquiry *inquiry) {
    const FairSystem *system = inquiry->system;
    g_autofree uint32_t *origins = g_new(uint32_t, system->node_count);
    for (uint32_t node = 0; node < system->node_count; node++) {
        origins[node] = node;
    }
    GPtrArray *tails = tails_new();
    add_tails(inquiry, &(Tail){system->node_count, origins, system->links, system->obligations},
              tails);
    return tails;
}

static Term term_before(const GPtrArray *terms, const Link *link) {
    return terms->pdata[terms->len == 1 ? 0 : link->from];
}

static Term term_after(const GPtrArray *terms, const Link *link) {
    return link_apply(link, terms->pdata[terms->len == 1 ? 0 : link->to]);
}

static Term falls(const GPtrArray *function, const Link *link) {
    return term_less(term_after(function, link), term_before(function, link));
}

bool tail_never_increases(Inquiry *inquiry, const Tail *tail, const GPtrArray *function) {
    for (guint i = 0; i < tail->links->len; i++) {
        const Link *link = links_at(tail->links, i);
        if (!inquiry_proves(
                inquiry, link->guard,
                term_at_most(term_after(function, link), term_before(function, link)))) {
            return false;
        }
    }
    return true;
}

void tail_assume_negative(Inquiry *inquiry, const Tail *tail, const GPtrArray *function,
                          GPtrArray *tails) {
    g_autoptr(Tail) rest = tail_copy(tail);
    /* Falling becomes a new obligation, unless there is no bit left for one. */
    Obligations unused = ~(tail->obligations | inquiry->system->obligations);
    Obligations falling = unused & -unused;
    rest->obligations |= falling;
    for (guint i = 0; i < rest->links->len; i++) {
        Link *link = links_at(rest->links, i);
        link->guard =
            term_and(link->guard, term_less(term_before(function, link), term_integer(0)));
        link->grants &= ~falling;
        if (!inquiry_refutes(inquiry, term_and(link->guard, falls(function, link)))) {
            link->grants |= falling;
        }
    }
    add_tails(inquiry, rest, tails);
}

static void assume_constant(Inquiry *inquiry, const Tail *tail, const GPtrArray *function,
                            GPtrArray *tails) {
    g_autoptr(Tail) rest = tail_copy(tail);
    for (guint i = 0; i < rest->links->len; i++) {
        Link *link = links_at(rest->links, i);
        link->guard = term_and(link->guard, term_not(falls(function, link)));
    }
    add_tails(inquiry, rest, tails);
}

static Term holds_if(Term formula, bool value) { return value ? formula : term_not(formula); }

static void split(Inquiry *inquiry, const Tail *tail, const GPtrArray *formulas, GPtrArray *tails) {
    g_autoptr(Tail) doubled = tail_new(2 * tail->node_count, tail->obligations);
    for (uint32_t node = 0; node < doubled->node_count; node++) {
        doubled->origins[node] = tail->origins[node / 2];
    }
    for (guint i = 0; i < 4 * tail->links->len; i++) {
        Link link = *links_at(tail->links, i / 4);
        bool before = (i & 1U) != 0;
        bool after = (i & 2U) != 0;
        link.guard = term_and(link.guard, term_and(holds_if(term_before(formulas, &link), before),
                                                   holds_if(term_after(formulas, &link), after)));
        link.from = 2 * link.from + before;
        link.to = 2 * link.to + after;
        if (!term_is_false(link.guard)) {
            g_array_append_val(doubled->links, link);
        }
    }
    add_tails(inquiry, doubled, tails);
}

static void drop_first_node(Inquiry *inquiry, const Tail *tail, GPtrArray *tails) {
    g_autoptr(Tail) rest = tail_copy(tail);
    for (guint i = 0; i < rest->links->len; i++) {
        Link *link = links_at(rest->links, i);
        link->guard = link->from == 0 ? term_false() : link->guard;
    }
    add_tails(inquiry, rest, tails);
}

static Term without_inputs(Term guard) {
    Term kept = term_true();
    for (uint32_t i = 0; i < term_conjunct_count(guard); i++) {
        Term conjunct = term_conjunct(guard, i);
        kept = term_has_input(conjunct) ? kept : term_and(kept, conjunct);
    }
    return kept;
}

/* Gives `rest` the guards of `tail`, with the demand that one of its own can follow. Says whether
 * any has changed, and all are still small. */
static bool look_one_further(const Tail *tail, Tail *rest) {
    g_autofree Term *can_leave = g_new(Term, tail->node_count);
    for (uint32_t node = 0; node < tail->node_count; node++) {
        can_leave[node] = term_false();
    }
    for (guint i = 0; i < rest->links->len; i++) {
        const Link *link = links_at(rest->links, i);
        can_leave[link->from] = term_or(can_leave[link->from], without_inputs(link->guard));
    }
    bool has_changed = false;
    bool is_small = true;
    for (guint i = 0; i < rest->links->len; i++) {
        const Link *link = links_at(tail->links, i);
        Term guard = term_and(link->guard, link_apply(link, can_leave[link->to]));
        has_changed |= guard != links_at(rest->links, i)->guard;
        is_small &= term_size(guard) < MAX_ONWARD_SIZE;
        links_at(rest->links, i)->guard = guard;
    }
    return has_changed && is_small;
}

static void look_ahead(Inquiry *inquiry, const Tail *tail, Number rounds, GPtrArray *tails) {
    g_autoptr(Tail) rest = tail_copy(tail);
    for (rounds = MIN(rounds, MAX_ONWARD_SIZE); rounds > 0 && look_one_further(tail, rest);) {
        rounds--;
    }
    add_tails(inquiry, rest, tails);
}

static bool is_well_formed(const Tail *tail, const RuleUse *use) {
    Sort sort = use->rule == RULE_SPLIT ? SORT_BOOLEAN : SORT_INTEGER;
    for (guint i = 0; i < use->terms->len; i++) {
        Term term = use->terms->pdata[i];
        if (term->sort != sort || term_has_input(term)) {
            return false;
        }
    }
    return use->rule == RULE_UNION || use->terms->len == 1 || use->terms->len == tail->node_count;
}

bool tail_apply(Inquiry *inquiry, const Tail *tail, const RuleUse *use, GPtrArray *tails) {
    if (!is_well_formed(tail, use)) {
        return false;
    }
    if (use->rule == RULE_SPLIT) {
        split(inquiry, tail, use->terms, tails);
        return true;
    }
    if (use->rule == RULE_ONWARD) {
        look_ahead(inquiry, tail, ((Term)use->terms->pdata[0])->value, tails);
        return true;
    }
    if (use->rule == RULE_UNION) {
        bool is_covered = tail_is_covered(inquiry, tail, use->terms);
        if (is_covered) {
            drop_first_node(inquiry, tail, tails);
        }
        return is_covered;
    }
    if (!tail_never_increases(inquiry, tail, use->terms)) {
        return false;
    }
    tail_assume_negative(inquiry, tail, use->terms, tails);
    assume_constant(inquiry, tail, use->terms, tails);
    return true;
}

bool tails_check(Inquiry *inquiry, const GArray *uses) {
    g_autoptr(GPtrArray) tails = tails_of_system(inquiry);
    for (guint i = 0; i < uses->len && tails->len > 0; i++) {
        g_autoptr(Tail) tail = g_ptr_array_steal_index(tails, tails->len - 1);
        if (!tail_apply(inquiry, tail, &g_array_index(uses, RuleUse, i), tails)) {
            return false;
        }
    }
    return tails->len == 0;
}

static void clear_use(gpointer use) { g_ptr_array_unref(((RuleUse *)use)->terms); }

GArray *rule_uses_new(void) {
    GArray *uses = g_array_new(false, false, sizeof(RuleUse));
    g_array_set_clear_func(uses, clear_use);
    return uses;
}
