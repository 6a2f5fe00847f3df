/* Clocks and sleeping. Time orders nothing: a sleep returns at once, and a clock may jump. */
#include "shared/frontend/library/model.h"

#include <sched.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

/* A time_t of 32 bits ends in 2038; one of 64 bits is followed until 2514. */
#define LAST_SECOND (sizeof(time_t) == 4 ? INT_MAX : 1LL << 34)

enum { MICROSECONDS_PER_SECOND = 1000000 };

static time_t any_second(void) { return (time_t)__facet_input(0, LAST_SECOND); }

time_t time(time_t *copy) {
    time_t now = any_second();
    if (copy != NULL) {
        *copy = now;
    }
    return now;
}

int gettimeofday(struct timeval *now, void *zone) {
    now->tv_sec = any_second();
    now->tv_usec = (suseconds_t)__facet_input(0, MICROSECONDS_PER_SECOND - 1);
    return 0;
}

static void advance_monotonic_clock(time_t second, long nanosecond) {
    static time_t last_second;
    static long last_nanosecond;
    __facet_begin();
    __facet_assume((second > last_second) |
                   ((second == last_second) & (nanosecond >= last_nanosecond)));
    last_second = second;
    last_nanosecond = nanosecond;
    __facet_end();
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) {
        now->tv_sec = (time_t)__facet_guess(0, LAST_SECOND);
        now->tv_nsec = (long)__facet_guess(0, NANOSECONDS_PER_SECOND - 1);
        return 0;
    }
    time_t second = any_second();
    long nanosecond = (long)__facet_input(0, NANOSECONDS_PER_SECOND - 1);
    if (clock == CLOCK_MONOTONIC) {
        advance_monotonic_clock(second, nanosecond);
    }
    now->tv_sec = second;
    now->tv_nsec = nanosecond;
    return 0;
}

int timespec_get(struct timespec *now, int base) {
    if (base != TIME_UTC) {
        return 0;
    }
    clock_gettime(CLOCK_REALTIME, now);
    return base;
}

clock_t clock(void) { return (clock_t)__facet_guess(0, LONG_MAX); }

double difftime(time_t later, time_t earlier) { return (double)later - (double)earlier; }

/* The text is as long as that of "Thu Jan  1 00:00:00 1970\n", and not modelled. */
char *ctime_r(const time_t *moment, char *text) {
    enum { LENGTH = 25 };
    (void)*(const volatile time_t *)moment;
    for (int i = 0; i < LENGTH; i++) {
        text[i] = (char)__facet_guess('\n', 'z');
    }
    text[LENGTH] = '\0';
    return text;
}

unsigned sleep(unsigned seconds) {
    cancellation_point();
    return 0;
}
int usleep(useconds_t microseconds) {
    cancellation_point();
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    cancellation_point();
    return report_in_errno(timeout_error(duration) == EINVAL ? EINVAL : 0);
}

int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
    cancellation_point();
    return timeout_error(duration) == EINVAL ? -2 : 0;
}

int sched_yield(void) { return 0; }
void thrd_yield(void) {}
