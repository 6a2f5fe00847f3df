/* glibc runs a clean-up handler by a longjmp back into pthread_cleanup_push, which is not modelled.
 */
#pragma once

#include <llvm-c/Core.h>

/* Makes each such push hand its function and argument to the library's __facet_push_cleanup. */
void hand_over_cleanup_handlers(LLVMModuleRef module);
