# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh.
# shellcheck disable=SC2016 # The node expands these.
# The scripts in slurm/, with plain sbatch and srun. class_test.sh has class.sbatch.

# shellcheck source=tests/grader/cluster/login.sh
source "$repository/tests/grader/cluster/login.sh"
# shellcheck source=tests/grader/cluster/course.sh
source "$repository/tests/grader/cluster/course.sh"

# expect_job STATUS SBATCH_ARGUMENT...: the job's output is left in $scratch/log.
expect_job() {
  local job
  job=$(sbatch --parsable --output="$scratch/log" "${@:2}")
  wait_until has_left_queue --jobs="$job"
  scontrol show job "$job" | grep -q "ExitCode=$1:0" || fail "'${*:2}' did not end with status $1: $(<"$scratch/log")"
}

test_each_asks_for_a_gpu_and_will_not_do_without() {
  echo 'int main() {}' >program.cu
  expect_job 3 slurm/grade.sbatch square
  expect_in log "This job asked for a GPU"
  expect_job 3 slurm/exec.sbatch program.cu
  expect_in log "This job asked for a GPU"
  expect_job 3 slurm/command.sbatch run square
  expect_in log "This job asked for a GPU"
  expect_job 3 slurm/bench.sbatch
  expect_in log "bench needs a GPU"
}

test_the_settings_serve_plain_sbatch() {
  use_modules 'echo "loaded $2 in $SLURM_JOB_PARTITION with $SLURM_GPUS_ON_NODE GPU"'
  course_settings 'partition = "cpu"' 'gpus = 1' 'modules = ["cuda"]'
  # shellcheck disable=SC2046 # As the manual has it.
  expect_job 1 $(./lab slurm-options) slurm/grade.sbatch square --backend emulator
  expect_in log "loaded cuda in cpu with 1 GPU"
  expect_in log "TODO"
}

test_srun_runs_them_too_and_the_emulator_is_announced() {
  expect_status 0 srun --mem=1G slurm/exec.sbatch lessons/00_gpu_model/hello.cu
  expect_in stdout "Hello from thread 2 of block 1"
  expect_in stderr "Using the emulator"
  expect_status 3 srun --mem=1G --gres=gpu:1 slurm/grade.sbatch square
  expect_in stderr "This job asked for a GPU"
}

test_from_another_folder_they_say_what_to_do() {
  cd lessons || exit
  expect_job 3 ../slurm/grade.sbatch
  expect_in log "Submit this from the course's top folder"
}

test_the_shell_has_a_terminal_a_gpu_and_the_modules() {
  use_modules 'export LOADED=$2'
  course_settings 'gpus = 1' 'modules = ["cuda"]'
  expect_status 5 type_into "slurm/shell.sh --time=3" 'echo "$SLURMD_NODENAME $SLURM_GPUS_ON_NODE $LOADED $(tty)" >seen.txt; exit 5'
  [[ $(<seen.txt) == "node1 1 cuda /dev/pts/"* ]] || fail "the shell saw: $(<seen.txt)"
}

test_the_lessons_commands_work() {
  cd "$scratch" || exit
  # shellcheck source=tests/end_to_end/lessons/follow.sh
  source "$repository/tests/end_to_end/lessons/follow.sh"
  has_gpu() { false; }
  # There the job waits to be cancelled, and no other test's job is cancelled with it.
  SBATCH_PARTITION=closed SCANCEL_PARTITION=closed follow_lesson "$lessons/00_cluster/README.md"
  squeue --noheader --states=all --format='%Z %j %T' >jobs.txt
  expect_in jobs.txt "$scratch/course bash "
  expect_in jobs.txt "$scratch/course lab-exec CANCELLED"
}

test_in_a_clone_or_a_handout_the_launcher_installs_nothing_for_a_job() {
  "$LAB" handout "$scratch/handout" --only square &>/dev/null
  # The real launcher, on a pretend machine where it could install what is missing.
  rm -r "$course" && cd "$scratch" || exit
  # shellcheck source=tests/tools/launcher/machine.sh
  source "$repository/tests/tools/launcher/machine.sh"
  cp -r handout/slurm "$checkout"
  add_commands apt-get apt-cache
  echo 0 >"$machine/user-id"
  take_away cmake
  prepare_launcher
  cd "$checkout" || exit
  expect_status 3 srun "${launcher[@]:0:${#launcher[@]}-1}" slurm/grade.sbatch square
  expect_in stderr "this machine lacks: cmake"
  expect_not_in machine/calls apt-get
  expect_status 0 lab list
  expect_in machine/calls "apt-get"
}
