#!/bin/bash
# Opens a shell on a node with a GPU, for an hour, with the course's settings and modules. Options go to srun:
#   slurm/shell.sh --time=20
# Leave it with `exit`, so that the next person gets the GPU.
self=$(realpath "$0")
course=${self%/slurm/*}

if [[ -z ${SLURMD_NODENAME-} ]]; then
  settings=$("$course/lab" slurm-options --for srun) || exit
  # shellcheck disable=SC2086 # Each setting is one word.
  exec srun --job-name=lab-shell --ntasks=1 --cpus-per-task=2 --mem=8G --time=01:00:00 $settings "$@" --pty "$self"
fi

# srun has started this script again, on the node.
# shellcheck source=slurm/job.sh
LAB_COURSE=$course source "$course/slurm/job.sh"
exec "${SHELL:-bash}"
