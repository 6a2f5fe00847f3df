/* Values for symbols. */
#pragma once

#include "shared/program/program.h"

/* From symbols to terms without variables. A symbol that is left out is 0, or nearest to it. */
typedef GHashTable Model;

Model *model_new(void);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* The value of a term over symbols. */
Term model_value(const Program *program, Model *model, Term term);

/* A value without variables, with each of its integers moved into the variable's range. */
Term value_clamped(const Variable *variable, Term value);

/* The value of this sort that holds `leaf` everywhere. */
Term value_uniform(Sort sort, Term leaf);

/* Tries a few values near the constants of `formula`. NULL if none makes it true. */
Model *model_guess(const Program *program, Term formula);
