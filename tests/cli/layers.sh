#!/usr/bin/env bash
# Includes point one way: coordinator -> worker -> portfolio, cluster -> shared.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

# forbid PATTERN FOLDER...
forbid() {
  ! (cd "$ROOT" && grep -rnE "^#include [\"<]($1)" "${@:2}") || fail "an include points the wrong way"
}

forbid 'tests/|benchmarks/|\.\./' coordinator worker portfolio cluster shared
forbid 'coordinator/' worker portfolio cluster shared
forbid 'worker/' portfolio cluster shared
forbid 'portfolio/' cluster shared
forbid 'cluster/' portfolio shared
forbid 'mpi\.h|hwloc' coordinator worker portfolio shared
