#!/bin/bash
# Sets engine=explore beside SPIN on the filter lock: states, memory, and time from source to verdict
# on one core. prune=none stores a state after every step, which is nearest to what SPIN does.
# Needs spin, gcc and jq.
# Usage: benchmarks/spin/compare.sh [FACET [THREADS]]
set -euo pipefail
here=$(realpath "$(dirname "$0")")
facet=$(realpath "${1:-$here/../../build/facet}")
threads=${2:-4}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
TIMEFORMAT='%R s from source to verdict (%U s user, %S s system)'

for prune in persistent none; do
    echo "facet, prune=$prune"
    time "$facet" verify --workers 1 --strategy "engine=explore,goal=proof,prune=$prune" \
        --property unreach-call --json result.json "-DTHREADS=$threads" "$here/filter_lock.c" |
        tail -n 1
    jq -r '.workers[0].searches[0] | .cpu_s as $seconds | .counters |
        "\(.states) states, \(.state_bytes / .states | round) bytes each, " +
        "\(.states / $seconds | round) for each second of CPU"' result.json
done

echo "SPIN"
cp "$here/filter_lock.pml" .
time {
    spin "-DTHREADS=$threads" -a filter_lock.pml
    gcc -O2 -w -DSAFETY -DNOFAIR -o pan pan.c
    ./pan -m1000000 -w22 | grep -E 'errors|states, stored|usage for states|rate|too small'
}
