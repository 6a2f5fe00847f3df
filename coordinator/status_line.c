#include "coordinator/status_line.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "shared/system/process.h"

static const double FIRST_DELAY_S = 1;
static const double PERIOD_S = 0.5;

static double next_s; /* 0 before the first call */
static bool is_shown;

bool status_line_is_on(void) {
    if (next_s == 0) {
        next_s = isatty(STDERR_FILENO) ? clock_s() + FIRST_DELAY_S : INFINITY;
    }
    return isfinite(next_s);
}

bool status_line_is_due(void) { return status_line_is_on() && clock_s() >= next_s; }

void status_line_show(const char *text) {
    (void)fprintf(stderr, "\r%s\033[K", text);
    is_shown = true;
    next_s = clock_s() + PERIOD_S;
}

void status_line_clear(void) {
    if (is_shown) {
        (void)fputs("\r\033[K", stderr);
    }
    is_shown = false;
}
