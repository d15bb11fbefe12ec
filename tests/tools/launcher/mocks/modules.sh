# shellcheck shell=bash
# Stands in for a cluster's init/bash. Each folder in $MACHINE/modules is a module.
module() {
  local name
  [[ $1 == load ]] || return 0
  for name in "${@:2}"; do
    [[ -d $MACHINE/modules/$name ]] || return 1
    export PATH=$MACHINE/modules/$name/bin:$PATH CMAKE_PREFIX_PATH=$MACHINE/modules/$name:${CMAKE_PREFIX_PATH:-$MACHINE/usr}
  done
}
