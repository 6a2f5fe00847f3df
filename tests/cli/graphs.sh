#!/usr/bin/env bash
# Graph-rewriting systems: certificates, pictures, and files as people save them or get them wrong.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
graphs=$EXAMPLES/graphs

for name in compute_server mutual_exclusion; do
  exits 0 "$FACET" verify --certificate proof.json "$graphs/$name.dbp"
  exits 0 "$FACET" check --certificate proof.json "$graphs/$name.dbp"
  exits 20 "$FACET" check --certificate proof.json "$graphs/${name}_broken.dbp"
  jq '.parts[0].graphs |= .[1:]' proof.json >damaged.json
  exits 20 "$FACET" check --certificate damaged.json "$graphs/$name.dbp"
done

# A rule that splits on a Boolean, which no counter is.
exits 0 "$FACET" verify --certificate proof.json "$graphs/compute_server.dbp"
jq '.parts[0].rules = [{split: [1, 1, 1, 1, 1, 0, 0, 0, 1]}]' proof.json >damaged.json
"$FACET" check --certificate damaged.json "$graphs/compute_server.dbp" >verdict.txt || true
says verdict.txt 'certificate rejected: the ranking functions'

exits 0 "$FACET" draw --out pictures "$graphs/treiber_stack_broken.dbp"
says pictures/invariant.dot 'label="graph 0"'
grep -q 'compare-and-swap succeeds' pictures/counters.dot || fail "the counter system lacks a rule"
grep -q 'in the loop' pictures/counterexample.dot || fail "the counterexample has no loop"

{ printf '\xEF\xBB\xBF' && sed 's/$/\r/; s/^init/INIT/' "$graphs/mutual_exclusion.dbp"; } >"as saved.DBP"
exits 0 "$FACET" verify "as saved.DBP"

printf 'init node (a, A)\ntransition "t" pre node (a, A) post\n ==> a -> b <==\n' >bad.dbp
refuses "bad.dbp:3:11: 'post' has no node 'b'" verify bad.dbp
printf 'init (a, A) -> (b B)\n' >bad.dbp
refuses "bad.dbp:1:19: expected ',', but found 'B'" verify bad.dbp
refuses "has only the properties" verify --property no-overflow "$graphs/treiber_stack.dbp"
