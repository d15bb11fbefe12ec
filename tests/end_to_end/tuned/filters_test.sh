# shellcheck shell=bash
# shellcheck disable=SC2154 # `repository` comes from tests/shell/run.sh, LAB from CMake.
# The tuned filters, and the capstone's tuned stages.

# try_filters BACKEND [large]
try_filters() {
  local folder arguments=(-I "$repository" -I "$repository/problem_sets")
  for folder in 14_convolution 17_gaussian 20_clavicle_edges 21_radon 22_snake 23_clavicle_removal 24_lungs; do
    arguments+=("$repository/solutions/$folder/tuned.cu" -I "$repository/problem_sets/$folder")
  done
  expect_status 0 "$LAB" exec --backend "$1" "$repository/tests/end_to_end/tuned/filters.cu" "${arguments[@]}" -- "${@:2}"
  expect_equal "$(<stdout)" "0 wrong"
}

test_slow_awkward_sizes_on_the_emulator() { try_filters emulator; }

# Only here do the asynchronous copies to shared memory run.
test_slow_awkward_sizes_on_a_gpu() {
  has_gpu || skip "there is no GPU"
  try_filters gpu large
}
