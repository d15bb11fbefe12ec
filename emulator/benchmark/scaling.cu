// How the emulator's time and memory grow with the picture, every check on:
//   ./lab exec emulator/benchmark/scaling.cu --backend emulator
// Exits 1 if a thread costs twice as much at 4096 x 4096 as at 512 x 512, or the process ever holds 2 GB.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>

constexpr int kTile = 16;
constexpr int kRadius = 1;
constexpr int kSpan = kTile + 2 * kRadius;

__global__ void greyscale(const uchar4* rgba, unsigned char* grey, int side) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= side || col >= side) return;
  const uchar4 pixel = rgba[row * side + col];
  grey[row * side + col] = 0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z;
}

__global__ void tiled_blur(const float* in, float* out, int side) {
  __shared__ float tile[kSpan][kSpan];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  for (int i = threadIdx.y * kTile + threadIdx.x; i < kSpan * kSpan; i += kTile * kTile) {
    const int row = min(max(top + i / kSpan - kRadius, 0), side - 1);
    const int col = min(max(left + i % kSpan - kRadius, 0), side - 1);
    tile[i / kSpan][i % kSpan] = in[row * side + col];
  }
  __syncthreads();
  float sum = 0;
  for (int down = 0; down <= 2 * kRadius; ++down) {
    for (int across = 0; across <= 2 * kRadius; ++across) sum += tile[threadIdx.y + down][threadIdx.x + across];
  }
  out[(top + threadIdx.y) * side + left + threadIdx.x] = sum / 9;
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

/// Prints one row, and returns the nanoseconds that a thread took.
template <class In, class Out>
double measure(const char* name, void (*kernel)(const In*, Out*, int), int side) {
  const size_t pixels = static_cast<size_t>(side) * side;
  In* in = nullptr;
  Out* out = nullptr;
  cudaMalloc(&in, pixels * sizeof(In));
  cudaMalloc(&out, pixels * sizeof(Out));
  cudaMemset(in, 0x3c, pixels * sizeof(In));
  const auto start = std::chrono::steady_clock::now();
  kernel<<<dim3(side / kTile, side / kTile), dim3(kTile, kTile)>>>(in, out, side);
  cudaDeviceSynchronize();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  cudaFree(in);
  cudaFree(out);
  const double nanoseconds = 1e9 * seconds / static_cast<double>(pixels);
  std::printf("%-10s %4d x %-4d %7.3f s %6.1f ns a thread, at most %4.0f MB so far\n", name, side, side, seconds,
              nanoseconds, peak_megabytes());
  return nanoseconds;
}

template <class In, class Out>
bool grows_linearly(const char* name, void (*kernel)(const In*, Out*, int)) {
  const double smallest = measure(name, kernel, 512);
  double largest = 0;
  for (int side = 1024; side <= 4096; side *= 2) largest = measure(name, kernel, side);
  return largest < 2 * smallest;
}

int main() {
  const bool greyscale_holds = grows_linearly("greyscale", greyscale);
  const bool blur_holds = grows_linearly("tiled blur", tiled_blur);
  return greyscale_holds && blur_holds && peak_megabytes() < 2000 && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
