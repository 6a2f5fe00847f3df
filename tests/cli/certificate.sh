#!/usr/bin/env bash
# A stored proof is accepted for its own program, and for no other.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

rejects() {
  exits 20 "$FACET" check --certificate "$@"
  verdict_is "UNKNOWN(certificate rejected"
}

# proves ENGINE ARGUMENT...: both commands say what the check trusts.
proves() {
  exits 0 "$FACET" verify --certificate proof.json --strategy "engine=$1" "${@:2}"
  says out "Certificate of engine=$1: facet check"
  exits 0 "$FACET" check --certificate proof.json "${@:2}"
  says out "Certificate of engine=$1: facet check"
  verdict_is TRUE
  jq '.parts = []' proof.json >altered.json
  rejects altered.json "${@:2}"
  jq '.parts[0] = {}' proof.json >altered.json
  [[ $1 == modular ]] || rejects altered.json "${@:2}"
}

proves modular "$EXAMPLES/guarded_test.bpl"
proves horn "$ROOT/tests/programs/certificates/turns.bpl" --property unreach-call
proves bisim "$EXAMPLES/sliding_window.bpl"
proves bisim "$EXAMPLES/circular_queue.c" --property "$EXAMPLES/circular_queue.prp" --fairness weak
proves termination "$ROOT/tests/programs/certificates/countdown.bpl" --property termination
proves graphs "$EXAMPLES/graphs/treiber_stack.dbp" --property termination
proves refine "$EXAMPLES/peterson.c"
proves explore "$EXAMPLES/peterson.c"
rejects proof.json --property unreach-call "$EXAMPLES/peterson.c"
proves refine "$EXAMPLES/array_sums.bpl"

# A pair or a triple that rests on less than it needs is not confirmed.
jq '.parts[0].claims |= map_values([[]])' proof.json >altered.json
rejects altered.json "$EXAMPLES/array_sums.bpl"
says out "Z3 does not confirm the claim"

exits 0 "$FACET" verify --verbose --strategy engine=refine "$EXAMPLES/array_sums.bpl"
grep -qF 'sum_into_x.i' out || fail "no invariant names a thread's local"

sed 's/y := y + A\[j\]/y := y + A[j + 1]/' "$EXAMPLES/array_sums.bpl" >broken.bpl
rejects proof.json broken.bpl

# Comments and positions are no part of the program.
{ echo "// moved down"; cat "$EXAMPLES/array_sums.bpl"; } >moved.bpl
exits 0 "$FACET" check --certificate proof.json moved.bpl

# With more workers than strategies, the proof comes in parts, and needs them all.
exits 0 "$FACET" verify --workers 3 --strategy engine=explore,goal=proof,prune=persistent \
  --certificate parts.json "$EXAMPLES/peterson.c"
holds parts.json '.parts | length >= 2'
exits 0 "$FACET" check --certificate parts.json "$EXAMPLES/peterson.c"
jq '.parts[1] = null' parts.json >altered.json
rejects altered.json "$EXAMPLES/peterson.c"

# By default, a proof that can only be checked by searching again gives way to one that need not be.
exits 0 "$FACET" verify --certificate default.json "$EXAMPLES/peterson.c"
holds default.json '.strategy | test("explore|modular") | not'
exits 0 "$FACET" check --certificate default.json "$EXAMPLES/peterson.c"

echo 'int main(void) { return 0; }' >trivial.c
exits 0 "$FACET" verify --certificate trivial.json trivial.c
exits 0 "$FACET" check --certificate trivial.json trivial.c
rejects trivial.json "$EXAMPLES/lost_update.c"

# Only a TRUE replaces the file.
cp proof.json before.json
exits 10 "$FACET" verify --certificate proof.json broken.bpl
says out "No certificate is written"
cmp proof.json before.json

head -c 50 proof.json >torn.json
jq '.version = 99' proof.json >later.json
refuses "torn.json:1: not a certificate" check --certificate torn.json moved.bpl
refuses "only version 1" check --certificate later.json moved.bpl
refuses "absent.json" check --certificate absent.json moved.bpl
refuses "needs --certificate" check moved.bpl
