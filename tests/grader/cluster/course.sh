# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, LAB from CMake.
# A user with a home and a course folder, who is in that folder. Its name means something to a shell and to Slurm.

course="$scratch/my course 100%j"
export HOME=$scratch/home CUDA_VISIBLE_DEVICES=-1
unset XDG_CONFIG_HOME LAB_COURSE

mkdir -p "$HOME/.config/cuda-image-lab"
"$LAB" init "$course" &>/dev/null
cd "$course" || exit

# course_settings LINE... and own_settings LINE...: the first LINE is line 3 of its file.
course_settings() {
  printf '%s\n' 'format = 1' '[slurm]' "$@" '[[exercise]]' 'name = "square"' 'correctness = 10' >course.toml
}
own_settings() { printf '%s\n' 'format = 1' '[slurm]' "$@" >"$HOME/.config/cuda-image-lab/settings.toml"; }

course_settings ''
