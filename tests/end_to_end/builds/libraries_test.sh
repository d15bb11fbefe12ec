# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# Programs that call cuBLAS, cuFFT and cuRAND run on the emulator's own versions of them.

export CUDA_VISIBLE_DEVICES=-1 LAB_COURSE=$repository LAB_CACHE_DIR="$scratch/cache"
programs=$repository/tests/end_to_end/builds/libraries

need_headers() { for name in "$@"; do [[ -f $CUDA_HEADERS/$name.h ]] || skip "this toolkit has no $name.h"; done; }

expect_right() {
  expect_status 0 "$@"
  expect_equal "$(cat stdout stderr)" right
}

test_cublas_agrees_with_plain_loops() {
  need_headers cublas_v2
  expect_right "$LAB" exec "$programs/blas.cpp"
}

test_cufft_agrees_with_the_definition() {
  need_headers cufft
  expect_right "$LAB" exec "$programs/fourier.cpp" -lcufft
}

compare_with_curand() {
  need_headers curand
  [[ -f $CUDA_LIBRARIES/libcurand.so ]] || skip "this toolkit has no libcurand.so to compare with"
  expect_right "$LAB" exec "$programs/random.cpp" -- "$CUDA_LIBRARIES/libcurand.so" "$@"
}

test_curands_default_generator_gives_nvidias_numbers() { compare_with_curand; }
test_slow_every_generator_gives_nvidias_numbers() { compare_with_curand all; }

test_each_mistake_is_the_only_finding() {
  need_headers cublas_v2 cufft curand
  export CUDA_EMULATOR_DEVICES=2
  expect_status 0 "$LAB" nvcc "$programs/mistakes.cpp" -lcublas -lcufft -lcurand
  expect_right ./a.out
  local line name kind words status severity count=0
  while IFS=: read -r line name kind words; do
    status=1 severity=error
    [[ $kind != " unsupported" ]] || status=86
    [[ $name != warm_up ]] || status=0 severity=warning
    expect_status $status ./a.out "$name"
    expect_in stderr "mistakes.cpp:$line: $severity:$kind"
    expect_in stderr "${words# }"
    expect_equal "$(grep -cE ': (error|warning): ' stderr)" 1
    count=$((count + 1))
  done < <(grep -noP ';  // \K\w+: .*' "$programs/mistakes.cpp")
  ((count > 20)) || fail "only $count mistakes were tried"
}

test_slow_a_cmake_project_links_them() {
  need_headers cublas_v2 cufft curand
  export CUDA_EMULATOR_DEVICES=2
  unset CUDACXX CUDA_PATH CUDAToolkit_ROOT
  PATH=$("$LAB" nvcc --toolkit)/bin:$PATH
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(Libraries LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(program "$programs/mistakes.cpp")
target_link_libraries(program CUDA::cudart CUDA::cublas CUDA::cufft CUDA::curand)
END
  expect_status 0 "$CMAKE" -B build
  expect_status 0 "$CMAKE" --build build
  expect_right build/program
  expect_status 86 build/program lacking
}
