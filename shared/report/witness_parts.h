/* What the two formats of witness have in common. */
#pragma once

#include "shared/frontend/translate.h"
#include "shared/report/sources.h"
#include "shared/report/story.h"

typedef struct {
    const Task *task;
    const Story *story;
    Sources *sources;
    GPtrArray *hashes; /* the SHA-256 of each of the task's files */
    const char *specification;
    const char *creation_time;
    bool is_32_bit;
} WitnessParts;

/* If the event stores an input as it is, as in "x = __VERIFIER_nondet_int();", the column of that
 * call's closing parenthesis; else 0. */
uint32_t witness_input_column(const WitnessParts *parts, const Event *event);

char *witness_graphml(const WitnessParts *parts);
char *witness_yaml(const WitnessParts *parts);
