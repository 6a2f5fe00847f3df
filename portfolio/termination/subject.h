/* What a proof is about: a program, or in its place the one that recursion.h makes of it. */
#pragma once

#include "portfolio/termination/argument.h"
#include "portfolio/termination/recursion.h"

typedef struct {
    GPtrArray *claims; /* NULL if it is the program itself */
    Program *flattened;
    Argument *argument;
} Subject;

/* Takes over `claims`, which may be NULL; `recursion` is needed only with them. NULL, with `reason`
 * set, if there is no graph. */
Subject *subject_new(const Program *program, const Recursion *recursion, GPtrArray *claims,
                     TrackingLevel level, const char **reason);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

json_t *subject_to_json(const Subject *subject);

/* NULL if `proof`, which may be anything, is one for the program; else why it is not. */
const char *subject_check(const Program *program, TrackingLevel level, const json_t *proof);
