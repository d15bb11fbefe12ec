# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# `lab nvcc` builds an unchanged project into programs that run on the emulator.

export LAB_CACHE_DIR="$scratch/cache"
cp -r "$repository/tests/end_to_end/builds/project" .

expect_emulated() {
  expect_status 0 "$1"
  expect_equal "$(cat stdout stderr)" 49
  expect_status 1 "$1" overrun
  expect_equal "$(<stdout)" 49
  expect_in stderr "squares.cu:3: error: out-of-bounds"
  expect_status 139 "$1" host
  expect_in stderr "error: host-pointer"
}

test_a_makefile() {
  expect_status 0 make -C project "NVCC='$LAB' nvcc"
  expect_emulated project/squares
}

test_slow_a_cmake_project() {
  unset CUDA_PATH CUDAToolkit_ROOT
  CMAKE_PREFIX_PATH=$("$LAB" nvcc --toolkit)
  export CMAKE_PREFIX_PATH CUDACXX=$CMAKE_PREFIX_PATH/bin/nvcc
  expect_status 0 "$CMAKE" -S project -B build -DCMAKE_BUILD_TYPE=Release
  expect_status 0 "$CMAKE" --build build
  expect_emulated build/squares
  expect_status 0 "$CMAKE" --build build
  expect_not_in stdout Building
}

test_slow_a_link_by_the_host_compiler() {
  local toolkit
  toolkit=$("$LAB" nvcc --toolkit)
  expect_status 0 "$toolkit/bin/nvcc" -dc project/squares.cu project/square.cu
  expect_status 0 "$toolkit/bin/nvcc" -dlink squares.o square.o -o link.o
  expect_status 0 "$CXX" "-I$toolkit/include" project/main.cpp squares.o square.o link.o "-L$toolkit/lib64" -lcudart
  expect_emulated ./a.out
}

test_slow_sources_and_archives_in_one_command() {
  expect_status 0 "$LAB" nvcc -rdc=true -lib project/square.cu -o libsquare.a
  expect_status 0 "$LAB" nvcc -rdc=true project/main.cpp project/squares.cu -L. -lsquare -cudart shared
  expect_emulated ./a.out
}

test_questions_and_errors_are_nvccs_own() {
  expect_status 0 "$LAB" nvcc --version
  expect_in stdout "release $CUDA_MAJOR"
  echo 'int main() { return nothing; }' >wrong.cu
  expect_status 2 "$LAB" nvcc wrong.cu
  expect_in stderr 'wrong.cu(1): error: identifier "nothing" is undefined'
}

test_slow_what_the_emulator_lacks_still_builds() {
  printf '%s\n' '__global__ void k(float2* p) { atomicAdd(p, *p); }' 'extern "C" int cusparseCreate(void*);' \
    'int main(int count, char**) { if (count > 1) cusparseCreate(nullptr); }' >new.cu
  expect_status 0 "$LAB" nvcc -arch=sm_90 new.cu -lcusparse
  expect_status 0 ./a.out
  expect_status 86 ./a.out call
  expect_in stderr "new.cu:3: error: unsupported"
}
