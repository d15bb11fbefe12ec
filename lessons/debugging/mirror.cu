// Broken on purpose. It should mirror a row of pixels, and print 70 60 50 40 30 20 10 0.
#include "../../problem_sets/utils.h"

constexpr int kWidth = 8;

__global__ void mirror(const int* row, int* mirrored) {
  const unsigned int col = threadIdx.x;
  mirrored[col] = row[kWidth - col];
}

int main() {
  int h_row[kWidth] = {0, 10, 20, 30, 40, 50, 60, 70};
  int* d_row = nullptr;
  int* d_mirrored = nullptr;
  checkCudaErrors(cudaMalloc(&d_row, sizeof h_row));
  checkCudaErrors(cudaMalloc(&d_mirrored, sizeof h_row));
  checkCudaErrors(cudaMemcpy(d_row, h_row, sizeof h_row, cudaMemcpyHostToDevice));

  mirror<<<1, kWidth>>>(d_row, d_mirrored);
  checkCudaErrors(cudaGetLastError());

  checkCudaErrors(cudaMemcpy(h_row, d_mirrored, sizeof h_row, cudaMemcpyDeviceToHost));
  for (const int pixel : h_row) printf("%d ", pixel);
  printf("\n");
  checkCudaErrors(cudaFree(d_row));
  checkCudaErrors(cudaFree(d_mirrored));
}
