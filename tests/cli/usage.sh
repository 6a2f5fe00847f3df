#!/usr/bin/env bash
# Help, and bad usage or input: status 2 and its cause, once.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

exits 0 "$FACET" --version
says out "facet 0."
exits 0 "$FACET" --help
says out "facet verify [OPTIONS]"
for command in verify check sweep strategies; do
  exits 0 "$FACET" "$command" --help
  says out "--help"
done

exits 0 "$FACET" help draw
says out "facet draw --out"

good=$EXAMPLES/lost_update.c
refuses "no command"
refuses "unknown command 'prove'" prove "$good"
refuses "no input" verify
refuses "unknown option --fast" verify --fast "$good"
refuses "unknown option --out" verify --out results "$good"
refuses "--timeout needs a value" verify "$good" --timeout
refuses "--timeout takes" verify --timeout -1 "$good"
refuses "--timeout takes" verify --timeout nan "$good"
refuses "--workers takes" verify --workers 0 "$good"
refuses "--workers takes" verify --workers 5000 "$good"
refuses "--memory takes" verify --memory 12 "$good"
refuses "--data-model takes ILP32|LP64" verify --data-model LLP64 "$good"
refuses "no such engine" verify --strategy engine=magic "$good"
refuses "order cannot be 'best'" verify --strategy engine=refine,order=best "$good"
refuses "from 1 to 1000 rounds" verify --strategy order=ratio:0:1 "$good"
refuses "unknown property 'fast'" verify --property fast "$good"
refuses "unknown argument" verify "$good" -- -fno-such-flag

: >empty.c
echo 'int main(void) { return }' >broken.c
refuses "missing.c" verify missing.c
refuses "empty.c" verify empty.c
refuses "broken.c:1:" verify broken.c
refuses "write a file -x.c as ./-x.c" verify -- -x.c

# Other letter case gives the same result.
exits 10 "$FACET" verify --data-model=lp64 --memory 2gb --property No-Data-Race "$good"
verdict_is "FALSE(no-data-race)"
exits 0 "$FACET" verify -DORDERED "$EXAMPLES/philosophers.c"
