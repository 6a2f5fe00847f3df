/* A proof under construction: its predicates, and all that has been shown about them.
 *
 * Every Hoare triple and every commuting pair is a question of one form: do the predicates that are
 * known rule out this formula? A *core* is a set of predicates that does. Cores are all that a
 * verdict rests on. They come from an oracle. */
#pragma once

#include "portfolio/refine/model/action.h"
#include "portfolio/refine/proof/predicate_set.h"

typedef struct {
    Term formula;
    GPtrArray *variables; /* Term */
    bool is_universal;    /* it mentions `any_index` */
    uint64_t mask;        /* see proof_mask */
} Predicate;

/* What a question is about. */
typedef struct {
    const Action *action;
    /* For a triple: the predicate to hold afterwards, or NO_ID for "false". */
    uint32_t after;
    /* For a pair: the action to be moved before `action`, and whether both are abstracted. */
    const Action *sleeper;
    bool is_abstract;
} Topic;

typedef struct {
    PredicateSet given;
    bool is_used; /* since proof_forget_uses */
} Core;

typedef struct {
    Topic topic;
    Term violation; /* over the state before `action`, and inputs */
    Core *cores;
    uint32_t core_count;
    /* The oracle's own. */
    void *notes;
} Question;

typedef struct {
    const Question *question;
    PredicateSet given;
} Lesson;

typedef struct Oracle Oracle;
struct Oracle {
    /* Called when no core so far lies within `known`; may add cores by proof_learn. */
    void (*consider)(Oracle *oracle, Question *question, const PredicateSet *known);
};

typedef struct {
    const Program *program;
    Term any_index;
    Oracle *oracle; /* NULL while no core may be added */
    Predicate predicates[MAX_PREDICATES];
    uint32_t predicate_count;
    /* A predicate is forgotten once a local in it is dead, unless it is one of these. */
    PredicateSet lingering;
    PredicateSet unrolled; /* learned for a certain number of rounds of a loop; never sent */
    GHashTable *numbers;   /* formula to 1 + its number */
    GHashTable *mentioned; /* each variable of a predicate to 1 + a number of its own */
    GPtrArray *questions;
    GArray *news; /* Lesson: the cores that have not been sent to others yet */
} Proof;

/* The oracle is set by the caller. */
Proof *proof_new(const Instances *instances);
void proof_free(Proof *proof);

/* Adds a formula if it is new. Returns its number, or NO_ID if it is constant, is not about the
 * state, or finds no room. */
uint32_t proof_add(Proof *proof, Term formula);

/* The same for each conjunct of a formula; their numbers join `added`. */
void proof_add_conjuncts(Proof *proof, Term formula, PredicateSet *added);

/* A formula's number, or NO_ID. */
uint32_t proof_find(const Proof *proof, Term formula);

/* The conjunction of a set. */
Term proof_formula(const Proof *proof, const PredicateSet *set);

/* A bit for each variable of the term that a predicate mentions; variables may share bits. It can
 * change when `mentioned` grows. */
uint64_t proof_mask(const Proof *proof, Term term);

/* Keeps those of the `count` predicates in `list` that a chain of shared variables links to `mask`,
 * and returns how many they are. Their variables join `mask`. */
unsigned proof_keep_linked(const Proof *proof, uint16_t *list, unsigned count, uint64_t *mask);

/* A new question, which the proof owns. */
Question *proof_question(Proof *proof, Topic topic, Term violation);

/* True only if the violation cannot hold together with `known` and the variables' ranges. */
bool proof_excludes(Proof *proof, Question *question, const PredicateSet *known);

void proof_learn(Proof *proof, Question *question, const PredicateSet *core);
void proof_forget_uses(Proof *proof);
