#!/usr/bin/env bash
# Inputs of many shapes at ten times the usual size, and at a quarter of that, each also with one
# planted bug: benchmarks/large_programs.sh [SHAPE...] [-- OPTION...].
# benchmarks/large_inputs.py writes them, and lists the shapes.
# Prints a table of CPU time and peak memory, and fails if a verdict is wrong.
# LIMIT is the CPU time for each run, in seconds.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../tests/support/cli.sh"

write_input=$ROOT/benchmarks/large_inputs.py
shapes=()
while (($# > 0)) && [[ $1 != -- ]]; do
  shapes+=("$1")
  shift
done
((${#shapes[@]} > 0)) || mapfile -t shapes < <("$write_input")
options=("${@:2}")
wrong=0

# cell RIGHT_STATUS ARGUMENT...: the arguments are those of large_inputs.py.
cell() {
  local status=0 arguments
  mapfile -t arguments < <("$write_input" "${@:2}")
  "$FACET" verify --json run.json --cpu-limit "${LIMIT:-15}" "${options[@]}" "${arguments[@]}" \
    >verdict || status=$?
  if ((status == $1)); then
    jq --join-output '" \(.cpu_s * 100 | round / 100) s, \(.peak_memory_bytes / 1e6 | round) MB |"' \
      run.json
  else
    printf ' %s |' "$(tail -n 1 verdict)"
    ((status == 20)) || wrong=1
  fi
}

echo '| Shape | Proved, a quarter | Proved | Bug found, a quarter | Bug found |'
echo '|---|---|---|---|---|'
for shape in "${shapes[@]}"; do
  printf '| %s |' "$shape"
  cell 0 "$shape" --share 4
  cell 0 "$shape"
  cell 10 "$shape" --share 4 --broken
  cell 10 "$shape" --broken
  echo
done
((wrong == 0))
