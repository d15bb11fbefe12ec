// Broken on purpose. It should brighten a row of pixels, and print 100 110 120 130.
#include "../../problem_sets/utils.h"

constexpr int kWidth = 4;

__global__ void brighten(int* row) {
  const unsigned int col = threadIdx.x;
  row[col] += 100;
}

int main() {
  int h_row[kWidth] = {0, 10, 20, 30};
  int* d_row = nullptr;
  checkCudaErrors(cudaMalloc(&d_row, sizeof h_row));
  checkCudaErrors(cudaMemcpy(d_row, h_row, sizeof h_row, cudaMemcpyHostToDevice));

  brighten<<<1, kWidth>>>(h_row);
  checkCudaErrors(cudaGetLastError());

  checkCudaErrors(cudaMemcpy(h_row, d_row, sizeof h_row, cudaMemcpyDeviceToHost));
  for (const int pixel : h_row) printf("%d ", pixel);
  printf("\n");
  checkCudaErrors(cudaFree(d_row));
}
