# shellcheck shell=bash disable=SC2154 # run.sh sets the variables.

expect_no_survivor() {
  LAB_COURSE=$repository expect_status 0 "$LAB" mutants --seed "${LAB_TEST_SEED:-1}" "$@"
  expect_in stdout ", and 0 problems."
}

test_a_sample_of_all_mutants_fails() {
  expect_no_survivor --sample 12
  expect_in stdout "12 mutants, on the emulator"
}

test_a_survivor_must_be_listed_and_a_listed_mutant_must_survive() {
  export LAB_COURSE=$scratch/course
  mkdir -p course/solutions/01_square
  ln -s "$repository"/{problem_sets,reference_images} course
  printf 'format = 1\n[[exercise]]\nname = "square"\ncorrectness = 1\n' >course/course.toml
  cp "$repository/solutions/01_square/student_func.cu" course/solutions/01_square
  list() {
    printf 'format = 1\n[[equivalent]]\nreason = "It fits."\nmutants = [%s]\n' "$1" \
      >course/solutions/01_square/equivalent_mutants.toml
  }

  list '"const unsigned int i = threadIdx.y;"'
  expect_status 1 "$LAB" mutants --backend emulator
  expect_in stdout "narrow type  SURVIVED"
  expect_in stdout "x and y swapped  LISTED, BUT FAILS"

  list '"const unsigned short i = threadIdx.x;"'
  expect_status 0 "$LAB" mutants --backend emulator
  expect_in stdout "1 caught, 1 equivalent"

  list '"no such line"'
  expect_status 2 "$LAB" mutants
  expect_in stderr "equivalent_mutants.toml:4"
}
