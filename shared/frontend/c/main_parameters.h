/* How much of its parameters main can see. Making all of argv takes a loop without a bound, which
 * a program that ignores it, or reads only argv[1], should not pay for. */
#pragma once

#include <llvm-c/Core.h>

/* The parameters up to the last one that is read. */
unsigned count_read_parameters(LLVMValueRef function);

/* The entries of argv up to the last one that is read; INT_MAX if that cannot be told. */
int count_read_arguments(LLVMValueRef function);
