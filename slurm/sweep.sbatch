#!/usr/bin/env bash
# A sweep that requeues itself until every run has its row, and then writes the report.
#
#   sbatch [--ntasks N] slurm/sweep.sbatch FOLDER [OPTIONS] TASKS...
#   sbatch --array 0-9 slurm/sweep.sbatch FOLDER [OPTIONS] TASKS...
#
# The arguments after FOLDER are those of `facet sweep`. Element I of an array writes FOLDER/shard-I;
# to submit only some elements again, set FACET_SHARDS to the size of the whole array. FACET names
# the program.
#SBATCH --job-name=facet-sweep
#SBATCH --ntasks=16
#SBATCH --ntasks-per-core=1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
facet=${FACET:-$(command -v facet || echo build/facet)}
export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}

if (($# < 2)) || [[ $1 == -* ]]; then
  echo "usage: sbatch slurm/sweep.sbatch FOLDER [OPTIONS] TASKS..." >&2
  exit 2
fi
out=$1
shift
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  out+=/shard-$SLURM_ARRAY_TASK_ID
  set -- --shard "$SLURM_ARRAY_TASK_ID/${FACET_SHARDS:-$SLURM_ARRAY_TASK_COUNT}" "$@"
fi

count_rows() { if [[ -f $out/results.jsonl ]]; then wc -l <"$out/results.jsonl"; else echo 0; fi; }

# Slurm's warning comes to this shell, which can pass it on only if srun is in the background.
run_sweep() {
  local step
  srun --quiet "$facet" sweep --out "$out" "$@" &
  step=$!
  trap 'kill -USR1 "$step" 2>/dev/null || true' USR1
  while kill -0 "$step" 2>/dev/null; do
    wait "$step" || true # a signal ends the wait early
  done
  wait "$step"
}

rows_before=$(count_rows)
status=0
run_sweep "$@" || status=$?

if ((status == 0)); then
  [[ -n ${SLURM_ARRAY_TASK_ID:-} ]] || "$facet" report "$out"
elif ((status == 2)); then
  exit 2 # bad usage or a failed write, which another start would meet again
elif (($(count_rows) == rows_before)); then
  echo "No run ended in this job, so it is not requeued. Is --time longer than --timeout?" >&2
  exit "$status"
elif [[ $(scontrol show job "$SLURM_JOB_ID") == *JobState=RUNNING* ]]; then # not cancelled
  echo "Requeueing: the sweep stopped early, with status $status." >&2
  scontrol requeue "${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_}${SLURM_ARRAY_TASK_ID:-$SLURM_JOB_ID}"
else
  exit "$status"
fi
