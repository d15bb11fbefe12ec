# shellcheck shell=bash
# shellcheck disable=SC2154 # `missing` comes from find.sh.
# A cluster's environment modules, through Lmod or Tcl Modules.

# Their shell code reads unset variables.
run_module() {
  local -
  set +u
  # shellcheck source=/dev/null
  have module || source "${MODULESHOME:-/usr/share/modules}/init/bash" 2>/dev/null || return
  module "$@"
}

# Loads the site's default module for each missing dependency. Sites differ in how they spell the names.
load_default_modules() {
  local name spelling
  for name in "${missing[@]}"; do
    case $name in
      g++) name=gcc ;;
      nvcc) name=cuda ;;
      cmake) name=CMake ;;
      addr2line) name=binutils ;;
      GTest) name=googletest ;;
    esac
    for spelling in "${name,,}" "$name" "${name^^}"; do
      run_module load "$spelling" &>/dev/null && say "loaded the module $spelling" && break
    done
  done
  return 0
}

load_named_modules() {
  local names
  read -ra names <<<"${LAB_MODULES-}"
  ((${#names[@]} == 0)) || run_module load "${names[@]}" || die "cannot load the modules in LAB_MODULES: ${names[*]}"
}

# try_modules GOAL. A trial in a subshell comes first: half a set of modules would only get in the way of another route.
try_modules() {
  run_module list &>/dev/null || return
  (load_default_modules && nothing_is_missing "$1") 2>/dev/null || return
  load_default_modules
  nothing_is_missing "$1"
}
