#!/usr/bin/env bash
# Limits and signals end a run, and leave neither a process nor a file behind.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

export TMPDIR=$SCRATCH/temporary
mkdir "$TMPDIR"

exits 20 "$FACET" verify --timeout 0.5 "${ENDLESS[@]}"
verdict_is "UNKNOWN(timeout)"
says out "Try a longer --timeout"
exits 20 "$FACET" verify --cpu-limit 0.3 "${ENDLESS[@]}"
verdict_is "UNKNOWN(timeout)"

for signal in INT TERM KILL; do
  start verify --workers 2 "${ENDLESS[@]}"
  eventually has_searches "$PID" 2
  family=$(descendants "$PID")
  kill -"$signal" "$PID"
  if [[ $signal == KILL ]]; then
    ends_with 137
    eventually are_gone "$family"
  else
    ends_with 20
    verdict_is "UNKNOWN(interrupted)"
    are_gone "$family" || fail "SIG$signal leaves a process"
  fi
done

# The compiler waits for ever on this pipe.
mkfifo stuck.h
echo '#include "stuck.h"' >stuck.c
start verify stuck.c
has_compiler() { ps -o comm= -p "$(descendants "$PID" | xargs echo "$PID")" | grep -q clang; }
eventually has_compiler
family=$(descendants "$PID")
kill -TERM "$PID"
ends_with 20
are_gone "$family" || fail "the compiler is left"

[[ -z $(ls -A "$TMPDIR") ]] || fail "a temporary file is left"
