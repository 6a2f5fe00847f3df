#!/usr/bin/env bash
# Holds every strategy to the brute-force oracle on many generated programs.
#
#     ninja -C build differential_test
#     benchmarks/soundness.sh build/differential_test [PROGRAMS]
#
# Each program, raw and simplified, goes to the next strategy of engine=refine. One in 25 also goes
# to the next strategy of every other engine. Each chunk prints its counts when it ends.
set -euo pipefail

readonly test=$1 programs=${2:-100000} chunk=5000
status=0

try() {
  "$test" --each 1 --no-proofs "$@" 2>&1 | grep -v '^\[' || status=1
}

for ((first = 0; first < programs; first += chunk)); do
  count=$((programs - first < chunk ? programs - first : chunk))
  echo "from seed $first:"
  try --strategy engine=refine --first "$first" --count "$count"
  for engine in explore modular horn bisim; do
    try --strategy "engine=$engine" --first "$first" --count $((count / 25)) --cpu-ms 100
  done
done
times
exit "$status"
