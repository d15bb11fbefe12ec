# shellcheck shell=bash
# shellcheck disable=SC2154 # `repository` comes from tests/shell/run.sh, and the tools from CMake.
# C++ programs that use the driver API and NVRTC. Where there is a GPU, the tour runs on it too.

programs=$repository/tests/end_to_end/builds/driver

expect_tour() {
  expect_status 0 "$@"
  expect_equal "$(<stdout)" "no context: CUDA_ERROR_INVALID_CONTEXT
no file: CUDA_ERROR_FILE_NOT_FOUND
no kernel: CUDA_ERROR_NOT_FOUND
two modules: 1105
texture: 0.2 0.4 1.0"
}

test_a_program_loads_links_and_launches() {
  "$LAB" nvcc -ptx -G -arch=compute_80 "$programs/kernels.cu" -o kernels.ptx
  expect_tour "$LAB" exec "$programs/tour.cu" --backend emulator -- kernels.ptx
  expect_in stderr "The module has no kernel named missing. It has add_offset and sample."
  expect_not_in stderr leak
  "$LAB" nvcc "$programs/tour.cu" -lcuda -o tour
  expect_tour ./tour kernels.ptx
  if has_gpu; then expect_tour "$LAB" exec "$programs/tour.cu" --backend gpu -- kernels.ptx; fi

  "$LAB" nvcc -cubin -arch=sm_80 "$programs/kernels.cu" -o kernels.cubin
  expect_status 86 ./tour kernels.cubin
  expect_in stderr "such as a cubin"
}

test_a_finding_is_placed_in_the_string_that_nvrtc_compiled() {
  [[ -e $CUDA_HEADERS/nvrtc.h ]] || skip "the toolkit has no NVRTC"
  cat >jit.cu <<'END'
#include <cuda.h>
#include <nvrtc.h>
#include <string>
const char* source =
    "extern \"C\" __global__ void fill(int* out) {\n"
    "  int i = threadIdx.x;\n"
    "  out[i] = i;\n"
    "}\n";
int main() {
  nvrtcProgram program;
  size_t bytes;
  const char* option = "--gpu-architecture=sm_90";
  nvrtcCreateProgram(&program, source, "fill.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 1, &option);
  nvrtcGetCUBINSize(program, &bytes);
  std::string image(bytes, 0);
  nvrtcGetCUBIN(program, image.data());
  int* d_out;
  cudaMalloc(&d_out, 30 * sizeof(int));
  CUmodule module;
  CUfunction fill;
  cuModuleLoadData(&module, image.data());
  cuModuleGetFunction(&fill, module, "fill");
  void* arguments[] = {&d_out};
  cuLaunchKernel(fill, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);
  cudaFree(d_out);
}
END
  expect_status 1 "$LAB" exec jit.cu --backend emulator
  expect_in stderr "jit.cu:7  out-of-bounds"
  expect_in stderr "wrote d_out[30], but its size is 30. There i = 30."
  expect_status 1 "$LAB" exec jit.cu --estimate h100
  expect_in stderr "fill: an estimated"
  expect_not_in stderr "has 0 registers"
  "$LAB" nvcc jit.cu -lcuda -lnvrtc -o jit
  LD_LIBRARY_PATH=$CUDA_LIBRARIES expect_status 1 ./jit
  expect_in stderr "wrote d_out[30]"
}
