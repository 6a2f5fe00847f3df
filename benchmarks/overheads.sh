#!/usr/bin/env bash
# What the coordinator and its workers cost: benchmarks/overheads.sh [PART...]. Use a quiet machine.
# The parts are: trivial, stopping, waiting, sweep, resume, simulated.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../tests/support/cli.sh"

RUNS=${RUNS:-21}
echo 'int main(void) { return 0; }' >trivial.c

median() { jq --slurp 'sort | .[length / 2 | floor] * 10 | round / 10'; }

# Prints the command's wall time in milliseconds.
timed() {
  local begin=${EPOCHREALTIME//[.,]/}
  "$@" >/dev/null || (($? == 10 || $? == 20))
  jq -n "$((${EPOCHREALTIME//[.,]/} - begin)) / 1000"
}

repeat() { for _ in $(seq "$RUNS"); do "$@"; done; }

figure() {
  "$FACET" verify --json run.json "${@:2}" >/dev/null || (($? == 10))
  jq "$1" run.json
}

part_trivial() {
  echo "a trivial program: $(repeat timed "$FACET" verify trivial.c | median) ms," \
    "$(repeat figure '.peak_memory_bytes / 1e6' trivial.c | median) MB"
  echo "a small race: $(repeat timed "$FACET" verify "$EXAMPLES/lost_update.c" | median) ms;" \
    "in one process: $(repeat timed "$FACET" verify --in-process "$EXAMPLES/lost_update.c" | median) ms"
}

part_stopping() {
  local workers
  for workers in 2 8; do
    echo "from the verdict until $workers workers have stopped:" \
      "$(repeat figure '.stop_s * 1000' --workers "$workers" "$EXAMPLES/array_sums.bpl" | median) ms"
  done
}

# The total is the workers' and the coordinator's.
part_waiting() {
  "$FACET" verify --json run.json --timeout 10 "${ENDLESS[@]}" >/dev/null || (($? == 20))
  echo "the coordinator, over 10 s of search, with start-up and passing triples on:" \
    "$(jq '(.cpu_s - ([.workers[].cpu_s] | add)) / .wall_s * 100' run.json | median)% of a core"
}

part_sweep() {
  local sweep_ms
  sweep_ms=$(timed "$FACET" sweep --out overhead --workers 1 --repeats 200 trivial.c)
  echo "a sweep, for each task beyond its front end:" \
    "$(jq --slurp "($sweep_ms - (map(.front_end_s) | add) * 1000) / length" overhead/results.jsonl | median) ms"
}

# The rows are copies of a real one, under the keys that the sweep looks for.
part_resume() {
  local rows=100000
  "$FACET" sweep --out resumed trivial.c >/dev/null
  python3 - resumed/results.jsonl "$rows" <<'END'
import hashlib, json, sys
row = json.load(open(sys.argv[1]))
with open(sys.argv[1], "w") as journal:
    for repeat in range(int(sys.argv[2]) // 2):
        for name in "ab":
            identity = f"{row['task']}\ndefault\n{name}\n{repeat}".encode()
            row.update(key=hashlib.sha256(identity).hexdigest()[:32], configuration=name, repeat=repeat)
            print(json.dumps(row, separators=(",", ":")), file=journal)
END
  local study=(sweep --config a: --config b: trivial.c)
  "$FACET" "${study[@]}" --out settings >/dev/null
  cp settings/settings.json resumed/
  sync resumed/results.jsonl
  echo "resuming $rows rows: $(timed "$FACET" "${study[@]}" --out resumed --repeats $((rows / 2))) ms"
}

part_simulated() {
  cmake --build "$(dirname "$FACET")" --target simulate >/dev/null
  "$(dirname "$FACET")/simulate"
}

(($# > 0)) || set -- trivial stopping waiting sweep resume simulated
for part; do
  "part_$part"
done
