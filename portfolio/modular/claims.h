/* Claims: what a thread holds, and what that rules out for the others.
 *
 * Nothing in a program is marked as a lock or a counter. A variable that behaves like one is taken
 * for one, and each step that might break the rules is noted as an *offence*. If another thread
 * can hold a claim on the variable at that moment, the variable is given up and the analysis goes
 * on without it. By induction on a run, the claims of the last round are therefore all true. */
#pragma once

#include "portfolio/modular/model.h"
#include "portfolio/modular/state.h"

typedef enum {
    CLAIM_COMPANY, /* other threads may be running; without it, this one is alone */
    CLAIM_CHILD,   /* the thread is not the first, so it counts among those that are not joined */
    CLAIM_LOCK,    /* the cell of `resource` at the keys is not free, and no other holds it */
    CLAIM_SHARE,   /* `resource` is at least the number of threads with this claim */
    CLAIM_TICKET,  /* from one key up to the other are numbers that `resource` has passed for this
                      thread, and for no other */
    CLAIM_NAME,    /* the key was drawn from the input `resource`, and no other claims it */
    CLAIM_SECRET,  /* the key of that name is in no other thread, and in no shared variable */
    CLAIM_BLANK, /* the cell of `resource` at the name whose number is `slot` is not yet written */
    CLAIM_KEEP,  /* the block at the key may be reachable only from this thread's scalars */
    CLAIM_KINDS,
} ClaimKind;

enum { MAX_CLAIMS = 64, MAX_KEYS = 2 };

/* The first two claims of every table. */
#define COMPANY ((ClaimSet)1 << CLAIM_COMPANY)
#define CHILD ((ClaimSet)1 << CLAIM_CHILD)

typedef struct {
    ClaimKind kind;
    Term resource;
    unsigned slot; /* a thread may hold several cells of one array */
    unsigned key_count;
    Term keys[MAX_KEYS]; /* local ghosts */
} Claim;

/* How a shared variable or a fresh input may be claimed. */
typedef struct {
    bool admits[CLAIM_KINDS];
    Number free_value;     /* of a lock */
    bool may_be_ownerless; /* a lock that may be taken though no running thread has a claim on it */
    bool starts_taken;     /* it may be so at the start, until the first thread frees it */
    bool was_presumed_free; /* because it is not */
    GPtrArray *sources;     /* of a field that may be blank: Term, what its indices are copies of */
    Term novelty;           /* of a fresh input: NULL, or what holds of a number when it is drawn */
    Number stride; /* of a ghost counter: how far a create sets it past its argument; else 0 */
} Resource;

typedef struct {
    Model *model;
    Claim items[MAX_CLAIMS];
    unsigned count;
    ClaimSet exclusive;      /* the claims that only one thread can have at a time */
    GHashTable *resources;   /* Term -> Resource */
    Term unjoined;           /* NULL, or a ghost: the threads created less those joined */
    Term offended[MAX_KEYS]; /* ghosts: the cell that an offence concerns */
} Claims;

Claims *claims_new(Model *model);
void claims_free(Claims *claims);

Resource *claims_resource(const Claims *claims, Term variable);
bool claims_admit(const Claims *claims, Term variable, ClaimKind kind);

/* The set of this one claim; empty if the table is full. */
ClaimSet claims_intern(Claims *claims, ClaimKind kind, Term resource, unsigned slot);

/* Those among `held` of this kind, on this resource unless it is NULL. */
ClaimSet claims_select(const Claims *claims, ClaimSet held, ClaimKind kind, Term resource);

/* The first claim of a set that is not empty. `set &= set - 1` moves on to the next. */
static inline const Claim *claims_first(const Claims *claims, ClaimSet set) {
    return &claims->items[__builtin_ctzll(set)];
}
static inline ClaimSet claims_only_first(ClaimSet set) { return set & -set; }

/* The cell of `array` at these keys, or `array` itself if it is a scalar. */
Term cell_at(Term array, const Term *keys);

/* Gives a state the claim, with these values for its keys. */
void claims_grant(const Claims *claims, State *state, ClaimSet claim, const Term *keys);
void claims_revoke(const Claims *claims, State *state, ClaimSet revoked);

/* Assumes what the claims say of the variables that meet `mask`. */
void claims_assume(const Claims *claims, State *state, uint64_t mask);

/* A term or facts of one thread, as another sees them: its locals and inputs are renamed. */
Term foreign_term(const Model *model, Term term);
Facts *foreign_facts(const Model *model, const Facts *facts);

/* What follows from one thread holding `own` while another, whose locals are foreign, has `other`.
 */
Term claims_exclusion(const Claims *claims, ClaimSet own, ClaimSet other);

/* That `object`, as another thread computes it, is none of the secrets among `held`. `is_foreign`
 * says whether the holder is the one whose locals are renamed. */
Term claims_secrecy(const Claims *claims, ClaimSet held, bool is_foreign, Term object);
