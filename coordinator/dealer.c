#include "coordinator/dealer.h"

#include <math.h>

#include "shared/system/process.h"

/* Without a limit from the user, how long to look for bugs once TRUE is out of reach for all. */
static const double BUG_HUNT_S = 10;

/* One process that was started for an entry. Its number is its place in the dealer's list. */
typedef struct {
    Entry *entry;
    Member *member;
    double cpu_s;
    json_t *outcome; /* NULL, or the TRUE that closed the entry */
} Search;

struct Dealer {
    Run *run;
    Agenda *agenda;
    GBytes *program_frame;
    GArray *searches;
    GQueue idle; /* Member */
};

static Search *search_at(const Dealer *dealer, uint32_t number) {
    return &g_array_index(dealer->searches, Search, number);
}

Dealer *dealer_new(Run *run, const json_t *prepared) {
    g_auto(GStrv) names = json_to_list(json_object_get(prepared, "strategies"));
    g_autoptr(GArray) proposals = g_array_new(false, false, sizeof(Strategy));
    for (char **name = names; *name != NULL; name++) {
        Strategy strategy;
        if (!strategy_parse(*name, &strategy, NULL)) {
            return NULL;
        }
        g_array_append_val(proposals, strategy);
    }
    Space *space = space_new((char **)run->options->strategies->pdata, NULL);
    g_assert(space != NULL); /* the command has checked the specs */
    Dealer *dealer = g_new(Dealer, 1);
    json_t *program = json_pack("{sO?}", "program", json_object_get(prepared, "program"));
    *dealer = (Dealer){run, agenda_new(space, proposals),
                       message_encode(MESSAGE_PROGRAM, run->id, program),
                       g_array_new(false, false, sizeof(Search)), G_QUEUE_INIT};
    for (unsigned i = 0; i < run->members->len; i++) {
        dealer_add_member(dealer, run->members->pdata[i]);
    }
    return dealer;
}

void dealer_free(Dealer *dealer) {
    for (unsigned i = 0; i < dealer->searches->len; i++) {
        json_decref(search_at(dealer, i)->outcome);
    }
    agenda_free(dealer->agenda);
    g_bytes_unref(dealer->program_frame);
    g_array_unref(dealer->searches);
    g_queue_clear(&dealer->idle);
    g_free(dealer);
}

void dealer_add_member(Dealer *dealer, Member *member) {
    member->current = NULL;
    if (!member->is_gone) {
        g_queue_push_tail(&dealer->idle, member);
    }
}

static void drop_search(const Dealer *dealer, const Entry *entry) {
    run_tell(dealer->run, search_at(dealer, entry->search)->member->worker, MESSAGE_DROP,
             json_pack("{sI}", "search", (json_int_t)entry->search));
}

/* The agenda counts seeds from 0, and the user says where they start. */
static json_int_t seed_of(const Dealer *dealer, const Strategy *strategy) {
    return (json_int_t)((dealer->run->options->seed + strategy->seed) & INT64_MAX);
}

/* Numbers a new search for the member's entry, and returns what its first turn must say. */
static json_t *begin_search(Dealer *dealer, Member *member) {
    const Run *run = dealer->run;
    if (!member->has_program) {
        member->has_program = true;
        run->network->send(run->network, member->worker, dealer->program_frame);
    }
    member->current->search = dealer->searches->len;
    g_array_append_vals(dealer->searches, &(Search){.entry = member->current, .member = member}, 1);
    const Strategy *strategy = &member->current->strategy;
    return json_pack("{ss sI sI sI}", "strategy", strategy_name(strategy), "part",
                     (json_int_t)strategy->part, "parts", (json_int_t)strategy->part_count, "seed",
                     seed_of(dealer, strategy));
}

/* A limit from the user is the task's; the default is the machine's, for all that runs on it. */
static unsigned memory_sharers(const Run *run, const Member *member) {
    const Seat *seat = run_seat(run, member->worker);
    return run->options->memory_bytes != 0 ? tree_count_on_host(run->tree, seat->host)
                                           : seat->host_workers;
}

static void give_turn(Dealer *dealer, Member *member) {
    const Run *run = dealer->run;
    Turn turn = agenda_next_turn(dealer->agenda, member->worker, member->current);
    g_assert(turn.entry != NULL);
    member->current = turn.entry;
    bool is_new = turn.old_home != member->worker;
    if (is_new && turn.old_home != NO_WORKER) {
        drop_search(dealer, turn.entry);
    }
    if (turn.evicted != NULL) {
        drop_search(dealer, turn.evicted);
    }
    json_t *body = is_new ? begin_search(dealer, member) : json_object();
    json_object_update_new(
        body, json_pack("{sI sf sI si}", "search", (json_int_t)turn.entry->search, "slice_s",
                        turn.slice_ms / 1000, "memory", (json_int_t)run->options->memory_bytes,
                        "sharers", (int)memory_sharers(run, member)));
    run_tell(run, member->worker, MESSAGE_TURN, body);
}

bool dealer_deal(Dealer *dealer) {
    agenda_fill(dealer->agenda, dealer->run->present);
    while (dealer->idle.length > 0 && agenda_has_waiting(dealer->agenda)) {
        give_turn(dealer, g_queue_pop_head(&dealer->idle));
    }
    return agenda_open_count(dealer->agenda) > 0;
}

unsigned dealer_open_count(const Dealer *dealer) { return agenda_open_count(dealer->agenda); }

/* Whether the search is its entry's present one: it has not ended, and was not dropped. */
static bool is_alive(const Dealer *dealer, const Search *search) {
    return search->entry->home != NO_WORKER && search_at(dealer, search->entry->search) == search;
}

