# shellcheck shell=bash
# Completion for bash. Commands, options and their values are read from --help; the rest are files.

# _facet_values PROGRAM COMMAND OPTION: the words that the option takes, if they are few.
_facet_values() {
  if [[ $3 == --property ]]; then
    "$1" "$2" --help | sed -n '/^  --property/,/\.prp/p' | grep -oE '\b[a-z]+(-[a-z]+)+:?|\btermination\b'
  else
    "$1" "$2" --help | awk -v option="$3" '$1 == option && $2 ~ /^[a-z]|\|/ { print $2 }' | tr '|' ' '
  fi
}

_facet() {
  local program=${1/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  if ((COMP_CWORD == 1)); then
    choices="--help $("$program" --help | sed -n 's/^  facet \([a-z-]\+\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-[^ ]*\).*/\1/p')
  elif [[ $before =~ ^--(property|.*-model|fairness)$ ]]; then
    choices=$(_facet_values "$program" "${COMP_WORDS[1]}" "$before")
  fi 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _facet facet
