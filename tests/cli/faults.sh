#!/usr/bin/env bash
# A search or a worker that fails costs its own work, and no more.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

has_replaced() { [[ -n $(searches "$PID") && $(searches "$PID") != "$1" ]]; }

# disturb SIGNAL: sends it to the only search, and waits for the next.
disturb() {
  local search
  eventually has_searches "$PID" 1
  search=$(searches "$PID")
  kill -"$1" "$search"
  eventually has_replaced "$search"
}

start verify --workers 1 --json run.json --strategy engine=explore,goal=bugs,prune=persistent,order=seq \
  "$EXAMPLES/array_sums.bpl"
disturb KILL
disturb STOP
kill -TERM "$PID"
ends_with 20
holds run.json '[.workers[0].searches[].ending] == ["a process was killed", "a search was frozen", "stopped"]'

# A crash would happen again, so that strategy is not dealt again.
ulimit -c 0
start verify --workers 1 --strategy engine=explore,goal=bugs,prune=persistent,order=seq "$EXAMPLES/array_sums.bpl"
eventually has_searches "$PID" 1
kill -ABRT "$(searches "$PID")"
ends_with 20
verdict_is "UNKNOWN(internal error: a search died (Aborted))"

for signal in KILL STOP; do
  start verify --workers 2 --json run.json "${ENDLESS[@]}"
  eventually has_searches "$PID" 2
  family=$(descendants "$PID")
  kill -"$signal" "$(pgrep -P "$PID" | head -n 1)"
  eventually grep -q "going on without it" err
  kill -TERM "$PID"
  ends_with 20
  holds run.json '[.workers[].lost] | sort == [null, true]'
  eventually are_gone "$family"
done

# The states of this program never end, so a search that lists them outgrows any limit.
cat >counter.bpl <<'END'
var x, y: int;
procedure count() modifies x, y; { while (*) { x := x + 1; y := y + 2; } }
procedure ULTIMATE.start() modifies x, y; {
  x := 0; y := 0;
  fork 1 count(); fork 2 count(); join 1; join 2;
  assert y == 2 * x;
}
END
exits 20 "$FACET" verify --workers 1 --memory 1M --strategy engine=explore,goal=proof counter.bpl
verdict_is "UNKNOWN(out of memory)"
says out "--memory"
SLURM_MEM_PER_CPU=1 SLURM_CPUS_ON_NODE=2 exits 20 "$FACET" verify --workers 1 --timeout 60 \
  --strategy engine=explore,goal=proof counter.bpl
verdict_is "UNKNOWN(out of memory)"
