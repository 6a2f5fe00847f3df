/* The files that a report is made of. */
#pragma once

#include "coordinator/report/results.h"

/* One HTML page that needs no other file. `scores` is from score_tables. */
GString *format_page(const Results *results, json_t *scores);

/* Every run, by RFC 4180. A spreadsheet takes no text in it for a formula. */
GString *format_csv(const Results *results);

/* The typical runs of one setup, as BenchExec's table-generator reads them. */
GString *format_benchexec(const Results *results, unsigned setup);
