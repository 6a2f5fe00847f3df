/* A stored proof: an engine's own account of it, bound to the program by a digest. */
#pragma once

#include "coordinator/answers.h"
#include "shared/program/program.h"
#include "shared/system/json.h"

/* False if the program plainly has no counterexample. */
bool program_needs_proof(const Program *program);

/* All answers are TRUE. The first question's proof stands at the top, and the others' in `further`.
 * For a program that cannot fail by its form alone, there is neither a strategy nor a part. */
bool certificate_file_write(const char *path, const Answers *answers, uint64_t seed,
                            GError **error);

/* False, with `error` set, if the file is no certificate. Otherwise sets `objection` to NULL if it
 * proves the question's program, and else to why it does not. */
bool certificate_file_check(const char *path, unsigned question, const Program *program,
                            const char **objection, GError **error);
