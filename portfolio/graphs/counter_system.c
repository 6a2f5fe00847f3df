#include "portfolio/graphs/counter_system.h"

/* Obligation 0 is to take steps; obligation r + 1 is that of rule r. */
enum { OBLIGATION_TO_MOVE = 0 };

typedef struct {
    const Transfers *transfers;
    CounterSystem counters;
    GHashTable *known; /* the links so far, as bytes */
} Builder;

static Term counter(uint32_t node, uint32_t version) {
    return term_variable((Symbol){.variable = node, .version = version}, SORT_INTEGER);
}

static bool is_constant(const Transfers *transfers, uint32_t location, uint32_t node) {
    const NestedGraph *graph = transfers->cover->pdata[location];
    return graph->nodes[node].depth == 0 &&
           transfers->presence[location][node] != (PRESENCE_THERE | PRESENCE_MISSING);
}

Term counter_at(const Transfers *transfers, uint32_t location, uint32_t node) {
    return is_constant(transfers, location, node)
               ? term_integer(transfers->presence[location][node] == PRESENCE_THERE)
               : counter(node, 0);
}

static Term never_negative(const void *context G_GNUC_UNUSED, Term term) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    term_collect_variables(term, variables);
    for (guint i = 0; i < variables->len; i++) {
        Term variable = variables->pdata[i]; /* of any sort, if it comes from a certificate */
        variables->pdata[i] =
            (void *)(variable->sort == SORT_INTEGER ? term_at_most(term_integer(0), variable)
                                                    : term_true());
    }
    return term_all(variables->len, (const Term *)variables->pdata);
}

static void add_link(Builder *builder, Link link, const GArray *changes) {
    GByteArray *key = g_byte_array_new();
    const uint64_t head[] = {link.from, link.to, link.guard->id, link.grants};
    g_byte_array_append(key, (const guint8 *)head, sizeof head);
    g_byte_array_append(key, (const guint8 *)changes->data, changes->len * sizeof(Change));
    if (g_hash_table_add(builder->known, g_byte_array_free_to_bytes(key)) &&
        !term_is_false(link.guard)) {
        link.changes = g_memdup2(changes->data, changes->len * sizeof(Change));
        link.change_count = changes->len;
        g_ptr_array_add(builder->counters.storage, (void *)link.changes);
        g_array_append_val(builder->counters.system.links, link);
    }
}

/* What each node of the source and of the destination counts while a transfer is being read. */
typedef struct {
    Term *rests, *totals;
    Term guard;
    uint32_t choice_count;
} Ledger;

static void enter_share(Ledger *ledger, const Share *share) {
    Term amount = term_integer(1);
    if (share->kind >= SHARE_REST) {
        amount = ledger->rests[share->origin];
        Term bound = share->kind == SHARE_REST ? term_at_most(term_integer(0), amount)
                                               : term_equal(term_integer(0), amount);
        ledger->guard = amount->kind == TERM_VARIABLE && share->kind == SHARE_REST
                            ? ledger->guard
                            : term_and(ledger->guard, bound);
    } else if (share->kind != SHARE_ONE) {
        amount = counter(0, ++ledger->choice_count);
    }
    if (share->kind == SHARE_MAYBE) {
        ledger->guard = term_and(ledger->guard, term_at_most(amount, term_integer(1)));
    }
    if (share->kind < SHARE_REST && share->origin != NO_ID) {
        ledger->rests[share->origin] = term_subtract(ledger->rests[share->origin], amount);
    }
    if (share->target != NO_ID) {
        ledger->totals[share->target] = term_add(ledger->totals[share->target], amount);
    }
}

static Obligations obligation_of(const Builder *builder, uint32_t rule) {
    return rule + 1 < MAX_OBLIGATIONS
               ? obligation_bit(rule + 1) & builder->counters.system.obligations
               : 0;
}

