# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the rest from student.sh.
# Colour and progress bars, on a real pseudo-terminal and off it.

# shellcheck source=tests/grader/cli/help/student.sh
source "$repository/tests/grader/cli/help/student.sh"

unset NO_COLOR
export TERM=xterm
colour=$'\e\\[[0-9;]*m'

in_terminal() { SHELL=/bin/bash script -qec "$1" /dev/null; }

# expect_colour_rules STATUS COMMAND: the command has colour on a terminal, and only there, and not under NO_COLOR.
expect_colour_rules() {
  expect_status "$1" in_terminal "$2"
  grep -q "$colour" "$scratch/stdout" || fail "'$2' has no colour on a terminal"
  NO_COLOR=1 expect_status "$1" in_terminal "$2"
  ! grep -q "$colour" "$scratch/stdout" || fail "'$2' has colour under NO_COLOR"
  expect_status "$1" bash -c "$2"
  ! grep -q $'[\e\r]' "$scratch"/std{out,err} || fail "'$2' steers a terminal that is not there"
}

test_the_quick_commands() {
  expect_colour_rules 0 "./lab"
  expect_colour_rules 0 "./lab hint"
  expect_colour_rules 1 "./lab grade square"
  expect_colour_rules 1 "TMPDIR=/proc PATH=/nowhere LAB_COURSE=. '$LAB' doctor"
}

test_each_stream_and_setting_is_heeded() {
  NO_COLOR='' expect_status 0 in_terminal "./lab" # Empty counts as unset.
  expect_in stdout $'\e['
  TERM=dumb expect_status 0 in_terminal "./lab"
  expect_not_in stdout $'\e'
  expect_status 0 in_terminal "./lab | cat"
  expect_not_in stdout $'\e'
}

test_hints_fit_a_narrow_terminal() {
  NO_COLOR=1 expect_status 0 in_terminal "stty cols 40; ./lab hint"
  expect_equal "$(tr -d '\r' <"$scratch/stdout" | grep -E '^ .{40}')" ""
  expect_in stdout "The kernel needs no loop"
}

test_slow_the_commands_that_compile() {
  solve "$square"
  course_settings ''
  echo "#error Not yet" >broken.cu
  expect_colour_rules 0 "rm -f .lab/progress.json; ./lab watch"
  expect_colour_rules 0 "./lab run square"
  expect_colour_rules 0 "./lab profile square"
  expect_colour_rules 1 "./lab exec broken.cu"
}

press_ctrl_c_at_the_time_left() {
  for _ in {1..600}; do
    grep -qs 's left' "$scratch/stdout" && break
    sleep 0.2
  done
  printf '\003'
}

interrupted_exec() { press_ctrl_c_at_the_time_left | in_terminal "./lab exec long.cu --backend emulator"; }

test_slow_a_long_kernel_shows_its_progress_and_ctrl_c_keeps_its_findings() {
  cat >long.cu <<'END'
__global__ void crawl(int* out) {
  for (int i = 0; i < 100000; ++i) {}
  out[0] = blockIdx.x;
}
int main() {
  int* out;
  cudaMalloc(&out, 4);
  crawl<<<1000000, 1>>>(out);
}
END
  NO_COLOR=1 expect_status 130 interrupted_exec
  expect_in stdout "Emulating crawl: 0% of its blocks, about"
  expect_in stdout "long.cu:3  global-race"
}
