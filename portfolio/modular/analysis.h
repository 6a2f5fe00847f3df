/* One run of the thread-modular analysis, and the interfaces between its parts.
 *
 * Each routine is interpreted on its own, in rounds. A state at a location holds for any thread
 * that stands there, at any time, whatever the others do meanwhile. What they may do is gathered
 * as *effects*; what they all keep true, as *invariants*. A round that adds nothing which an
 * earlier part of it relied on is a proof, for any number of threads. */
#pragma once

#include "portfolio/modular/claims.h"
#include "shared/program/overlap.h"

/* Each level adds to those before it, but the last two exclude each other. */
typedef enum {
    DETAIL_LOCKS,      /* held locks, create and join, facts that no other thread touches */
    DETAIL_INVARIANTS, /* invariants, facts that survive interference, fresh objects */
    DETAIL_COUNTERS,   /* tickets, shares, joined threads, facts about all cells but some */
    DETAIL_DRIFT,      /* bounds on counters from the number of threads */
    DETAIL_CENSUS,     /* how many threads stand at each location */
} Detail;

/* How hard to try. */
typedef struct {
    unsigned width;           /* states with the same claims at one location */
    unsigned loop_width;      /* the same at the head of a loop */
    unsigned invariant_width; /* and in the invariant of a lock */
    unsigned proof_depth;     /* nested case splits */
    Detail detail;
    bool keeps_huge_bounds; /* see is_huge */
} Effort;

typedef struct Interference Interference;
typedef struct Invariants Invariants;
typedef struct Flow Flow;
typedef struct Drift Drift;

/* A counter that each thread changes by an amount of its routine's; see totals.c. */
typedef struct {
    Term counter, ghost;
    unsigned width;  /* its changes wrap at no fewer bits than this; 0 if they never wrap */
    Number *amounts; /* by routine, where it is sought */
    Term others;     /* where it is followed: its start, and what all created threads will add */
} Total;

/* What one analysis leaves to the next. */
typedef struct {
    GPtrArray *lemmas, *conjectures; /* formulas, as in conjectures.c */
    GArray *totals;                  /* Total */
} Hints;

typedef struct {
    const Program *program;
    const Effort *effort;
    const Hints *hints;
    Model *model;
    Claims *claims;
    Overlap *overlap;
    Thresholds *thresholds;
    Interference *interference;
    Invariants *invariants;
    Flow *flow;
    Drift *drift;           /* may be NULL */
    GArray *totals;         /* Total: sought if there is a `drift`, and else followed */
    Term *census;           /* by location: NULL, or a ghost that counts the threads there */
    bool is_idle;           /* the detail that was asked for does not apply to this program */
    GPtrArray *conjectures; /* those that still stand */
    GPtrArray *locks;       /* Term: the variables that were taken for locks at first */
    GPtrArray *fields;      /* Term: those that were taken to start as 0 at first; see blanks.c */
    GPtrArray *holders;     /* Term: the variables with a role, if blocks are tracked */
    GHashTable *sources;    /* by index term, for blanks.c */
    uint64_t *origins; /* by variable of the program: the fresh inputs that its value may be from */

    Bag **entries;      /* by routine */
    Bag **ends;         /* by routine: what its finished threads know of shared variables */
    Bag **reached;      /* by location, in this round */
    GPtrArray *refuted; /* conjectures, in this round */
    GArray *offences;   /* in this round */
    uint64_t round;
    uint64_t work_limit;
    RoutineId routine; /* being interpreted */
    bool is_recording; /* false while a loop is still being iterated: nothing is published then */
    bool has_changed;  /* this round is no proof */
    bool is_uneven;    /* the global invariant has changed in it, so some states know too little */
    bool may_lose_block; /* anchors.c has given up */
    bool must_restart;   /* a resource has been given up, or a guess has come late */
} Analysis;

/* ---- analysis.c ---- */

Analysis *analysis_new(const Program *program, const Effort *effort, const bool *settled,
                       const Hints *hints);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* False if it needs more than this work (see facts_work); `reached` then means nothing. */
bool analysis_run(Analysis *analysis, uint64_t work);

static inline bool analysis_has(const Analysis *analysis, Detail detail) {
    return analysis->effort->detail >= detail;
}

static inline bool analysis_is_exhausted(const Analysis *analysis) {
    return facts_work > analysis->work_limit;
}

/* Whether two threads with these claims can stand at these locations at once. */
bool analysis_may_meet(const Analysis *analysis, LocationId first, ClaimSet first_claims,
                       LocationId second, ClaimSet second_claims);

