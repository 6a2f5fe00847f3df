#!/usr/bin/env bash
# Includes point one way (coordinator -> worker -> portfolio, cluster -> shared), and names are unique.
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

# Of two functions with one name in different libraries, the linker silently takes the first.
twice=$(nm --extern-only --defined-only "$(dirname "$FACET")"/libfacet_*.a |
  awk '$2 ~ /^[TDBR]$/ { print $3 }' | sort | uniq -d)
[[ -z $twice ]] || fail "defined twice: $twice"

# The checker of refinement proofs links nothing that searches, and no analysis that it would trust.
linked=$(ld --relocatable --trace --trace --undefined refinement_check --output checker.o \
  "$(dirname "$FACET")/libfacet_portfolio.a" | sed -n 's/.*)\(.*\)\.o$/\1/p' | sort)
allowed=$(cd "$ROOT/portfolio" && basename -a refine/{checker,model}/*.c refine/predicates/path.c \
  invariants/{effect,formula,instance,projection}.c reduction/{independence,order*}.c | sort)
[[ $linked == *checker.c* ]] || fail "the checker is not linked"
strangers=$(comm -23 <(echo "$linked") <(echo "$allowed"))
[[ -z $strangers ]] || fail "the checker links: $strangers"
