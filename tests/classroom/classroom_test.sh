# The parts of `lab class` that are not C++. tests/grader/class_*.cpp has the rest.
# shellcheck shell=bash disable=SC2154

digests() {
  "$CMAKE" -DROOT="$scratch/tree" -DOUTPUT="$1" -P "$repository/grader/classroom/digests.cmake"
}

# touched_by FILE: the exercises whose grader has another version once FILE is edited.
touched_by() {
  digests before
  echo '// An edit.' >>"tree/$1"
  digests after
  { diff before after || true; } | sed -n 's/^> *{"[0-9]*_\([a-z0-9_]*\)".*/\1/p' | xargs
}

test_an_edit_changes_the_graders_version_for_the_exercises_that_it_touches() {
  mkdir -p tree/grader/exercises
  cp -r "$repository/emulator" tree
  find "$repository/grader" -mindepth 1 -maxdepth 1 ! -name exercises -exec cp -r {} tree/grader \;
  cp -r "$repository"/grader/exercises/{03_matrix_add,06_window,09_camera,14_convolution} tree/grader/exercises
  expect_equal "$(touched_by grader/exercises/03_matrix_add/exercise.cpp)" matrix_add
  expect_equal "$(touched_by grader/exercises/06_window/exercise.cpp)" "window camera"
  expect_equal "$(touched_by grader/filters/masks.cpp)" convolution
  expect_equal "$(touched_by emulator/ops/floats.cpp)" "matrix_add window camera convolution"
  expect_equal "$(touched_by grader/judge/rules.cpp)" "matrix_add window camera convolution"
  expect_equal "$(touched_by grader/exercises/06_window/hints.md)" ""
  expect_equal "$(touched_by grader/page/class_page.cpp)" ""
  expect_in after '"pattern.png"'
}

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
