/* Finds initialisers such as PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, of which only a number in a
 * structure is left once the program is compiled. Without any, a mutex is a single cell. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

/* May also be true of a structure that only looks like glibc's mutex. */
bool initialises_mutex_kind(LLVMModuleRef module);
