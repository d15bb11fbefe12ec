// Turns a colour picture grey, and adds up the greys. brightness.py does the same with Numba.
#include <cstdio>
#include <vector>

#include "../../problem_sets/utils.h"

constexpr int kThreads = 256;

__global__ void to_grey(const uchar3* picture, unsigned char* grey, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) {
    const uchar3 pixel = picture[row * cols + col];
    grey[row * cols + col] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) / 256;
  }
}

__global__ void add_up(const unsigned char* values, int n, int* total) {
  __shared__ int sums[kThreads];
  const int thread = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[thread] = i < n ? values[i] : 0;
  for (int stride = kThreads / 2; stride > 0; stride /= 2) {
    __syncthreads();  // The sums of the last step are written before they are read.
    if (thread < stride) sums[thread] += sums[thread + stride];
  }
  if (thread == 0) atomicAdd(total, sums[0]);
}

int main() {
  constexpr int kRows = 90;
  constexpr int kCols = 125;
  constexpr size_t kPixels = size_t{kRows} * kCols;
  std::vector<unsigned char> picture(kPixels * 3);
  for (size_t i = 0; i < picture.size(); ++i) picture[i] = i % 251;

  uchar3* d_picture = nullptr;
  unsigned char* d_grey = nullptr;
  int* d_total = nullptr;
  checkCudaErrors(cudaMalloc(&d_picture, picture.size()));
  checkCudaErrors(cudaMalloc(&d_grey, kPixels));
  checkCudaErrors(cudaMalloc(&d_total, sizeof(int)));
  checkCudaErrors(cudaMemcpy(d_picture, picture.data(), picture.size(), cudaMemcpyHostToDevice));
  checkCudaErrors(cudaMemset(d_total, 0, sizeof(int)));
  to_grey<<<dim3((kCols + 15) / 16, (kRows + 15) / 16), dim3(16, 16)>>>(d_picture, d_grey, kRows, kCols);
  add_up<<<(kPixels + kThreads - 1) / kThreads, kThreads>>>(d_grey, kPixels, d_total);
  checkCudaErrors(cudaGetLastError());

  std::vector<unsigned char> grey(kPixels);
  int total = 0;
  checkCudaErrors(cudaMemcpy(grey.data(), d_grey, kPixels, cudaMemcpyDeviceToHost));
  checkCudaErrors(cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost));
  std::printf("first greys: %d %d %d %d\nsum of all greys: %d\n", grey[0], grey[1], grey[2], grey[3], total);
  checkCudaErrors(cudaFree(d_picture));
  checkCudaErrors(cudaFree(d_grey));
  checkCudaErrors(cudaFree(d_total));
}
