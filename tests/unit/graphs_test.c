/* The engine for rewriting systems against brute force.
 * Arguments: the first seed and the number of systems. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "portfolio/graphs/cover.h"
#include "portfolio/graphs/graphs.h"
#include "portfolio/graphs/refute.h"
#include "portfolio/ranking/fair_system.h"
#include "shared/frontend/translate.h"
#include "shared/rewriting/run.h"

enum { SLOTS = 5, MAX_PATTERN_NODES = 3, MAX_STATES = 1500, MAX_RULES = 3, SMALL_ROOM = 16 };

static guint32 first_seed = 1;
static guint32 system_count = 300;

static bool chance(GRand *random, int percent) {
    return g_rand_int_range(random, 0, 100) < percent;
}

/* Nodes a, b and c, as far as `present` has their bits; only `starred` ones may get a star. */
static void write_graph(GString *text, GRand *random, unsigned present, unsigned starred,
                        const char *labels) {
    char nodes[3][16];
    for (int i = 0; i < 3; i++) {
        (void)snprintf(nodes[i], sizeof nodes[i], "(%c, %c)%s", 'a' + i,
                       labels[g_rand_int_range(random, 0, (int)strlen(labels))],
                       starred >> i & 1 && chance(random, 45) ? "*" : "");
        g_string_append_printf(text, present >> i & 1 ? " node %s" : "%.0s", nodes[i]);
    }
    for (int i = 0; i < 9; i++) {
        if (present >> (i / 3) & 1 && present >> (i % 3) & 1 &&
            chance(random, i % 4 == 0 ? 4 : 22)) {
            g_string_append_printf(text, " %s -> %s", nodes[i / 3], nodes[i % 3]);
        }
    }
}

static void write_map(GString *text, unsigned nodes) {
    g_string_append(text, " ==>");
    for (int i = 0; i < 3; i++) {
        if (nodes >> i & 1) {
            g_string_append_printf(text, " %c -> %c", 'a' + i, 'a' + i);
        }
    }
}

static char *random_system(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new("init");
    write_graph(text, random, 7, 6, "AB");
    for (int rule = 0; rule < MAX_RULES; rule++) {
        unsigned pre = chance(random, 50) ? 1 : 3;
        unsigned post = (unsigned)g_rand_int_range(random, 0, chance(random, 25) ? 8 : 4);
        write_graph(g_string_append(text, "\ntransition \"r\" pre"), random, pre, 0, "AAABBC_");
        write_graph(g_string_append(text, " post"), random, post, 4, "ABCC");
        write_map(text, pre & post);
        g_string_append(text, " <==");
        if (chance(random, 40)) {
            write_graph(g_string_append(text, " no"), random, chance(random, 80) ? 5 : 7, 0,
                        "_A_BC");
            write_map(text, 1);
        }
    }
    write_graph(g_string_append(text, "\ntarget"), random, 3, 0, "BCC");
    return g_string_free(text, false);
}

/* Label 0 is a free slot. */
typedef struct {
    uint8_t labels[SLOTS];
    bool edges[SLOTS][SLOTS];
} World;

typedef struct {
    const RewriteSystem *system;
    GArray *worlds;
    GHashTable *numbers; /* World, as bytes -> its index + 1 */
    GArray *links;       /* Link, labelled with the rule */
    GArray *enabled;     /* unsigned: by world, a bit for each rule */
    bool is_covered;
} Oracle;

static bool is_match(const World *world, const NestedGraph *pattern, const int *slots) {
    g_assert(pattern->count <= MAX_PATTERN_NODES);
    for (uint32_t i = 0; i < pattern->count; i++) {
        uint32_t label = pattern->nodes[i].label;
        if (world->labels[slots[i]] == 0 ||
            (label != ANY_LABEL && label != world->labels[slots[i]])) {
            return false;
        }
        for (uint32_t j = 0; j < pattern->count; j++) {
            if ((i != j && slots[i] == slots[j]) ||
                (*nested_edges(pattern, i, j) != 0 && !world->edges[slots[i]][slots[j]])) {
                return false;
            }
        }
    }
    return true;
}

