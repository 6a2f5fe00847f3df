#!/usr/bin/env bash
# Formulas, what they see of a run, their errors, and certificates of termination.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
PROGRAMS=$ROOT/tests/programs/liveness

ask() { echo "CHECK( init(main()), LTL( $1 ) )" >formula.prp; }

# decides STATUS FORMULA BODY [OPTION...]
decides() {
  ask "$2"
  cat >program.c <<END
#include <pthread.h>
#include <stdlib.h>
void __VERIFIER_assume(int), __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);
int __VERIFIER_nondet_int(void);
int a, b = 7, cells[3], *pointer = &b;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
void *set(void *unused) { a = 1; return 0; }
int main(void) { pthread_t thread; $3 }
END
  exits "$1" "$FACET" verify --property formula.prp program.c "${@:4}"
}

# Every write is seen, and so is the state before the first.
decides 10 'G"a == 0"' 'a = 1; a = 0;'
decides 10 'G"a == 0"' '__VERIFIER_atomic_begin(); a = 1; a = 0; __VERIFIER_atomic_end();'
decides 0 '"b == 7" && F"b == 8"' 'b = 8; b = 9;'
decides 0 '"a == 0" U ("a == 1" && "b == 7")' 'a = 1; b = 0;'
decides 0 'F"*pointer == cells[1] + 1"' 'cells[1] = 2; b = 3; b = 0;'

# A run that ends or deadlocks keeps its last state, and one that an assumption cuts is none.
decides 0 'FG"a == 2"' 'a = 1; a = 2;'
decides 10 'F"a == 1"' 'if (__VERIFIER_nondet_int()) abort(); a = 1;'
decides 10 'F"a == 1"' 'pthread_mutex_lock(&mutex); pthread_mutex_lock(&mutex); a = 1;'
decides 0 'F"a == 1"' '__VERIFIER_assume(__VERIFIER_nondet_int()); a = 1;'
decides 0 '"a == 0" W "b == 0"' 'for (;;) {}'
decides 10 '"a == 0" U "b == 0"' 'for (;;) {}'

# Undefined behaviour does not mend a formula that is broken, nor break one.
decides 20 'G"a < 3"' 'for (;; a++) cells[a] = 1;'
decides 20 'G"a == 0"' 'a = 1; pointer = 0; *pointer = 1;'
decides 20 'X"a == 0"' 'a = 1; a = 0; b /= a;'
decides 20 'G"a == 0"' 'pointer = malloc(1); free(pointer); a = 1; free(pointer);'
decides 20 'G"a < 3"' 'for (;; a++) cells[a] = 1;' --justice 'b == 0' --compassion 'b == 7; a == 9'
decides 0 'G"a < 4"' 'for (;; a++) cells[a] = 1;'
decides 0 'GF"a == 9"' 'for (;; a++) cells[a] = 1;' --justice 'b == 7'
decides 0 'G"a >= 0"' 'a = __VERIFIER_nondet_int(); __VERIFIER_assume(a >= 0); cells[a] = 1;'

decides 10 'F"a == 1"' 'pthread_create(&thread, 0, set, 0); for (;;) {}'
decides 0 'F"a == 1"' 'pthread_create(&thread, 0, set, 0); for (;;) {}' --fairness weak

# X steps from write to write of a global that the property reads, whatever is written.
decides 0 'X"a == 1"' 'b = 0; a = 1;'
decides 10 'X"a == 1"' 'a = a; a = 1;'
decides 0 'XXX"a == 2"' 'a = 1; a = 2;'
decides 0 'X"cells[1] == 0" && XX"cells[1] == 1"' 'cells[0] = 1; cells[1] = 1;'
decides 0 'X"a == 1"' 'b = 0; a = 1;' --justice 'b == 0'
decides 0 'GF true' 'for (;;) {}'
decides 10 'F false' ''
decides 0 'false' '__VERIFIER_assume(0);'

ask 'G("a == 0" &&)'
refuses "formula.prp:1:40: expected an atom" verify --property formula.prp program.c
ask 'G X'
refuses "formula.prp:1:30: expected an atom" verify --property formula.prp program.c
ask 'G"a == 0'
refuses "formula.prp:1:29: the atom has no closing quote" verify --property formula.prp program.c
ask 'G"a == absent"'
refuses "formula.prp:1:34: error: use of undeclared identifier 'absent'" verify --property formula.prp program.c
ask 'G"a++ == 0"'
refuses "formula.prp:1:29: an atom must be an expression" verify --property formula.prp program.c
refuses "expected two C expressions" verify --property termination --compassion a program.c
refuses "no thread starts in 'absent'" verify --property thread-termination:absent program.c

# proves ARGUMENT...: the certificate passes, and does not without its rules.
proves() {
  exits 0 "$FACET" verify --certificate proof.json "$@"
  grep "ranking function" out >functions || fail "no ranking function is shown"
  exits 0 "$FACET" check --certificate proof.json "$@"
  jq '(.. | objects | select(has("rules")) | .rules) = []' proof.json >altered.json
  exits 20 "$FACET" check --certificate altered.json "$@"
}

proves --property "$EXAMPLES/lock_rule.prp" "$EXAMPLES/lock_rule.c"
proves --property termination -DSTEP=1 "$PROGRAMS/recursion.c"
proves --property termination '-DTHREADS=__VERIFIER_nondet_int()' "$PROGRAMS/shared_work.c"
proves --property termination -DPULL=1 "$PROGRAMS/phases.c"
grep -q thrust functions || fail "the program's own names are not used"

# alters FILTER STRATEGY ARGUMENT...: the certificate passes, and does not after the filter.
alters() {
  exits 0 "$FACET" verify --certificate proof.json --strategy "${@:2}"
  cp out proved
  exits 0 "$FACET" check --certificate proof.json "${@:3}"
  jq "$1" proof.json >altered.json
  exits 20 "$FACET" check --certificate altered.json "${@:3}"
}

AGREED=("threads=agreed,track=few" --property thread-termination:drain
  "$PROGRAMS/../termination/others_need_exception.c")
alters '(.. | objects | select(has("exceptions")) | .exceptions) = []' "${AGREED[@]}"
says proved "no other thread raises x, except at"
alters '(.. | objects | select(has("agreement")) | .agreement) = []' "${AGREED[@]}"
alters '(.. | objects | select(has("rules")) | .rules) = []' threads=together \
  --property termination -DTYPE=uint8_t "$PROGRAMS/../termination/shift_out.c"
alters '(.. | objects | select(has("unions")) | .unions) |= .[1:]' \
  threads=paired --property termination "$PROGRAMS/../termination/same_sums.c"
says proved "ranking function n - i"

exits 10 "$FACET" verify --property termination -DPULL=0 "$PROGRAMS/phases.c"
says out "again and again"
says out "Each round starts with"
