# shellcheck shell=bash
# shellcheck disable=SC2154 # `repository` comes from tests/shell/run.sh, and LAB from CMake.
# `lab trace`, in the terminal and on its page.

# shellcheck source=tests/grader/output/browser.sh
source "$repository/tests/grader/output/browser.sh"

# A transpose that adds 1, and that stores its tile by columns.
write_answer() {
  cat >answer.cu <<'END'
#include "transpose.h"
__global__ void turn(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][32];
  int col = blockIdx.x * 32 + threadIdx.x;  // </div><script>alert(1)</script>
  int row = blockIdx.y * 32 + threadIdx.y;
  if (row < rows && col < cols)
    tile[threadIdx.x][threadIdx.y] = in[row * cols + col];
  __syncthreads();
  row = blockIdx.x * 32 + threadIdx.y;
  col = blockIdx.y * 32 + threadIdx.x;
  if (row < cols && col < rows)
    out[row * rows + col] = tile[threadIdx.y][threadIdx.x] + 1;
}
void your_transpose(const float* d_in, float* d_out, size_t numRows, size_t numCols) {
  turn<<<dim3((numCols + 31) / 32, (numRows + 31) / 32), dim3(32, 32)>>>(d_in, d_out, numRows, numCols);
}
END
}

trace_answer() { expect_status "$1" "$LAB" trace transpose --source answer.cu --case tiny-wide "${@:2}"; }

test_an_element_or_a_thread_of_an_exercise() {
  write_answer
  trace_answer 0 --element 2,1
  expect_in stdout "Thread (1, 2) of block"
  expect_in stdout "load d_in[11] = 2001; store tile[1][2] = 2001"
  expect_in stdout "store d_out[7] = 1003"
  expect_equal "$(grep -F '[4] ' stdout | cut -c1-41 | xargs)" "[4] 4 1004 2004 ."
  trace_answer 0 --thread 7,0
  expect_in stdout "col = 7; cols = 5"
  expect_not_in stdout "store tile"
  trace_answer 2 --element 15
  expect_in stderr "It has no element 15"
  trace_answer 2 --block 1
  expect_in stderr "turn<<<(1, 1), (32, 32)>>>"
}

test_a_program_and_the_limit_on_length() {
  cat >program.cu <<'END'
struct Pair { int first; float second; };
__device__ int twice(int value) { return 2 * value; }
__global__ void fill(Pair* pairs, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int total = 0;
  for (int k = 0; k < rounds; ++k) total += twice(i);
  pairs[i].first = total;
}
int main(int count, char**) {
  Pair* d_pairs;
  cudaMalloc(&d_pairs, 128 * sizeof(Pair));
  fill<<<2, 64>>>(d_pairs, count == 1 ? 3 : 10000);
  cudaFree(d_pairs);
}
END
  expect_status 0 "$LAB" trace program.cu --element 'd_pairs[70]'
  expect_in stdout "Thread 6 of block 1:"
  expect_in stdout "value = 70"
  expect_in stdout "store d_pairs[70].first = 420"
  expect_in output/trace/program.html "d_pairs[70].first"
  expect_status 0 "$LAB" trace program.cu --block 1 -- long
  expect_in stdout "The trace stops early, after 5,000 steps"
  expect_status 2 "$LAB" trace program.cu --element 'd_other[0]'
  expect_in stderr "No kernel was given a buffer"
}

test_the_player_works_in_the_report_and_on_a_page_of_its_own() {
  need python3
  find_browser
  write_answer
  trace_answer 0
  expect_status 1 "$LAB" grade transpose --source answer.cu --case tiny-wide --report report --backend emulator
  for page in output/trace/transpose.html report/index.html; do
    expect_status 0 python3 -B "$repository/tests/grader/output/player_test.py" "$browser" "$page"
  done
}
