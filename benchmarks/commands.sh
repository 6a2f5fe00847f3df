#!/usr/bin/env bash
# The wall time of every command on a small and a large input: alone, under mpirun, and under srun on
# a private cluster. Prints a table, and fails if a command does. Use a quiet machine.
# Usage: benchmarks/commands.sh [PATTERN], where only the rows that match the pattern are run.
# WORKERS is the number of workers or ranks (default: 2).
if [[ -z ${HAS_PRIVATE_CLUSTER:-} ]]; then
  HAS_PRIVATE_CLUSTER=1 exec "$(dirname "$0")/../slurm/local-cluster" "$0" "$@"
fi
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../tests/support/cli.sh"

WORKERS=${WORKERS:-2} PATTERN=${1:-}

alone() {
  case $1 in
  verify | sweep) "$FACET" "$1" --workers "$WORKERS" "${@:2}" ;;
  *) "$FACET" "$@" ;;
  esac
}

# Without the private cluster's choice of network, and without mpirun's pause after a FALSE.
under_mpirun() (
  unset "${!OMPI_MCA_@}"
  OMPI_MCA_odls_base_sigkill_timeout=0 launch "$WORKERS" "$@"
)

under_srun() { srun --mpi=pmix --nodes 2 --ntasks "$WORKERS" "$FACET" "$@"; }

# cells STATUS ARGUMENT...: a sweep must not find its own earlier results.
cells() {
  local launcher begin ms
  for launcher in alone under_mpirun under_srun; do
    rm -rf results
    begin=${EPOCHREALTIME//[.,]/}
    exits "$1" "$launcher" "${@:2}" </dev/null
    ms=$(((${EPOCHREALTIME//[.,]/} - begin) / 1000))
    printf ' %d.%03d |' $((ms / 1000)) $((ms % 1000))
  done
}

# row TITLE STATUS ARGUMENT...: runs with the small input, and then with the large one, after these.
row() {
  [[ $1 =~ $PATTERN ]] || return 0
  printf '| %s |' "$1"
  cells "${@:2}" "${small[@]}"
  cells "${@:2}" "${large[@]}"
  echo " $description |"
}

# inputs DESCRIPTION SHAPE SHARE [--broken]: the large one is that share of the shape's full size,
# and the small one is a 25th of the large one.
inputs() {
  description=$1
  mapfile -t small < <("$ROOT/benchmarks/large_inputs.py" "$2" --share $((25 * $3)) "${@:4}")
  mapfile -t large < <("$ROOT/benchmarks/large_inputs.py" "$2" --share "$3" "${@:4}")
}

verify_rows() {
  local property
  inputs '50,000 lines' functions 1
  row 'verify, C' 0 verify
  inputs '12,500 lines' functions 4 --broken
  row 'verify, C, with a bug' 10 verify
  row 'verify, C, with a witness' 10 verify --witness witness.yml
  inputs '1,000 variables and locks' locks 1
  for property in unreach-call no-data-race no-overflow no-deadlock; do
    row "verify, C, $property" 0 verify --property "$property"
  done
  inputs '1,000 blocks' blocks 1
  for property in valid-memsafety valid-memcleanup; do
    row "verify, C, $property" 0 verify --property "$property"
  done
  inputs '1,000 loops' loops 1
  row 'verify, C, termination' 0 verify
  inputs '1,000 variables' variables 1
  row 'verify, C, thread-termination' 0 verify --property thread-termination:work
  inputs '1,000 branches' requests 1
  row 'verify, C, LTL' 0 verify
  inputs '4,000 procedures' procedures 1
  row 'verify, Boogie' 0 verify
  row 'verify, Boogie, termination' 0 verify --property termination
  inputs '100 rules' pipeline 1
  row 'verify, .dbp' 0 verify
}

check_row() {
  inputs '100 threads' arguments 1
  small+=(--certificate small.json) large+=(--certificate large.json)
  exits 0 alone verify "${small[@]}"
  exits 0 alone verify "${large[@]}"
  row check 0 check
}

sweep_row() {
  description='200 runs' small=(--repeats 4) large=(--repeats 100)
  row sweep 0 sweep --out results tasks
}

# journal FOLDER ROWS: copies of a real row, under other names.
journal() {
  mkdir "$1"
  cp swept/settings.json "$1"
  jq --slurp -c "range($2) as \$i | .[0] | .key = \"\\(\$i)\" | .task += \"-\\(\$i)\"" \
    swept/results.jsonl >"$1/results.jsonl"
}

report_row() {
  exits 0 alone sweep --out swept tasks
  journal few 800
  journal many 20000
  description='20,000 rows' small=(few) large=(many)
  row report 0 report
}

task safe peterson.c unreach-call true
task racy lost_update.c no-data-race false
echo '| Seconds | Small: alone | mpirun | srun | Large: alone | mpirun | srun | The large input |'
echo '|---|---|---|---|---|---|---|---|'
verify_rows
check_row
sweep_row
report_row
