/* A stored proof: an engine's own account of it, bound to the program by a digest. */
#pragma once

#include "coordinator/answers.h"
#include "shared/program/program.h"
#include "shared/system/json.h"

/* False if the program plainly has no counterexample. */
bool program_needs_proof(const Program *program);

/* All answers are TRUE. The first question's proof stands at the top, and the others' in `further`.
 * For a program that cannot fail by its form alone, there is neither a strategy nor a part. */
bool certificate_file_write(const char *path, const Answers *answers, GError **error);

/* A line for people on what `facet check` does with a proof by this strategy, which is NULL where
 * none is needed. Interned. */
const char *certificate_account(const char *strategy_spec);

typedef struct {
    const char *objection; /* NULL if the file proves the question's program */
    const char *account;
} CheckResult;

/* False, with `error` set, if the file is no certificate. */
bool certificate_file_check(const char *path, unsigned question, const Program *program,
                            CheckResult *result, GError **error);
