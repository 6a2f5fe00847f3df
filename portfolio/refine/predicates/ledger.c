#include "portfolio/refine/predicates/ledger.h"

#include "shared/system/hash.h"

enum { MAX_ACCOUNTS = 4096, MAX_BALANCE_MS = 1 << 28 };

struct Ledger {
    Port *port;
    uint64_t page; /* a hash of the strategy, and of how many pages came before */
    uint32_t author;
    uint32_t booked_count;
    GHashTable *balances; /* of the others, by account */
};

Ledger *ledger_new(Port *port, const Strategy *strategy) {
    uint64_t crew = hash_mix(1, strategy->part);
    for (unsigned axis = 0; axis < MAX_AXES; axis++) {
        const Choice *choice = &strategy->choices[axis];
        crew = hash_mix(hash_mix(hash_mix(crew, choice->value), choice->parameters[0]),
                        choice->parameters[1]);
    }
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){port, crew, (uint32_t)strategy->seed, 0, g_hash_table_new(NULL, NULL)};
    return ledger;
}

void ledger_free(Ledger *ledger) {
    g_hash_table_unref(ledger->balances);
    g_free(ledger);
}

void ledger_turn_page(Ledger *ledger) { ledger->page = hash_mix(ledger->page, 1); }

static uint32_t account_of(const Ledger *ledger, unsigned kind) {
    return (uint32_t)hash_mix(ledger->page, kind);
}

static int balance_of(const Ledger *ledger, uint32_t account) {
    return GPOINTER_TO_INT(g_hash_table_lookup(ledger->balances, GUINT_TO_POINTER(account)));
}

void ledger_book(Ledger *ledger, unsigned kind, double work_ms) {
    if (ledger->port->send_expense != NULL) {
        Expense expense = {account_of(ledger, kind), ledger->author, ledger->booked_count++,
                           (int32_t)CLAMP(work_ms, -MAX_BALANCE_MS, MAX_BALANCE_MS)};
        ledger->port->send_expense(ledger->port, &expense);
    }
}

static void take_in(Ledger *ledger) {
    g_autoptr(GArray) arrived = g_array_new(false, false, sizeof(Expense));
    ledger->port->receive_expenses(ledger->port, arrived);
    for (guint i = 0; i < arrived->len && g_hash_table_size(ledger->balances) < MAX_ACCOUNTS; i++) {
        const Expense *expense = &g_array_index(arrived, Expense, i);
        int64_t balance = (int64_t)balance_of(ledger, expense->account) + expense->work_ms;
        g_hash_table_insert(ledger->balances, GUINT_TO_POINTER(expense->account),
                            GINT_TO_POINTER(CLAMP(balance, -MAX_BALANCE_MS, MAX_BALANCE_MS)));
    }
}

double ledger_of_others(Ledger *ledger, unsigned kind) {
    if (ledger->port->receive_expenses != NULL) {
        take_in(ledger);
    }
    return MAX(0, balance_of(ledger, account_of(ledger, kind)));
}
