# shellcheck shell=bash
# shellcheck disable=SC2034 # The packages' names are for apt.sh and conda.sh.
# Finds out which of the dependencies this machine already has.

: "${root:?the folder of the checkout}"
declare -A kind when oldest apt_packages conda_packages
dependencies=()
while read -r name fields; do
  [[ -z $name || $name == '#'* ]] && continue
  dependencies+=("$name")
  read -r "kind[$name]" "when[$name]" "oldest[$name]" "apt_packages[$name]" "conda_packages[$name]" <<<"$fields"
done <"$root/tools/setup/dependencies.txt"

# program_is_usable NAME FILE
program_is_usable() {
  have "$2" || return 1
  [[ ${oldest[$1]} == 0 ]] && return
  # nvcc states its version last; the others first, perhaps after a vendor's own number in brackets.
  version_at_least "$("$2" --version 2>/dev/null | sed 's/([^)]*)//g' | grep -oE '(release |^[^0-9]* )[0-9]+\.[0-9.]+' |
    grep -oE '[0-9]+\.[0-9.]+' | head -n 1)" "${oldest[$1]}"
}

# Puts the first nvcc that is new enough, and that accepts this machine's g++, at the front of PATH.
choose_nvcc() {
  local folders folder nvcc
  IFS=: read -ra folders <<<"${LAB_CUDA_DIRS-$(printf '%s:' /usr/local/cuda /usr/local/cuda-* /opt/cuda)}"
  for folder in "${CUDAToolkit_ROOT-}" PATH "${CUDA_HOME-}" "${CUDA_PATH-}" "${folders[@]}"; do
    if [[ $folder == PATH ]]; then nvcc=$(command -v nvcc); else nvcc=${folder:+$folder/bin/nvcc}; fi
    [[ ! -e ${nvcc%/*}/../emulator/crt ]] || continue # That is `lab nvcc`.
    program_is_usable nvcc "$nvcc" || continue
    if ! have g++ || "$nvcc" -E -x cu /dev/null &>/dev/null; then
      [[ $nvcc == "$(command -v nvcc)" ]] || PATH=$(dirname "$nvcc"):$PATH
      return 0
    fi
    say "passing over $nvcc, which does not work with $(command -v g++)"
  done
  return 1
}

# Prints "NAME VERSION" for each library that CMake finds.
list_libraries() {
  local scratch packages name generator=()
  for name in "${dependencies[@]}"; do
    [[ ${kind[$name]} == library && ${when[$name]} != extra ]] && packages+="$name;"
  done
  have ninja && generator=(-G Ninja)
  scratch=$(mktemp -d)
  cmake -S "$root/tools/setup/probe" -B "$scratch" "${generator[@]}" "-DPACKAGES=${packages%;}" 2>/dev/null |
    sed -n 's/^-- found //p'
  rm -rf "$scratch"
}

# nothing_is_missing GOAL, which is lab or test. Sets `missing` to the names of what that goal still lacks.
nothing_is_missing() {
  local libraries name
  libraries=$(list_libraries)
  missing=()
  for name in "${dependencies[@]}"; do
    [[ ${when[$name]} == always || ${when[$name]} == "$1" ]] || continue
    [[ ${conda_packages[$name]} != - ]] || continue
    case ${kind[$name]}:$name in
      program:nvcc) choose_nvcc ;;
      program:g++) program_is_usable g++ "${CXX:-g++}" ;;
      program:*) program_is_usable "$name" "$name" ;;
      library:*) version_at_least "$(sed -n "s/^$name //p" <<<"$libraries")" "${oldest[$name]}" ;;
    esac || missing+=("$name")
  done
  ((${#missing[@]} == 0))
}
