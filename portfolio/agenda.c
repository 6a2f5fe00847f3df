#include "portfolio/agenda.h"

#include <math.h>

typedef struct {
    const char *engine;
    double first_slice_ms; /* less goes first */
    double price;          /* of its best proposal */
} Tariff;

/* The last row is for all other engines. */
static const Tariff tariffs[] = {
    {"modular", 15, 1}, {"explore", 20, 1}, {"refine", 40, 1},
    {"horn", 40, 1},    {"bisim", 45, 3},   {NULL, 40, 2},
};

static const double RANK_EXPONENT = 1.5; /* an engine's n-th proposal costs n to this power */
static const double FILLER_PRICE = 30;   /* of a strategy that no engine proposed */
static const double YIELD_FACTOR = 10;   /* on the price of a search that looks hopeless */
static const double BARRED_FACTOR = 2;   /* on the price of one that can no longer prove */
static const double RESTART_FACTOR = 4;  /* on the price of one that would lose its progress */
static const double SLICE_GROWTH = 0.5;  /* a slice, as a share of the time so far */
static const double UNCONTESTED_SLICE_MS = 1000;

enum {
    MAX_SEARCHES_PER_WORKER = 8, /* a paused search keeps its memory */
    MAX_LOSSES = 2,
    MAX_MATES = 3,
};

struct Agenda {
    Space *space;
    GPtrArray *entries;  /* Entry */
    GPtrArray *waiting;  /* the open entries that are not running */
    GPtrArray *families; /* Family */
    unsigned open_count;
};

static const Tariff *tariff_of(const Engine *engine) {
    const Tariff *tariff = tariffs;
    while (tariff->engine != NULL && !g_str_equal(tariff->engine, engine->name)) {
        tariff++;
    }
    return tariff;
}

static Family *add_family(Agenda *agenda, Strategy strategy, unsigned parts, double price,
                          bool is_proposed) {
    Family *family = g_new(Family, 1);
    *family = (Family){.unproved = parts};
    g_ptr_array_add(agenda->families, family);
    strategy.part_count = parts;
    for (strategy.part = 0; strategy.part < parts; strategy.part++) {
        Entry *entry = g_new(Entry, 1);
        *entry = (Entry){.strategy = strategy,
                         .family = family,
                         .price = price,
                         .first_slice_ms = tariff_of(strategy.engine)->first_slice_ms,
                         .home = NO_WORKER,
                         .is_proposed = is_proposed};
        g_ptr_array_add(agenda->entries, entry);
        g_ptr_array_add(agenda->waiting, entry);
    }
    agenda->open_count += parts;
    return family;
}

Agenda *agenda_new(Space *space, const GArray *proposals) {
    Agenda *agenda = g_new(Agenda, 1);
    *agenda = (Agenda){space, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new(),
                       g_ptr_array_new_with_free_func(g_free), 0};
    for (unsigned i = 0; i < proposals->len; i++) {
        const Strategy *strategy = &g_array_index(proposals, Strategy, i);
        unsigned rank = 1;
        for (unsigned j = 0; j < i; j++) {
            rank += g_array_index(proposals, Strategy, j).engine == strategy->engine;
        }
        space_mark_used(space, strategy);
        add_family(agenda, *strategy, 1,
                   tariff_of(strategy->engine)->price * pow(rank, RANK_EXPONENT), true);
    }
    return agenda;
}

void agenda_free(Agenda *agenda) {
    space_free(agenda->space);
    g_ptr_array_unref(agenda->entries);
    g_ptr_array_unref(agenda->waiting);
    g_ptr_array_unref(agenda->families);
    g_free(agenda);
}

/* For each engine, its best proposal that is still open, and that can be split if that is asked. */
static GPtrArray *best_of_each_engine(const Agenda *agenda, bool must_split) {
    GPtrArray *best = g_ptr_array_new();
    for (const Engine *const *engine = engines; *engine != NULL; engine++) {
        for (unsigned i = 0; i < agenda->entries->len; i++) {
            Entry *entry = agenda->entries->pdata[i];
            if (entry->strategy.engine == *engine && entry->is_proposed && !entry->is_closed &&
                (!must_split || strategy_can_split(&entry->strategy))) {
                g_ptr_array_add(best, entry);
                break;
            }
        }
    }
    return best;
}

/* Each further mate saves its crew less. */
static double price_of_mate(const Entry *entry) {
    return entry->price * pow(entry->family->mates + 1, 2);
}

/* Gives one of the engine's proposals a mate: the same strategy with another seed. */
static bool add_mate(Agenda *agenda, const Engine *engine) {
    Entry *best = NULL;
    for (unsigned i = 0; engine->forms_crews && i < agenda->entries->len; i++) {
        Entry *entry = agenda->entries->pdata[i];
        if (entry->strategy.engine == engine && entry->is_proposed && !entry->is_closed &&
            entry->family->mates < MAX_MATES &&
            (best == NULL || price_of_mate(entry) < price_of_mate(best))) {
            best = entry;
        }
    }
    if (best != NULL) {
        Strategy strategy = best->strategy;
        strategy.seed = ++best->family->mates;
        add_family(agenda, strategy, 1, FILLER_PRICE, false);
    }
    return best != NULL;
}

