# shellcheck shell=bash
# Small helpers for the set-up scripts.

say() { printf 'lab: %s\n' "$*" >&2; }

# Status 3 means that the lab itself could not do its job.
die() {
  say "$@"
  exit 3
}

have() { command -v "$1" >/dev/null; }

colour_is_allowed() { [[ -z ${NO_COLOR-} && ${TERM-} != dumb ]]; }

# plainly COMMAND...: most tools do not know NO_COLOR, so under it they are kept from seeing the terminal.
plainly() {
  local -
  set -o pipefail
  if colour_is_allowed; then "$@"; else { "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat; fi
}

# version_at_least HAVE WANT
version_at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort -CV; }

# has_space FOLDER MEGABYTES PURPOSE. The folder need not exist yet.
has_space() {
  local folder=$1 free
  while [[ ! -d $folder ]]; do folder=$(dirname "$folder"); done
  free=$(df -Pm "$folder" | awk 'NR == 2 { print $4 }')
  ((free >= $2)) && return
  say "$3 needs $2 MB in $1, where only $free MB are free."
  return 1
}

# hold_lock FOLDER, until this shell ends. The system releases the lock however that happens.
hold_lock() {
  local descriptor status=0
  exec {descriptor}>>"$1/.lock"
  flock -n -E 75 "$descriptor" 2>/dev/null || status=$?
  if ((status == 75)); then
    say "waiting for another lab that is at work in $1"
    flock "$descriptor"
  elif ((status != 0)); then
    say "$1 cannot be locked, so start no second lab until this one is built."
  fi
}

# One job for each core, while each has a gigabyte of memory. The limit of 8 spares a shared login node.
job_count() {
  awk -v cores="$(nproc)" '/^MemAvailable/ {
    jobs = int($2 / 1e6); if (jobs > cores) jobs = cores; if (jobs > 8) jobs = 8; print (jobs < 1 ? 1 : jobs)
  }' /proc/meminfo
}
