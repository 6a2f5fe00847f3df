/* Sharing in the refinement engine, on two threads that each add 1. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/refine/predicates/ledger.h"
#include "portfolio/refine/refine.h"
#include "portfolio/strategy.h"
#include "tests/support/rows.h"

typedef struct {
    Port port;
    GArray *inbox, *outbox; /* Triple */
    uint64_t adopted;
} Mailbox;

static void send_triple(Port *port, const Triple *triple) {
    g_array_append_vals(((Mailbox *)port)->outbox, triple, 1);
}

static void receive_triples(Port *port, GArray *triples) {
    GArray *inbox = ((Mailbox *)port)->inbox;
    g_array_append_vals(triples, inbox->data, inbox->len);
    g_array_set_size(inbox, 0);
}

static void count(Port *port, const char *name, uint64_t amount) {
    ((Mailbox *)port)->adopted += g_str_equal(name, "triples_adopted") ? amount : 0;
}

static void ignore_yield(Port *port G_GNUC_UNUSED) {}
static void ignore_reason(Port *port G_GNUC_UNUSED, const char *reason G_GNUC_UNUSED) {}

static Mailbox mailbox_new(void) {
    return (Mailbox){{.send = send_triple,
                      .receive = receive_triples,
                      .count = count,
                      .yield = ignore_yield,
                      .bar_true = ignore_reason,
                      .wants_proof = true,
                      .wants_certificate = true},
                     g_array_new(false, false, sizeof(Triple)),
                     g_array_new(false, false, sizeof(Triple)),
                     0};
}

static void mailbox_clear(Mailbox *mailbox) {
    g_array_unref(mailbox->inbox);
    g_array_unref(mailbox->outbox);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mailbox, mailbox_clear)

static void outcome_clear(Outcome *outcome) {
    g_clear_pointer(&outcome->counterexample, schedule_free);
    json_decref(outcome->proof);
    g_free(outcome->invariants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* It asserts x == 2 at the end, so it is safe only if the second thread adds 1 too. */
static Program *adders(Number second) {
    Program *program = rows_new();
    Term x = rows_add_variable(program, "x", NUMBER_MIN, NUMBER_MAX);
    program_variable(program, x->symbol.variable)->initial = term_integer(0);
    rows_add_thread(program, 1, &(RowStep){NULL, x, term_add(x, term_integer(1))});
    rows_add_thread(program, 1, &(RowStep){NULL, x, term_add(x, term_integer(second))});
    rows_finish(program, term_not(term_equal(x, term_integer(2))));
    return program;
}

static Strategy strategy_of(const char *spec) {
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    return strategy;
}

static Outcome search(const Program *program, Mailbox *mailbox) {
    Strategy strategy = strategy_of("engine=refine,order=seq,commute=semantic");
    strategy.seed = 1; /* a search with an odd seed is ready to adopt */
    return refine_engine.search(program, &strategy, &mailbox->port);
}

static void triples_are_adopted_only_where_they_hold(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) safe = adders(1);
    g_autoptr(Program) failing = adders(2);
    g_auto(Mailbox) sender = mailbox_new();
    g_auto(Mailbox) peer = mailbox_new();
    g_auto(Mailbox) stranger = mailbox_new();
    g_auto(Outcome) first = search(safe, &sender);
    g_array_append_vals(peer.inbox, sender.outbox->data, sender.outbox->len);
    g_array_append_vals(stranger.inbox, sender.outbox->data, sender.outbox->len);
    g_auto(Outcome) second = search(safe, &peer);
    g_auto(Outcome) third = search(failing, &stranger);
    assert_int_equal(first.verdict, VERDICT_TRUE);
    assert_int_equal(second.verdict, VERDICT_TRUE);
    assert_int_equal(third.verdict, VERDICT_FALSE);
    assert_true(peer.adopted > 0);
    assert_int_equal(stranger.adopted, 0);
}

/* Formulas that are false, that are about no variable of the program, or that misread one. */
static Term forged_formula(const Program *program, GRand *random) {
    Term x = program_term(program, 0);
    Term bound = term_integer(g_rand_int_range(random, 0, 4));
    Term formulas[] = {
        term_true(),
        term_false(),
        term_equal(x, bound),
        term_less(x, bound),
        term_variable(x->symbol, SORT_BOOLEAN),
        term_less(term_variable((Symbol){.variable = 0, .version = 1}, SORT_INTEGER), bound),
        term_less(term_variable((Symbol){.variable = UINT16_MAX}, SORT_INTEGER), x),
    };
    return formulas[g_rand_int_range(random, 0, G_N_ELEMENTS(formulas))];
}

static void forged_triples_change_no_verdict(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) safe = adders(1);
    g_autoptr(Program) failing = adders(2);
    g_auto(Mailbox) sender = mailbox_new();
    g_auto(Outcome) genuine = search(safe, &sender);
    assert_true(genuine.verdict == VERDICT_TRUE && sender.outbox->len > 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_auto(Mailbox) victim = mailbox_new();
        for (guint i = 0; i < 4 * sender.outbox->len; i++) {
            Triple triple = g_array_index(sender.outbox, Triple, i % sender.outbox->len);
            triple.before = g_rand_boolean(random) ? triple.before : forged_formula(safe, random);
            triple.after = g_rand_boolean(random) ? triple.after : forged_formula(safe, random);
            g_array_append_val(victim.inbox, triple);
        }
        bool is_safe = round % 2 == 0;
        g_auto(Outcome) outcome = search(is_safe ? safe : failing, &victim);
        assert_int_equal(victim.inbox->len, 0);
        assert_int_equal(outcome.verdict, is_safe ? VERDICT_TRUE : VERDICT_FALSE);
    }
}

/* Whoever asks first gets them. */
static GArray *expenses_under_way;

static void send_expense(Port *port G_GNUC_UNUSED, const Expense *expense) {
    g_array_append_vals(expenses_under_way, expense, 1);
}

static void receive_expenses(Port *port G_GNUC_UNUSED, GArray *expenses) {
    g_array_append_vals(expenses, expenses_under_way->data, expenses_under_way->len);
    g_array_set_size(expenses_under_way, 0);
}

static void only_a_crew_shares_its_expenses(void **state G_GNUC_UNUSED) {
    g_autoptr(GArray) wire = expenses_under_way = g_array_new(false, false, sizeof(Expense));
    Port port = {.send_expense = send_expense, .receive_expenses = receive_expenses};
    Strategy strategy = strategy_of("engine=refine,order=seq");
    Strategy other = strategy_of("engine=refine,order=lockstep");
    g_autoptr(Ledger) reader = ledger_new(&port, &strategy);
    strategy.seed = 1;
    g_autoptr(Ledger) mate = ledger_new(&port, &strategy);
    g_autoptr(Ledger) stranger = ledger_new(&port, &other);
    ledger_book(mate, 1, 60);
    ledger_book(mate, 1, -20);
    ledger_book(stranger, 1, 500);
    ledger_turn_page(mate);
    ledger_book(mate, 1, 7);
    assert_int_equal(wire->len, 4);
    assert_int_equal((int)ledger_of_others(reader, 1), 40);
    assert_int_equal((int)ledger_of_others(reader, 2), 0);
    ledger_turn_page(reader);
    assert_int_equal((int)ledger_of_others(reader, 1), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triples_are_adopted_only_where_they_hold),
        cmocka_unit_test(forged_triples_change_no_verdict),
        cmocka_unit_test(only_a_crew_shares_its_expenses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
