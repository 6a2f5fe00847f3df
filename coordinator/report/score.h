/* The competition's score, over the typical run of each task. */
#pragma once

#include "coordinator/report/results.h"

/* For each setup, an object with `name`, `columns` (titles) and `lines`. A line is a category and
 * then a number for each further column; the last line is the total. */
json_t *score_tables(const Results *results);

void score_print(const json_t *tables);
