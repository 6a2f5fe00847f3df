# shellcheck shell=bash
# Installs missing packages and builds. Sourced by run, tests/run and .ci/run; prints only to
# standard error, so that facet's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages LIST...: installs what is missing of scripts/packages/LIST.txt.
install_packages() {
  local list package wanted=() missing=() installed as_root=()
  command -v dpkg-query >/dev/null || return 0 # elsewhere, CMake says what it lacks
  for list; do
    mapfile -t -O "${#wanted[@]}" wanted < <(grep '^[a-z]' "$root/scripts/packages/$list.txt")
  done
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    as_root=(sudo -n)
    if ! sudo -n true 2>/dev/null; then
      echo "facet needs these packages. Run as root: apt-get install ${missing[*]}" >&2
      return 2
    fi
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# The lock lets all the ranks of a launched job call this at once.
configure_and_build() {
  local folder=$1 target=$2
  shift 2
  mkdir -p "$folder"
  (
    flock 9
    if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" ||
      [[ ! -f $folder/build.ninja && ! -f $folder/Makefile ]]; then
      echo "Building facet in $folder; this takes a few minutes, once." >&2
      cmake --fresh -S "$root" -B "$folder" -G Ninja "$@" || exit
    elif (($# > 0)); then
      cmake -S "$root" -B "$folder" "$@" || exit
    fi
    cmake --build "$folder" --parallel "$(nproc)" --target "$target"
  ) </dev/null 9>"$folder/lock"
}

# build FOLDER TARGET [CMAKE OPTION...]: shows the log only if it fails.
build() {
  local log
  log=$(configure_and_build "$@") || {
    echo "$log" >&2
    return 2
  }
}
