#!/usr/bin/env bash
# A scaling study: every task with 1, 2, 4, ... workers, up to all of the job's, and then the report.
#
#   sbatch [--ntasks N] slurm/scaling.sbatch FOLDER [OPTIONS] TASKS...
#
# The arguments after FOLDER are those of `facet sweep`, such as --repeats 3. If the job runs out of
# time, the same command goes on where it stopped. FACET names the program.
#SBATCH --job-name=facet-scaling
#SBATCH --ntasks=16
#SBATCH --ntasks-per-core=1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=4:00:00
#SBATCH --signal=USR1@60
#SBATCH --exclusive
set -euo pipefail
facet=${FACET:-$(command -v facet || echo build/facet)}
export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}

if (($# < 2)) || [[ $1 == -* ]]; then
  echo "usage: sbatch slurm/scaling.sbatch FOLDER [OPTIONS] TASKS..." >&2
  exit 2
fi
out=$1
shift

configurations=()
for ((workers = 1; workers < SLURM_NTASKS; workers *= 2)); do
  configurations+=(--config "w$workers: --workers $workers")
done
configurations+=(--config "w$SLURM_NTASKS: --workers $SLURM_NTASKS")

srun --quiet "$facet" sweep --out "$out" "${configurations[@]}" "$@"
"$facet" report "$out"
