# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# What users made with the first release still works. format_1/ is as that release wrote or documented it: never edit it.
# Its sources end in .txt, so that no formatter does.

# shellcheck source=tests/grader/teaching/handout/support.sh
source "$repository/tests/grader/teaching/handout/support.sh"

samples=$repository/tests/end_to_end/released/format_1

# take SAMPLE TO
take() {
  cp -rT "$samples/$1" "$2"
  local file
  while IFS= read -r file; do mv "$file" "${file%.txt}"; done < <(find "$2" -name '*.*.txt')
}

# A folder from that release's `lab init`, which has no rubrics.
old_course() {
  mkdir -p course/problem_sets/{01_square,02_cube} course/grader/exercises/02_cube
  cp "$samples/course.toml" course
  cp "$samples/lab-files.toml" course/.lab-files.toml
  cp "$samples/cube_starter.txt" course/grader/exercises/02_cube/starter.cu
  cp "$samples/cube_starter.txt" course/problem_sets/02_cube/student_func.cu
  cp "$samples"/run/answers/639d* course/problem_sets/01_square/student_func.cu
  export LAB_COURSE=$scratch/course
}

test_a_students_folder_keeps_its_progress_and_its_settings() {
  old_course
  take progress course/.lab
  mkdir -p config/cuda-image-lab && cp "$samples/settings.toml" config/cuda-image-lab
  XDG_CONFIG_HOME=$scratch/config expect_status 0 "$LAB" slurm-options
  expect_in stdout teaching
  expect_in stdout "partition=gpu"
  expect_status 0 "$LAB"
  expect_in stdout "10/10"
  expect_status 0 "$LAB" hint cube
  expect_in stdout "hint 2"
  expect_status 1 "$LAB" grade cube --report report
  expect_in stdout TODO
  expect_in report/index.html 'id="square"'

  expect_status 0 "$LAB" init course
  expect_file course/rubrics/02_cube/rubric.toml
  expect_absent course/grader
  cmp course/problem_sets/01_square/student_func.cu "$samples"/run/answers/639d* || fail "an answer was changed"
}

test_a_class_keeps_its_marks() {
  old_course
  take run run
  expect_status 0 "$LAB" class -o run --collect
  expect_equal "$(tail -n +2 run/grades.csv | tr -d '\r' | xargs)" "a,10,10, b,3,3,square: override"
  expect_in run/feedback/b.html "Shown in class"
}

test_an_instructors_exercise_still_grades() {
  old_course
  take exercise course
  cp "$repository/problem_sets/utils.h" course/problem_sets
  ln -s "$repository/reference_images" course
  touch course/grader/exercises/25_brighten/starter.cu
  printf '[[exercise]]\nname = "brighten"\ncorrectness = 6\nefficiency = 4\n' >>course/course.toml
  expect_status 0 "$LAB" grade brighten --solution
  expect_in stdout "PASS  10/10"
  sed 's/sqrtf(in\[i\])/in[i] * in[i]/' course/solutions/25_brighten/student_func.cu >squared.cu
  expect_status 1 "$LAB" grade brighten --source squared.cu
  expect_in stdout "the square of its input"
}