/* A copy of the state with all that is known at this instant of the variables that meet `mask`. */
State *analysis_sample(Analysis *analysis, const State *state, uint64_t mask);

/* The facts of two threads at one instant; those of the second are foreign already. */
Facts *analysis_conjoin(const Analysis *analysis, const State *own, const State *foreign);

/* Whether the facts of two threads contradict each other, or exclude `formula`. */
bool analysis_excludes(const Analysis *analysis, const Facts *both, Term formula);

/* ---- flow.c: the order in which locations are visited, and the iteration of loops ---- */

Flow *flow_new(const Program *program);
void flow_free(Flow *flow);
void flow_interpret(Analysis *analysis, RoutineId routine);

/* ---- transfer.c ---- */

/* The state at the instant of a step or probe, with its inputs drawn anew. */
State *transfer_prepare(Analysis *analysis, const State *state, const Action *action);

/* Takes the state, and appends it for each way in which it can pass the guard. */
void transfer_split(const Analysis *analysis, State *state, const Action *action, Bag *cases);
void transfer_assign(const Analysis *analysis, State *state, const Action *action);

/* Appends the states after a step that is no probe. */
void transfer(Analysis *analysis, const State *state, const Action *action, Bag *successors);

/* Forgets the locals and inputs that are dead at the location; unless `is_thorough`, only those on
 * which no other fact depends. With NO_ID, all are dead, and the keys of claims too. */
void forget_dead(const Analysis *analysis, Facts *facts, LocationId location, bool is_thorough);

/* A copy of the facts, without those that speak of a thread's own variables. */
Facts *shared_part(const Analysis *analysis, const Facts *facts);

/* ---- threads.c ---- */

void threads_count_unjoined(Analysis *analysis);
State *threads_first_state(const Analysis *analysis);

/* Starts the child of a STEP_CREATE, from the parent's state before the assignments. */
void threads_start_child(Analysis *analysis, const State *parent, const Action *action,
                         ClaimSet handed_over);

/* Before a STEP_CREATE: if many cells lie before a constant argument, drops the facts on them. */
void threads_forget_handed_cells(Facts *facts, const Action *create);

/* Notes how the threads of the routine that was just interpreted may finish. */
void threads_note_ends(Analysis *analysis);

/* Takes the state before a STEP_JOIN, and appends it with what the joined thread knew. */
void threads_join(const Analysis *analysis, State *state, const Action *action, Bag *cases);

/* Notices that the first thread is alone again. */
void threads_notice_solitude(Analysis *analysis, State *state, LocationId location);

/* ---- interference.c ---- */

Interference *interference_new(void);
void interference_free(Interference *interference);
void interference_record(Analysis *analysis, const State *before, const Action *action);

/* Drops the facts that another thread could make false while this one stands at the location. */
void interference_apply(Analysis *analysis, State *state, LocationId location);

/* ---- invariants.c ---- */

Invariants *invariants_new(void);
void invariants_free(Invariants *invariants);
void invariants_add_lock(Analysis *analysis, Term lock);

/* The invariant of a lock, or NULL if it has none; for NULL, the global one. */
const Bag *invariants_of(const Analysis *analysis, Term lock);

/* What holds whenever there is company; NULL if nothing is known. */
const Facts *invariants_global(const Analysis *analysis);
void invariants_sample(const Analysis *analysis, State *state, uint64_t mask);

/* The first thread, which was alone, has created another and is now in this state. */
void invariants_establish(Analysis *analysis, const State *state);

/* Bounds on a term over shared variables whenever company begins. */
Interval invariants_at_first(const Analysis *analysis, Term term);

/* Takes a state that has just found `lock` free, and appends it with what that tells. */
void invariants_enter(const Analysis *analysis, State *state, Term lock, Bag *results);

/* A step was taken with the claims `held`, and has led to `after`. */
void invariants_update(Analysis *analysis, ClaimSet held, const Action *action, const State *after);

/* ---- conjectures.c ---- */

/* Appends guesses for the next analysis, from this finished one. */
void conjectures_propose(Analysis *analysis, const bool *settled, GPtrArray *conjectures);

/* Assumes the lemmas and conjectures that bear on the action; with NULL, on anything. */
void conjectures_sample(const Analysis *analysis, State *state, const Action *action);

/* Notes those that the step may break, from a state that satisfies its guard; and drops them. */
void conjectures_test(Analysis *analysis, const State *before, const Action *action);
void conjectures_judge(Analysis *analysis);

/* ---- drift.c ---- */

