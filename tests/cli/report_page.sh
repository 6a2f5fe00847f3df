#!/usr/bin/env bash
# The report's page in Chromium: its figures, its controls, and hostile text.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
# shellcheck source=tests/support/journal.sh
source "$ROOT/tests/support/journal.sh"

row study w4 a/1 right TRUE 1
row study w1 a/1 right TRUE 16
row study w1 a/2 right TRUE 2
row study w1 a/3 unknown 'UNKNOWN(timeout)' 60
row study w4 a/2 right TRUE 4 '{"winner": {"strategy": "engine=refine,order=seq"}}'
row study w4 a/3 right 'FALSE(unreach-call)' 9 '{"counterexample": "javascript:go on"}'
row study w1 "$HOSTILE" right TRUE 1 "$(jq -n --arg category "$HOSTILE" '{$category}')"
row many w1 b/0 right TRUE 0
jq -c 'range(120) as $i | .key = "\($i)" | .task = "/b/\($i)"' many/results.jsonl >>study/results.jsonl
jq -n '{configurations: [1, 4] | map({name: "w\(.)", group_size: ., options: ["--cpu-limit=\(.)"]})}' \
  >study/settings.json
exits 0 "$FACET" report study

# Alone in its folder, the page has no other file to lean on.
mkdir alone
{
  cat study/report.html
  echo "<script>$(cat "$ROOT/tests/support/page_checks.js")"
  echo "checkPage(decodeURIComponent(\"$(jq -nr --arg text "$HOSTILE" '$text | @uri')\"))</script>"
} >alone/page.html

flags=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-sync
  --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile")
((EUID != 0)) || flags+=(--no-sandbox) # Chromium does not start as root otherwise
chromium "${flags[@]}" --dump-dom "file://$PWD/alone/page.html" >page.html 2>err
sed '/<\/title>/q' page.html >out
says out '<title>all is well</title>'
