#!/usr/bin/env bash
# scripts/manual.sh FACET OUTPUT: writes the manual page, with commands and options from --help.
set -euo pipefail
facet=$1

# In --help, an option and its text are two spaces apart, and further lines of the text are indented.
describe_command() {
  "$facet" "$1" --help | sed -E '
    s/-/\\-/g
    s/'\''/\\(aq/g
    1s/.*/.SS "&"/
    /^$/d
    s/^  (\\-[^ ]*( [^ ]+)*) {2,}/.TP\n\\fB\1\\fR\n/
    s/^ +//'
}

while IFS= read -r line; do
  if [[ $line == @COMMANDS@ ]]; then
    for command in $("$facet" --help | sed -n 's/^  facet \([a-z]\+\) .*/\1/p'); do
      describe_command "$command"
    done
  else
    echo "$line"
  fi
done <"$(dirname "$0")/facet.1.in" | sed "s/@VERSION@/$("$facet" --version)/" | gzip -9n >"$2"
