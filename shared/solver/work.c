#include "shared/solver/work.h"

#include "shared/term/term.h"

uint64_t work_counted;

double work_ms(void) {
    return (double)(work_counted + ((uint64_t)term_count() * WORK_OF_NEW_TERM)) / 1e6;
}
