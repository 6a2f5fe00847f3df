#!/usr/bin/env bash
# Submits a sweep, stops it three times in different ways, and checks that each run has one row.
# Usage: slurm/local-cluster benchmarks/cluster/killed_sweep.sh OUT [OPTIONS] TASKS...
# OUT must be new. ROWS (default 500) runs end between two stops; RANKS (default 2) is the job's size.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
export FACET=${FACET:-$root/build/facet}
out=${1:?name a new folder for the results}
mkdir "$out"
touch "$out/results.jsonl"

submit() {
  job=$(sbatch --parsable --nodes 2 --ntasks "${RANKS:-2}" --output "$out/log" \
    "$root/slurm/sweep.sbatch" "$@")
}

is_queued() { [[ -n $(squeue --noheader --jobs "$job") ]]; }
count_rows() { wc -l <"$out/results.jsonl"; }

# Rows that were on their way at the last stop must not count, so it first waits for a new start.
wait_for_more_rows() {
  local restarts=$1 goal
  until [[ $(scontrol show job "$job") == *JobState=RUNNING*Restarts=$restarts* ]]; do
    is_queued || break
    sleep 0.2
  done
  goal=$(($(count_rows) + ${ROWS:-500}))
  while (($(count_rows) < goal)) && is_queued; do sleep 0.2; done
  is_queued || { echo "The job ended too early: see $out/log, or lower ROWS." >&2 && exit 1; }
}

submit "$@"
wait_for_more_rows 0
echo "After $(count_rows) rows: the warning of the time limit"
scancel --batch --signal USR1 "$job"

wait_for_more_rows 1
echo "After $(count_rows) rows: SIGKILL to all ranks"
scancel --signal KILL "$(squeue --noheader --steps --jobs "$job" --format %i | grep -v batch)"

wait_for_more_rows 2
echo "After $(count_rows) rows: the job is cancelled, and then submitted again"
scancel "$job"
while is_queued; do sleep 1; done
submit "$@"
while is_queued; do sleep 1; done

tail -n 30 "$out/log"
planned=$(sed -n 's/^[0-9]* of \([0-9]*\) runs.*/\1/p' "$out/log" | tail -n 1)
distinct=$(jq -c '[.task, .property, .configuration, .repeat]' "$out/results.jsonl" | sort -u | wc -l)
echo "$planned runs, $(count_rows) rows, $distinct of them distinct"
((planned == $(count_rows) && planned == distinct))
