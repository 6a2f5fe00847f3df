#!/usr/bin/env bash
# The README's first command prints the report that the README shows.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

ln -s "$EXAMPLES" examples
read -ra command < <(sed -n 's|^    \./run \(verify [^ ]*\).*|\1|p' "$ROOT/README.md")
exits 10 "$FACET" "${command[@]}" --workers 1 --strategy engine=explore
grep -qxF "$(tail -n 1 out)" "$ROOT/README.md" || fail "the README shows another verdict"
grep -qF "$(sed -n '1s/.*: error: //p' out)" "$ROOT/README.md" || fail "the README shows another error"
