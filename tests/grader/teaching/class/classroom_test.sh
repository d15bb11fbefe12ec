# The parts of `lab class` that are not C++. tests/grader/teaching/class_*.cpp has the rest.
# shellcheck shell=bash disable=SC2154

test_slow_the_benchmark_gets_every_mark_right_through_kills() {
  need python3
  mkdir -p course/problem_sets/04_greyscale
  cp "$repository/problem_sets/utils.h" course/problem_sets
  cp "$repository/problem_sets/04_greyscale/greyscale.h" course/problem_sets/04_greyscale
  ln -s "$repository/reference_images" course
  printf 'format = 1\n[[exercise]]\nname = "greyscale"\ncorrectness = 10\n' >course/course.toml
  export LAB_COURSE=$scratch/course
  expect_status 0 python3 "$repository/tools/class_benchmark.py" --lab "$LAB" --count 8 --kills 4 --no-sandbox
  expect_in stdout "with every mark right"
  expect_not_in stdout "Killed 0 times"
}
