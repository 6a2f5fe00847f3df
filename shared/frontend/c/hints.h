/* Cheap signs of undefined behaviour for which clang leaves neither a check nor a warning. A hint
 * decides nothing: it is a reason to read the outline, which most programs are spared. */
#pragma once

#include <llvm-c/Types.h>

#include "shared/frontend/translate.h"

/* Appends to `warnings`. `own_text` holds one file and its headers, other than the system's; the
 * compiler's flags are appended to it. */
void add_hints(const Task *task, GString *own_text, LLVMModuleRef compiled, GArray *warnings);
