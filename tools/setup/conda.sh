# shellcheck shell=bash
# shellcheck disable=SC2154 # The table of dependencies comes from find.sh, and `cache` from state.sh.
# Installs everything, nvcc included, in a conda-forge environment in the user's cache. This needs no root.

oldest_tested_cuda=12.4

# An old toolkit suits the most drivers, but only 12.8 and later know GPUs of compute capability 10 and above.
conda_cuda_version() {
  local capability
  capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -E '^[0-9.]+$' | sort -V | tail -n 1)
  if version_at_least "$capability" 10; then echo 12.9; else echo "$oldest_tested_cuda"; fi
}

# Sets `conda_prefix`, and `conda_specs` to the packages that belong there.
plan_conda_environment() {
  local version name specs
  version=${LAB_CONDA_CUDA:-$(conda_cuda_version)}
  conda_prefix=$(realpath -m -- "$cache/cuda-$version")
  conda_specs=("cuda-version=$version")
  for name in "${dependencies[@]}"; do
    [[ ${conda_packages[$name]} != - ]] || continue
    IFS=, read -ra specs <<<"${conda_packages[$name]}"
    conda_specs+=("${specs[@]}")
  done
}

conda_environment_is_complete() { [[ $(cat "$conda_prefix/complete.txt" 2>/dev/null) == "${conda_specs[*]}" ]]; }

# download URL FILE
download() {
  local curl_bar=(--silent --show-error) wget_bar=()
  [[ -t 2 ]] && curl_bar=(--progress-bar) wget_bar=(--show-progress)
  if have curl; then
    curl --fail --location "${curl_bar[@]}" --connect-timeout 15 --output "$2" "$1"
  else
    have wget && wget --quiet "${wget_bar[@]}" --timeout=15 --tries=2 --output-document "$2" "$1"
  fi
}

fetch_micromamba() {
  local file=$cache/micromamba url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0 sum
  case $(uname -m) in
    x86_64) url+=/micromamba-linux-64 ;;
    *) url+=/micromamba-linux-$(uname -m) ;;
  esac
  say "downloading the package manager micromamba from $url"
  if ! download "$url" "$file.part" || ! download "$url.sha256" "$file.sha256"; then
    say "the download failed. It needs a network, and curl or wget."
    return 1
  fi
  read -r sum _ <"$file.sha256"
  if [[ $(sha256sum <"$file.part") != "$sum "* ]]; then
    say "the download of micromamba is damaged: its checksum is wrong."
    return 1
  fi
  chmod +x "$file.part" && mv "$file.part" "$file"
}

# A subshell, to release the lock: other checkouts share the environment.
create_conda_environment() (
  local manager action=create
  if [[ $conda_prefix == *[[:space:]]* ]]; then
    say "conda's compilers do not work in a path with a space, such as $cache. Set LAB_CACHE_DIR to another folder."
    return 1
  fi
  mkdir -p "$cache" || return
  hold_lock "$cache"
  conda_environment_is_complete && return
  if ! has_space "$cache" 4000 "the conda-forge environment"; then
    say "set LAB_CACHE_DIR to a folder with more room, such as a cluster's scratch space."
    return 1
  fi
  manager=$(command -v micromamba "$cache/micromamba" mamba conda | head -n 1)
  [[ -n $manager ]] || { fetch_micromamba && manager=$cache/micromamba; } || return

  # What an interrupted installation left is of no use. A finished one only lacks packages that we added since.
  if [[ -f $conda_prefix/complete.txt ]]; then
    action=install
  elif [[ -e $conda_prefix && ! -f $conda_prefix.unfinished ]]; then
    say "$conda_prefix is not the lab's, so it was left alone. Set LAB_CACHE_DIR to another folder."
    return 1
  else
    touch "$conda_prefix.unfinished" && rm -rf "$conda_prefix"
  fi
  say "installing from conda-forge into $conda_prefix: ${conda_specs[*]}"
  [[ -t 2 ]] || export CONDA_QUIET=true # conda draws its bars even into a file.
  MAMBA_ROOT_PREFIX=$cache/mamba CONDA_PKGS_DIRS=$cache/mamba/pkgs plainly \
    "$manager" "$action" --yes --prefix "$conda_prefix" --override-channels --channel conda-forge "${conda_specs[@]}" || return
  echo "${conda_specs[*]}" >"$conda_prefix/complete.txt" && rm -f "$conda_prefix.unfinished"
)

# try_existing_conda GOAL
try_existing_conda() {
  plan_conda_environment
  conda_environment_is_complete || return
  say "using the conda-forge environment in $conda_prefix"
  unset CUDAToolkit_ROOT
  export PATH=$conda_prefix/bin:$PATH CXX=$conda_prefix/bin/g++
  # Without this, conda's linker does not find the libraries that other libraries need.
  export LDFLAGS=-Wl,-rpath-link,$conda_prefix/lib
  export CMAKE_PREFIX_PATH=$conda_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  nothing_is_missing "$1"
}

# try_conda GOAL
try_conda() {
  plan_conda_environment
  create_conda_environment && try_existing_conda "$1"
}
