#!/usr/bin/env bash
# From 1 to 16 workers, on the tasks that one worker solves in more than 1 s of CPU time.
# Usage: benchmarks/cluster/scaling.sh OUT TASKS...
# Each worker gets LIMIT (default 10) seconds of CPU time, so it also runs on fewer than 16 cores.
# There, the busiest worker's CPU time stands in for wall time. MOST (default 40) caps the tasks.
set -euo pipefail
facet=${FACET:-$(dirname "$0")/../../build/facet}
out=${1:?name a folder for the results}
limit=${LIMIT:-10}

# SURVEY may name a finished sweep with one worker for each run, to spare this one.
survey=${SURVEY:-$out/survey}
[[ -n ${SURVEY:-} ]] || "$facet" sweep --out "$survey" --cpu-limit "$limit" "${@:2}"
hard=$(jq --slurp --argjson most "${MOST:-40}" \
  'map(select(.status == "right" and .cpu_s > 1)) | sort_by(.key)[:$most]' "$survey/results.jsonl")
[[ $hard != '[]' ]] || { echo "No solved task needs more than 1 s." >&2 && exit 1; }

configurations=()
for workers in 1 2 4 8 16; do
  seconds=$(jq -n --argjson limit "$limit" "$workers * \$limit")
  configurations+=(--config "w$workers: --workers $workers --cpu-limit $seconds")
done
for property in $(jq -r 'map(.property) | unique[]' <<<"$hard"); do
  mapfile -t tasks < <(jq -r --arg property "$property" \
    '.[] | select(.property == $property).task' <<<"$hard")
  "$facet" sweep --out "$out/study" --property "$property" "${configurations[@]}" "${tasks[@]}"
done
"$facet" report "$out/study"

echo "Speed-up in the busiest worker's CPU time (geometric mean over tasks solved at every size):"
jq --slurp -r '
  map(select(.status == "right")) | group_by([.task, .property]) | map(select(length == 5))
  | map(sort_by(.workers | length) | map([.workers[].cpu_s] | max) | .[0] as $alone | map($alone / . | log))
  | transpose | to_entries[]
  | "\(pow(2; .key)) workers: \(.value | add / length | exp * 100 | round / 100) over \(.value | length) tasks"
' "$out/study/results.jsonl"
