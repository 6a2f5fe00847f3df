/* Ranking functions pass from one search to another, and a false one proves nothing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "portfolio/strategy.h"

enum { X, Y };

static const char *const SPECS[] = {"threads=together", "threads=apart", "threads=paired"};

typedef struct {
    Port port;
    GArray *sent, *arriving; /* Triple */
    uint64_t adopted;
} Post;

static void send_triple(Port *port, const Triple *triple) {
    g_array_append_vals(((Post *)port)->sent, triple, 1);
}

static void receive_triples(Port *port, GArray *triples) {
    const GArray *arriving = ((Post *)port)->arriving;
    g_array_append_vals(triples, arriving->data, arriving->len);
}

static void count(Port *port, const char *name, uint64_t amount) {
    ((Post *)port)->adopted += g_str_equal(name, "triples_adopted") ? amount : 0;
}

static void ignore_yield(Port *port G_GNUC_UNUSED) {}

/* Main's locals x and y start arbitrary. While x > y, it adds `stride` to y. */
static Program *chase(Number stride) {
    Program *program = program_new(PROPERTY_TERMINATION);
    Variable local = {.name = "v", .kind = VARIABLE_LOCAL, .low = NUMBER_MIN, .high = NUMBER_MAX};
    Term x = program_term(program, program_add_variable(program, &local));
    Term y = program_term(program, program_add_variable(program, &local));
    program_add_routine(program, &(Routine){.name = "main"});
    program_add_location(program, 0, LOCATION_PLAIN);
    program_add_step(program,
                     &(Step){.guard = term_less(y, x),
                             .assignments = &(Assignment){Y, term_add(y, term_integer(stride))},
                             .assignment_count = 1});
    program_seal(program);
    return program;
}

static Verdict verdict_of(const Program *program, const char *spec, Post *post) {
    post->port = (Port){
        .send = send_triple, .receive = receive_triples, .count = count, .yield = ignore_yield};
    Strategy strategy;
    assert_true(strategy_parse(spec, &strategy, NULL));
    Outcome outcome = strategy.engine->search(program, &strategy, &post->port);
    schedule_free(outcome.counterexample);
    g_free(outcome.invariants);
    return outcome.verdict;
}

static GArray *triples_new(void) { return g_array_new(false, false, sizeof(Triple)); }

static void each_kind_of_search_uses_what_another_sends(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = chase(1);
    for (size_t i = 0; i < G_N_ELEMENTS(SPECS) * G_N_ELEMENTS(SPECS); i++) {
        g_autoptr(GArray) passed = triples_new();
        g_autoptr(GArray) nothing = triples_new();
        Post sender = {.sent = passed, .arriving = nothing};
        assert_int_equal(verdict_of(program, SPECS[i / G_N_ELEMENTS(SPECS)], &sender),
                         VERDICT_TRUE);
        assert_int_equal(sender.adopted, 0);
        Post receiver = {.sent = nothing, .arriving = passed};
        assert_int_equal(verdict_of(program, SPECS[i % G_N_ELEMENTS(SPECS)], &receiver),
                         VERDICT_TRUE);
        assert_int_equal(receiver.adopted, 1);
        assert_int_equal(nothing->len, 0);
    }
}

static void what_arrives_is_checked(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = chase(-1);
    Term x = program_term(program, X);
    Term y = program_term(program, Y);
    Term stranger = term_variable((Symbol){.variable = 99}, SORT_INTEGER);
    Term wrong_sort = term_variable((Symbol){.variable = X}, sort_array_of(SORT_INTEGER));
    /* The first rises, and the second falls without a bound. */
    Term functions[] = {term_subtract(x, y), y, stranger, term_select(wrong_sort, y)};
    g_autoptr(GArray) arriving = triples_new();
    g_autoptr(GArray) sent = triples_new();
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        Term bound = term_at_most(term_integer(0), functions[i]);
        g_array_append_val(arriving, ((Triple){bound, THREAD_MAIN, NO_ID, bound}));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SPECS); i++) {
        Post post = {.sent = sent, .arriving = arriving};
        assert_int_equal(verdict_of(program, SPECS[i], &post),
                         i == 0 ? VERDICT_FALSE : VERDICT_UNKNOWN);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_search_uses_what_another_sends),
        cmocka_unit_test(what_arrives_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
