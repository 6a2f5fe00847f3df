/* A line of progress that overwrites itself. It shows only if standard error is a terminal. */
#pragma once

#include <stdbool.h>

bool status_line_is_on(void);

/* Whether a new line should be shown now: twice a second, from a second after the first call. */
bool status_line_is_due(void);

void status_line_show(const char *text);
void status_line_clear(void);