static void release_member(Dealer *dealer, const Search *search) {
    if (search->member->current == search->entry) {
        dealer_add_member(dealer, search->member);
    }
}

void dealer_lose_member(Dealer *dealer, Member *member) {
    g_queue_remove(&dealer->idle, member);
    member->current = NULL;
    for (unsigned i = 0; i < dealer->searches->len; i++) {
        const Search *search = search_at(dealer, i);
        if (search->member == member && is_alive(dealer, search)) {
            run_note_setback(dealer->run, strategy_name(&search->entry->strategy),
                             "a worker was lost");
            agenda_lose(dealer->agenda, search->entry);
        }
    }
}

/* The entry may have moved to another worker while this outcome was on its way. */
static void close_entry(Dealer *dealer, const Search *search) {
    Entry *entry = search->entry;
    if (entry->home != NO_WORKER) {
        const Search *present = search_at(dealer, entry->search);
        if (present != search) {
            drop_search(dealer, entry);
        }
        release_member(dealer, present);
    }
    agenda_close(dealer->agenda, entry);
}

static json_t *winner_of(const Dealer *dealer, const Search *search, double cpu_s) {
    return json_pack("{ss sI sf sI sI}", "strategy", strategy_name(&search->entry->strategy),
                     "seed", seed_of(dealer, &search->entry->strategy), "cpu_s", cpu_s, "worker",
                     (json_int_t)search->member->worker, "parts",
                     (json_int_t)search->entry->strategy.part_count);
}

/* The parts run side by side, so the time that counts is the longest. */
static json_t *join_parts(const Dealer *dealer, const Search *last) {
    json_t *proofs = json_array();
    for (uint32_t i = 0; i < last->entry->strategy.part_count; i++) {
        json_array_append_new(proofs, json_null());
    }
    double cpu_s = 0;
    for (unsigned i = 0; i < dealer->searches->len; i++) {
        const Search *search = search_at(dealer, i);
        if (search->outcome != NULL && search->entry->family == last->entry->family) {
            json_array_set(proofs, search->entry->strategy.part,
                           json_object_get(search->outcome, "proof"));
            cpu_s = fmax(cpu_s, search->cpu_s);
        }
    }
    json_t *winner = winner_of(dealer, last, cpu_s);
    json_object_set_new(winner, "proofs", proofs);
    json_object_set(winner, "invariants", json_object_get(last->outcome, "invariants"));
    return winner;
}

static void hear_true(Dealer *dealer, Search *search, json_t *body) {
    Run *run = dealer->run;
    if (run->options->certificate_path != NULL && json_get_string(body, "proof") == NULL) {
        run_note_setback(run, strategy_name(&search->entry->strategy),
                         "its proof has no certificate");
        return;
    }
    search->outcome = json_incref(body);
    if (--search->entry->family->unproved == 0) {
        run_take_verdict(run, join_parts(dealer, search), NULL);
    }
}

static void hear_outcome(Dealer *dealer, Search *search, json_t *body) {
    json_int_t verdict = json_get_integer(body, "verdict");
    json_t *schedule = json_object_get(body, "schedule");
    if (verdict == VERDICT_TRUE) {
        close_entry(dealer, search);
        hear_true(dealer, search, body);
    } else if (verdict == VERDICT_FALSE && schedule != NULL) {
        close_entry(dealer, search);
        run_take_verdict(dealer->run, winner_of(dealer, search, search->cpu_s), schedule);
    } else if (is_alive(dealer, search)) {
        run_note_setback(dealer->run, strategy_name(&search->entry->strategy),
                         json_get_text(body, "reason", "it gave up"));
        if (json_get_boolean(body, "is_lost")) {
            release_member(dealer, search);
            agenda_lose(dealer->agenda, search->entry);
        } else {
            close_entry(dealer, search);
        }
    }
}

static void hear_advice(Run *run, Entry *entry, const json_t *body) {
    const char *bar = json_get_text(body, "bar", NULL);
    entry->has_yielded |= json_get_boolean(body, "yields");
    entry->is_barred |= bar != NULL;
    if (bar != NULL) {
        run_note_setback(run, strategy_name(&entry->strategy), bar);
    }
    bool has_limit = run->options->timeout_s > 0 || run->options->cpu_limit_s > 0;
    if (bar != NULL && reason_is_unsupported(bar) && !has_limit) {
        run->deadline_s = fmin(run->deadline_s, clock_s() + BUG_HUNT_S);
    }
}

void dealer_hear(Dealer *dealer, Member *member, const Message *message) {
    const json_t *number = json_object_get(message->body, "search");
    uint64_t index = json_is_integer(number) ? (uint64_t)json_integer_value(number) : UINT64_MAX;
    Search *search = index < dealer->searches->len ? search_at(dealer, (uint32_t)index) : NULL;
    if (search == NULL || search->member != member || search->entry->is_closed) {
        return;
    }
    double cpu_s = CLAMP(json_get_number(message->body, "cpu_s"), search->cpu_s, (double)INT32_MAX);
    search->entry->cpu_ms += 1000 * (cpu_s - search->cpu_s);
    search->cpu_s = cpu_s;
    if (message->kind == MESSAGE_OUTCOME) {
        hear_outcome(dealer, search, message->body);
    } else if (message->kind == MESSAGE_ADVICE) {
        hear_advice(dealer->run, search->entry, message->body);
    } else if (message->kind == MESSAGE_REPORT && json_get_boolean(message->body, "is_due") &&
               member->current == search->entry && !run_is_concluded(dealer->run)) {
        give_turn(dealer, member);
    }
}
