#pragma once

#include <cuda_runtime.h>

__host__ __device__ int square(int x);

/// `d_out` is in device memory.
void write_squares(int* d_out, int count);
