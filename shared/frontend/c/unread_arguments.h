/* Most programs only print their arguments or take numbers from them. Then no run needs the text.
 */
#pragma once

#include <llvm-c/Core.h>

/* If that holds of `main`, makes its calls of atoi and its kin take the number that the library
 * draws for each argument. The module then names __facet_spelled_int, which tells the library. It
 * must not be linked with the library yet. */
void spare_unread_arguments(LLVMModuleRef module, LLVMValueRef main);
