// The one helper that the exercises share. Copy it into your own projects.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>

/// Stops the program, naming the call and its line, unless `call` gives cudaSuccess.
/// CUDA reports errors only through return values: a call that you do not check fails in silence.
#define checkCudaErrors(call) check_cuda_error((call), #call, __FILE__, __LINE__)

inline void check_cuda_error(cudaError_t error, const char* call, const char* file, int line) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error at %s:%d: %s failed: %s (%s)\n", file, line, call, cudaGetErrorString(error),
               cudaGetErrorName(error));
  std::exit(EXIT_FAILURE);
}
