#!/usr/bin/env bash
# Every command that the README or a page of docs/ shows works, and every link leads somewhere.
# Commands run in order, in a fresh folder for each page, with a private Slurm and four ranks.
# Those for CMake (see install.sh) and BenchExec are left out.
if [[ ${1:-} != --in-cluster ]]; then
  exec "$(dirname "$0")/../../slurm/local-cluster" bash "$0" --in-cluster
fi
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"
# Open MPI does not free all its memory, and the cluster preloads a library.
export FACET ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0

facet() { "$FACET" "$@"; }
mpirun() { command mpirun --allow-run-as-root --oversubscribe "$@"; }

queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
sbatch() {
  local job
  job=$(command sbatch --parsable --ntasks 4 "$@") || return
  eventually queue_is_empty
  [[ $(squeue --noheader --states all --jobs "$job" --format %T | sort -u) == COMPLETED ]]
}

# The indented lines that begin like a command, each joined with its continuation lines.
commands_of() {
  sed -e ':join' -e '/\\$/ { N; s/\\\n *//; b join }' "$1" |
    sed -nE 's/^ {4}((\$ )?([A-Z_]+=[^ ]+ )*(facet|mpirun|srun|sbatch|(\.|\.ci|build|slurm|tests|benchmarks)\/[^ :]+)( |$))/\1/p' |
    sed -E 's/  +.*//'
}

# A synopsis cannot run, but its options must exist.
check_synopsis() {
  local command option
  command=$(grep -oP 'facet \K[a-z]+' <<<"$1") || return 0
  exits 0 "$FACET" "$command" --help
  for option in $(grep -oE -- '--[a-z-]+' <<<"${1#*facet }" || true); do
    grep -qE -- "^  $option " out || fail "$page: no option $option in: $1"
  done
}

# After a prompt, the page also shows the command's last line.
run_with_output() {
  (eval "${1#\$ }") </dev/null >out 2>err || true
  grep -qxF "    $(tail -n 1 out)" "$file" || fail "$page shows other output for: $1"
}

run() {
  local line status=0
  line=$(sed -E 's/(-n|--ntasks) [0-9]+/\1 4/; s/--array 0-[0-9]+/--array 0-1/; s/^\.\/run /facet /' <<<"$1")
  (eval "$line") </dev/null >out 2>err || status=$?
  ((status == 0 || status == 10)) || fail "$page: status $status from: $1"
  ran=$((ran + 1))
}

check_command() {
  case $1 in
    '$ '*) run_with_output "$1" ;;
    # These build, measure or wait for the user.
    tests/* | .ci/* | benchmarks/* | 'slurm/local-cluster bash')
      [[ -x $ROOT/${1%% *} ]] || fail "$page: there is no ${1%% *}" ;;
    build/*_test*) [[ -f $ROOT/tests/unit/$(basename "${1%% *}").c ]] || fail "$page: no such test: $1" ;;
    *) if [[ $1 == *' ['* || $1 =~ \ [A-Z]{3,}([\ .]|$) ]]; then check_synopsis "$1"; else run "$1"; fi ;;
  esac
}

# Links, and paths from the project's root in backquotes.
check_references() {
  local target
  while read -r target; do
    [[ -e $(dirname "$1")/$target ]] || fail "$page links to $target, which is missing"
  done < <(grep -oP '\]\(\K[^):#]+(?=[)#])' "$1")
  while read -r target; do
    compgen -G "$ROOT/$target" >/dev/null || fail "$page names $target, which is missing"
  done < <(grep -oP '\x60\K(coordinator|worker|portfolio|cluster|shared|tests|examples|benchmarks|scripts|slurm)/[a-z0-9_./*-]*(?=[\x60 ])' "$1")
}

ran=0
for file in "$ROOT/README.md" "$ROOT"/docs/*.md; do
  page=$(basename "$file")
  mkdir "$SCRATCH/$page"
  cd "$SCRATCH/$page"
  ln -s "$ROOT"/{examples,tests,slurm} .
  ln -s "$(dirname "$FACET")" build
  check_references "$file"
  mapfile -t commands < <(commands_of "$file")
  for command in "${commands[@]}"; do
    check_command "$command"
  done
done
((ran >= 25)) || fail "only $ran commands were found"
