#!/usr/bin/env bash
# What --json, --verbose and facet strategies say of the workers.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

exits 0 "$FACET" verify --workers 3 --json run.json --verbose "$EXAMPLES/array_sums.bpl"
says out "worker 2 on"
holds run.json '.verdict == "TRUE" and .wall_s > 0 and .cpu_s > 0 and .peak_memory_bytes > 1e6'
holds run.json '.winner.cpu_s > 0 and (.winner.strategy | startswith("engine=refine,"))'
holds run.json '.workers | length == 3 and all(.host != "" and .numa_node >= 0 and
  (.cpus | length > 0) and (.strategies | length > 0) and .triples_sent >= 0 and .triples_adopted >= 0)'

echo 'int main(void) { return 0; }' >trivial.c
exits 0 "$FACET" verify --json run.json trivial.c
holds run.json '.winner.strategy == "front end" and all(.workers[]; .strategies == [])'

# Workers stay inside the processors that we are given.
last_cpu=$(taskset -cp $$ | grep -oE '[0-9]+$')
exits 0 taskset -c "$last_cpu" "$FACET" verify --json run.json trivial.c
holds run.json "[.workers[].cpus] == [[$last_cpu]]"

export HWLOC_SYNTHETIC='pack:2 numa:2 core:4 pu:2'
exits 0 "$FACET" verify --workers 4 --json run.json trivial.c
holds run.json '[.workers[].numa_node] == [0, 1, 2, 3] and ([.workers[].cpus[]] | unique | length) == 32'

exits 0 "$FACET" strategies
says out "worker 15, NUMA node 3, CPUs [30,31]"
says out "refused: where nothing commutes"
exits 0 "$FACET" strategies --workers 64
[[ -z $(grep -o ': engine=.*' out | sort | uniq -d) ]] || fail "a strategy is dealt twice"
(($(grep -c '^  worker .*: engine=' out) == 64)) || fail "a worker is idle"
