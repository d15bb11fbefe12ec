# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the rest from student.sh.
# `lab watch`, with no terminal.

# shellcheck source=tests/grader/cli/help/student.sh
source "$repository/tests/grader/cli/help/student.sh"

# shellcheck source=tests/shell/background.sh
source "$repository/tests/shell/background.sh"

# save_by_rename FILE: standard input becomes the file at one stroke.
save_by_rename() { cat >"$1.new" && mv "$1.new" "$1"; }

test_grades_each_kind_of_save_and_moves_on() {
  start ./lab watch
  wait_until says stderr "Watching $square"
  expect_in stdout "lessons/01_square/README.md"

  echo "#error save 1" >"$square"
  wait_until says stdout "save 1"
  # The same size and date, as on a drive whose dates are coarse.
  echo "#error save 2" >new && touch -r "$square" new && mv new "$square"
  wait_until says stdout "save 2"
  # The old file is moved away, and the new one is made empty and then filled.
  mv "$square" "$square~" && : >"$square" && solve "$square"
  wait_until says stderr "Watching $cube"
  expect_in stdout "square  PASS"
  expect_in stdout "Next: cube"

  # Going back to an earlier exercise takes the watch along.
  echo "#error save 3" | save_by_rename "$square"
  wait_until says stdout "save 3"
  expect_not_in stdout $'\e'
  kill -INT "$started"
  expect_started_ends_with 130
}

# Puts an answer that passes in place, whose program waits for the file `go`, and starts a watch on it.
start_held_grading() {
  solve "$square"
  printf '#include <unistd.h>\nconst int held = [] { fclose(fopen("%s", "w")); while (access("%s", F_OK)) usleep(9999); return 0; }();\n' \
    "$scratch/running" "$scratch/go" >>"$square"
  printf '%s\n' '[limits]' 'case_seconds = 300' >>course.toml
  mkdir "$scratch/tmp"
  TMPDIR=$scratch/tmp start ./lab watch
  wait_until test -e "$scratch/running"
}

test_slow_a_save_during_a_grading_is_graded_before_it_moves_on() {
  start_held_grading
  echo "#error saved meanwhile" | save_by_rename "$square"
  touch "$scratch/go"
  wait_until says stderr "Watching"
  expect_in stdout "square  PASS"
  expect_in stdout "saved meanwhile"
  expect_not_in stdout "Next: cube"
}

test_slow_ctrl_c_during_a_grading_leaves_nothing_behind() {
  start_held_grading
  kill -INT "$started"
  expect_started_ends_with 130
  expect_silent ls "$scratch/tmp"
}

test_outlives_a_missing_file() {
  rm "$cube"
  start ./lab watch cube
  wait_until says stderr "Watching $cube"
  expect_in stderr "./lab reset cube"
  ./lab reset cube >/dev/null
  wait_until says stdout "cube  TODO"
}

test_slow_ends_when_everything_passes_with_one_seed() {
  solve "$square"
  solve "$cube"
  expect_status 0 ./lab watch cube
  expect_equal "$(grep -oE '^[a-z]+  PASS' "$scratch/stdout" | xargs)" "cube PASS square PASS"
  expect_equal "$(grep -oE 'seed [0-9]+' "$scratch/stdout" | uniq | wc -l)" 1
  expect_in stdout "with full marks"
  expect_status 0 ./lab
  expect_in stdout "20 of 20 marks"
}

test_slow_moves_on_where_progress_cannot_be_saved() {
  mkdir -p .lab && echo '{"format": 2}' >.lab/progress.json
  solve "$square"
  start ./lab watch
  wait_until says stderr "Watching $cube"
  expect_equal "$(grep -c PASS "$scratch/stdout")" 1
}
