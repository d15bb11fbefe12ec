// Broken on purpose, twice. Each pixel of a ramp is 1 above the one to its left, and what lies left of the picture
// counts as 0, so it should print "0 of 256 steps are wrong".
#include "../../problem_sets/utils.h"

constexpr int kWidth = 256;

__global__ void find_steps(int* row) {
  __shared__ int tile[1 + kWidth];  // tile[0] is the pixel left of the picture.
  const unsigned int col = threadIdx.x;
  tile[1 + col] = row[col];
#ifdef BARRIER
  __syncthreads();  // Every pixel is in the tile before its neighbour reads it.
#endif
  row[col] = tile[1 + col] - tile[col];
}

int main() {
  int h_row[kWidth];
  for (int col = 0; col < kWidth; ++col) h_row[col] = 1 + col;
  int* d_row = nullptr;
  checkCudaErrors(cudaMalloc(&d_row, sizeof h_row));
  checkCudaErrors(cudaMemcpy(d_row, h_row, sizeof h_row, cudaMemcpyHostToDevice));

  find_steps<<<1, kWidth>>>(d_row);
  checkCudaErrors(cudaGetLastError());

  checkCudaErrors(cudaMemcpy(h_row, d_row, sizeof h_row, cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (const int step : h_row) wrong += step != 1;
  printf("%d of %d steps are wrong\n", wrong, kWidth);
  checkCudaErrors(cudaFree(d_row));
}
