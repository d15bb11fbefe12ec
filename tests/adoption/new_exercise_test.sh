# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# Follows docs/new-exercise.md: writes the files that it shows, and types its commands.

# shellcheck source=tests/distribution/support.sh
source "$repository/tests/distribution/support.sh"
# shellcheck source=tests/lessons/follow.sh
source "$repository/tests/lessons/follow.sh"

# copy_all FROM TO: with their dates, so that the build is still up to date. Other builds and CTest's logs stay behind.
copy_all() {
  mkdir "$2"
  find "$1" -mindepth 1 -maxdepth 1 ! -samefile "$BUILD" ! -name .git ! -name output ! -name Testing \
    ! -execdir test -e '{}/CMakeCache.txt' ';' -exec cp -a --reflink=auto -t "$2" '{}' +
  chmod -R u+w "$2"
}

# A build holds absolute paths. With the copies mounted where the originals are, it compiles only what is new.
in_the_copy() {
  LAB_INSTALL=none LAB_BUILD_DIR=$BUILD PATH=$PATH:${NVCC%/*} bwrap --dev-bind / / --bind "$scratch/source" "$repository" \
    --bind "$scratch/build" "$BUILD" --chdir "$repository" --die-with-parent bash -c "$1"
}

# follow_block LANGUAGE INSTRUCTION LINE...: the instruction is the last line of text before the block.
follow_block() {
  local status=0 command
  if [[ $2 =~ Write\ \`(.+)\`:$ ]]; then
    printf '%s\n' "${@:3}" >"source/${BASH_REMATCH[1]}"
  elif [[ $2 =~ Append\ to\ \`(.+)\`:$ ]]; then
    printf '%s\n' "${@:3}" >>"source/${BASH_REMATCH[1]}"
  elif [[ $2 == '<!-- test: output -->' ]]; then
    expect_lines "what the commands printed" "$(<printed.txt)" "${@:3}"
  elif [[ $1 == sh ]]; then
    [[ $2 =~ test:\ status\ ([0-9]+) ]] && status=${BASH_REMATCH[1]}
    for command in "${@:3}"; do
      expect_status "$status" in_the_copy "$command"
      cat stdout stderr
    done | tee printed.txt
  else
    fail "the page does not say what to do with the block after '$2'"
  fi
}

follow_page() {
  local line fence='' language instruction block
  while IFS= read -r line; do
    if [[ -n $fence && $line != "$fence" ]]; then
      block+=("$line")
    elif [[ -n $fence ]]; then
      follow_block "$language" "$instruction" "${block[@]}"
      fence=''
    elif [[ $line =~ ^(\`{3,})(.*) ]]; then
      fence=${BASH_REMATCH[1]} language=${BASH_REMATCH[2]} block=()
    elif [[ -n $line ]]; then
      instruction=$line
    fi
  done <"$1"
}

test_slow_following_the_page_adds_an_exercise() {
  [[ ! -e $repository/lessons/25_brighten ]] || skip "this checkout has followed the page already"
  bwrap --dev-bind / / true || cannot "it needs bubblewrap"
  copy_all "$repository" source
  copy_all "$BUILD" build
  follow_page "$repository/docs/new-exercise.md"

  expect_absent "$repository"/{lessons,reference_images}/25_brighten
  expect_file source/reference_images/25_brighten/expected.png
  expect_file source/output/students/problem_sets/25_brighten/student_func.cu
  expect_no_secrets source/output/students
  expect_living_links source/output/students
  expect_status 0 in_the_copy "./lab hint brighten"
  expect_in stdout "another formula"
}
