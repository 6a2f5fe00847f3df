/* Sharing and certificates of the refinement engine, on two threads that each add 1. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/refine/refine.h"
#include "portfolio/strategy.h"
#include "shared/message/term_json.h"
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

static const char *check(const Program *program, const json_t *proof) {
    Strategy strategy = strategy_of("engine=refine,order=seq,commute=semantic");
    return refine_engine.check(program, &strategy, proof);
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

static void negate_predicates(json_t *proof) {
    g_autoptr(GPtrArray) predicates = g_ptr_array_new();
    assert_null(terms_from_json(json_object_get(proof, "predicates"), NULL, predicates));
    for (guint i = 0; i < predicates->len; i++) {
        predicates->pdata[i] = (gpointer)term_not(predicates->pdata[i]);
    }
    json_object_set_new(proof, "predicates",
                        terms_to_json(predicates->len, (const Term *)predicates->pdata));
}

static void drop_a_claim(json_t *proof) {
    json_t *claims = json_object_get(proof, "claims");
    json_object_del(claims, json_object_iter_key(json_object_iter(claims)));
}

static void add_a_pair(json_t *proof) {
    json_object_set_new(json_object_get(proof, "claims"),
                        "thread 1 step 0 yields to thread 2 step 1", json_pack("[[]]"));
}

static void change_the_format(json_t *proof) {
    json_object_set_new(proof, "format", json_integer(0));
}

static void a_changed_certificate_is_rejected(void **state G_GNUC_UNUSED) {
    void (*const changes[])(json_t *) = {negate_predicates, drop_a_claim, add_a_pair,
                                         change_the_format};
    g_autoptr(Program) safe = adders(1);
    g_autoptr(Program) failing = adders(2);
    g_auto(Mailbox) mailbox = mailbox_new();
    g_auto(Outcome) outcome = search(safe, &mailbox);
    assert_null(check(safe, outcome.proof));
    assert_non_null(check(failing, outcome.proof));
    assert_non_null(check(safe, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        json_t *changed = json_deep_copy(outcome.proof);
        changes[i](changed);
        assert_non_null(check(safe, changed));
        json_decref(changed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triples_are_adopted_only_where_they_hold),
        cmocka_unit_test(a_changed_certificate_is_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
