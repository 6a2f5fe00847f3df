/* Frames, the exchange of triples and its tree, strategy specs, and the shares of time. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "coordinator/tree.h"
#include "portfolio/agenda.h"
#include "shared/message/message.h"
#include "worker/exchange.h"

static json_t *sample_body(void) {
    json_t *many = json_array();
    for (int i = 0; i < 20; i++) {
        json_array_append_new(many, json_integer(-i * 100000LL));
    }
    return json_pack("{so so s{sf sb sn}}", "bytes", json_stringn_nocheck("\xFF\0z", 3), "many",
                     many, "inner", "real", 0.5, "flag", true, "nothing");
}

static bool decodes(const void *bytes, size_t size) {
    g_autoptr(GBytes) frame = g_bytes_new(bytes, size);
    g_auto(Message) message = {0};
    bool is_good = message_decode(frame, &message);
    assert_true(!is_good || (message.kind < MESSAGE_KIND_COUNT && json_is_object(message.body)));
    return is_good;
}

static void a_frame_comes_back_whole(void **state G_GNUC_UNUSED) {
    g_autoptr(json_t) body = sample_body();
    g_autoptr(GBytes) frame = message_encode(MESSAGE_TURN, UINT32_MAX, sample_body());
    g_auto(Message) message = {0};
    assert_true(message_decode(frame, &message));
    assert_int_equal(message.kind, MESSAGE_TURN);
    assert_int_equal(message.run, UINT32_MAX);
    assert_true(json_equal(message.body, body));
}

static void damaged_frames_do_no_harm(void **state G_GNUC_UNUSED) {
    assert_true(decodes("\x94\x01\x00\x00\x80", 5));
    assert_false(decodes("\x94\x02\x00\x00\x80", 5));     /* another version */
    assert_false(decodes("\x94\x01\x00\x00\x80\x00", 6)); /* more after the end */
    assert_false(decodes("\xDD\xFF\xFF\xFF\xFF\x01", 6)); /* four billion members */
    g_autofree char *nested = g_strnfill(1000000, '\x91');
    assert_false(decodes(nested, 1000000));

    size_t size = 0;
    g_autofree guint8 *whole =
        g_bytes_unref_to_data(message_encode(MESSAGE_TURN, 1, sample_body()), &size);
    for (size_t cut = 0; cut < size; cut++) {
        assert_false(decodes(whole, cut));
    }
}

static void assert_batch(Outlet *outlet, size_t budget, const char *expected) {
    g_autoptr(json_t) batch = outlet_take_batch(outlet, budget);
    g_autofree char *text = json_dumps(batch, JSON_COMPACT);
    assert_string_equal(text, expected);
}

static void triples_go_to_the_others_once_and_smallest_first(void **state G_GNUC_UNUSED) {
    g_autoptr(Exchange) exchange = exchange_new();
    Outlet *source = exchange_open(exchange);
    Outlet *other = exchange_open(exchange);
    g_autoptr(json_t) triples = json_pack("[ssssi]", "ccc", "a", "bb", "a", 7);
    assert_int_equal(exchange_add(exchange, triples, source), 3);
    assert_int_equal(exchange_add(exchange, triples, other), 0);
    assert_false(outlet_is_owed(source));
    assert_batch(other, 4, "[\"a\",\"bb\"]");
    assert_batch(other, 4, "[\"ccc\"]");
    assert_batch(exchange_open(exchange), 100, "[\"a\",\"bb\",\"ccc\"]");

    for (int i = 0; i < 2 * MAX_POOLED_TRIPLES; i++) {
        g_autoptr(json_t) one = json_pack("[o]", json_sprintf("%d", i));
        exchange_add(exchange, one, source);
    }
    g_autoptr(json_t) all = outlet_take_batch(other, SIZE_MAX);
    assert_in_range(json_array_size(all), MAX_OWED_TRIPLES / 2, MAX_OWED_TRIPLES);
    assert_string_equal(json_string_value(json_array_get(all, 0)), "0");
}

