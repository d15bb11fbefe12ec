#!/bin/bash
# Runs any other command of the lab on a GPU:
#   sbatch slurm/command.sbatch run greyscale photo.jpg
#SBATCH --job-name=lab-command
#SBATCH --gres=gpu:1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=00:15:00

# shellcheck source=slurm/job.sh
source "${LAB_COURSE:-.}/slurm/job.sh" || { echo "Submit this from the course's top folder." >&2 && exit 3; }
run_lab "$@"
