#!/usr/bin/env bash
# run.sh SCRIPT FUNCTION [ARGUMENT...]: runs one shell test in an empty folder, with the checks below at hand.
set -euo pipefail

# shellcheck disable=SC2034 # For the tests.
repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(realpath "$(mktemp -d)")
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
touch "$scratch/stdout" "$scratch/stderr"

fail() {
  printf 'FAILED: %s\n--- standard output\n%s\n--- standard error\n%s\n' "$*" "$(<"$scratch/stdout")" "$(<"$scratch/stderr")" >&2
  exit 1
}

skip() {
  echo "Skipped: $*"
  exit 77
}

# cannot REASON: skips the test, except where everything is known to be there.
cannot() {
  [[ -z ${LAB_SKIP_NOTHING-} ]] || fail "$*"
  skip "$*"
}

need() { for program in "$@"; do command -v "$program" >/dev/null || cannot "it needs $program"; done; }

has_gpu() { "$LAB" exec --backend gpu "$repository/lessons/00_gpu_model/hello.cu" &>/dev/null; }

# expect_status STATUS COMMAND...: what it prints is kept in $scratch/stdout and $scratch/stderr.
expect_status() {
  local status=0
  "${@:2}" </dev/null >"$scratch/stdout" 2>"$scratch/stderr" || status=$?
  ((status == $1)) || fail "'${*:2}' ended with status $status, not $1"
}

# expect_in FILE TEXT and expect_not_in FILE TEXT, where FILE is relative to $scratch.
expect_in() { grep -qF -- "$2" "$scratch/$1" || fail "$1 lacks '$2': $(<"$scratch/$1")"; }
expect_not_in() { ! grep -qF -- "$2" "$scratch/$1" || fail "$1 holds '$2': $(<"$scratch/$1")"; }

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }

# type_into COMMAND LINE: runs the command in a terminal, and types the line.
type_into() { SHELL=/bin/bash script -qec "$1" /dev/null <<<"$2"; }

script=$(realpath "$1")
cd "$scratch"
# shellcheck source=/dev/null
source "$script"
"${@:2}"
