#!/usr/bin/env bash
# One hard task on many nodes: each of Slurm's tasks is one worker.
#
#   sbatch [--nodes N] [--ntasks N] slurm/verify.sbatch [OPTIONS] FILE...
#
# The arguments are those of `facet verify`. The verdict is the last line of the job's output, and
# any verdict counts as success. FACET names the program.
#SBATCH --job-name=facet-verify
#SBATCH --ntasks=64
#SBATCH --ntasks-per-core=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@60
set -euo pipefail
facet=${FACET:-$(command -v facet || echo build/facet)}
export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}

# To srun, the statuses of FALSE and UNKNOWN look like errors.
status=0
srun --quiet "$facet" verify "$@" 2>&1 | sed -u '/^srun: error: .* exit code [12]0$/d' || status=$?
case $status in
  0 | 10 | 20) exit 0 ;;
  *) exit "$status" ;;
esac
