/* A stored proof: an engine's own account of it, bound to the program by a digest. */
#pragma once

#include "shared/program/program.h"
#include "shared/system/json.h"

/* False if the program plainly has no counterexample. */
bool program_needs_proof(const Program *program);

/* `proofs` has the JSON text of one proof for each part of the strategy's search, in order. For a
 * program that cannot fail by its form alone, there is neither a strategy nor a proof. */
bool certificate_file_write(const char *path, const char *digest, const char *strategy,
                            uint64_t seed, const json_t *proofs, GError **error);

/* False, with `error` set, if the file is no certificate. Otherwise sets `objection` to NULL if it
 * proves the program, and else to why it does not. */
bool certificate_file_check(const char *path, const Program *program, const char **objection,
                            GError **error);