/* False if there is no counter. */
bool drift_prepare(Analysis *analysis);
void drift_free(Drift *drift);

/* Appends the bounds on counters that the finished analysis proves. */
void drift_conclude(Analysis *analysis, GPtrArray *lemmas);

/* ---- totals.c ---- */

GArray *totals_new(void);

/* An analysis seeks totals with the first two, or uses those of its hints with the others. */
void totals_prepare(Analysis *analysis, const bool *settled);
void totals_conclude(Analysis *analysis, GArray *totals);
void totals_follow(Analysis *analysis);
void totals_assume_solitude(const Analysis *analysis, State *state);

/* ---- census.c ---- */

/* False if no routine is worth counting. */
bool census_prepare(Analysis *analysis);
void census_assume_presence(const Analysis *analysis, State *state, LocationId location);
void census_assume_solitude(const Analysis *analysis, State *state);

/* ---- offences.c ---- */

GArray *offences_new(void);

/* Notes that the step breaks the rules for claims of this kind if `condition` holds in `state`. */
void offences_note(Analysis *analysis, const State *state, const Action *action, ClaimKind kind,
                   Term resource, Term condition);

/* Gives up the resources against which an offence may have hurt a holder. */
void offences_judge(Analysis *analysis);

/* ---- locks.c, counters.c, fresh.c ----
 *
 * Each looks at the state before the assignments of a step. `take` adds the claims that the step
 * gains, and `give_up` says which ones it loses. */

void locks_find(Analysis *analysis);
Term locks_is_free(const Analysis *analysis, Term lock, Term value);
/* Takes `state`, and appends its cases: a test-and-set may or may not get the lock. */
void locks_take(Analysis *analysis, State *state, const Action *action, Bag *cases);
ClaimSet locks_give_up(Analysis *analysis, const State *state, const Action *action);

/* The first thread has just been left alone: assumes the invariants of the locks that are free. */
void locks_assume_free(Analysis *analysis, State *state);

void counters_find(Analysis *analysis);

/* 1 or -1 if the value looks like something raised or lowered by a constant; else 0. */
int counters_direction(Term value);

/* Both at once; it adds to `*handed_over` what the child of a STEP_CREATE gets. */
ClaimSet counters_update(Analysis *analysis, State *state, const Action *action,
                         ClaimSet *handed_over);

void fresh_find(Analysis *analysis);

/* The fresh inputs, as a mask, whose numbers may be the value of `term`. */
uint64_t fresh_origins(const Analysis *analysis, Term term);
void fresh_assume_secrecy(const Analysis *analysis, State *state, const Action *action);
void fresh_take(Analysis *analysis, State *state, const Action *action);
ClaimSet fresh_give_up(const Analysis *analysis, const State *state, const Action *action,
                       ClaimSet *handed_over);

/* The names, and their secrets, that no local of the state is known to hold any more. */
ClaimSet fresh_forgotten(const Analysis *analysis, const State *state);

/* ---- sweeps.c ---- */

void sweeps_guess(Analysis *analysis, const State *state, const Action *action);

/* ---- prefixes.c ---- */

/* Adds to the guards of failures what is known of arrays that are filled with fresh numbers. */
void prefixes_count(Model *model);

/* ---- blanks.c ---- */

void blanks_find(Analysis *analysis);

/* The step draws `fresh`, and the state has just got its name, unless that is empty. */
void blanks_take(Analysis *analysis, State *state, Term fresh, ClaimSet name);
ClaimSet blanks_filled(const Analysis *analysis, const State *state, const Action *action);

/* These give up a field whose start may matter: before a step or probe, and after a step. */
void blanks_check_reads(Analysis *analysis, const State *state, const Action *action);
void blanks_check_secrecy(Analysis *analysis, State *state);

/* ---- anchors.c ---- */

void anchors_find(Analysis *analysis);

/* The first two look at the state before a step's assignments, and the third at the one after. */
void anchors_take(Analysis *analysis, State *state, const Action *action);
ClaimSet anchors_hand_over(const Analysis *analysis, const State *state, const Action *action);
ClaimSet anchors_give_up(const Analysis *analysis, const State *state);

/* Whether the finished analysis shows that no block is ever lost. */
bool anchors_hold(Analysis *analysis);

/* ---- probes.c ---- */

/* Sets `settled`, by step, for the probes that the finished analysis shows to be harmless. */
void probes_settle(Analysis *analysis, bool *settled);

/* ---- deadlock.c ---- */

bool deadlock_is_possible(Analysis *analysis, const bool *settled);
