#!/usr/bin/env bash
# An installed facet finds its compiler and its MPI module below its own prefix.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

cmake --install "$(dirname "$FACET")" --prefix "$PWD/a prefix" >/dev/null
FACET="$PWD/a prefix/bin/facet"
exits 10 launch 2 verify "$EXAMPLES/philosophers.c"
verdict_is "FALSE(no-deadlock)"

# shellcheck source=scripts/completion.bash
source "a prefix/share/bash-completion/completions/facet"
COMP_WORDS=(facet verify --wit) COMP_CWORD=2
_facet "$FACET"
[[ ${COMPREPLY[*]} == --witness ]] || fail "--wit is completed to ${COMPREPLY[*]}"
