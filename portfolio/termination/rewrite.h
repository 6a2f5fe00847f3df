/* Helps to write one program after the pattern of another. */
#pragma once

#include "shared/program/program.h"

/* A program with the variables, locations and routines of one that outlives it, but no steps. */
Program *rewrite_begin(const Program *program);

/* Adds a variable with the name, sort and range of another, but arbitrary and without a role. */
Term rewrite_add_twin(Program *program, VariableId model, VariableKind kind, RoutineId routine);
