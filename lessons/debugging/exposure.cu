// Broken on purpose. It should add up three frames of a dim picture, and print 3 6 9 12.
#include "../../problem_sets/utils.h"

constexpr int kWidth = 4;

__global__ void add_frame(const int* frame, int* sum) {
  const unsigned int col = threadIdx.x;
  sum[col] += frame[col];
}

int main() {
  int h_row[kWidth] = {1, 2, 3, 4};
  int* d_frame = nullptr;
  int* d_sum = nullptr;
  checkCudaErrors(cudaMalloc(&d_frame, sizeof h_row));
  checkCudaErrors(cudaMalloc(&d_sum, sizeof h_row));
  checkCudaErrors(cudaMemcpy(d_frame, h_row, sizeof h_row, cudaMemcpyHostToDevice));

  for (int frame = 0; frame < 3; ++frame) add_frame<<<1, kWidth>>>(d_frame, d_sum);
  checkCudaErrors(cudaGetLastError());

  checkCudaErrors(cudaMemcpy(h_row, d_sum, sizeof h_row, cudaMemcpyDeviceToHost));
  for (const int pixel : h_row) printf("%d ", pixel);
  printf("\n");
  checkCudaErrors(cudaFree(d_frame));
  checkCudaErrors(cudaFree(d_sum));
}
