#!/usr/bin/env bash
# A sweep gives each run exactly one row, whatever stops it on the way.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

task race lost_update.c no-data-race false
task mislabelled lost_update.c unreach-call true
task tickets any_number_of_threads.c unreach-call true
echo 'input_files: [' >tasks/broken.yml
printf '# some of them again\r\ntasks/t*.yml\r\n' >Some.set
journal=results/results.jsonl
sweep=(sweep --out results --timeout 100 Some.set tasks)

exits 0 "$FACET" "${sweep[@]}"
says out "4 of 4 runs: 2 right, 1 wrong, 1 error"
says out "WRONG: $PWD/tasks/mislabelled.yml"
holds $journal 'map([(.task | sub(".*/"; "")), .category, .verdict, .expected, .status]) | sort == [
  ["broken.yml", "tasks", "ERROR", null, "error"],
  ["mislabelled.yml", "tasks", "FALSE(unreach-call)", "TRUE", "wrong"],
  ["race.yml", "tasks", "FALSE(no-data-race)", "FALSE", "right"],
  ["tickets.yml", "Some", "TRUE", "TRUE", "right"]]'

# A row says how to repeat its run, and where its counterexample is.
row=$(grep race.yml $journal)
mapfile -t options < <(jq -r '.options[]' <<<"$row")
exits 10 "$FACET" verify "${options[@]}"
grep -q "lost_update.c" "results/$(jq -r .counterexample <<<"$row")"

cp $journal whole.jsonl
exits 0 "$FACET" "${sweep[@]}" --workers 3
cmp $journal whole.jsonl
truncate -s -20 $journal
exits 0 "$FACET" "${sweep[@]}"
holds $journal 'length == 4 and (map(.key) | unique | length == 4)'

cp $journal whole.jsonl
refuses "other options" "${sweep[@]}" --no-share
cmp $journal whole.jsonl
refuses "needs --out" sweep tasks
refuses "absent: cannot read" sweep --out other absent
refuses "such a property" sweep --out other --property no-overflow tasks/race.yml
refuses "NAME: OPTIONS" sweep --out other --config --no-share tasks
refuses "only 2" sweep --out other --workers 2 --group-size 3 tasks

# A limit on the size of files stands in for a full disk.
many=(sweep --out full --repeats 40 tasks/tickets.yml)
with_little_room() { (ulimit -f 32 && exec "$FACET" "${many[@]}"); }
exits 2 with_little_room
says err "cannot write"
holds full/results.jsonl 'length > 0 and length < 40'
exits 0 "$FACET" "${many[@]}"
holds full/results.jsonl 'map(.seed) | sort == [range(40)]'

# Every run lasts until its timeout here, so each signal finds the sweep under way.
study=(sweep --out study --workers 2 --timeout 0.4 --repeats 6 --config 'one:'
  --config 'two: --workers 2 --no-share' "${ENDLESS[@]}")
has_more_rows_than() { [[ -f study/results.jsonl ]] && (($(wc -l <study/results.jsonl) > $1)); }
start "${study[@]}"
eventually has_more_rows_than 0
kill -STOP "$PID"
refuses "another sweep" "${study[@]}"
kill -KILL "$PID"
ends_with 137
rows=$(wc -l <study/results.jsonl)
start "${study[@]}"
eventually has_more_rows_than "$rows"
kill -USR1 "$PID"
ends_with 20
says out "the same command goes on"
exits 0 "$FACET" "${study[@]}"
holds study/results.jsonl 'length == 12 and (map(.key) | unique | length == 12) and
  all(.verdict == "UNKNOWN(timeout)" and (.workers | length) == {one: 1, two: 2}[.configuration])'

for shard in 0 1; do
  exits 0 "$FACET" sweep --out "shard$shard" --shard "$shard/2" tasks
done
cat shard?/results.jsonl >merged.jsonl
holds merged.jsonl 'length == 4 and (map(.key) | unique | length == 4)'

# At the end, idle workers join the run that is left.
exits 0 "$FACET" sweep --out lent --workers 3 --cpu-limit 1 "${ENDLESS[@]}"
holds lent/results.jsonl '.[0].workers | length == 3'
