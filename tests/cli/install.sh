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

# Were the build folder's compiler used, this would change nothing.
printf '#!/bin/sh\necho "the installed one" >&2\nexit 1\n' >"a prefix/lib/facet/facet-clang"
refuses "the installed one" verify "$EXAMPLES/philosophers.c"
