#!/usr/bin/env bash
# Liveness beside other properties: each is verified, a FALSE is named, and TRUE needs all.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

cat >program.c <<'END'
#include <pthread.h>
int __VERIFIER_nondet_int(void);
TYPE done;
int rounds;
void *work(void *unused) { while (rounds > 0) rounds -= STEP; done = 1; return 0; }
int main(void) {
  pthread_t thread;
  rounds = __VERIFIER_nondet_int();
  pthread_create(&thread, 0, work, 0);
  int seen = done;
  pthread_join(thread, 0);
  return seen;
}
END
BOTH=(--property termination --property no-data-race program.c)
GOOD=('-DTYPE=_Atomic int' -DSTEP=1)

exits 0 "$FACET" verify "${BOTH[@]}" "${GOOD[@]}" --json run.json --certificate proof.json
says out ": ranking function"
says out "no data race"
[[ $(jq -c '[.questions[] | .property, .verdict]' run.json) == '["no-data-race","TRUE","termination","TRUE"]' ]] ||
  fail "--json does not list the questions"
exits 0 "$FACET" check --certificate proof.json "${BOTH[@]}" "${GOOD[@]}"
jq '.further = []' proof.json >half.json
exits 20 "$FACET" check --certificate half.json "${BOTH[@]}" "${GOOD[@]}"

exits 10 "$FACET" verify "${BOTH[@]}" -DTYPE=int -DSTEP=1
verdict_is "FALSE(no-data-race)"
exits 10 "$FACET" verify "${BOTH[@]}" '-DTYPE=_Atomic int' -DSTEP=0
verdict_is "FALSE(termination)"
exits 10 "$FACET" verify "${BOTH[@]}" '-DTYPE=_Atomic int' -DSTEP=0 --in-process
exits 20 "$FACET" verify "${BOTH[@]}" -DTYPE=int -DSTEP=1 --strategy engine=termination
says out "termination: TRUE"

# Each formula is a question, and a fault in the last one is found before any search.
printf 'CHECK( init(main()), LTL( %s ) )\n' 'F end' 'F"done"' 'G"!done"' >all.prp
exits 10 "$FACET" verify --property all.prp program.c "${GOOD[@]}"
says out "all.prp:2: TRUE"
says out "all.prp:3: FALSE(ltl)"
exits 0 "$FACET" sweep --out results --property all.prp program.c "${GOOD[@]}"
[[ $(jq -r .verdict results/results.jsonl) == "FALSE(ltl)" ]] || fail "the sweep has another verdict"
echo 'CHECK( init(main()), LTL( G"absent" ) )' >>all.prp
refuses "all.prp:4:" verify --property all.prp program.c "${GOOD[@]}"

# A question that no search can finish gives way to the next.
cat >hard.c <<'END'
#include <assert.h>
unsigned long __VERIFIER_nondet_ulong(void);
int main(void) {
  unsigned long mixed = 1;
  while (__VERIFIER_nondet_ulong()) {}
  for (;;) {
    mixed = mixed * 6364136223846793005UL + 1442695040888963407UL;
    assert(mixed != 42);
  }
}
END
exits 10 "$FACET" verify --property unreach-call --property termination hard.c
verdict_is "FALSE(termination)"
says out "unreach-call: not decided"
