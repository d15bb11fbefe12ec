# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# `grade --format junit` and `gradescope`, as Python's parsers read them.

# shellcheck source=tests/grader/teaching/handout/support.sh
source "$repository/tests/grader/teaching/handout/support.sh"

xml() { python3 -c 'import sys, xml.etree.ElementTree as x; it = x.parse(sys.argv[1]).getroot(); print(eval(sys.argv[2]))' "$@"; }

# square passes, and prints what neither format can hold as it is. cube is not started. matrix_add cannot be marked.
make_course() {
  need python3
  expect_status 0 "$LAB" init course
  export LAB_COURSE=$scratch/course
  settings square cube matrix_add >course/course.toml
  cat "$(solution 01_square)" - >course/problem_sets/01_square/student_func.cu <<'END'
int noise = printf("]]><b a=\"&\">%c\x01\x1b[31m\xff\xef\xbf\xbf\xed\xa0\x80\\ \xc3\xbc\n", 0);
END
  echo "int started;" >>course/problem_sets/03_matrix_add/student_func.cu
  sed -i '1i extern "C" int cublasInit(); int unavailable = cublasInit();' course/problem_sets/03_matrix_add/student_func.cu
}

test_junit_is_valid_whatever_an_answer_prints() {
  make_course
  expect_status 3 "$LAB" grade --format junit --seed 7
  expect_equal "$(xml stdout '[it.get(key) for key in ("tests", "failures", "errors")]')" "['3', '1', '1']"
  expect_equal "$(xml stdout '[(case.get("name"), case[1].tag, case[1].get("type")) for case in it.iter("testcase")]')" \
    "[('square', 'system-out', None), ('cube', 'failure', 'todo'), ('matrix_add', 'error', 'unsupported')]"
  expect_equal "$(xml stdout '[p.get("value") for p in it.iter("property") if p.get("name") in ("seed", "score")]')" \
    "['7', '10', '0']"
  expect_equal "$(xml stdout 'all(part in it.find(".//system-out").text for part in ("]]><b a=\"&\">", "\xfc"))')" True
}

test_gradescope_gives_no_score_where_there_is_no_mark() {
  make_course
  expect_status 3 "$LAB" grade --format gradescope
  expect_equal "$(json stdout '[(test["status"], test.get("score"), test.get("max_score")) for test in it["tests"]]')" \
    "[('passed', 10.0, 10.0), ('failed', 0.0, 10.0), ('failed', None, None)]"
  expect_equal "$(json stdout 'it["score"], it["output_format"], it["test_output_format"], it["extra_data"]["unmarked"]')" \
    "(10.0, 'text', 'text', ['matrix_add'])"
  expect_equal "$(json stdout '"not a zero" in it["output"] and "]]><b a=\"&\">" in it["tests"][0]["output"]')" True
}