static void the_tree_leaves_each_host_once(void **state G_GNUC_UNUSED) {
    enum { WORKERS = 1000, HOSTS = 37 };
    g_autoptr(Tree) tree = tree_new();
    unsigned children[WORKERS] = {0};
    unsigned crossings = 0;
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        g_autofree char *host = g_strdup_printf("node%u", worker % HOSTS);
        uint32_t parent = 0;
        assert_int_equal(tree_add(tree, worker, g_intern_string(host), &parent), worker > 0);
        if (worker > 0) {
            assert_true(parent < worker && ++children[parent] <= 2 * TREE_FAN_OUT);
            crossings += parent % HOSTS != worker % HOSTS;
        }
    }
    assert_int_equal(crossings, HOSTS - 1);
}

static void a_strategy_is_read_as_it_is_printed(void **state G_GNUC_UNUSED) {
    static const char *const pieces[] = {"engine", "=",       "=",     ",",     ":",
                                         "refine", "explore", "order", "ratio", "2",
                                         "-1",     " ",       "\xFF",  "sleep", "sets"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned accepted = 0;
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) spec =
            g_string_new(round % 2 == 0 ? "ENGINE=refine, order=ratio:1:2" : "");
        for (int i = 0; i < round % 7; i++) {
            g_string_append(spec, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        }
        Strategy first;
        Strategy second;
        if (strategy_parse(spec->str, &first, NULL)) {
            accepted++;
            assert_true(strategy_parse(strategy_name(&first), &second, NULL));
            assert_memory_equal(first.choices, second.choices, sizeof first.choices);
        }
    }
    assert_in_range(accepted, 200, 1000);
}

static void cheap_engines_go_first_and_none_starves(void **state G_GNUC_UNUSED) {
    Space *space = space_new((char *[]){"engine=refine", "engine=modular", NULL}, NULL);
    g_autoptr(GArray) proposals = space_propose(space, NULL);
    g_autoptr(Agenda) agenda = agenda_new(space, proposals);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Turn turn = agenda_next_turn(agenda, 0, NULL);
    Entry *first = turn.entry;
    assert_string_equal(first->strategy.engine->name, "modular");
    first->has_yielded = true;
    double total_ms = 0;
    for (unsigned turns = 0; total_ms < 1e6; turns++) {
        assert_true(turns < 1000); /* slices grow */
        g_hash_table_add(seen, turn.entry);
        turn.entry->cpu_ms += turn.slice_ms;
        total_ms += turn.slice_ms;
        turn = agenda_next_turn(agenda, 0, turn.entry);
    }
    assert_int_equal(g_hash_table_size(seen), proposals->len);
    assert_true(first->cpu_ms > total_ms / 500 && first->cpu_ms < total_ms / 5);
}

static void no_two_workers_get_the_same_search(void **state G_GNUC_UNUSED) {
    enum { WORKERS = 40 };
    Space *space = space_new((char *[]){"engine=refine", NULL}, NULL);
    g_autoptr(GArray) proposals = space_propose(space, NULL);
    g_autoptr(Agenda) agenda = agenda_new(space, proposals);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned mates = 0;
    for (unsigned worker = 0; worker < WORKERS; worker++) {
        agenda_fill(agenda, worker < WORKERS / 2 ? WORKERS / 2 : WORKERS);
        const Strategy *own = &agenda_next_turn(agenda, worker, NULL).entry->strategy;
        mates += own->seed != 0;
        assert_true(
            g_hash_table_add(seen, g_strdup_printf("%s %u/%u %u", strategy_name(own), own->part,
                                                   own->part_count, (unsigned)own->seed)));
    }
    assert_in_range(mates, 3, WORKERS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_comes_back_whole),
        cmocka_unit_test(damaged_frames_do_no_harm),
        cmocka_unit_test(triples_go_to_the_others_once_and_smallest_first),
        cmocka_unit_test(the_tree_leaves_each_host_once),
        cmocka_unit_test(a_strategy_is_read_as_it_is_printed),
        cmocka_unit_test(cheap_engines_go_first_and_none_starves),
        cmocka_unit_test(no_two_workers_get_the_same_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
