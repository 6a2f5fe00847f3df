/* What the models share. Each model includes this first.
 *
 * What the program uses, and what was asked, is tested in an `if`: there the test folds away while
 * the program is read, whereas `&&` and `||` in a value or a loop's condition leave a branch. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "shared/frontend/library/intrinsics.h"

#define USES(name) __facet_uses(#name)

/* Whether a read whose value is not needed can still violate a property. */
#define READS_ARE_CHECKED __facet_asked(PROPERTY_VALID_DEREF | PROPERTY_NO_DATA_RACE)

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* Ends the program as `exit` does, even if the program has a function of that name. */
_Noreturn void __facet_run_exit(void);

/* Ends this thread if it has been cancelled and allows that; where `must` is false, it may instead
 * go on. See cancellation.c. */
void __facet_test_cancel(bool must);
/* Inside a section: whether __facet_test_cancel would end this thread. */
bool __facet_is_cancelled(void);

static inline void cancellation_point(void) {
    if (USES(pthread_cancel)) {
        __facet_test_cancel(true);
    }
}

/* POSIX leaves it open whether the functions of <stdio.h> are such points. */
static inline void possible_cancellation_point(void) {
    if (USES(pthread_cancel)) {
        __facet_test_cancel(false);
    }
}

/* Checks that a lock, a condition variable or the like is there. */
static inline void touch(const void *object) {
    __facet_begin();
    (void)*(const volatile int *)object;
    __facet_end();
}

/* A model uses only the first bytes of such an object, but the real library initialises all. */
#define CHECK_ROOM(object) check_room(object, sizeof *(object))

static inline void check_room(const void *object, size_t size) {
    if (__facet_asked(PROPERTY_VALID_DEREF)) {
        touch((const char *)object + size - sizeof(int));
    }
}

/* Initialising or destroying such an object needs all of it, and nobody else may be using it. */
#define CLAIM(object) (CHECK_ROOM(object), __facet_claim(object))

static inline void set_errno(int error) {
    if (USES(__errno_location)) {
        errno = error;
    }
}

/* Turns an error number into the result of a function that reports through errno. */
static inline int report_in_errno(int error) {
    if (error == 0) {
        return 0;
    }
    set_errno(error);
    return -1;
}

/* What a timed function returns if it gives up. Any deadline may pass at any moment. */
static inline int timeout_error(const struct timespec *deadline) {
    if (READS_ARE_CHECKED) {
        (void)*(const volatile time_t *)&deadline->tv_sec;
    }
    long nanoseconds = deadline->tv_nsec;
    return nanoseconds >= 0 && nanoseconds < NANOSECONDS_PER_SECOND ? ETIMEDOUT : EINVAL;
}

#define SCANS_INPUT                                                                                \
    (USES(scanf) || USES(__isoc99_scanf) || USES(__isoc23_scanf) || USES(fscanf) ||                \
     USES(__isoc99_fscanf) || USES(__isoc23_fscanf))

static inline void end_string(char *end) {
    if (USES(fgets) || USES(getline) || SCANS_INPUT) {
        __facet_terminate(end);
    } else {
        *end = '\0';
    }
}

static inline size_t bounded_length(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length] != '\0') {
        length++;
    }
    return length;
}

static inline size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length] != '\0') {
        length++;
    }
    return length;
}

/* For a function that reads a string and does nothing with it that the program can see. */
static inline void check_string(const char *text) {
    if (READS_ARE_CHECKED) {
        length_of(text);
    }
}
