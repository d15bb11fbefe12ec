# shellcheck shell=bash
# shellcheck disable=SC2154 # `repository` comes from tests/shell/run.sh, LAB from CMake.
# The bench command, and the tuned kernels that it times.

test_with_no_gpu_it_says_so_and_prints_no_time() {
  CUDA_VISIBLE_DEVICES=-1 expect_status 3 "$LAB" bench greyscale --format json
  expect_in stderr "bench needs a GPU"
  expect_in stderr "profile greyscale"
  expect_equal "$(<stdout)" ""
  expect_status 2 "$LAB" bench --backend emulator
  expect_equal "$(<stdout)" ""
}

test_an_unknown_name_gets_the_known_ones() {
  expect_status 2 "$LAB" bench gray
  expect_in stderr "no benchmark named gray"
  expect_in stderr greyscale
}

test_tuned_greyscale_passes() {
  expect_status 0 "$LAB" grade greyscale --tuned
  expect_in stdout "tuned.cu"
}
