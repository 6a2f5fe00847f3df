#include "shared/simplify/simplify.h"

Program *program_simplify(Program *program) { return program; }
