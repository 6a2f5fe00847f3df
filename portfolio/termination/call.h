/* What a recursive call passes to its callee, and what the callee can do before it returns. */
#pragma once

#include "portfolio/invariants/effect.h"
#include "shared/program/liveness.h"

/* `copy` is a new local, which keeps the value that `parameter` has on entry. That is `value`, read
 * before the push. */
typedef struct {
    VariableId parameter, copy;
    Term value;
} CallArgument;

typedef struct {
    const Step *push, *pop; /* `pop` is NULL if the call never returns */
    GArray *modified;       /* VariableId: all that may be assigned between the two */
    GArray *arguments;      /* CallArgument */
    bool is_private;        /* no other thread can notice what happens between the two */
} Call;

/* Adds the copies of the arguments to `frame`, which has the program's variables. */
Call call_at(const Program *program, const Liveness *liveness, const Step *push, Program *frame);
void call_clear(Call *call);

/* Makes the step's assignments after those of the effect. */
void effect_take_step(Effect *effect, const Program *program, const Step *step);

bool term_reads_input(const Program *program, Term term);
