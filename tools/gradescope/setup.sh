#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image. It installs the lab in /autograder/lab.
set -euo pipefail

source=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
autograder=$(dirname "$source")
umask 022

# Ubuntu 22.04's own nvcc is too old, so the launcher takes the tools from conda-forge. Answers are compiled by users
# who cannot read root's home.
export LAB_CACHE_DIR=${LAB_CACHE_DIR:-$autograder/tools} LAB_BUILD_DIR=${LAB_BUILD_DIR:-$autograder/build}
wanted=()
command -v curl >/dev/null || wanted+=(curl ca-certificates)
command -v bwrap >/dev/null || wanted+=(bubblewrap)
if ((${#wanted[@]} > 0)) && command -v apt-get >/dev/null; then
  apt-get -q update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${wanted[@]}"
fi

bash "$source/course/lab" list
# shellcheck source=/dev/null
source "$LAB_BUILD_DIR/environment.sh"
cmake --install "$LAB_BUILD_DIR" --prefix "$autograder/lab"
cp "$LAB_BUILD_DIR/environment.sh" "$autograder/lab"
if [[ -d $source/private ]]; then
  # Only root may read these. Answers run as other users.
  (cd "$source/private" && umask 077 && find . -type f -exec cp --parents --no-preserve=mode {} "$autograder/lab/share/cuda-image-lab" \;)
  "$autograder/lab/bin/lab" compile
fi
rm -rf "$LAB_CACHE_DIR/mamba" # The downloaded packages would only swell the image.

# If no answer can be graded here, the instructor should learn it now, and not from students. The first starter gets a
# line of code, so that it is compiled and run.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
starters=("$source"/course/problem_sets/*/student_func.cu)
mkdir "$trial/submission"
{ cat "${starters[0]}" && echo 'int trial;'; } >"$trial/submission/answer.cu"
status=0
"$autograder/lab/bin/lab" autograde "$trial/submission" -o "$trial/results.json" || status=$?
if ((status > 1)); then
  cat "$trial/results.json" >&2
  echo "setup.sh: the lab was built, but it cannot grade in this image." >&2
  exit 1
fi
