/* Negation, conjunction and disjunction.
 *
 * The comments speak of conjunctions. A disjunction is built by the same code with every member
 * read as its negation. Members of equal rank are neighbours, so each rule is a pass or a search.
 */
#include <assert.h>

#include "shared/term/node.h"

/* A member is compared with at most this many others of its rank. */
enum { MAX_PEERS = 16 };

static Term junction(TermKind kind, size_t count, const Term *terms);

static bool is_junction(Term term) { return term->kind == TERM_AND || term->kind == TERM_OR; }
static TermKind dual(TermKind kind) { return kind == TERM_AND ? TERM_OR : TERM_AND; }
static Term neutral(TermKind kind) { return term_boolean(kind == TERM_AND); }

static Term negate_literal(Term term) {
    switch (term->kind) {
    case TERM_CONSTANT: return term_boolean(term->value == 0);
    case TERM_NOT: return term->arguments[0];
    case TERM_AT_MOST_ZERO: return term_less(term_integer(0), term->arguments[0]);
    default: return term_intern_operation(TERM_NOT, SORT_BOOLEAN, 1, &term);
    }
}

static bool is_junction_to_negate(Term term, void *context G_GNUC_UNUSED) {
    return is_junction(term) && node_of(term)->negation == NULL;
}

/* The rules are symmetric, so the negated members need no further simplifying. */
static void negate_junction(Term term, void *context G_GNUC_UNUSED) {
    TermList members;
    term_list_start(&members, term->arity);
    for (uint32_t i = 0; i < term->arity; i++) {
        term_list_add(&members, term_not(term->arguments[i]));
    }
    term_list_sort(&members);
    Term negation =
        term_intern_operation(dual(term->kind), SORT_BOOLEAN, members.count, members.items);
    node_of(term)->negation = negation;
    node_of(negation)->negation = term;
    term_list_end(&members);
}

Term term_not(Term term) {
    assert(term->sort == SORT_BOOLEAN);
    Node *node = node_of(term);
    if (node->negation == NULL && is_junction(term)) {
        term_walk(term, is_junction_to_negate, negate_junction, NULL);
    } else if (node->negation == NULL) {
        node->negation = negate_literal(term);
    }
    return node->negation;
}

/* Starts `members` with the distinct, sorted members of all `terms`. False if one is false. */
static bool flatten(TermKind kind, size_t count, const Term *terms, TermList *members) {
    size_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        assert(terms[i]->sort == SORT_BOOLEAN);
        capacity += terms[i]->kind == kind ? terms[i]->arity : 1;
    }
    term_list_start(members, capacity);
    for (size_t i = 0; i < count; i++) {
        if (terms[i]->kind == kind) {
            for (uint32_t j = 0; j < terms[i]->arity; j++) {
                term_list_add(members, terms[i]->arguments[j]);
            }
        } else if (!term_is_constant(terms[i])) {
            term_list_add(members, terms[i]);
        } else if (terms[i] != neutral(kind)) {
            return false;
        }
    }
    term_list_sort(members);
    size_t distinct = 0;
    for (size_t i = 0; i < members->count; i++) {
        if (distinct == 0 || members->items[distinct - 1] != members->items[i]) {
            members->items[distinct++] = members->items[i];
        }
    }
    members->count = distinct;
    return true;
}

/* The index of the first member whose rank is at least that of `term`. */
static size_t first_peer(size_t count, const Term *members, Term term) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (node_of(members[middle])->rank < node_of(term)->rank) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static bool are_peers(Term left, Term right) { return node_of(left)->rank == node_of(right)->rank; }

static bool has_member(size_t count, const Term *members, Term term) {
    for (size_t i = first_peer(count, members, term); i < count && are_peers(members[i], term);
         i++) {
        if (members[i] == term) {
            return true;
        }
    }
    return false;
}

/* Each rule appends to `simpler` as many terms as `members` or fewer, with the same conjunction,
 * and says whether it has made progress. */
typedef bool (*Rule)(TermKind kind, const TermList *members, TermList *simpler);

/* Merges bounds on one sum, and finds a member beside its negation. */
static bool merge_peers(TermKind kind, const TermList *members, TermList *simpler) {
    bool has_merged = false;
    for (size_t start = 0, end = 0; start < members->count; start = end) {
        const Term *peers = &members->items[start];
        while (end < members->count && are_peers(peers[0], members->items[end])) {
            end++;
        }
        size_t count = end - start;
        if (count > 1 && bounds_merge(count, peers, kind == TERM_OR, simpler)) {
            has_merged = true;
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            bool is_contradicted =
                count > 1 && count <= MAX_PEERS && has_member(count, peers, term_not(peers[i]));
            term_list_add(simpler, is_contradicted ? neutral(dual(kind)) : peers[i]);
            has_merged |= is_contradicted;
        }
    }
    return has_merged;
}

/* The constant that `term` is wherever `member` holds, or `term` itself. */
static Term value_given(TermKind kind, Term member, Term term) {
    bool is_negated = kind == TERM_OR;
    Bound premise;
    Bound holds;
    Bound fails;
    if (bound_read(member, is_negated, &premise) && bound_read(term, false, &holds) &&
        bound_read(term, true, &fails) && bound_shares_sum(&premise, &holds)) {
        if (bound_implies(&premise, &holds)) {
            return term_true();
        }
        return bound_implies(&premise, &fails) ? term_false() : term;
    }
    if (member == term) {
        return neutral(kind);
    }
    return member == term_not(term) ? neutral(dual(kind)) : term;
}

