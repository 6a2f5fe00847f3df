#!/usr/bin/env bash
# Ordinary pthreads programs at ten times the usual size, each also with one planted bug, under the
# default properties: benchmarks/large_programs.sh [PROGRAM...] [-- OPTION...].
# The programs are: counter, input_count, arguments, variables, slices.
# Prints each verdict and its CPU time, and fails if a verdict is wrong.
# THREADS, VARIABLES and CELLS set the sizes; KEEP names a folder that gets a copy of each program.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../tests/support/cli.sh"

THREADS=${THREADS:-100} VARIABLES=${VARIABLES:-1000} CELLS=${CELLS:-1000000}

write_head() {
  cat <<END
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#define THREADS $THREADS
#define CELLS $CELLS
int __VERIFIER_nondet_int(void);
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
END
}

# The bug: the last thread is not joined before the counter is read.
write_counter() {
  cat <<'END'
int counter;
void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    counter++;
    pthread_mutex_unlock(&mutex);
    return NULL;
}
int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < THREADS - BROKEN; i++)
        pthread_join(threads[i], NULL);
    assert(counter == THREADS);
    return 0;
}
END
}

# The bug: a thread returns with the mutex.
write_input_count() {
  cat <<'END'
int counter;
void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    counter++;
    if (BROKEN && counter == 3)
        return NULL;
    pthread_mutex_unlock(&mutex);
    return NULL;
}
int main(void) {
    int count = __VERIFIER_nondet_int();
    if (count < 1 || count > THREADS)
        return 1;
    pthread_t *threads = malloc(count * sizeof *threads);
    if (threads == NULL)
        return 1;
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    assert(counter == count);
    free(threads);
    return 0;
}
END
}

# The bug: the last two threads get the same struct.
write_arguments() {
  cat <<'END'
struct job { int id, result; };
void *work(void *argument) {
    struct job *job = argument;
    job->result = 2 * job->id;
    return NULL;
}
int main(void) {
    pthread_t threads[THREADS];
    struct job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i].id = i;
        pthread_create(&threads[i], NULL, work, &jobs[i - (BROKEN && i == THREADS - 1)]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
END
}

# The bug: the last variable is raised outside the mutex.
write_variables() {
  seq --format 'int v%.0f;' "$VARIABLES"
  echo 'void *work(void *unused) {'
  seq --format '    pthread_mutex_lock(&mutex); v%.0f++; pthread_mutex_unlock(&mutex);' "$VARIABLES"
  cat <<END
    if (BROKEN)
        v$VARIABLES++;
    return NULL;
}
int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    assert(v1 == 4 && v$VARIABLES == 4);
    return 0;
}
END
}

# The bug: each slice begins one cell early.
write_slices() {
  cat <<'END'
#define SLICE (CELLS / THREADS)
int cells[CELLS];
void *work(void *argument) {
    long begin = (long)argument * SLICE;
    for (long i = begin - (BROKEN && begin > 0); i < begin + SLICE; i++)
        cells[i] = i;
    return NULL;
}
int main(void) {
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
END
}

programs=()
while (($# > 0)) && [[ $1 != -- ]]; do
  programs+=("$1")
  shift
done
((${#programs[@]} > 0)) || programs=(counter input_count arguments variables slices)

wrong_verdicts=(FALSE TRUE) wrong=0
for program in "${programs[@]}"; do
  { write_head && "write_$program"; } >"$program.c"
  [[ -z ${KEEP:-} ]] || cp "$program.c" "$KEEP"
  for broken in 0 1; do
    "$FACET" verify --json run.json --timeout "${TIMEOUT:-3}" -D "BROKEN=$broken" "${@:2}" \
      "$program.c" >verdict || (($? == 10 || $? == 20))
    verdict=$(tail -n 1 verdict)
    printf '%-12s BROKEN=%d %6.2f s  %s\n' "$program" "$broken" "$(jq .cpu_s run.json)" "$verdict"
    [[ $verdict != "${wrong_verdicts[broken]}"* ]] || wrong=1
  done
done
((wrong == 0))
