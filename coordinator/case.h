/* A task with its program: everything that the coordinator needs to know of either. */
#pragma once

#include "coordinator/conclusion.h"
#include "coordinator/options.h"

typedef struct {
    const Options *options;
    GStrv questions; /* of the whole task; NULL if that cannot be read */
    unsigned question;
    Task *task; /* asks only that one */
    Program *program;
    GArray *strategies; /* Strategy: what the engines propose */
} Case;

/* Reads and translates the input. Returns a conclusion if no search is needed, and else NULL. */
json_t *case_open(Case *self, CommandKind command, const Options *options, unsigned question);
void case_clear(Case *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

/* The conclusion if no bad state can be reached: TRUE, unless the task asks more than the program
 * says. If a certificate is wanted, a TRUE also has the program's `digest`. */
json_t *case_if_proved(const Case *self);

/* Replays an encoded schedule, shortens and explains it, and writes the witness. Returns FALSE, an
 * error, or an object with `rejection` if it is no counterexample. */
json_t *case_judge(const Case *self, const json_t *encoded);
