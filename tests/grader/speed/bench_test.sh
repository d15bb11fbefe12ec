# shellcheck shell=bash
# shellcheck disable=SC2154 # `repository` comes from tests/shell/run.sh, LAB from CMake.
# The bench and sweep commands.

test_with_no_gpu_it_says_so_and_prints_no_time() {
  CUDA_VISIBLE_DEVICES=-1 expect_status 3 "$LAB" bench greyscale --format json
  expect_in stderr "bench needs a GPU"
  expect_in stderr "bench --estimate"
  expect_in stderr "bench --slurm"
  expect_equal "$(<stdout)" ""
  expect_status 2 "$LAB" bench --backend emulator
  expect_equal "$(<stdout)" ""
}

test_an_unknown_name_gets_the_known_ones() {
  expect_status 2 "$LAB" bench gray
  expect_in stderr "no benchmark named gray"
  expect_in stderr greyscale
}

test_sweep_prints_the_blocks_asked_for_and_saves_a_chart() {
  expect_status 0 "$LAB" sweep --block 32x8 greyscale --block 64x64 --solution --backend emulator --format json -o chart
  expect_equal "$(grep -o '"status": .*' stdout | xargs)" "status: pass, status: pass, status: refused,"
  expect_in chart/greyscale.svg "32 x 8"
  expect_status 2 "$LAB" sweep greyscale --block wide --solution
}

test_with_no_gpu_marks_for_speed_are_never_a_zero() {
  mkdir -p course class/pupil_a
  ln -s "$repository"/{problem_sets,reference_images,solutions} course
  printf 'format = 1\n[speed]\nmatrix_add = {marks = 2}\n[[exercise]]\nname = "matrix_add"\ncorrectness = 6\n' \
    >course/course.toml
  LAB_COURSE=course expect_status 0 "$LAB" grade --solution --backend emulator
  expect_in stdout "6/6"
  expect_in stdout "need a GPU, and are left out"
  cp course/solutions/03_matrix_add/student_func.cu class/pupil_a/matrix_add.cu
  LAB_COURSE=course expect_status 2 "$LAB" class class -o marks --backend emulator --no-sandbox
  expect_in stderr "marks for speed, which need a GPU"
}