static Term value_among(TermKind kind, const TermList *members, Term term) {
    size_t first = first_peer(members->count, members->items, term);
    size_t end = MIN(members->count, first + MAX_PEERS);
    for (size_t i = first; i < end && !term_is_constant(term) && are_peers(members->items[i], term);
         i++) {
        term = value_given(kind, members->items[i], term);
    }
    return term;
}

/* A clause without the alternatives that other members decide. Each of those members is shallower
 * than the clause, so no two clauses are simplified by one another. */
static Term reduce_clause(TermKind kind, const TermList *members, Term clause) {
    TermList alternatives;
    term_list_start(&alternatives, clause->arity);
    bool has_changed = false;
    for (uint32_t i = 0; i < clause->arity; i++) {
        term_list_add(&alternatives, value_among(kind, members, clause->arguments[i]));
        has_changed |= alternatives.items[i] != clause->arguments[i];
    }
    Term reduced = has_changed ? junction(dual(kind), clause->arity, alternatives.items) : clause;
    term_list_end(&alternatives);
    return reduced;
}

/* a && (a || b) is a, and a && (!a || b) is a && b. */
static bool reduce_clauses(TermKind kind, const TermList *members, TermList *simpler) {
    bool has_reduced = false;
    for (size_t i = 0; i < members->count; i++) {
        Term member = members->items[i];
        term_list_add(simpler,
                      member->kind == dual(kind) ? reduce_clause(kind, members, member) : member);
        has_reduced |= simpler->items[i] != member;
    }
    return has_reduced;
}

static bool is_in_all_clauses(const TermList *clauses, Term alternative) {
    for (size_t i = 0; i < clauses->count; i++) {
        if (!has_member(clauses->items[i]->arity, clauses->items[i]->arguments, alternative)) {
            return false;
        }
    }
    return true;
}

static Term clause_without(Term clause, const TermList *removed) {
    TermList rest;
    term_list_start(&rest, clause->arity);
    for (uint32_t i = 0; i < clause->arity; i++) {
        if (!has_member(removed->count, removed->items, clause->arguments[i])) {
            term_list_add(&rest, clause->arguments[i]);
        }
    }
    Term shorter = junction(clause->kind, rest.count, rest.items);
    term_list_end(&rest);
    return shorter;
}

/* (a || b) && (a || c) is a || (b && c), where every member is such a clause. */
static bool factor_clauses(TermKind kind, const TermList *members, TermList *simpler) {
    for (size_t i = 0; i < members->count; i++) {
        if (members->items[i]->kind != dual(kind)) {
            return false;
        }
    }
    Term first = members->items[0];
    TermList common;
    term_list_start(&common, first->arity + 1);
    for (uint32_t i = 0; i < first->arity; i++) {
        if (is_in_all_clauses(members, first->arguments[i])) {
            term_list_add(&common, first->arguments[i]);
        }
    }
    bool has_common = common.count > 0;
    if (has_common) {
        for (size_t i = 0; i < members->count; i++) {
            term_list_add(simpler, clause_without(members->items[i], &common));
        }
        term_list_add(&common, junction(kind, simpler->count, simpler->items));
        simpler->items[0] = junction(dual(kind), common.count, common.items);
        simpler->count = 1;
    }
    term_list_end(&common);
    return has_common;
}

/* The junction of at least two distinct, sorted members. */
static Term apply_rules(TermKind kind, const TermList *members) {
    static const Rule rules[] = {merge_peers, reduce_clauses, factor_clauses};
    TermList simpler;
    term_list_start(&simpler, members->count);
    bool is_simpler = false;
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && !is_simpler; i++) {
        simpler.count = 0;
        is_simpler = rules[i](kind, members, &simpler);
    }
    Term result = is_simpler
                      ? junction(kind, simpler.count, simpler.items)
                      : term_intern_operation(kind, SORT_BOOLEAN, members->count, members->items);
    term_list_end(&simpler);
    return result;
}

static Term junction(TermKind kind, size_t count, const Term *terms) {
    if (count == 1 || (count == 2 && (terms[1] == neutral(kind) || terms[0] == terms[1]))) {
        assert(terms[0]->sort == SORT_BOOLEAN);
        return terms[0];
    }
    if (count == 2 && terms[0] == neutral(kind)) {
        return junction(kind, 1, &terms[1]);
    }
    TermList members;
    Term result = NULL;
    if (!flatten(kind, count, terms, &members)) {
        result = neutral(dual(kind));
    } else if (members.count <= 1) {
        result = members.count == 0 ? neutral(kind) : members.items[0];
    } else {
        result = apply_rules(kind, &members);
    }
    term_list_end(&members);
    return result;
}

Term term_all(size_t count, const Term *terms) { return junction(TERM_AND, count, terms); }
Term term_any(size_t count, const Term *terms) { return junction(TERM_OR, count, terms); }
Term term_and(Term left, Term right) { return term_all(2, (Term[]){left, right}); }
Term term_or(Term left, Term right) { return term_any(2, (Term[]){left, right}); }
Term term_implies(Term premise, Term conclusion) { return term_or(term_not(premise), conclusion); }
