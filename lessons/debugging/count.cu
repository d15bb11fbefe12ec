// Broken on purpose. Half of the pixels are bright, so it should print "2048 bright pixels".
#include "../../problem_sets/utils.h"

constexpr int kPixels = 4096;
constexpr int kThreads = 256;

__global__ void count_bright(const unsigned char* pixels, int* count) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixels[i] >= 128) *count += 1;
}

int main() {
  unsigned char h_pixels[kPixels];
  for (int i = 0; i < kPixels; ++i) h_pixels[i] = i % 256;
  unsigned char* d_pixels = nullptr;
  int* d_count = nullptr;
  checkCudaErrors(cudaMalloc(&d_pixels, kPixels));
  checkCudaErrors(cudaMalloc(&d_count, sizeof(int)));
  checkCudaErrors(cudaMemcpy(d_pixels, h_pixels, kPixels, cudaMemcpyHostToDevice));
  checkCudaErrors(cudaMemset(d_count, 0, sizeof(int)));

  count_bright<<<kPixels / kThreads, kThreads>>>(d_pixels, d_count);
  checkCudaErrors(cudaGetLastError());

  int count = 0;
  checkCudaErrors(cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost));
  printf("%d bright pixels\n", count);
  checkCudaErrors(cudaFree(d_pixels));
  checkCudaErrors(cudaFree(d_count));
}
