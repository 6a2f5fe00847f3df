#!/usr/bin/env bash
# A file's name stays text in the compiler's command, witnesses, journals, pictures and exports.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

# shellcheck disable=SC2016 # none of this is to be expanded
names=('-o x' '@flags' '=1+1' 'it'\''s "$(touch run)" `touch run`;' '<script>alert(1)&amp;]]>'
  '- a: [*b] #%s\%n' 'é ')
echo "#error not the header beside the program" >own.h
for name in "${names[@]}"; do
  mkdir -- "$name"
  program=./$name/$name.c
  cp "$EXAMPLES/lost_update.c" "$program"
  exits 10 "$FACET" verify --workers 1 --witness witness.yml "$program"
  grep -qF -- "$name/$name.c:11:13: error" out || fail "the report misnames $program"
  says out 'balance = seen + 10;'
  # With a formula, the program reaches the compiler in another way. Its own header must be found.
  rule=./$name/rule.c
  { echo '#include "own.h"'; cat "$EXAMPLES/lock_rule.c"; } >"$rule"
  echo '#define LEAKS' >"./$name/own.h"
  exits 10 "$FACET" verify --workers 1 --witness witness.graphml --property "$EXAMPLES/lock_rule.prp" \
    "$rule"
  /usr/bin/python3 - "$program" "$rule" <<'END' || fail "a witness misnames $program"
import sys, xml.etree.ElementTree as tree, yaml
(entry,) = yaml.safe_load(open("witness.yml", encoding="utf-8"))
places = [point["waypoint"]["location"] for part in entry["content"] for point in part["segment"]]
assert {place["file_name"] for place in places} == {sys.argv[1]}, places
assert entry["metadata"]["task"]["input_files"] == [sys.argv[1]]
assert tree.parse("witness.graphml").findtext(".//*[@key='programfile']") == sys.argv[2]
END
  programs+=("$program")
done

exits 0 "$FACET" sweep --workers 1 --out results "${programs[@]}"
holds results/results.jsonl "map(select(.verdict == \"FALSE(no-data-race)\")) | length == ${#names[@]}"
exits 0 "$FACET" report --csv runs.csv --benchexec xml results
! grep -qF '<script>alert' results/report.html || fail "a name is markup in the page"
/usr/bin/python3 - "${names[@]}" <<'END' || fail "an export is wrong"
import csv, glob, os, sys, xml.etree.ElementTree as tree
names = sys.argv[1:]
cells = {row["category"] for row in csv.DictReader(open("runs.csv", newline="", encoding="utf-8"))}
assert cells == {"'" + name if name[0] in "=-@" else name for name in names}, cells
runs = tree.parse(glob.glob("xml/*.xml")[0]).findall("run")
assert {os.path.basename(run.get("name")) for run in runs} == {name + ".c" for name in names}
END
[[ ! -e run ]] || fail "a name was run as a command"
