#!/bin/bash
# Grades a class, with no GPU. As an array it grades; as a single job it collects the marks:
#   ./lab class download.zip -o marks --prepare
#   array=$(sbatch --parsable --array=0-19%8 slurm/class.sbatch marks)
#   sbatch --dependency=afterany:$array slurm/class.sbatch marks
# To run some of the tasks again, give the size of the whole array too:
#   sbatch --array=3,7 slurm/class.sbatch marks 20
#SBATCH --job-name=lab-class
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=10G
#SBATCH --time=00:30:00

# shellcheck source=slurm/job.sh
source "${LAB_COURSE:-.}/slurm/job.sh" || { echo "Submit this from the course's top folder." >&2 && exit 3; }
[[ -n ${1-} ]] || finish 2 "Name the folder that \`lab class --prepare\` made."
if [[ -n ${SLURM_ARRAY_TASK_ID-} ]]; then
  run_lab class --output "$1" --task "$SLURM_ARRAY_TASK_ID/${2:-$SLURM_ARRAY_TASK_COUNT}"
else
  run_lab class --output "$1" --collect
fi
