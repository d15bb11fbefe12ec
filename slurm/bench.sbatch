#!/bin/bash
# Times kernels on a GPU. It takes the arguments of `lab bench`:
#   sbatch slurm/bench.sbatch greyscale
#SBATCH --job-name=lab-bench
#SBATCH --gres=gpu:1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=00:30:00

# shellcheck source=slurm/job.sh
source "${LAB_COURSE:-.}/slurm/job.sh" || { echo "Submit this from the course's top folder." >&2 && exit 3; }
run_lab bench "$@"
