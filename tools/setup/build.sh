#!/usr/bin/env bash
# build.sh FOLDER GOAL: provides the dependencies, then builds the grader (goal lab) or its tests too (goal test).
# Any other goal is a CMake target: a part that the grader has found that it needs.
set -uo pipefail

root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
build=$1
goal=$2
# shellcheck source=tools/setup/common.sh
source "$root/tools/setup/common.sh"
# shellcheck source=tools/setup/state.sh
source "$root/tools/setup/state.sh"
# shellcheck source=tools/setup/provide.sh
source "$root/tools/setup/provide.sh"

configure() {
  local options extra
  options=("-DCMAKE_CXX_COMPILER=$compiler" "-DCUDAToolkit_NVCC_EXECUTABLE=$nvcc")
  if [[ ! -f $build/CMakeCache.txt ]]; then
    # Most of our files take longer to read their headers than to compile, so each target is compiled as one file.
    options+=(-DBUILD_TESTING=OFF -DLAB_EXERCISE_TARGETS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
    have ninja && options+=(-G Ninja)
  fi
  [[ $goal == test ]] && options+=(-DBUILD_TESTING=ON)
  read -ra extra <<<"${LAB_CMAKE_ARGS-}"
  cmake -S "$root" -B "$build" "${options[@]}" "${extra[@]}" &>"$build/configure.log"
}

# Only CMake's own files go, because the lock is held there, and other builds may lie inside.
configure_afresh() {
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  configure && cmake --build "$build" --target clean >>"$build/configure.log" 2>&1
}

# Its second and third lines are nvcc and the C++ compiler.
describe_toolchain() {
  printf '%s\n' "$(describe_machine "$nvcc")" "$nvcc" "$compiler"
}

[[ $build != "$root" ]] || die "LAB_BUILD_DIR must not be the checkout itself."
if ! mkdir -p "$build" 2>/dev/null || [[ ! -w $build ]]; then
  die "cannot write to $build. Set LAB_BUILD_DIR to a folder of your own."
fi
# Our messages advise deleting this folder, so it must hold nothing else.
if [[ -n ${LAB_BUILD_DIR-} && -n $(find "$build" -mindepth 1 -print -quit) && ! -e $build/.lock && ! -e $build/CMakeCache.txt ]]; then
  die "$build holds other files. Set LAB_BUILD_DIR to a new or empty folder."
fi
hold_lock "$build"
[[ $goal == lab ]] && build_is_current && exit # Another lab built it while this one waited.

export LAB_IS_BUILDING=1 # Some steps run the lab, which must not then wait for this lock.

# build_target TARGET
build_target() {
  plainly cmake --build "$build" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" ||
    die "the build failed. If you changed or deleted one of the lab's files, git status shows it and git restore FILE brings it back. Otherwise delete $build and try again."
  mkdir -p "$build/parts" && touch "$build/parts/$1"
}

if [[ ! $goal =~ ^(lab|test)$ ]]; then
  [[ ! -e $build/parts/$goal && ! -e $build/parts/all ]] || exit 0
  say "building a further part of the lab. This happens once."
  # shellcheck source=/dev/null
  source "$build/environment.sh"
  build_target "$goal"
  exit
fi

afresh=false
if toolchain_is_here; then
  # shellcheck source=/dev/null
  source "$build/environment.sh"
elif [[ -f $build/toolchain.txt ]]; then
  say "the build in $build was made in another place, or with tools that have gone. Starting again."
  afresh=true
fi
provide_dependencies "$goal"
try_apt_only_programs "$goal"
nvcc=$(command -v nvcc)
compiler=$(command -v "${CXX:-g++}")
[[ ! -f $build/toolchain.txt || $(head -n 3 "$build/toolchain.txt") == "$(describe_toolchain)" ]] || afresh=true
has_space "$build" 300 "the build" || die "make room there, or set LAB_BUILD_DIR to another folder."

if [[ -x $build/bin/lab ]]; then
  say "bringing the build in $build up to date"
else
  say "building in $build with $nvcc. This happens once, and takes a few minutes."
fi
sources=$(describe_sources) # Taken now, so that an edit during the build brings another.
[[ $(cat "$build/sources.txt" 2>/dev/null) == "$sources" && $afresh == false ]] || rm -rf "$build/sources.txt" "$build/parts"
if [[ $afresh == true ]] || ! configure; then
  configure_afresh || { tail -n 30 "$build/configure.log" && die "CMake failed. Its whole output is in $build/configure.log."; }
fi
describe_environment >"$build/environment.new" && mv "$build/environment.new" "$build/environment.sh"
describe_toolchain >"$build/toolchain.new" && mv "$build/toolchain.new" "$build/toolchain.txt"

target=lab
[[ $goal == test ]] && target=all
build_target "$target"
ldd "$build/bin/lab" 2>/dev/null | sed -nE 's/.* => (\/.*) \(0x.*/\1/p' >>"$build/toolchain.txt"
echo "$sources" >"$build/sources.txt"
