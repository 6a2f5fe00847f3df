# shellcheck shell=bash
# Sourced by each test in tests/cli. The test runs in an empty folder, and ends at its first failure.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
EXAMPLES=$ROOT/examples
FACET=${FACET:-$ROOT/build/facet}
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
cd "$SCRATCH"

# Arguments for two searches that never end: one only looks for bugs, and the other only unrolls.
# shellcheck disable=SC2034
ENDLESS=(--strategy 'engine=explore,goal=bugs'
  --strategy 'engine=refine,order=seq,commute=none,sleep=none,predicates=strongest'
  --property unreach-call "$EXAMPLES/array_sums.c")

fail() {
  echo "line ${BASH_LINENO[-2]}: $*"
  tail -n 20 out err 2>/dev/null
  exit 1
}

# exits STATUS COMMAND...: runs the command, with its output in the files `out` and `err`.
exits() {
  local expected=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  ((status == expected)) || fail "status $status, not $expected: $*"
  ! grep -qE "${SIGNS_OF_A_CRASH:-Sanitizer}" err || fail "something crashed: $*"
}

verdict_is() { [[ $(tail -n 1 out) == "$1"* ]] || fail "the verdict is not $1"; }

# says FILE TEXT: exactly one line of the file holds the text.
says() { (($(grep -cF -- "$2" "$1") == 1)) || fail "$1 does not say once: $2"; }

# refuses TEXT ARGUMENT...: facet gives status 2 and that cause, and no verdict.
refuses() {
  exits 2 "$FACET" "${@:2}"
  says err "$1"
  ! grep -qE '^(TRUE|FALSE|UNKNOWN)' out || fail "a verdict after bad input"
}

# holds FILE FILTER: jq's filter is true of the file; of a journal, as an array of its rows.
holds() {
  local how=()
  [[ $1 != *.jsonl ]] || how=(--slurp)
  jq --exit-status "${how[@]}" "$2" "$1" >/dev/null || fail "$1 fails $2: $(head -c 3000 "$1")"
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
  local deadline=$((SECONDS + 60))
  while ((SECONDS < deadline)); do
    "$@" && return
    sleep 0.05
  done
  fail "never true: $*"
}

# launch RANKS ARGUMENT...: facet under mpirun. Open MPI does not free all its memory.
launch() {
  ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe -n "$1" "$FACET" "${@:2}"
}

descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

# searches PID: the processes of a lone run's searches. Unlike the clerk, they lead no group.
searches() {
  local worker
  for worker in $(pgrep -P "$1"); do
    ps -o pid=,pgid= --ppid "$worker" | awk '$1 != $2 { print $1 }' || true
  done
}

has_searches() { (($(searches "$1" | wc -l) >= $2)); }

# A zombie holds nothing, and waits only for init.
are_gone() { ! ps -o stat= -p "$(tr '\n' ' ' <<<"$1" | xargs)" | grep -qv '^Z'; }

# start ARGUMENT...: facet in the background, with its process in PID. It is ended with the test.
start() {
  "$FACET" "$@" >out 2>err &
  PID=$!
  trap 'kill -KILL $(jobs -p) 2>/dev/null || true; rm -rf "$SCRATCH"' EXIT
}

ends_with() {
  local status=0
  wait "$PID" || status=$?
  ((status == $1)) || fail "status $status, not $1"
}

# task NAME PROGRAM PROPERTY VERDICT: writes the task definition tasks/NAME.yml for an example.
task() {
  mkdir -p tasks
  echo 'CHECK( init(main()), LTL(G ! call(reach_error())) )' >unreach-call.prp
  echo 'CHECK( init(main()), LTL(G ! data-race) )' >no-data-race.prp
  cp "$EXAMPLES/$2" tasks/
  cat >"tasks/$1.yml" <<END
format_version: '2.0'
input_files: '$2'
properties:
  - property_file: ../$3.prp
    expected_verdict: $4
options:
  language: C
  data_model: LP64
END
}
