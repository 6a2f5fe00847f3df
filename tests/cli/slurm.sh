#!/usr/bin/env bash
# The job scripts, submitted to a real Slurm of two nodes.
if [[ ${1:-} != --in-cluster ]]; then
  exec "$(dirname "$0")/../../slurm/local-cluster" bash "$0" --in-cluster
fi
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
# Open MPI does not free all its memory, and the cluster preloads a library.
export FACET ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0

# submit SCRIPT [SBATCH OPTION...] -- ARGUMENT...: queues it on both nodes, with its number in JOB.
submit() {
  local script=$ROOT/slurm/$1.sbatch options=()
  shift
  while [[ $1 != -- ]]; do
    options+=("$1")
    shift
  done
  : >out
  JOB=$(sbatch --parsable --nodes 2 --ntasks 2 --open-mode append --output out "${options[@]}" \
    "$script" "${@:2}")
}

has_left_queue() { [[ -z $(squeue --noheader --jobs "$JOB") ]]; }

# ends_as STATE: of the job, or of every element of an array.
ends_as() {
  eventually has_left_queue
  [[ $(squeue --noheader --states all --jobs "$JOB" --format %T | sort -u) == "$1" ]] ||
    fail "the job did not end as $1"
}

has_rows() { [[ -f $1/results.jsonl ]] && (($(wc -l <"$1/results.jsonl") >= $2)); }

submit verify --ntasks 4 -- --json run.json --property no-data-race "$EXAMPLES/lost_update.c"
ends_as COMPLETED
verdict_is "FALSE(no-data-race)"
holds run.json '(.workers | length) == 4 and ([.workers[].host] | unique) == ["node1", "node2"]'

submit verify -- missing.c
ends_as FAILED
says out "missing.c"

task race lost_update.c no-data-race false
task lost lost_update.c unreach-call false
task again lost_update.c unreach-call false
submit sweep --array 0-1 -- 'my array' tasks
ends_as COMPLETED
exits 0 "$FACET" report --csv array.csv 'my array'/shard-*
(($(grep -c '"right"' array.csv) == 3)) || fail "the shards do not hold each task once"

submit scaling --ntasks 3 -- scaling tasks/race.yml
ends_as COMPLETED
holds scaling/results.jsonl \
  'map([.configuration, (.workers | length)]) | sort == [["w1", 1], ["w2", 2], ["w3", 3]]'
[[ -s scaling/report.html ]] || fail "the study has no report"

# Slurm's warning comes while the endless task still has seconds to go.
task 0-quick lost_update.c unreach-call false
task 1-endless array_sums.c unreach-call true
slow=(--strategy 'engine=explore,goal=bugs' tasks/0-quick.yml tasks/1-endless.yml)
submit sweep -- warned --timeout 8 "${slow[@]}"
eventually has_rows warned 1
scancel --batch --signal USR1 "$JOB"
ends_as COMPLETED
says out "Requeueing"
holds warned/results.jsonl 'map(.status) == ["right", "unknown"]'
[[ -s warned/report.html ]] || fail "the sweep has no report"

# A job that gets nowhere is not requeued for ever.
submit sweep -- stuck --strategy 'engine=explore,goal=bugs' tasks/1-endless.yml
eventually test -f stuck/settings.json
scancel --batch --signal USR1 "$JOB"
ends_as FAILED
says out "No run ended"

# A job that was cancelled stays so.
submit sweep -- cancelled "${slow[@]}"
eventually has_rows cancelled 1
scancel "$JOB"
ends_as CANCELLED
