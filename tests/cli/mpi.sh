#!/usr/bin/env bash
# Real mpirun jobs give the verdicts of a lone run, and report bad input once.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

for ranks in 1 2 8; do
  exits 0 launch "$ranks" verify --json run.json "$EXAMPLES/array_sums.bpl"
  says out TRUE
  holds run.json ".workers | length == $ranks and all(.cpus | length > 0)"
  exits 10 launch "$ranks" verify --property no-data-race "$EXAMPLES/lost_update.c"
  says out "FALSE(no-data-race)"
  verdict_is "FALSE(no-data-race)"
done

unrolling=(verify --cpu-limit 2 --json run.json "$EXAMPLES/array_sums.bpl"
  --strategy 'engine=refine,order=seq,commute=none,sleep=none')
exits 20 launch 3 "${unrolling[@]}"
verdict_is "UNKNOWN(timeout)"
holds run.json 'any(.workers[]; .triples_sent > 0) and any(.workers[]; .triples_received > 0)'
exits 20 launch 3 "${unrolling[@]}" --no-share
holds run.json 'all(.workers[]; .triples_sent == 0 and .triples_received == 0)'

exits 2 launch 3 verify --fast "$EXAMPLES/lost_update.c"
says err "unknown option --fast"
exits 2 launch 3 verify missing.c
says err "missing.c"
exits 0 launch 3 --version
says out "facet 0."

task race lost_update.c no-data-race false
task lost lost_update.c unreach-call false
task sums array_sums.c unreach-call true
exits 0 launch 4 sweep --out results --group-size 2 tasks
holds results/results.jsonl 'length == 3 and all(.status == "right" and (.workers | length >= 2))'

# A frozen rank cannot take part in MPI's shutdown, but the verdict and its status still come.
ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe -n 2 \
  "$FACET" verify --cpu-limit 4 "${ENDLESS[@]}" >out 2>err &
PID=$!
second_rank_searches() {
  for rank in $(pgrep -P "$PID"); do
    grep -qszx OMPI_COMM_WORLD_RANK=1 "/proc/$rank/environ" && has_searches "$rank" 1 && return
  done
  return 1
}
eventually second_rank_searches
family=$(descendants "$PID")
kill -STOP "$rank"
ends_with 20
verdict_is "UNKNOWN(timeout)"
says err "is silent"
eventually are_gone "$family"
