/* One run: takes a step of the thread that it is told, and looks for bad states
 * among the threads that moved lately. Each step costs the same however many threads there are. */
#pragma once

#include "portfolio/explore/sampler.h"
#include "portfolio/explore/witness.h"

enum { WATCHED_THREADS = 12 };

typedef struct {
    World *world;
    Sampler sampler;
    Inspector inspector;
    Dice *dice;
    uint32_t watched[WATCHED_THREADS]; /* the first thread, and those that moved or started last */
    uint32_t watched_count, oldest_watched;
    uint32_t last_joined;
    size_t lasting_words; /* of the pool of arrays: the initial tables */
    uint64_t turned_down; /* by thread, modulo 64: its guards refused all inputs on its last turn */
    uint8_t *doubts;      /* by step: how often a bad state with this probe did not replay */
    bool rests_on_guess;  /* then the run is no counterexample, whatever it comes to */
    bool allows_spurious; /* whether spurious steps may be taken */
    uint64_t fingerprint; /* equal at two moments of a run if the state is, and seldom otherwise */
    uint64_t effort;
    uint64_t symbolic_effort; /* the part of that which went into path conditions */
    Schedule *counterexample; /* once it is set, the walk is over */
} Walk;

typedef struct {
    Mark world;
    size_t array_words;
    bool rests_on_guess;
} WalkMark;

/* `walk` and `dice` stay where they are. */
void walk_init(Walk *walk, const Layout *layout, Dice *dice);
void walk_release(Walk *walk);

/* Begins from the initial state, or from an earlier moment of the present run. */
void walk_start(Walk *walk);
WalkMark walk_mark(const Walk *walk);
void walk_rewind(Walk *walk, WalkMark mark);

/* Takes one of the thread's steps and returns it; NULL if it found none that is enabled. No other
 * thread stands at an atomic location. */
const Step *walk_move(Walk *walk, uint32_t thread);

/* For a state in which no thread can move. */
void walk_conclude(Walk *walk);
