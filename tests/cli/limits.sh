#!/usr/bin/env bash
# Input past a limit of docs/limits.md is refused with its place, in little time and memory.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
ulimit -t 60

# times COUNT TEXT
times() { awk -v count="$1" -v text="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'; }

# too_much FILE CAUSE [ARGUMENT...]: the file is made from standard input, and is the last argument.
too_much() {
  cat >"$1"
  (($# > 2)) || set -- "$@" verify --workers 1 --memory 2G
  refuses "$2" "${@:3}" "$1"
  grep -qF "$1:" err || fail "the message does not name $1"
}

truncate -s 65M large.bpl
refuses "larger than 64 MB" verify large.bpl

{ echo 'axiom'; times 100000 '('; } | too_much deep.bpl "nested too deeply"
{ echo 'procedure p() {'; times 8000000 '/**/'; } | too_much tokens.bpl "more than 8000000 tokens"
{ echo 'int main(void) { return'; times 100000 '('; } | too_much deep.c "nesting level exceeded"

{ echo 'init node (a, A)'; times 100000 '*'; } | too_much stars.dbp "at most 4 stars"
{ echo init; seq -f 'node (a%.0f, A)' 100000; } | too_much nodes.dbp "at most 500 nodes"

formula() { echo "CHECK( init(main()), LTL( $(times 100000 "$1") \"x\" ) )"; }
formula '!' | too_much deep.prp "nested too deeply" verify "$EXAMPLES/lock_rule.c" --property
formula '"x" && ' | too_much long.prp "more than 63" verify "$EXAMPLES/lock_rule.c" --property

times 100000 '#' | too_much large.yml "at most 64 kB"
times 10000 '[' | too_much deep.yml "nested too deeply"
{ echo -n 'input_files: '; times 20000 'x*/'; } | too_much pattern.yml "no such input file"
times 100000 'x*/' | too_much pattern.set "at most 1024 bytes" sweep --out results
times 100000 '[' | too_much deep.json "depth" check "$EXAMPLES/array_sums.bpl" --certificate
