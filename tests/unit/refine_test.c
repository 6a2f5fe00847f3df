/* Sharing in the refinement engine, on two threads that each add 1. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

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
    return (Mailbox){{send_triple, receive_triples, count, ignore_yield, ignore_reason, true, true},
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triples_are_adopted_only_where_they_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
