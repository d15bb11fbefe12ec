# shellcheck shell=bash
# The grader's folders use each other in one direction only, and know no exercise.
: "${repository:?}"

layers=(support exercise course pipeline output speed cluster teaching cli)

# upward_includes FOLDER: those in FOLDER/grader that reach a later layer, or anything that is not the engine.
upward_includes() {
  local layer allowed='emulator/(report|include)'
  for layer in "${layers[@]}"; do
    allowed+="|grader/$layer"
    grep -rnE --include='*.h' --include='*.cpp' '^#include "' "$1/grader/$layer" | grep -vE "#include \"($allowed)/" || true
  done
}

test_each_folder_uses_only_those_before_it() {
  expect_silent upward_includes "$repository"
  expect_equal "$(find "$repository/grader" -mindepth 1 -maxdepth 1 -type d ! -name exercises -printf '%f\n' | sort | xargs)" \
    "$(printf '%s\n' "${layers[@]}" released | sort | xargs)"
  expect_status 1 grep -rE '#include "(grader|rubrics)/' "$repository/emulator"

  cp -r "$repository/grader" .
  echo '#include "grader/output/text.h"' >>grader/pipeline/result.h
  echo '#include "rubrics/shared/filters/plane.h"' >>grader/cli/common.h
  expect_equal "$(upward_includes . | wc -l)" 2
}

test_the_grader_names_no_exercise() {
  local folder names=()
  for folder in "$repository"/rubrics/[0-9]*; do
    folder=${folder##*/}
    # Many names are ordinary words, such as window and scan. Those count only as a whole string or as a folder.
    names+=(-e "\"${folder#*_}\"" -e "$folder")
  done
  ((${#names[@]} >= 48)) || fail "the rubrics were not found"
  expect_status 1 grep -rniF --exclude-dir=exercises "${names[@]}" -e clavicle -e greyscale -e julia "$repository/grader"
}
