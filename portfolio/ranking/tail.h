/* The rules of proof, and the only part of this folder that a verdict rests on.
 *
 * A tail is a strongly connected part of a system, in which a fair infinite run might stay from
 * some point on. Each rule replaces a tail by smaller ones, such that any fair run that stays in
 * the first comes to stay in one of those. If none is left, there is no fair infinite run. */
#pragma once

#include "portfolio/ranking/inquiry.h"

typedef struct {
    uint32_t node_count;
    uint32_t *origins;       /* for each node, the system's */
    GArray *links;           /* Link: the system's, with stronger guards and between these nodes */
    Obligations obligations; /* the system's that are not excused here, and those added by rules */
} Tail;

typedef enum {
    /* A function that no link increases is constant in the end, or it falls infinitely often and
     * is negative in the end. Repeated, this gives lexicographic and multi-phase arguments. */
    RULE_DESCENT,
    /* Each node becomes two: one where a formula holds, and one where it does not. */
    RULE_SPLIT,
    /* Node 0 goes, if functions that stand for well-founded relations cover its visits: cover.h. */
    RULE_UNION,
    /* An infinite run goes on after each link. So a guard may demand that some link can follow, and
     * so on, for as many rounds as the one term says. */
    RULE_ONWARD,
    RULE_COUNT,
} Rule;

/* Terms have no inputs. */
typedef struct {
    Rule rule;
    GPtrArray *terms; /* one for all nodes of the tail, or one for each; any few for a union */
    uint32_t node;    /* for people: the system's node for which the first term stands */
} RuleUse;

/* A list of tails (Tail *) that frees them. */
GPtrArray *tails_new(void);

/* The tails of the whole system. Every node counts as reachable. */
GPtrArray *tails_of_system(Inquiry *inquiry);

/* Appends what replaces the tail. False, with nothing appended, if the rule does not apply. */
bool tail_apply(Inquiry *inquiry, const Tail *tail, const RuleUse *use, GPtrArray *tails);

/* The two halves of RULE_DESCENT, for a search that wants to look at them apart. */
bool tail_never_increases(Inquiry *inquiry, const Tail *tail, const GPtrArray *function);
void tail_assume_negative(Inquiry *inquiry, const Tail *tail, const GPtrArray *function,
                          GPtrArray *tails);

/* Whether the uses (RuleUse), which may be anything, leave no tail of the system. Each applies to
 * the last tail in the list of those that are left. */
bool tails_check(Inquiry *inquiry, const GArray *uses);

/* A list of RuleUse that frees their terms. */
GArray *rule_uses_new(void);
