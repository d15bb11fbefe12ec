// Mistakes of a first week with CUDA, and rarer ones that are hard to tell from correct code.
#include "../cases.h"

__device__ int table[4];

__global__ void clear(int* values) {
  // error: host-pointer
  values[threadIdx.x] = 0;
}

FAULT(device_variable_passed_from_the_host) {
  int* address = nullptr;
  CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table));
  clear<<<1, 4>>>(mistake ? table : address);
}

FAULT(plain_copy_to_a_device_variable) {
  const int host[4] = {};
  // error: bad-copy "cudaMemcpyToSymbol"
  mistake ? cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice) : cudaMemcpyToSymbol(table, host, sizeof host);
}

FAULT(copy_to_the_address_of_the_pointer) {
  Buffer<int> buffer(1);
  int* device = buffer;
  const int host = 1;
  // error: bad-copy "host"
  cudaMemcpy(mistake ? static_cast<void*>(&device) : device, &host, sizeof host, cudaMemcpyHostToDevice);
}

// status: failure
FAULT(allocating_into_a_struct_on_the_device) {
  Buffer<int*> on_device(1);
  int* on_host = nullptr;
  // error: host-pointer
  cudaMalloc(mistake ? on_device.get() : &on_host, 16);
  cudaFree(on_host);
}

// status: failure
FAULT(device_memory_given_to_free) {
  void* image = nullptr;
  CHECK(cudaMalloc(&image, 16));
  // error: host-pointer
  mistake ? free(image) : static_cast<void>(cudaFree(image));
  printf("freed\n");
}

// status: failure
FAULT(pinned_memory_read_after_it_is_freed) {
  int* pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, 16));
  pinned[0] = 1;
  if (mistake) cudaFreeHost(pinned);
  // error: use-after-free
  printf("%d\n", pinned[0]);
  if (!mistake) cudaFreeHost(pinned);
}

FAULT(stream_used_after_it_is_destroyed) {
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamDestroy(stream));
  // error: bad-call "stream"
  cudaStreamSynchronize(mistake ? stream : nullptr);
}

__global__ void left_neighbour(const int* row, int* out, unsigned first) {
  // error: out-of-bounds "-1" "unsigned"
  if (threadIdx.x >= first) out[threadIdx.x] = row[threadIdx.x - 1];
}

FAULT(unsigned_index_wraps) {
  Buffer<int> row(8), out(8);
  left_neighbour<<<1, 8>>>(row, out, mistake ? 0 : 1);
}

__global__ void stage(int* out, bool global_index) {
  __shared__ int tile[256];
  const int i = threadIdx.x + (global_index ? blockIdx.x * blockDim.x : 0);
  // error: shared-out-of-bounds "[256]" "tile"
  tile[i] = 1;
  if (!global_index) out[threadIdx.x] = tile[i];
}

FAULT(tile_indexed_by_the_global_index) {
  Buffer<int> out(256);
  stage<<<2000, 256>>>(out, mistake);
}

struct Filter {
  __host__ __device__ virtual int apply(int pixel) const { return pixel; }
};

__global__ void apply_filter(const Filter* copied, bool use_copy, int* out) {
  const Filter made_here;
  const Filter* filter = use_copy ? copied : &made_here;
  // error: host-pointer
  *out = filter->apply(1);
}

FAULT(virtual_function_of_an_object_from_the_host) {
  Buffer<char> copied(sizeof(Filter));
  Buffer<int> out(1);
  const Filter on_host;
  CHECK(cudaMemcpy(copied, &on_host, sizeof on_host, cudaMemcpyHostToDevice));
  apply_filter<<<1, 1>>>(reinterpret_cast<Filter*>(copied.get()), mistake, out);
}

// error: out-of-bounds "recursion"
__device__ int depth_of(unsigned n) { return n == 0 ? 0 : 1 + depth_of(n - 2); }
__global__ void recurse(unsigned n, int* out) { *out = depth_of(n); }

FAULT(recursion_misses_its_base_case) {
  Buffer<int> out(1);
  recurse<<<1, 1>>>(mistake ? 7 : 8, out);
}

__global__ void shift_left(const int* in, int* out) {
  // error: global-race
  out[threadIdx.x] = in[threadIdx.x + 1];
}

