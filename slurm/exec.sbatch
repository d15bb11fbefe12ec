#!/bin/bash
# Builds and runs one CUDA program on a GPU. It takes the arguments of `lab exec`:
#   sbatch slurm/exec.sbatch lessons/00_gpu_model/hello.cu
#SBATCH --job-name=lab-exec
#SBATCH --gres=gpu:1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=00:10:00

# shellcheck source=slurm/job.sh
source "${LAB_COURSE:-.}/slurm/job.sh" || { echo "Submit this from the course's top folder." >&2 && exit 3; }
run_lab exec "$@"
