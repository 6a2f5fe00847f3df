#!/usr/bin/env bash
# Every output: a failed write is an error that leaves the old file whole.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

cp "$EXAMPLES/lost_update.c" wrong.c
cp "$EXAMPLES/array_sums.bpl" right.bpl
cp "$EXAMPLES/graphs/treiber_stack_broken.dbp" stack.dbp
exits 0 "$FACET" sweep --workers 1 --out swept wrong.c

# A limit on the size of files stands in for a full disk. It must not hit the file `err`.
on_a_full_disk() { (ulimit -f 0 && exec "$FACET" "$@") 2>&1 | cat >&2; }

# Root may write anywhere, unless it gives that up.
as_a_user() {
  if ((EUID == 0)); then setpriv --bounding-set -dac_override "$FACET" "$@"; else "$FACET" "$@"; fi
}

without_stdout() { "$FACET" "$@" >&-; }
into_dev_full() { "$FACET" "$@" >/dev/full; }

# fails_cleanly HOW ARGUMENT...: the folder `kept` stays as it is.
fails_cleanly() {
  rm -rf before
  cp -r kept before
  chmod -R u+w before
  exits 2 "$@"
  grep -qF "cannot write" err || fail "no word of the failed write: $*"
  diff -r before kept || fail "it left something: $*"
}

# is_careful FILE ARGUMENT...: the command writes that file in `kept`.
is_careful() {
  local file=kept/$1
  shift
  echo good >"$file"
  [[ $* == *--witness* ]] || fails_cleanly on_a_full_disk "$@" # clang would fail first
  chmod a-w "$file"
  fails_cleanly as_a_user "$@"
  chmod u+w "$file"
  chmod a-w kept
  fails_cleanly as_a_user "$@"
  chmod u+w kept
  exits 2 without_stdout "$@"
  says err "cannot write to standard output"
  exits 2 into_dev_full "$@"
}

cp -r swept kept
is_careful run.json verify --workers 1 --json kept/run.json stack.dbp
is_careful witness.yml verify --workers 1 --witness kept/witness.yml wrong.c
is_careful proof.json verify --workers 1 --strategy engine=refine --certificate kept/proof.json right.bpl
is_careful report.html report kept
is_careful invariant.dot draw --out kept stack.dbp

chmod a-w kept
fails_cleanly as_a_user report --csv kept/runs.csv swept
fails_cleanly as_a_user report --benchexec kept swept
chmod u+w kept
chmod a-w kept/results.jsonl
fails_cleanly as_a_user sweep --out kept wrong.c stack.dbp
refuses "No space left" verify --json /dev/full wrong.c
refuses "No space left" verify --witness /dev/full wrong.c
refuses "No space left" report --csv /dev/full swept
refuses "nowhere/out.json: cannot write" verify --json nowhere/out.json wrong.c

# Warnings for a closed standard error do not land in the journal.
printf 'wrong.c\nabsent.c\n' >tasks.set
without_streams() { "$FACET" "$@" <&- 2>&-; }
exits 0 without_streams sweep --workers 1 --out silent tasks.set
holds silent/results.jsonl 'length == 1'

# No output replaces an input or another output, and a private file stays private.
task race lost_update.c no-data-race false
refuses "it is an input" verify --json wrong.c wrong.c
refuses "it is an input" verify --json tasks/lost_update.c tasks/race.yml
refuses "it is an input" verify --property no-data-race.prp --json no-data-race.prp wrong.c
refuses "another output" verify --json both --witness ./both wrong.c
install -m 600 /dev/null private.json
exits 10 "$FACET" verify --json private.json wrong.c
[[ -s private.json && $(stat -c %a private.json) == 600 ]] || fail "the permissions changed"