static void add_step(Builder *builder, const Transfer *transfer) {
    const Transfers *transfers = builder->transfers;
    uint32_t source_count = ((NestedGraph *)transfers->cover->pdata[transfer->from])->count;
    uint32_t count = ((NestedGraph *)transfers->cover->pdata[transfer->to])->count;
    g_autofree Term *rests = g_new(Term, source_count + count + 1);
    Ledger ledger = {rests, rests + source_count, term_true(), 0};
    for (uint32_t node = 0; node < source_count + count; node++) {
        rests[node] =
            node < source_count ? counter_at(transfers, transfer->from, node) : term_integer(0);
    }
    for (int is_rest = 0; is_rest <= 1; is_rest++) {
        for (guint i = 0; i < transfer->shares->len; i++) {
            if ((share_at(transfer, i)->kind >= SHARE_REST) == is_rest) {
                enter_share(&ledger, share_at(transfer, i));
            }
        }
    }
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    for (uint32_t node = 0; node < count; node++) {
        if (!is_constant(transfers, transfer->to, node) &&
            ledger.totals[node] != counter(node, 0)) {
            g_array_append_val(changes, ((Change){counter(node, 0), ledger.totals[node]}));
        }
    }
    Obligations grants =
        (obligation_bit(OBLIGATION_TO_MOVE) & builder->counters.system.obligations) |
        obligation_of(builder, transfer->rule);
    add_link(
        builder,
        (Link){transfer->from, transfer->to, ledger.guard,
               .label = (uint32_t)(transfer - &g_array_index(transfers->transfers, Transfer, 0)),
               .grants = grants},
        changes);
}

static Term certainly_enabled(const Transfers *transfers, const Transfer *transfer) {
    Term is_enabled = term_boolean(transfer->is_certain);
    for (guint i = 0; i < transfer->shares->len; i++) {
        const Share *share = share_at(transfer, i);
        if (share->kind == SHARE_ONE && share->origin != NO_ID) {
            Term count = counter_at(transfers, transfer->from, share->origin);
            is_enabled = term_and(is_enabled, term_less(term_integer(0), count));
        }
    }
    for (guint i = 0; i < transfer->barring->len; i++) {
        Term count =
            counter_at(transfers, transfer->from, g_array_index(transfer->barring, uint32_t, i));
        is_enabled = term_and(is_enabled, term_at_most(count, term_integer(0)));
    }
    return is_enabled;
}

/* A link that changes nothing meets a rule's obligation wherever the rule may be disabled. */
static void add_excuses(Builder *builder, uint32_t location, uint32_t rule_count) {
    const GArray *transfers = builder->transfers->transfers;
    g_autoptr(GArray) no_changes = g_array_new(false, false, sizeof(Change));
    for (uint32_t rule = 0; rule < rule_count && obligation_of(builder, rule) != 0; rule++) {
        Term is_enabled = term_false();
        for (guint i = 0; i < transfers->len; i++) {
            const Transfer *transfer = &g_array_index(transfers, Transfer, i);
            if (transfer->from == location && transfer->rule == rule) {
                is_enabled = term_or(is_enabled, certainly_enabled(builder->transfers, transfer));
            }
        }
        add_link(builder,
                 (Link){location, location, term_not(is_enabled), .label = NO_ID,
                        .grants = obligation_of(builder, rule)},
                 no_changes);
    }
}

CounterSystem counter_system_new(const RewriteSystem *rules, const Transfers *transfers,
                                 bool is_fair) {
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    FairSystem system = {.node_count = transfers->cover->len,
                         .links = g_array_new(false, false, sizeof(Link)),
                         .ranges = never_negative};
    for (unsigned i = 0; is_fair && i <= rules->rules->len && i < MAX_OBLIGATIONS; i++) {
        system.obligations |= obligation_bit(i);
    }
    Builder builder = {transfers, {system, g_ptr_array_new_with_free_func(g_free)}, known};
    for (guint i = 0; i < transfers->transfers->len; i++) {
        add_step(&builder, &g_array_index(transfers->transfers, Transfer, i));
    }
    for (uint32_t location = 0; location < system.node_count; location++) {
        if (transfers->presence[location] != NULL) {
            add_excuses(&builder, location, rules->rules->len);
        }
    }
    return builder.counters;
}

void counter_system_clear(CounterSystem *counters) {
    g_clear_pointer(&counters->system.links, g_array_unref);
    g_clear_pointer(&counters->storage, g_ptr_array_unref);
}

static void name_counter(GString *text, Symbol symbol, const void *context G_GNUC_UNUSED) {
    g_string_append_printf(text, symbol.version == 0 ? "n%u" : "k%u",
                           symbol.version == 0 ? symbol.variable : symbol.version);
}

void counter_system_print(GString *text, Term term) { term_print(text, term, name_counter, NULL); }
