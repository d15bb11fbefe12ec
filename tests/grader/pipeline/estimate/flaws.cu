// Each kernel has one flaw, and a comment with its kind on the line that should be blamed. The argument chooses one.
#include <string>

constexpr int kThreads = 256;
constexpr int kBlocks = 8192;
constexpr int kCount = kThreads * kBlocks;

__constant__ float table[256];

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void copy(const float* in, float* out) {
  for (int i = thread_index(); i < kCount; i += gridDim.x * blockDim.x) out[i] = in[i];
}

__global__ void wide_copy(const float4* in, float4* out) {
  out[thread_index()] = in[thread_index()];  // memory-bound
}

__global__ void down_columns(const float* in, float* out) {
  const float value = in[thread_index()];
  out[threadIdx.x * kBlocks + blockIdx.x] = value;  // scattered-access
}

__global__ void in_double(const float* in, float* out) {
  float value = in[thread_index()];
  for (int i = 0; i < 32; ++i) value = value * 0.9 + 0.1;  // double-arithmetic
  out[thread_index()] = value;
}

__global__ void divides(const float* in, float* out) {
  float value = in[thread_index()];
  for (int i = 0; i < 32; ++i) value = 3 / (value + 1);  // slow-arithmetic
  out[thread_index()] = value;
}

__global__ void diverges(const float* in, float* out, int steps) {
  float value = in[thread_index()];
  const int mine = threadIdx.x % 32 == 0 ? steps : 1;
  for (int i = 0; i < mine; ++i) value = value * value + 0.1f;  // idle-lanes
  out[thread_index()] = value;
}

__global__ void conflicts(const float* in, float* out) {
  __shared__ float tile[kThreads * 32];
  tile[threadIdx.x * 32] = in[thread_index()];                 // bank-conflicts
  for (int i = 1; i < 8; ++i) tile[threadIdx.x * 32 + i] = 0;  // bank-conflicts
  __syncthreads();
  out[thread_index()] = tile[threadIdx.x % 8];
}

__global__ void one_sum(const float* in, float* out) {
  const float value = in[thread_index()];
  atomicAdd(out, value);  // global-atomics
}

__global__ void one_shared_sum(const float* in, float* out) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  const float value = in[thread_index()];
  atomicAdd(&sum, value);  // shared-atomics
  __syncthreads();
  out[thread_index()] = sum;
}

__global__ void looks_up(float* out) {
  const float value = table[threadIdx.x];  // constant-addresses
  out[thread_index()] = value;
}

__global__ void indexes_an_array(float* out, int steps) {
  float counts[32] = {};
  for (int i = 0; i < steps; ++i) counts[(threadIdx.x * 7 + i) % 32] += 1;  // local-memory
  out[thread_index()] = counts[steps];
}

__global__ void holds_a_tile(const float* in, float* out) { out[thread_index()] = in[thread_index()]; }

int main(int /*argc*/, char** argv) {
  const std::string kind = argv[1];
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, 4 * sizeof(float) * kCount);
  cudaMalloc(&out, 4 * sizeof(float) * kCount);
  cudaMemset(in, 0, 4 * sizeof(float) * kCount);
  if (kind == "memory-bound")
    wide_copy<<<kBlocks, kThreads>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(out));
  if (kind == "scattered-access") down_columns<<<kBlocks, kThreads>>>(in, out);
  if (kind == "double-arithmetic") in_double<<<kBlocks / 4, kThreads>>>(in, out);
  if (kind == "slow-arithmetic") divides<<<kBlocks / 4, kThreads>>>(in, out);
  if (kind == "idle-lanes") diverges<<<kBlocks / 4, kThreads>>>(in, out, 400);
  if (kind == "bank-conflicts") conflicts<<<kBlocks, kThreads>>>(in, out);
  if (kind == "global-atomics") one_sum<<<kBlocks / 4, kThreads>>>(in, out);
  if (kind == "shared-atomics") one_shared_sum<<<kBlocks / 4, kThreads>>>(in, out);
  if (kind == "constant-addresses") looks_up<<<kBlocks, kThreads>>>(out);
  if (kind == "local-memory") indexes_an_array<<<kBlocks / 4, kThreads>>>(out, 16);
  if (kind == "too-few-blocks") copy<<<4, kThreads>>>(in, out);    // too-few-blocks
  if (kind == "small-blocks") copy<<<kCount / 32, 32>>>(in, out);  // small-blocks
  cudaFuncSetAttribute(holds_a_tile, cudaFuncAttributeMaxDynamicSharedMemorySize, 160 << 10);
  if (kind == "low-occupancy") holds_a_tile<<<kBlocks, kThreads, 160 << 10>>>(in, out);  // low-occupancy
  return cudaDeviceSynchronize();
}
