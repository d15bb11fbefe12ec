# shellcheck shell=bash
# shellcheck disable=SC2154 # The table of dependencies and `missing` come from find.sh.
# Gets the dependencies by the least intrusive route that works, and records where they are.

# shellcheck source=tools/setup/find.sh
source "$root/tools/setup/find.sh"
# shellcheck source=tools/setup/modules.sh
source "$root/tools/setup/modules.sh"
# shellcheck source=tools/setup/apt.sh
source "$root/tools/setup/apt.sh"
# shellcheck source=tools/setup/conda.sh
source "$root/tools/setup/conda.sh"

missing_table() {
  local name version
  for name in "${missing[@]}"; do
    version=" ${oldest[$name]} or later"
    printf '  %-28s apt: %-26s conda-forge: %s\n' "$name${version# 0 or later}" "${apt_packages[$name]//,/ }" \
      "${conda_packages[$name]//,/ }"
  done
  if [[ " ${missing[*]} " == *' cmake '* || " ${missing[*]} " == *' g++ '* ]]; then
    echo "The libraries may be there: they cannot be looked for without cmake and g++."
  fi
}

list_missing() {
  say "these are missing or too old, and could not be installed:"
  missing_table >&2
  die "connect to a network and try again, or install them yourself. See docs/student/setup.md."
}

# provide_dependencies GOAL, which is lab or test. Ends the script if it cannot.
provide_dependencies() {
  local install=${LAB_INSTALL:-auto}
  [[ $install =~ ^(auto|conda|none)$ ]] || die "LAB_INSTALL is '$install'. It must be auto, conda or none."
  if [[ $install == conda ]]; then
    try_conda "$1" || die "the conda-forge environment could not be set up. See docs/student/setup.md."
    return
  fi

  load_named_modules
  nothing_is_missing "$1" && return
  say "this machine lacks: ${missing[*]}"
  try_modules "$1" || try_existing_conda "$1" || { [[ $install == auto ]] && { try_apt "$1" || try_conda "$1"; }; } ||
    list_missing
}

# Prints shell code that adds today's search paths to those of a later shell, which may have loaded no modules.
describe_environment() {
  local variable folders index
  echo "# Written by ./lab. Source this file to use the lab's own cmake, nvcc and libraries by hand."
  for variable in PATH LD_LIBRARY_PATH LIBRARY_PATH CPATH CMAKE_PREFIX_PATH; do
    IFS=: read -ra folders <<<"${!variable-}"
    for ((index = ${#folders[@]} - 1; index >= 0; index--)); do
      [[ ${folders[index]} == /* ]] || continue
      # shellcheck disable=SC2016 # The later shell expands these.
      printf 'case ":${%s-}:" in *:%q:*) ;; *) export %s=%q"${%s:+:$%s}" ;; esac\n' \
        "$variable" "${folders[index]}" "$variable" "${folders[index]}" "$variable" "$variable"
    done
  done
  for variable in CXX LDFLAGS NVCC_PREPEND_FLAGS; do
    [[ -z ${!variable-} ]] || printf 'export %s=%q\n' "$variable" "${!variable}"
  done
}
