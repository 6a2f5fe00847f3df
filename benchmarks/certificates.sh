#!/usr/bin/env bash
# Stores and checks a certificate for each task definition:
#
#     benchmarks/certificates.sh TASK.yml... [-- OPTIONS OF FACET VERIFY]
#
# PROPERTY (default unreach-call) and TIMEOUT (default 10) come from the environment. Each line has
# the task, the engine, the certificate's bytes, the processor seconds of the search and of the
# check, and the check's verdict. A task with no TRUE has only its verdict.
set -euo pipefail

facet=${FACET:-$(dirname "$0")/../build/facet}
common=(--property "${PROPERTY:-unreach-call}" --timeout "${TIMEOUT:-10}")
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
tasks=()
while (($# > 0)) && [[ $1 != -- ]]; do
  tasks+=("$1")
  shift
done

# Prints the processor seconds and the last line of a run of facet.
measure() {
  local TIMEFORMAT='%U %S'
  { time "$facet" "$@" "${common[@]}" --certificate "$scratch/proof.json" >"$scratch/out" 2>&1; } \
    2>"$scratch/time" || true
  echo "$(awk '{ print $1 + $2 }' "$scratch/time") $(tail -n 1 "$scratch/out")"
}

for task in "${tasks[@]}"; do
  read -r search_s verdict < <(measure verify "${@:2}" "$task")
  if [[ $verdict == TRUE ]]; then
    engine=$(jq --raw-output '.strategy // "simplifier" | split(",")[0]' "$scratch/proof.json")
    verdict="$engine $(stat --format %s "$scratch/proof.json") $search_s $(measure check "$task")"
  fi
  echo "$(basename "$task") $verdict"
done
