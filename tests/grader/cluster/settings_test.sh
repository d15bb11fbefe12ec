# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, LAB from CMake.
# The [slurm] settings, and all else that needs no cluster.

# shellcheck source=tests/grader/cluster/course.sh
source "$repository/tests/grader/cluster/course.sh"
unset "${!SLURM@}"

expect_options() {
  expect_status 0 ./lab slurm-options --for "$1"
  expect_equal "$(xargs <"$scratch/stdout")" "$2"
}

# Runs the lab on a machine whose only programs are those in bin/.
lab_alone() { mkdir -p bin && PATH=$PWD/bin LAB_COURSE=$PWD "$LAB" "$@"; }

test_with_no_settings_the_scripts_decide() {
  expect_options sbatch ""
  expect_options class ""
  expect_options srun "--gres=gpu:1"
}

test_a_users_settings_lie_over_the_courses() {
  course_settings 'partition = "gpu"' 'cpu_partition = "cpu"' 'account = "teaching"' 'time = 20' 'gres = "gpu:a100:1"' \
    'modules = ["cuda/12.4"]' 'qos = "short"' 'class_time = "1-00:00"' 'constraint = "a|b"'
  expect_options sbatch "--partition=gpu --account=teaching --qos=short --time=20 --constraint=a|b --gres=gpu:a100:1"
  own_settings 'account = "mine"' 'qos = ""' 'constraint = ""' 'time = 00:05:00' 'gpus = 1' 'cpus = 4' 'memory = "2G"'
  expect_options sbatch "--partition=gpu --account=mine --time=00:05:00 --cpus-per-task=4 --mem=2G --gpus=1 --gres=none"
  expect_options srun "--partition=gpu --account=mine --cpus-per-task=4 --mem=2G --gpus=1"
  expect_options class "--partition=cpu --account=mine --time=1-00:00 --cpus-per-task=4 --mem=2G"
  expect_options module "cuda/12.4"
}

test_a_mistake_is_named_with_its_file_and_line() {
  local line
  # shellcheck disable=SC2016 # These must stay text.
  for line in 'partiton = "gpu"' 'partition = "a b"' 'account = "$(id)"' 'qos = "--wrap"' 'reservation = "*"' \
    'partition = "a\nb"' 'time = "1h"' 'time = 0' 'time = "1:2:3:4"' 'time = 1.5' 'class_time = "-5"' 'gres = 1' \
    'gres = "gpu:0"' 'gpus = 0' 'gpus = "a100"' 'cpus = -1' 'memory = 8' 'memory = "G"' 'modules = "cuda"' \
    'modules = ["cuda; id"]' 'modules = [1]' 'tasks_at_once = 0' 'login_warning = "no"'; do
    own_settings "$line"
    expect_status 2 ./lab slurm-options
    expect_in stderr "settings.toml:3: "
    expect_in stderr "${line%% *}"
  done
  course_settings 'gres = "gpu:1"' 'gpus = 1'
  expect_status 2 ./lab list
  expect_in stderr "course.toml:4: gres and gpus both"
}

test_a_newer_file_is_refused_and_a_windows_one_is_read() {
  local file=$HOME/.config/cuda-image-lab/settings.toml
  printf 'format = 2\n' >"$file"
  expect_status 2 ./lab slurm-options
  expect_in stderr "newer lab"
  printf 'format = 1\r\n[slurm]\r\naccount = "a"\r\n' | iconv -t UTF-16 >"$file"
  expect_options sbatch "--account=a"
}

test_the_examples_in_course_toml_are_valid() {
  sed -E '/^\[slurm\]/,/^$/s/^# //' "$repository/course.toml" >course.toml
  expect_options module "gcc/12 cuda/12.4"
}

test_without_a_cluster_it_says_so() {
  expect_status 3 lab_alone grade square --slurm
  expect_in stderr "this machine has no sbatch"
  expect_equal "$(<"$scratch/stdout")" ""
}

test_what_can_be_refused_before_queueing_is() {
  expect_status 2 lab_alone grade sqare --slurm
  expect_in stderr 'no exercise named "sqare"'
  expect_status 2 lab_alone exec gone.cu --slurm
  expect_in stderr "gone.cu does not exist"
  expect_status 2 lab_alone bench gray --slurm
  expect_in stderr "no benchmark named gray"
}

test_heavy_work_on_a_login_node_earns_a_warning() {
  local warning="this looks like a login node"
  export SLURM_CONF=$scratch/slurm.conf
  expect_status 1 lab_alone grade
  expect_not_in stderr "$warning"
  ln -s /bin/false bin/sbatch
  expect_status 1 lab_alone grade
  expect_in stderr "$warning"
  SLURM_JOB_ID=7 expect_status 3 lab_alone bench # salloc's shell is still on the login node.
  expect_in stderr "$warning"
  expect_status 1 lab_alone grade square
  expect_not_in stderr "$warning"
  SLURMD_NODENAME=node1 expect_status 1 lab_alone grade
  expect_not_in stderr "$warning"
  own_settings 'login_warning = false'
  expect_status 1 lab_alone grade
  expect_not_in stderr "$warning"
}

test_the_cluster_lesson_is_offered_last_and_as_optional() {
  expect_status 0 ./lab
  expect_equal "$(grep -m 1 Read "$scratch/stdout")" "  Read   lessons/00_gpu_model/README.md"
  expect_equal "$(grep -c 00_cluster "$scratch/stdout")" 1
  [[ $(tail -n 1 "$scratch/stdout") == Optional*00_cluster* ]] || fail "it is not last"
}
