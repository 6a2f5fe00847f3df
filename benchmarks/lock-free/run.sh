#!/bin/bash
# Proves each program in this folder, then finds its planted bug, and prints the seconds for both.
# Usage: benchmarks/lock-free/run.sh [FACET [OPTION...]]
set -euo pipefail
here=$(dirname "$0")
facet=${1:-$here/../../build/facet}
TIMEFORMAT='%R s (%U s of CPU)'
status=0

# Usage: measure VERDICT ARGUMENT...
measure() {
    local expected=$1 report
    shift
    report=$({ time "$facet" verify --timeout 10 "$@" || true; } 2>&1 | tail -n 2 | paste -sd ' ')
    echo "    $report"
    [[ $report == "$expected"* ]] || status=1
}

for program in "$here"/*.c; do
    basename "$program"
    measure TRUE "${@:2}" "$program"
    measure FALSE "${@:2}" -DBUG "$program"
done
exit "$status"
