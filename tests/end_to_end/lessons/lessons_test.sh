# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh.
# The pages hang together, and the tests that follow the lessons would notice a stale one.

# shellcheck source=tests/end_to_end/lessons/follow.sh
source "$repository/tests/end_to_end/lessons/follow.sh"

# The anchors that GitHub gives to a page's headings.
anchors_of() { sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/; p}' "$1"; }

# Prints each of a page's links that leads nowhere.
broken_links() {
  local link file
  while read -r link; do
    file=${link%%#*}
    file=${1%/*}/${file:-${1##*/}}
    if [[ ! -e $file ]] || [[ $link == *#* && $'\n'$(anchors_of "$file")$'\n' != *$'\n'"${link#*#}"$'\n'* ]]; then
      echo "$1: $link"
    fi
  done < <(awk '/^```/ { code = !code } !code' "$1" | grep -oE '\]\([^)]+\)|src="[^"]+"' | sed -E 's/^(\]\(|src=")|[)"]$//g' | grep -v '^https\?:')
}

test_links_and_pictures_resolve() {
  local page
  for page in "$repository"/{README.md,docs/*/*.md,lessons/*/README.md,solutions/*/README.md}; do
    broken_links "$page"
  done >broken.txt
  expect_equal "$(<broken.txt)" ""
}

test_a_broken_link_is_noticed() {
  printf '%s\n' '# A page: one' '[a](page.md#a-page-one) [b](#gone) ![c](gone.png)' >page.md
  expect_equal "$(broken_links ./page.md)" $'./page.md: #gone\n./page.md: gone.png'
}

test_every_exercise_has_a_lesson_that_links_its_starter() {
  local folder
  for folder in "$repository"/rubrics/[0-9]*/; do
    folder=$(basename "$folder")
    grep -qF "(../../problem_sets/$folder/student_func.cu)" "$lessons/$folder/README.md" || fail "$folder has no such lesson"
  done
}

# Each line of the grader's that reads "idle lanes: 2.6% (limit 50%)  2/2" must have its row in the lesson.
test_lessons_publish_the_graders_marks_and_limits() {
  local folder page total
  for folder in "$repository"/rubrics/[0-9]*/; do
    folder=$(basename "$folder")
    is_left_out "$folder" && continue
    page=$lessons/$folder/README.md
    expect_status 0 "$LAB" grade "$folder" --solution --backend emulator
    sed -nE 's/^  (.+): .*\(limit (.+)\)  .*\/(.+)$/| \3 | At most \2 \1/p' stdout >rows.txt
    [[ -s rows.txt ]] || fail "the grader printed no limit for $folder"
    expect_equal "$(grep -cFf rows.txt "$page")" "$(wc -l <rows.txt)"
    expect_equal "$(grep -cE '^\| [0-9.]+ \| At most [0-9]' "$page")" "$(wc -l <rows.txt)"
    total=$(awk -F'|' '/^\| Marks/ { table = 1 } /^$/ { table = 0 } table { sum += $2 } END { print sum }' "$page")
    expect_in stdout "PASS  $total/$total"
  done
}

# expect_stale REASON LINE...: a lesson of these lines must fail.
expect_stale() {
  mkdir -p lesson && printf '%s\n' "${@:2}" >lesson/README.md
  expect_status 1 bash "$repository/tests/shell/run.sh" "$repository/tests/end_to_end/lessons/follow.sh" follow_lesson "$scratch/lesson/README.md"
  expect_in stderr "$1"
}

test_a_stale_lesson_is_noticed() {
  local fence='```'
  expect_stale "not 0" "${fence}sh" true false "$fence"
  expect_stale "not 1" "<!-- test: status 1 -->" "${fence}sh" true "$fence"
  expect_stale "shows 'a.c'" "${fence}sh" "echo 1 2 3 abc" "$fence" "<!-- test: output -->" "${fence}text" "1 ... 3" "a.c" "$fence"
  expect_stale "means nothing" "<!-- test: outptu -->" "${fence}text" "$fence"
  expect_stale "means nothing" "<!-- test: stauts 1 -->" "${fence}sh" true "$fence"
  expect_stale "no command comes before" "<!-- test: output -->" "${fence}text" "1" "$fence"
  expect_stale "is empty" "${fence}sh" true "$fence" "<!-- test: output -->" "${fence}text" "$fence"
  echo "int x;" >lesson/example.cu
  expect_stale "shows 'int y;'" "<!-- test: from example.cu -->" "${fence}cuda" "int y;" "$fence"
  expect_stale "runs example.cu" "${fence}sh" true "$fence"
}
