#include "squares.h"

__global__ void squares(int* out) { out[threadIdx.x] = square(static_cast<int>(threadIdx.x)); }

void write_squares(int* d_out, int count) { squares<<<1, count>>>(d_out); }