// One warp in step gets this right, which is luck.
FAULT(shift_in_place_within_a_warp) {
  Buffer<int> image(33, ramp), shifted(33);
  shift_left<<<1, 32>>>(image, mistake ? image : shifted);
}

__global__ void count_black(int* total, bool atomic, int amount) {
  // error: global-race
  atomic ? atomicAdd(total, amount) : * total += amount;
}

// The input happens to add nothing. Another would lose counts.
FAULT(update_that_changes_nothing_on_this_input) {
  Buffer<int> total(1);
  count_black<<<2, 1>>>(total, !mistake, 0);
}

__global__ void clear_then_mark(int* out, bool wait) {
  __shared__ int found;
  // other
  found = 0;
  if (wait) __syncthreads();
  // error: shared-race "found"
  if (threadIdx.x == 63) found = 1;
  __syncthreads();
  out[threadIdx.x] = found;
}

// The marking thread is also the last to clear, so its own write hides the others'.
FAULT(everyone_clears_and_one_marks) {
  Buffer<int> out(64);
  clear_then_mark<<<1, 64>>>(out, !mistake);
}

__global__ void unrolled_last_warp(int* out, bool wait) {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = sums[threadIdx.x + 32] = 1;
  __syncwarp();
  // other
  const int sum = sums[threadIdx.x] + sums[threadIdx.x + 16];
  if (wait) __syncwarp();
  // error: shared-race "volatile"
  sums[threadIdx.x] = sum;
  out[threadIdx.x] = sum;
}

FAULT(volatile_in_place_of_syncwarp) {
  Buffer<int> out(32);
  unrolled_last_warp<<<1, 32>>>(out, !mistake);
}

__global__ void sum_warp(int* out) {
  int sum = 1;
  // error: uninitialized "lane"
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x == 0) *out = sum;
}

FAULT(shuffle_from_lanes_that_do_not_exist) {
  Buffer<int> out(1);
  sum_warp<<<1, mistake ? 20 : 32>>>(out);
}

__global__ void threshold(const int* values, int* out) {
  // error: uninitialized
  *out = min(max(*values, 0), 255);
}

FAULT(unwritten_value_is_clamped) {
  int* values = nullptr;
  CHECK(cudaMalloc(&values, sizeof(int)));
  if (!mistake) CHECK(cudaMemset(values, 0, sizeof(int)));
  Buffer<int> out(1);
  threshold<<<1, 1>>>(values, out);
  cudaFree(values);
}

__global__ void fill(int* values) { values[threadIdx.x] = 1; }

FAULT(result_fetched_where_no_thread_wrote) {
  int* image = nullptr;
  int host[64];
  CHECK(cudaMalloc(&image, sizeof host));
  fill<<<1, mistake ? 10 : 64>>>(image);
  // warning: uninitialized "image" "byte 40"
  cudaMemcpy(host, image, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(image);
}

cudaTextureObject_t texture_of(float* texels) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<float>(), 4 * sizeof(float)};
  const cudaTextureDesc description = {};
  cudaTextureObject_t texture = 0;
  CHECK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}

__global__ void fetch_destroyed(cudaTextureObject_t texture, float* out) {
  // error: bad-call "texture"
  *out = tex1Dfetch<float>(texture, 0);
}

FAULT(texture_used_after_it_is_destroyed) {
  Buffer<float> texels(4), out(1);
  const cudaTextureObject_t texture = texture_of(texels);
  if (mistake) cudaDestroyTextureObject(texture);
  fetch_destroyed<<<1, 1>>>(texture, out);
  cudaDeviceSynchronize();
  if (!mistake) cudaDestroyTextureObject(texture);
}

__global__ void blur_through_texture(cudaTextureObject_t texture, float* out) {
  // other
  const float right = tex1Dfetch<float>(texture, threadIdx.x + 1);
  // error: global-race
  out[threadIdx.x] = right + 1;
}

FAULT(kernel_writes_its_own_texture) {
  Buffer<float> texels(4), out(4);
  const cudaTextureObject_t texture = texture_of(texels);
  blur_through_texture<<<1, 3>>>(texture, mistake ? texels : out);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
}
