# shellcheck shell=bash
# Made-up journals for the tests of facet report. Source cli.sh first.

# row FOLDER CONFIGURATION TASK STATUS VERDICT SECONDS [FIELDS]: appends a row. The task's folder is
# its category, and FIELDS is a JSON object that overrides the rest.
row() {
  mkdir -p "$1"
  jq -nc --arg configuration "$2" --arg task "$3" --arg status "$4" --arg verdict "$5" \
    --argjson time "$6" --argjson fields "${7:-null}" '
    {journal: 1, key: "\($configuration) \($task) \($fields.repeat)", $status, task: "/\($task)",
     property: "unreach-call", category: ($task | split("/")[0]), $configuration, repeat: 0, $verdict,
     wall_s: $time, cpu_s: (2 * $time), peak_memory_bytes: 5000000,
     winner: {strategy: "engine=explore,goal=bugs", cpu_s: $time}} + $fields + {workers: [{worker: 0}]}' \
    >>"$1/results.jsonl"
}

# shellcheck disable=SC2034
HOSTILE='=1+1 </script><!--<script><img src=x onerror="document.title=1">&amp;]]>, é'
