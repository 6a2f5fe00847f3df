#!/usr/bin/env bash
# Times facet report on 100,000 rows: those of a real sweep, copied under other names with scattered
# times, as 20,000 tasks in five configurations. The page stays in OUT, to be tried in a browser.
# Usage: benchmarks/cluster/large_report.sh SWEEP OUT
set -euo pipefail
facet=${FACET:-$(dirname "$0")/../../build/facet}
sweep=${1:?name the folder of a sweep}
out=${2:?name a new folder}
mkdir "$out"

jq -n '{configurations: [1, 2, 4, 8, 16] | map({name: "w\(.)", group_size: .})}' >"$out/settings.json"
jq --slurp -c '
  . as $rows | range(100000) as $i | ($i / 5 | floor) as $task | pow(2; $i % 5) as $workers
  | ((($task | sin) * 2 + ($i * $i | sin) / 2 | exp) / ($workers | sqrt)) as $factor
  | $rows[$task % ($rows | length)]
  | .key = "\($i)" | .task += "-\($task)" | .configuration = "w\($workers)" | .repeat = 0
  | .wall_s *= $factor | .cpu_s *= $factor * $workers
' "$sweep/results.jsonl" >"$out/results.jsonl"

time "$facet" report "$out" >/dev/null
du -h "$out/results.jsonl" "$out/report.html"
