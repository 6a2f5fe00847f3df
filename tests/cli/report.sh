#!/usr/bin/env bash
# facet report: the score, merging, the exports, and bad input.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
# shellcheck source=tests/support/journal.sh
source "$ROOT/tests/support/journal.sh"

# scores LINE: the printed score has this line, apart from spacing.
scores() { tr -s ' ' <out | grep -qxF " $1" || fail "no line of the score is: $1"; }

row one default a/1 right TRUE 1
row one default a/2 right 'FALSE(unreach-call)' 1
row one default a/3 wrong TRUE 1
row one default b/4 wrong 'FALSE(unreach-call)' 1
row one default b/5 unknown 'UNKNOWN(timeout)' 9
row one default b/6 error ERROR 0
row one default b/7 unscored TRUE 1
exits 0 "$FACET" report one
scores '3 -29 1 1 1 0 0 0 0 a'
scores '4 -16 0 0 0 1 1 1 1 b'
scores '7 -45 1 1 1 1 1 1 1 total'

# A run counts once, however many folders hold it; a torn line is no run.
row two default b/8 right TRUE 1
head -n 1 one/results.jsonl >>two/results.jsonl
printf '{"journal":1,"key":"to' >>two/results.jsonl
exits 0 "$FACET" report one two
scores '8 -43 2 1 1 1 1 1 1 total'
says err "two: warning: 1 runs were read before"

printf %s "$(<one/results.jsonl)" >two/results.jsonl # as some editors save it
exits 0 "$FACET" report two
scores '7 -45 1 1 1 1 1 1 1 total'

# One wrong repeat makes the task wrong; otherwise the median counts.
for repeat in 0 1; do
  row repeats default a/1 right TRUE 1 "{\"repeat\": $repeat}"
  row repeats default a/2 right TRUE 1 "{\"repeat\": $repeat}"
  row repeats default a/3 unknown 'UNKNOWN(timeout)' 1 "{\"repeat\": $repeat}"
done
row repeats default a/1 wrong 'FALSE(unreach-call)' 1 '{"repeat": 2}'
row repeats default a/2 unknown 'UNKNOWN(timeout)' 1 '{"repeat": 2}'
row repeats default a/3 right TRUE 1 '{"repeat": 2}'
exits 0 "$FACET" report repeats
scores '3 -14 1 0 0 1 0 1 0 total'

# Real sweeps: shards merge, and other options under the same name do not.
task race lost_update.c no-data-race false
task lost lost_update.c unreach-call false
exits 0 "$FACET" sweep --workers 1 --out 'shard 0' --shard 0/2 tasks
exits 0 "$FACET" sweep --workers 1 --out 'shard 1' --shard 1/2 tasks
exits 0 "$FACET" sweep --workers 1 --out other --seed 7 tasks/race.yml
exits 0 "$FACET" report 'shard 0' 'shard 1' other
scores '2 2 0 2 0 0 0 0 0 total'
scores '1 1 0 1 0 0 0 0 0 total'
says out 'Configuration default (other)'
grep -qF '"./../shard%201/counterexamples/' 'shard 0/report.html' || fail "no link to the other shard"

# Text stays text.
row hostile "../$HOSTILE" x right TRUE 0.5 \
  "$(jq -n --arg text "$HOSTILE" '{task: $text, category: "@a\u001b[2J\n", expected: "TRUE"}')"
row hostile "../$HOSTILE" y unknown 'UNKNOWN(timeout)' 9 '{"task": "z"}'
exits 0 "$FACET" report --csv runs.csv --benchexec xml hostile
scores '1 2 1 0 0 0 0 0 0 @a\u001b[2J\u000a'
python3 - "$HOSTILE" xml/*.xml <<'END' || fail "an export is wrong"
import csv, sys, xml.etree.ElementTree as tree
hostile, xml_file = sys.argv[1:]
row, _ = csv.DictReader(open("runs.csv", newline="", encoding="utf-8"))
assert (row["task"], row["category"][:3], row["cpu_s"]) == ("'" + hostile, "'@a", "1"), row
solved, stopped = tree.parse(xml_file).findall("run")
columns = lambda run: {column.get("title"): column.get("value") for column in run}
assert solved.attrib == {"name": hostile, "properties": "unreach-call", "expectedVerdict": "true"}
assert columns(solved).items() >= {"status": "true", "category": "correct", "walltime": "0.500000s"}.items()
assert columns(stopped)["status"] == "TIMEOUT"
END

mkdir empty future
touch empty/results.jsonl
echo '{"journal":2}' >future/results.jsonl
refuses 'no input was named' report
refuses 'missing: cannot read' report one missing
refuses 'tasks/results.jsonl: cannot read' report tasks
refuses 'no run has ended yet' report empty
refuses 'future/results.jsonl:1: this facet reads only version 1' report future
refuses 'it is an input' report --csv two/results.jsonl one two
