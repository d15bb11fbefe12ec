# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the rest from student.sh.
# `lab hint`.

# shellcheck source=tests/grader/cli/help/student.sh
source "$repository/tests/grader/cli/help/student.sh"

test_gives_one_at_a_time_and_remembers() {
  expect_status 0 ./lab hint --seen
  expect_in stdout "seen no hint for square"
  expect_status 0 ./lab hint
  expect_in stdout "square  hint 1 of 4"
  expect_in stdout "The kernel needs no loop"
  expect_not_in stdout threadIdx
  expect_status 0 ./lab hint cube
  expect_in stdout "cube  hint 1 of"
  expect_status 0 ./lab hint 1
  expect_in stdout "hint 2 of 4"
  expect_not_in stdout "no loop"
  expect_status 0 ./lab hint square --seen
  expect_equal "$(grep -o 'hint . of' "$scratch/stdout" | xargs)" "hint 1 of hint 2 of"
  for _ in 3 4 5; do expect_status 0 ./lab hint; done
  expect_in stdout "hint 4 of 4"
  expect_in stdout "the last hint"
  expect_equal "$(tr -d ' \n' <.lab/hints.json)" '{"exercises":{"cube":1,"square":4},"format":1}'
}

test_follows_the_answer_that_was_saved_last() {
  echo "int begun;" | tee -a "$square" >>"$cube"
  touch -d 2001-01-01 "$square"
  expect_status 0 ./lab hint
  expect_in stdout "cube  hint 1"
  expect_status 0 ./lab
  expect_in stdout "Stuck? ./lab hint cube"
  touch -d 2000-01-01 "$cube"
  expect_status 0 ./lab hint
  expect_in stdout "square  hint 1"
}

test_spares_a_newer_record_and_replaces_a_damaged_one() {
  mkdir -p .lab
  echo '{"format": 2}' >.lab/hints.json
  expect_status 0 ./lab hint
  expect_in stderr "newer version"
  expect_in stderr "hints.md"
  expect_equal "$(<.lab/hints.json)" '{"format": 2}'
  for damage in '{"form' '{"format": 1, "exercises": {"square": -3}}' '{"format": 1, "exercises": {"square": "x"}}'; do
    echo "$damage" >.lab/hints.json
    expect_status 0 ./lab hint
    expect_in stdout "hint 1 of"
    grep -q '"square": 1' .lab/hints.json || fail "the record was not mended"
  done
}

test_every_hint_of_the_course_fits_a_terminal() {
  local file name
  mkdir -p .lab
  for file in "$repository"/rubrics/*/hints.md; do
    name=$(basename "${file%/*}")
    name=${name#*_}
    printf '%s\n' 'format = 1' '[[exercise]]' "name = '$name'" 'correctness = 1' >course.toml
    echo "{\"format\": 1, \"exercises\": {\"$name\": 99}}" >.lab/hints.json
    expect_status 0 ./lab hint "$name" --seen
    expect_in stdout "$name  hint 1 of"
    expect_equal "$(grep -c "^$name  hint" "$scratch/stdout")" "$(grep -c '<summary>' "$file")"
    # No long line, no markup, and no code that is broken across lines.
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    expect_equal "$(LC_ALL=C.UTF-8 grep -E '^ .{80}|details>|```|\]\(|\*\*|^[^`]*(`[^`]*`[^`]*)*`[^`]*$' "$scratch/stdout")" ""
  done
}

test_the_first_failure_mentions_it() {
  expect_status 1 ./lab grade square
  expect_in stdout "Stuck? ./lab hint square"
  echo "#error Not yet" >"$square"
  expect_status 1 ./lab grade square
  expect_in stdout "Stuck? ./lab hint square"
}
