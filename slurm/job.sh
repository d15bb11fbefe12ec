# shellcheck shell=bash
# What the job scripts share. They source it, on the compute node.

lab=${LAB_PROGRAM:-${LAB_COURSE:-.}/lab}
export LAB_INSTALL=none # A job downloads nothing.

# finish STATUS [MESSAGE]. With --slurm, LAB_JOB is a folder that the waiting lab watches.
finish() {
  [[ -z ${2-} ]] || echo "lab: $2" >&2
  [[ -z ${LAB_JOB-} ]] || echo "$1" >"$LAB_JOB/status"
  exit "$1"
}

# Runs the lab, and ends the job with its exit status.
run_lab() {
  "$lab" "$@"
  finish $?
}

echo "slurm: job ${SLURM_JOB_ID:-(none)} runs on ${SLURMD_NODENAME:-$HOSTNAME}." >&2

if [[ -n ${LAB_JOB-} && -f $LAB_JOB/needs ]]; then
  while IFS= read -rd '' path && IFS= read -rd '' name; do
    [[ -e $path ]] || finish 2 "This node does not share $name with the login node. Use a folder in your home."
  done <"$LAB_JOB/needs"
fi

modules=$("$lab" slurm-options --for module) || finish $?
if [[ -n $modules ]]; then
  # shellcheck source=/dev/null
  command -v module >/dev/null || source "${MODULESHOME:-/usr/share/modules}/init/bash" 2>/dev/null
  for name in $modules; do
    module load "$name" >&2 || finish 3 "This node cannot load the module $name, which the [slurm] settings name."
  done
fi
