#!/usr/bin/env bash
# An installed facet finds its MPI module below its own prefix, and its manual page and completion
# have every command and option of --help.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

cmake --install "$(dirname "$FACET")" --prefix "$PWD/a prefix" >/dev/null
FACET="$PWD/a prefix/bin/facet"
exits 10 launch 2 verify "a prefix/share/doc/facet/examples/philosophers.c"
verdict_is "FALSE(no-deadlock)"

# shellcheck source=scripts/completion.bash
source "a prefix/share/bash-completion/completions/facet"

# offers CHOICE WORD...: it is among the completions of the last word.
offers() {
  COMP_WORDS=(facet "${@:2}") COMP_CWORD=$(($# - 1))
  _facet "$FACET"
  [[ " ${COMPREPLY[*]} " == *" $1 "* ]] || fail "${*:2} is completed to ${COMPREPLY[*]}, not to $1"
}

zcat "a prefix/share/man/man1/facet.1.gz" | sed -E 's/\\-/-/g; s/\\f[BR]//g' >manual
commands=$("$FACET" --help | awk '$1 == "facet" && /^ / && $2 ~ /^[a-z]/ { print $2 }')
[[ $commands == verify*strategies ]] || fail "--help lists only $commands"
for command in $commands; do
  offers "$command" ''
  sed -n "/^.SS \"facet $command /,/^.S[SH]/p" manual >section
  for option in $("$FACET" "$command" --help | awk '/^  -/ { print $1 }'); do
    offers "$option" "$command" -
    grep -qE -- "^$option( |$)" section || fail "the manual page lacks $command $option"
    [[ $option == --help ]] || grep -qrF -- "$option" "$ROOT/docs" || fail "the docs lack $option"
  done
done
offers LP64 verify --data-model L
offers termination verify --property t
offers no-data-race sweep --property no
