# shellcheck shell=bash
# shellcheck disable=SC2154 # `repository` comes from tests/shell/run.sh, the capitals from CMake.
# The commands that show an estimate.

# A student's course, with no solutions, and their answer to transpose.
start_course() {
  printf 'format = 1\n[[exercise]]\nname = "transpose"\ncorrectness = 6\nefficiency = 4\n' >course.toml
  mkdir problem_sets reference_images
  cp -r "$repository"/problem_sets/{utils.h,13_transpose} problem_sets
  ln -s "$repository/reference_images/input" reference_images
  answer=problem_sets/13_transpose/student_func.cu
  cp "$repository/solutions/13_transpose/student_func.cu" "$answer"
  export LAB_COURSE=$PWD
}

test_exec_gives_each_launch_an_estimate() {
  expect_status 0 "$LAB" exec "$repository/tests/grader/pipeline/estimate/flaws.cu" --estimate h100 --json out.json -- bank-conflicts
  expect_in stderr "Estimated time on an NVIDIA H100"
  expect_in stderr "bound by L1 and shared memory"
  expect_in out.json '"estimated_us"'
  expect_status 2 "$LAB" exec "$repository/tests/grader/pipeline/estimate/flaws.cu" --estimate h1000
  expect_in stderr "h100, h200"
  expect_status 2 "$LAB" exec "$repository/tests/grader/pipeline/estimate/flaws.cu" --estimate h100 --backend gpu
}

test_profile_compares_with_the_solution_and_the_previous_attempt() {
  start_course
  expect_status 0 "$LAB" profile transpose
  for line in "the solution" "the tuned kernel" "the hardware's limit" "theoretical occupancy" Roofline; do
    expect_in stdout "$line"
  done
  expect_not_in stdout "previous attempt"
  sed -i 's/kTile + 1/kTile/' "$answer"
  for _ in 1 2; do
    expect_status 0 "$LAB" profile transpose
    expect_in stdout "your previous attempt"
    expect_in stdout "bank-conflicts"
  done
}

test_sweep_varies_a_constant() {
  start_course
  expect_status 0 "$LAB" sweep transpose --constant kTile=8,128 --backend emulator --format json -o chart
  expect_equal "$(grep -oE '"(status|value)": .*' stdout | xargs)" \
    "status: pass, value: 8 status: pass, value: 32 status: compile-error, value: 128"
  expect_in chart/transpose.svg "estimated us"
  cmp "$answer" "$repository/solutions/13_transpose/student_func.cu"
  cp "$answer" right.cu
  sed -i 's/kTile = 32/kTile = 128/' "$answer"
  expect_status 1 "$LAB" sweep transpose --constant kTile=8 --backend emulator --format json -o chart
  expect_in stdout 'must be right with its own value'
  cp right.cu "$answer"
  expect_status 2 "$LAB" sweep transpose --constant kTyle=8 --backend emulator
  expect_in stderr "must define kTyle exactly once"
}

test_slow_bench_gives_the_table_with_no_gpu() {
  start_course
  expect_status 0 "$LAB" bench --estimate transpose
  expect_in stdout "Nothing was measured"
  expect_in stdout "  yours: "
  sed -i 's/__syncthreads();//' "$answer"
  expect_status 1 "$LAB" bench --estimate=h200 --format json
  expect_in stdout "Only an answer that passes"
}

test_slow_estimates_records_a_changed_solution() {
  start_course
  mkdir -p solutions/13_transpose
  sed 's/kTile + 1/kTile/' "$answer" >solutions/13_transpose/student_func.cu
  expect_status 0 "$LAB" estimates
  expect_in reference_images/13_transpose/estimates.toml '["h100"."transpose"]'
  expect_status 0 "$LAB" grade transpose --solution --backend emulator
  expect_in stdout "estimated time: 100.0%"
}

test_slow_the_micro_benchmarks_compile() {
  local source
  for source in "$repository"/gpus/calibrate/*.cu; do
    expect_silent "$NVCC" -ccbin "$CXX" -std=c++17 --extended-lambda -arch=sm_80 -c "$source"
  done
}

test_sweep_knows_the_kernels_registers() {
  start_course
  cat >"$answer" <<'END'
#include "transpose.h"
__global__ void turn(const float* in, float* out, size_t rows, size_t cols) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * cols) out[i % cols * rows + i / cols] = in[i];
  if (rows != 0) return;
  float kept[100];
#pragma unroll
  for (int k = 0; k < 100; ++k) kept[k] = ((volatile float*)in)[k];
#pragma unroll
  for (int k = 0; k < 100; ++k) ((volatile float*)out)[k] = kept[k];
}
void your_transpose(const float* in, float* out, size_t rows, size_t cols) {
  turn<<<(rows * cols + 255) / 256, 256>>>(in, out, rows, cols);
}
END
  expect_status 0 "$LAB" sweep transpose --block 1024 --backend emulator -o chart
  expect_in stdout registers
}