/* `first` is the slot that the pattern's first node must match, or -1. */
static bool has_match(const World *world, const NestedGraph *pattern, int first) {
    for (int code = 0; code < SLOTS * SLOTS * SLOTS; code++) {
        int slots[] = {code % SLOTS, code / SLOTS % SLOTS, code / SLOTS / SLOTS};
        if ((first < 0 || slots[0] == first) && is_match(world, pattern, slots)) {
            return true;
        }
    }
    return false;
}

/* Adds the nodes of one depth, with their edges. Those of a group, or without a slot, are new. */
static bool add_nodes(World *world, const NestedGraph *graph, int *slots, uint32_t depth) {
    g_assert(graph->count <= MAX_PATTERN_NODES);
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->nodes[i].depth == depth && (slots[i] < 0 || depth > 0)) {
            const uint8_t *free_slot = memchr(world->labels, 0, SLOTS);
            if (free_slot == NULL) {
                return false;
            }
            slots[i] = (int)(free_slot - world->labels);
        }
        if (graph->nodes[i].depth == depth) {
            world->labels[slots[i]] = (uint8_t)graph->nodes[i].label;
        }
    }
    for (uint32_t i = 0; i < graph->count * graph->count; i++) {
        uint32_t from = i / graph->count;
        uint32_t to = i % graph->count;
        if (MAX(graph->nodes[from].depth, graph->nodes[to].depth) == depth) {
            world->edges[slots[from]][slots[to]] |= *nested_edges(graph, from, to) != 0;
        }
    }
    return true;
}

static void arrive(Oracle *oracle, const World *world, uint32_t from, uint32_t rule) {
    GBytes *key = g_bytes_new(world, sizeof *world);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(oracle->numbers, key));
    if (number == 0) {
        number = g_array_append_vals(oracle->worlds, world, 1)->len;
    }
    g_hash_table_insert(oracle->numbers, key, GUINT_TO_POINTER(number));
    if (from != NO_ID) {
        g_array_append_val(oracle->links, ((Link){.from = from, .to = number - 1, .label = rule}));
    }
}

/* All groups get the same number of copies, from none to as many as fit. */
static void arrive_with(Oracle *oracle, World world, const NestedGraph *graph, int *slots,
                        uint32_t from, uint32_t rule) {
    for (bool fits = add_nodes(&world, graph, slots, 0); fits;
         fits = nested_depth(graph) > 0 && add_nodes(&world, graph, slots, 1)) {
        arrive(oracle, &world, from, rule);
    }
}

static void apply(Oracle *oracle, uint32_t from, uint32_t index, const int *matched) {
    const RewriteRule *rule = rewrite_rule(oracle->system, index);
    World world = g_array_index(oracle->worlds, World, from);
    int slots[] = {-1, -1, -1};
    for (uint32_t i = 0; i < rule->pre->count; i++) {
        for (uint32_t j = 0; j < rule->pre->count; j++) {
            world.edges[matched[i]][matched[j]] &= *nested_edges(rule->pre, i, j) == 0;
        }
        if (rule->becomes[i] != NO_ID) {
            slots[rule->becomes[i]] = matched[i];
            continue;
        }
        world.labels[matched[i]] = 0;
        for (int other = 0; other < SLOTS; other++) {
            world.edges[matched[i]][other] = world.edges[other][matched[i]] = false;
        }
    }
    arrive_with(oracle, world, rule->post, slots, from, index);
}

static void expand(Oracle *oracle, uint32_t from) {
    const World world = g_array_index(oracle->worlds, World, from);
    unsigned enabled = 0;
    oracle->is_covered |= has_match(&world, oracle->system->target, -1);
    for (int code = 0; code < MAX_RULES * SLOTS * SLOTS; code++) {
        int slots[] = {code % SLOTS, code / SLOTS % SLOTS, 0};
        uint32_t index = (uint32_t)(code / SLOTS / SLOTS);
        const RewriteRule *rule = rewrite_rule(oracle->system, index);
        if ((rule->pre->count > 1 || slots[1] == 0) && is_match(&world, rule->pre, slots) &&
            !(rule->no != NULL && has_match(&world, rule->no, slots[0]))) {
            enabled |= 1U << index;
            apply(oracle, from, index, slots);
        }
    }
    g_array_append_val(oracle->enabled, enabled);
}