/* An engine whose proposals have all given up gets no more: its other strategies would too. */
static void add_fillers(Agenda *agenda, unsigned count) {
    g_autoptr(GPtrArray) models = best_of_each_engine(agenda, false);
    for (unsigned turn = 0; count > 0 && models->len > 0; turn++) {
        const Entry *model = models->pdata[turn % models->len];
        Strategy strategy;
        if (add_mate(agenda, model->strategy.engine)) {
            count--;
        } else if (space_take_fresh(agenda->space, model->strategy.engine, &strategy)) {
            add_family(agenda, strategy, 1, FILLER_PRICE, false);
            count--;
        } else {
            g_ptr_array_remove_index(models, turn % models->len);
        }
    }
}

static bool has_split(const Agenda *agenda, const Engine *engine, unsigned parts) {
    for (unsigned i = 0; i < agenda->entries->len; i++) {
        const Entry *entry = agenda->entries->pdata[i];
        if (entry->strategy.engine == engine && entry->strategy.part_count == parts) {
            return true;
        }
    }
    return false;
}

/* Parts replace a whole that has not begun, and run beside one that has. */
static void add_parts(Agenda *agenda, unsigned count) {
    g_autoptr(GPtrArray) wholes = best_of_each_engine(agenda, true);
    for (unsigned i = 0; i < wholes->len; i++) {
        Entry *whole = wholes->pdata[i];
        bool replaces = whole->home == NO_WORKER && whole->strategy.part_count == 1;
        unsigned share = (count + wholes->len - i - 1) / (wholes->len - i);
        unsigned parts = share + replaces;
        if (parts >= 2 && !has_split(agenda, whole->strategy.engine, parts)) {
            add_family(agenda, whole->strategy, parts, whole->price, replaces)->mates =
                whole->family->mates;
            count -= share;
            if (replaces) {
                agenda_close(agenda, whole);
            }
        }
    }
}

void agenda_fill(Agenda *agenda, unsigned workers) {
    if (agenda->open_count < workers) {
        add_fillers(agenda, (workers - agenda->open_count + 1) / 2);
        add_parts(agenda, workers - agenda->open_count);
        add_fillers(agenda, workers - agenda->open_count);
    }
}

static double price_now(const Entry *entry) {
    return entry->price * (entry->has_yielded ? YIELD_FACTOR : 1) *
           (entry->is_barred ? BARRED_FACTOR : 1);
}

static double weighted_time(const Entry *entry, uint32_t worker) {
    bool would_restart = entry->home != worker && entry->cpu_ms > 0;
    return (entry->cpu_ms + entry->first_slice_ms) * price_now(entry) *
           (would_restart ? RESTART_FACTOR : 1);
}

static Entry *take_most_behind(Agenda *agenda, uint32_t worker) {
    unsigned best = 0;
    double least = INFINITY;
    for (unsigned i = 0; i < agenda->waiting->len; i++) {
        double time = weighted_time(agenda->waiting->pdata[i], worker);
        if (time < least) {
            least = time;
            best = i;
        }
    }
    return g_ptr_array_remove_index(agenda->waiting, best);
}

/* If the worker has no room for one more search, its dearest loses its place. */
static Entry *evict(Agenda *agenda, uint32_t worker) {
    Entry *dearest = NULL;
    unsigned residents = 0;
    for (unsigned i = 0; i < agenda->waiting->len; i++) {
        Entry *entry = agenda->waiting->pdata[i];
        if (entry->home == worker) {
            residents++;
            dearest = dearest == NULL || price_now(entry) > price_now(dearest) ? entry : dearest;
        }
    }
    if (residents < MAX_SEARCHES_PER_WORKER) {
        return NULL;
    }
    dearest->home = NO_WORKER;
    return dearest;
}

Turn agenda_next_turn(Agenda *agenda, uint32_t worker, Entry *current) {
    if (current != NULL) {
        g_assert(!current->is_closed && current->home == worker);
        g_ptr_array_add(agenda->waiting, current);
    }
    if (!agenda_has_waiting(agenda)) {
        return (Turn){0};
    }
    Entry *entry = take_most_behind(agenda, worker);
    Turn turn = {entry, entry->home, NULL, entry->cpu_ms * SLICE_GROWTH};
    if (entry->home != worker) {
        turn.evicted = evict(agenda, worker);
        turn.slice_ms += entry->cpu_ms; /* to get beyond where it was before */
        entry->home = worker;
    }
    turn.slice_ms = fmax(turn.slice_ms,
                         agenda_has_waiting(agenda) ? entry->first_slice_ms : UNCONTESTED_SLICE_MS);
    return turn;
}

void agenda_close(Agenda *agenda, Entry *entry) {
    g_assert(!entry->is_closed);
    entry->is_closed = true;
    entry->home = NO_WORKER;
    g_ptr_array_remove(agenda->waiting, entry);
    agenda->open_count--;
}

void agenda_lose(Agenda *agenda, Entry *entry) {
    if (++entry->losses > MAX_LOSSES) {
        agenda_close(agenda, entry);
        return;
    }
    g_ptr_array_remove(agenda->waiting, entry);
    g_ptr_array_add(agenda->waiting, entry);
    entry->home = NO_WORKER;
    entry->cpu_ms = 0;
}

unsigned agenda_open_count(const Agenda *agenda) { return agenda->open_count; }

bool agenda_has_waiting(const Agenda *agenda) { return agenda->waiting->len > 0; }
