# shellcheck shell=bash
# shellcheck disable=SC2154 # The table of dependencies and `missing` come from find.sh.
# Installs what is missing from Debian's or Ubuntu's packages.

apt_candidate() { LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -nE 's/^ *Candidate: ([0-9]+:)?([0-9][0-9.]*).*/\2/p'; }

# Half an installation would be wasted, since conda-forge's environment brings its own copy of everything.
apt_has_everything() {
  local name wanted
  for name in "${missing[@]}"; do
    wanted=${oldest[$name]}
    [[ $name == nvcc ]] && wanted=$oldest_tested_cuda
    version_at_least "$(apt_candidate "${apt_packages[$name]%%,*}")" "$wanted" && continue
    say "apt has no $name of version $wanted or later."
    return 1
  done
}

# The question goes to the terminal, so that it never eats input that was meant for the grader.
user_allows_sudo() {
  local answer
  have sudo && [[ -t 2 ]] && read -r -p "Install them with sudo apt-get? If not, they go in $cache. [y/N] " answer </dev/tty &&
    [[ $answer == [yY]* ]]
}

is_installed() {
  if [[ ${kind[$1]} == library ]]; then grep -q "^$1 " <<<"$(list_libraries)"; else have "$1"; fi
}

# switch_off_services NAME...: stops those that have just been installed, and keeps them from starting at boot.
switch_off_services() {
  local name
  for name in "$@"; do
    if [[ ${kind[$name]} != service ]] || ! have "$name"; then continue; fi
    invoke-rc.d "${apt_packages[$name]}" stop
    update-rc.d "${apt_packages[$name]}" disable
  done
}

# try_apt_only_programs GOAL: they are worth neither a password nor a failure.
try_apt_only_programs() {
  local name
  missing=()
  for name in "${dependencies[@]}"; do
    if [[ ${conda_packages[$name]} == - && ${when[$name]} == "$1" ]] && ! have "$name"; then missing+=("$name"); fi
  done
  ((${#missing[@]} > 0)) || return 0
  local wanted=("${missing[@]}")
  # A machine that belongs to a cluster is left alone: new daemons would join it.
  if [[ ${LAB_INSTALL:-auto} == auto && ! -e ${SLURM_CONF:-/etc/slurm/slurm.conf} ]] && (($(id -u) == 0)); then
    if ! try_apt "$1"; then
      # One that apt lacks must not cost the others: Ubuntu has Chromium only as a snap.
      missing=()
      for name in "${wanted[@]}"; do [[ -z $(apt_candidate "${apt_packages[$name]}") ]] || missing+=("$name"); done
      ((${#missing[@]} == 0 || ${#missing[@]} == ${#wanted[@]})) || try_apt "$1"
    fi
    switch_off_services "${wanted[@]}"
  fi
  missing=()
  for name in "${wanted[@]}"; do have "$name" || missing+=("$name"); done
  ((${#missing[@]} == 0)) || say "the tests that need these will be skipped: ${missing[*]}"
}

# try_apt GOAL
try_apt() {
  local name names packages=() apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  have apt-get || return
  [[ -t 2 ]] || apt_get+=(-o Dpkg::Use-Pty=0) # Or dpkg draws its progress even into a file.
  if [[ " ${missing[*]} " == *' nvcc '* ]] && { have nvidia-smi || [[ -n ${WSL_DISTRO_NAME-} ]]; }; then
    say "not taking nvcc from apt, whose package could replace parts of this machine's GPU driver."
    return 1
  fi
  for name in "${dependencies[@]}"; do
    if [[ " ${missing[*]} " == *" $name "* ]] || { [[ ${when[$name]} == extra ]] && ! is_installed "$name"; }; then
      IFS=, read -ra names <<<"${apt_packages[$name]}"
      packages+=("${names[@]}")
    fi
  done

  if (($(id -u) != 0)); then
    # Where apt's lists already show that it cannot help, do not ask for a password.
    [[ -z $(apt_candidate cmake) ]] || apt_has_everything || return
    say "apt's packages for these are: ${packages[*]}"
    user_allows_sudo || return
    apt_get=(sudo "${apt_get[@]}")
  fi
  say "updating apt's lists of packages"
  # One dead source fails the update, and the other sources may be all we need.
  plainly "${apt_get[@]}" -q update || true
  apt_has_everything || return
  has_space /usr "$([[ " ${missing[*]} " == *' nvcc '* ]] && echo 8000 || echo 2000)" "installing with apt" || return
  say "installing with apt: ${packages[*]}"
  plainly "${apt_get[@]}" install -y --no-install-recommends --no-remove "${packages[@]}" && nothing_is_missing "$1"
}