static bool has_cycle(const Oracle *oracle, Fairness fairness) {
    g_autofree uint32_t *components = links_components(oracle->worlds->len, oracle->links);
    g_autofree unsigned *served = g_new0(unsigned, oracle->worlds->len);
    for (guint i = 0; i < oracle->links->len; i++) {
        const Link *link = links_at(oracle->links, i);
        unsigned *rules = &served[components[link->from]];
        if (components[link->from] == components[link->to]) {
            *rules |= (1U << link->label) | ~g_array_index(oracle->enabled, unsigned, link->from);
            if (fairness == FAIRNESS_NONE || *rules == ~0U) {
                return true;
            }
        }
    }
    return false;
}

static void ignore_count(Port *port G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         uint64_t amount G_GNUC_UNUSED) {}

typedef struct {
    unsigned proved, refuted, failing, asked;
} Tally;

static void compare(const Program *program, const RewriteSystem *system, bool fails, guint32 seed,
                    Tally *tally) {
    Strategy strategy = {.engine = &graphs_engine, .choices = {{0}, {.value = seed % 3}}};
    Port port = {.count = ignore_count, .wants_proof = true};
    Outcome outcome = graphs_engine.search(program, &strategy, &port);
    g_autoptr(GArray) numbers = refute_at_level(program, system, 0);
    g_auto(RewritingRun) run = {0};
    if (numbers != NULL) {
        assert_int_equal(rewriting_replay(program, system, numbers, &run).status, REPLAY_VIOLATION);
    }
    if (outcome.verdict == VERDICT_TRUE) {
        if (fails || numbers != NULL) {
            fail_msg("a wrong TRUE for seed %u:\n%s", seed, program->rewriting.text);
        }
        assert_null(graphs_engine.check(program, &strategy, outcome.proof));
    }
    json_decref(outcome.proof);
    g_free(outcome.invariants);
    *tally = (Tally){tally->proved + (outcome.verdict == VERDICT_TRUE),
                     tally->refuted + (numbers != NULL), tally->failing + fails, tally->asked + 1};
}

static void try_seed(guint32 seed, Tally *tally) {
    g_autofree char *text = random_system(seed);
    g_autoptr(Program) program = program_new(PROPERTY_UNREACH_CALL);
    program->rewriting.text = text;
    g_autoptr(RewriteSystem) system = rewrite_system_of(program);
    g_autoptr(GPtrArray) cover = cover_compute(system, (Widening)(seed % 3), SMALL_ROOM);
    if (cover == NULL) {
        return;
    }
    g_autoptr(GArray) worlds = g_array_new(false, false, sizeof(World));
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_autoptr(GArray) enabled = g_array_new(false, false, sizeof(unsigned));
    Oracle oracle = {system, worlds, numbers, links, enabled, false};
    arrive_with(&oracle, (World){0}, system->initial, (int[]){-1, -1, -1}, NO_ID, 0);
    for (uint32_t from = 0; from < MIN(worlds->len, MAX_STATES); from++) {
        expand(&oracle, from);
    }
    compare(program, system, oracle.is_covered, seed, tally);
    program->properties = PROPERTY_TERMINATION;
    program->temporal.fairness = seed % 2 == 0 ? FAIRNESS_NONE : FAIRNESS_WEAK;
    compare(program, system, has_cycle(&oracle, program->temporal.fairness), seed, tally);
}

static void agrees_with_brute_force(void **state G_GNUC_UNUSED) {
    Tally tally = {0};
    for (guint32 seed = first_seed; seed < first_seed + system_count; seed++) {
        try_seed(seed, &tally);
    }
    print_message("%u asked: %u proved, %u refuted; brute force refutes %u\n", tally.asked,
                  tally.proved, tally.refuted, tally.failing);
    assert_true(tally.asked > system_count);
    assert_true(tally.proved > (tally.asked - tally.failing) * 3 / 4);
    assert_true(tally.refuted > tally.failing / 2);
}

int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = (guint32)g_ascii_strtoull(arguments[1], NULL, 10);
        system_count = (guint32)g_ascii_strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
