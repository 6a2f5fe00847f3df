/* What the C front end offers to the models of library functions in this folder.
 *
 * The models are C, compiled to bitcode for each data model when facet is built, and linked with a
 * program wherever it has no body of its own. Their code is reported at the line of the user's
 * call. Their accesses are checked like the user's, except between __facet_begin and __facet_end.
 * A _Thread_local here is a variable of each thread. A call under a condition that is constant
 * (__facet_asked, __facet_uses) costs nothing on the side that is not taken. */
#pragma once

#include <stddef.h>

#include "shared/program/property.h"

/* An atomic section on the library's own state; they nest, and hold no loop. Accesses inside race
 * only with those outside, and their pointers must be valid. A cell that only such sections read
 * starts as 0 even if the program never initialised it. */
void __facet_begin(void);
void __facet_end(void);

/* Outside a section: races, as a write would, with any use of the lock or the like at `object`. */
void __facet_claim(const void *object);

/* Stores 0, in a way that helps to prove that reading a string of unknown length stops here. */
void __facet_terminate(char *end);

/* Bars TRUE if two blocks of this size overlap without being the same. */
void __facet_apart(const void *first, const void *second, size_t size);

/* Inside such a section: the whole section waits until `ready`. Waiting here counts towards a
 * deadlock. `what` is a literal, such as "a mutex". */
void __facet_await(_Bool ready, const char *what);

/* Like __facet_await, but the section may also go on spuriously while it is not `ready`. */
void __facet_await_or_wake(_Bool ready, const char *what);

/* Stops the thread for ever unless `condition` holds. */
void __facet_assume(_Bool condition);

/* The same, where `condition` being false is undefined behaviour. */
void __facet_defined_if(_Bool condition);

/* Ends the program, as abort does. */
_Noreturn void __facet_stop(void);

/* Ends the program as exit does: valid-memcleanup is checked. Returning from main calls `exit`. */
_Noreturn void __facet_exit(void);

/* Violates `property` if it was asked, and otherwise stops the thread. `message` is a literal. */
_Noreturn void __facet_fail(Property property, const char *message);
_Noreturn void __facet_unsupported(const char *message);

/* Constants: whether any of these properties was asked, and whether the program's own code names
 * the function or variable with this literal name. "PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP" counts
 * as named if some initialiser may give a mutex a kind other than the normal one. */
_Bool __facet_asked(PropertySet properties);
_Bool __facet_uses(const char *name);

/* Any value between two constants; a guess stands for one that is not modelled, and bars FALSE. */
long long __facet_input(long long low, long long high);
unsigned long long __facet_unsigned_input(unsigned long long high);
long long __facet_guess(long long low, long long high);

/* Blocks. __facet_allocate is on the heap; __facet_allocate_static is never freed or leaked. The
 * contents are arbitrary unless `zeroed`, a constant. __facet_free accepts NULL. */
void *__facet_allocate(size_t size, _Bool zeroed);
void *__facet_allocate_static(size_t size, _Bool zeroed);
void __facet_free(void *block);
size_t __facet_size(const void *block);

/* Gives the new block `to` the contents of `from`, cell by cell, whatever their types. */
void __facet_copy_block(void *to, const void *from);

/* Starts a thread that runs `start(self, function, argument)`, where `start` is a function of the
 * library and `function` the user's. `self`, from __facet_allocate_static, is the thread's id. */
void __facet_spawn(void (*start)(void *self, void *function, void *argument), void *self,
                   void *function, void *argument);

/* Ends this thread; its locals die. Returning from `start` is __facet_finish(NULL). */
_Noreturn void __facet_finish(void *result);

/* Waits for the thread with this id to finish, and returns its result. */
void *__facet_join(void *self);

/* The library defines these for the front end:
 *
 *   void __facet_start(int (*main)(int, char **, char **), int parameter_count, int argv_reach);
 *     The first thread: makes argv, calls main, then exit. The counts go up to the last parameter,
 *     and the last entry of argv, that main reads.
 *   memcpy, memmove, memset, and __facet_{memcpy,memmove,memset}_{2,4,8} with the same signatures,
 *     which go by units of that many bytes and are used where size and alignment allow.
 *
 * A pointer may be cast to an integer as wide (pthread_t, say) and back. Variadic functions may use
 * stdarg.h; `__facet_argument_count()` is how many variadic arguments the innermost variadic call
 * got, and
 * `__facet_pointer_argument(i)` the i-th of them if it is a pointer, else NULL; i is a literal.
 * `__facet_format_conversion(format, i, is_scanning)` is a constant: how `format` converts its i-th
 * argument, as the conversion's letter, flags and a size (conversion.h), or 0 past the last one. In
 * scanf the size is that of what is stored (for %s, %[ and %c: the field width, or 0). For a %s in
 * printf it is 0, or one more than the precision. For every i it is -1 if `format` is not a
 * literal, or holds
 * "%.*s", a wide string, a numbered argument or scanf's "%m". */
int __facet_argument_count(void);
void *__facet_pointer_argument(int index);
int __facet_format_conversion(const char *format, int index, _Bool is_scanning);
