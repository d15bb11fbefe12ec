# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# Answers that need more than the plain settings of the compiler.

# shellcheck source=tests/grader/teaching/handout/support.sh
source "$repository/tests/grader/teaching/handout/support.sh"

answer=problem_sets/04_greyscale/student_func.cu

# A student's folder, as `lab init` makes it.
make_course() {
  expect_status 0 "$LAB" init course
  export LAB_COURSE=$scratch/course
}

# write_answer FILE LINES [EDIT]: the solution, after these lines and with this edit of sed's.
write_answer() { { echo "$2" && sed "${3-}" "$(solution 04_greyscale)"; } >"$1"; }

expect_full_marks() {
  expect_status 0 "$LAB" grade greyscale --format json "$@"
  expect_in stdout '"score": 10'
}

write_udacity_answer() {
  write_answer "$1" $'#include "reference_calc.cpp"\n#include "timer.h"' \
    '/"greyscale.h"/d; s/course::kRed/.299f/; s/course::kGreen/.587f/; s/course::kBlue/.114f/
     s/const dim3 block/GpuTimer timer; std::cout << std::setw(4) << numRows; &/'
}

test_an_answer_from_udacity_is_graded_unchanged() {
  make_course
  expect_file course/rubrics/04_greyscale/compatibility/reference_calc.cpp
  write_udacity_answer "course/$answer"
  expect_full_marks
  expect_in stdout '"findings": []'
}

test_slow_udacitys_own_files_beside_the_answer_earn_no_warning() {
  make_course
  mkdir theirs && touch theirs/reference_calc.cpp
  write_answer theirs/student_func.cu '#include "reference_calc.cpp"'
  expect_full_marks --source theirs/student_func.cu
  expect_in stdout '"findings": []'
}

test_slow_an_answer_from_udacity_is_graded_in_the_sandbox() {
  bwrap --unshare-all --ro-bind / / --proc /proc true || cannot "no sandbox can start here"
  make_course
  mkdir -p class/a && write_udacity_answer class/a/student_func.cu
  expect_status 0 "$LAB" class class --only greyscale -o marks
  expect_in marks/details.csv pass
}

test_slow_the_courses_header_beats_an_old_copy_beside_the_answer() {
  make_course
  mkdir old && echo '#error an old copy' | tee old/utils.h >old/greyscale.h
  write_answer old/student_func.cu ''
  expect_full_marks --source old/student_func.cu
}

test_slow_cpp20_and_device_lambdas() {
  make_course
  write_answer "course/$answer" '#include <concepts>
    template <std::invocable F> __global__ void once(F f) { f(); }
    template <class F> __global__ void each(F f) { f(); }
    void unused(int* p) { each<<<1, 1>>>([=] __device__() { *p = 1; }); }'
  expect_full_marks
}

test_slow_an_answer_hears_which_gpus_cannot_run_it() {
  local sum='if (__reduce_add_sync(__activemask(), 0) != 0) return;'
  make_course
  write_answer "course/$answer" '' "s/if (row >=/$sum &/"
  expect_full_marks
  expect_in stdout needs-newer-gpu
  expect_in stdout "the T4"
  write_answer "course/$answer" '' "s/if (row >=/\n#if __CUDA_ARCH__ >= 800\n$sum\n#endif\n&/"
  expect_full_marks
  expect_not_in stdout needs-newer-gpu
}
