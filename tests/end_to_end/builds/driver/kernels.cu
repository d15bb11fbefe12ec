// The module that tour.cu loads.
__device__ int offset = 5;

extern "C" __global__ void add_offset(int* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] += offset;
}

extern "C" __global__ void sample(cudaTextureObject_t picture, float* out) {
  out[threadIdx.x] = tex2D<float>(picture, threadIdx.x + 0.5F, 1.5F);
}
