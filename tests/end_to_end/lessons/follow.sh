# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, LAB and NVCC from CMake.
# Follows a lesson as a student would: types its commands, and compares what it shows with what happens.
# docs/developer/contributing.md lists the marks that a lesson can put before a block.

lessons=$repository/lessons

# use_answers starter|solution
use_answers() {
  local folder source
  for folder in course/problem_sets/*/; do
    folder=$(basename "$folder")
    source=$repository/solutions/$folder/student_func.cu
    [[ $1 == starter ]] && source=$repository/rubrics/$folder/starter.cu
    cp "$source" "course/problem_sets/$folder/student_func.cu"
  done
}

# A copy of the course without the students' working files, so that their state cannot change a test.
make_course() {
  mkdir course
  (cd "$repository" && cp -r --parents camera_library course.toml reference_images slurm solutions problem_sets/*.h problem_sets/*/*.h "$scratch/course")
  cp -r "$lessons" course/lessons
  chmod -R u+w course
  ln -s "$LAB" course/lab
  export LAB_COURSE=$scratch/course PATH=${NVCC%/*}:$PATH
}

# is_left_out FOLDER: whether that is an exercise which course.toml does not have.
is_left_out() { [[ -d $repository/rubrics/$1 ]] && ! grep -q "^name = \"${1#*_}\"" "$repository/course.toml"; }

# run_commands MARKS LINE...: sets `printed` to all that they print.
run_commands() {
  local status=0 command
  local mark='(skip|cluster|gpu|starter|status [0-9]+|solved [^ ,]+)'
  [[ $1 =~ ^($mark(, $mark)*)?$ ]] || fail "the mark '$1' means nothing before a sh block"
  printed=
  [[ $1 == *skip* ]] && return
  # tests/grader/cluster follows the lesson again, on its own cluster.
  if [[ $1 == *cluster* && -z ${CLUSTER-} ]]; then return; fi
  if [[ $1 == *gpu* ]] && ! has_gpu; then return; fi
  [[ $1 =~ status\ ([0-9]+) ]] && status=${BASH_REMATCH[1]}
  use_answers "$([[ $1 == *starter* ]] && echo starter || echo solution)"
  [[ $1 =~ solved\ ([^ ,]+) ]] && cp "$repository/solutions/${BASH_REMATCH[1]}" "course/problem_sets/${BASH_REMATCH[1]}"
  for command in "${@:2}"; do
    if [[ $command == *--pty* ]]; then
      expect_status "$status" type_into "cd course && $command" exit
    else
      expect_status "$status" env -C course bash -c "$command"
    fi
    printed+=$(cat stdout stderr)$'\n'
  done
}

# expect_lines WHERE TEXT LINE...: each line must be part of one in TEXT. Spacing is free, and ... matches anything.
expect_lines() {
  local line pattern
  (($# > 2)) || fail "a block to compare with $1 is empty"
  for line in "${@:3}"; do
    pattern=$(sed -E 's/^\s+|\s+$//g; s/[][\\^$.*+?(){}|]/\\&/g; s/(\\\.){3}/.*/g; s/\s+/\\s+/g' <<<"$line")
    grep -qE -- "$pattern" <<<"$2" || fail "the lesson shows '$line', which is not in $1:"$'\n'"$2"
  done
}

# check_block FOLDER LANGUAGE MARKS LINE...
check_block() {
  if [[ $2 == sh ]]; then
    run_commands "${@:3}"
  elif [[ $3 == output ]]; then
    [[ -n $typed ]] || fail "no command comes before this output"
    [[ -z $printed ]] || expect_lines "what the commands printed" "$printed" "${@:4}"
  elif [[ $3 == from\ * ]]; then
    expect_lines "${3#from }" "$(<"$1/${3#from }")" "${@:4}"
  elif [[ -n $3 ]]; then
    fail "the mark '$3' means nothing before a $2 block"
  fi
}

follow_lesson() {
  local folder=${1%/*} line language marks='' block=() in_block=false printed='' typed='' program
  ! is_left_out "${folder##*/}" || skip "course.toml leaves it out"
  make_course
  while IFS= read -r line; do
    if [[ $in_block == true && $line != '```' ]]; then
      block+=("$line")
    elif [[ $in_block == true ]]; then
      check_block "$folder" "$language" "$marks" "${block[@]}"
      [[ $language != sh ]] || typed+=" ${block[*]}"
      in_block=false marks=''
    elif [[ $line == '```'* ]]; then
      in_block=true language=${line#'```'} block=()
    elif [[ $line =~ ^\<!--\ test:\ (.*)\ --\>$ ]]; then
      marks=${BASH_REMATCH[1]}
    fi
  done <"$1"

  [[ -n $typed ]] || fail "the lesson has no command"
  for program in "$folder"/*.{cu,py}; do
    [[ ! -e $program || $typed == *"${program##*/}"* ]] || fail "no command of the lesson runs ${program##*/}"
  done
}
