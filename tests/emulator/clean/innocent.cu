// Correct programs that look like mistakes to a careless checker.
#include "../cases.h"

template <class T>
T* unwritten(size_t count) {
  T* device = nullptr;
  CHECK(cudaMalloc(&device, count * sizeof(T)));
  return device;
}

struct Padded {
  char tag;
  double weight;
  short id;
  unsigned flag : 1, level : 5;
};

__global__ void make_padded(Padded* items) {
  Padded item;
  item.tag = 'a' + threadIdx.x;
  item.weight = threadIdx.x / 2.0;
  item.id = -threadIdx.x;
  item.flag = threadIdx.x % 2;
  item.level = threadIdx.x;
  items[threadIdx.x] = item;
}
__global__ void reverse_padded(const Padded* items, Padded* reversed) {
  __shared__ Padded staged[8];
  staged[threadIdx.x] = items[threadIdx.x];
  __syncthreads();
  reversed[threadIdx.x] = staged[7 - threadIdx.x];
}
__global__ void read_padded(const Padded* items, double* out) {
  const Padded item = items[threadIdx.x];
  out[threadIdx.x] = item.flag ? item.tag + item.weight : item.id * static_cast<int>(item.level);
}

CASE(padding_and_bit_fields) {
  auto* items = unwritten<Padded>(16);
  Buffer<double> out(8);
  make_padded<<<1, 8>>>(items);
  reverse_padded<<<1, 8>>>(items, items + 8);
  read_padded<<<1, 8>>>(items + 8, out);
  out.print("values");
  Padded host[8];
  CHECK(cudaMemcpy(host, items + 8, sizeof host, cudaMemcpyDeviceToHost));
  printf("tag %c\n", host[2].tag);
  CHECK(cudaFree(items));
}

__global__ void write_colours(uchar4* pixels) {
  pixels[threadIdx.x].x = threadIdx.x;
  pixels[threadIdx.x].y = 2;
  pixels[threadIdx.x].z = 3;
}
__global__ void ignore_alpha(const uchar4* pixels, int* out) {
  const uchar4 pixel = pixels[threadIdx.x];
  const unsigned word = reinterpret_cast<const unsigned*>(pixels)[threadIdx.x];
  out[threadIdx.x] = pixel.x + pixel.y + pixel.z + (word & 0xffff) + (word << 8 >> 24) + __byte_perm(word, 0, 0x4442);
}

CASE(unwritten_channel_is_loaded_but_unused) {
  auto* pixels = unwritten<uchar4>(10);
  Buffer<int> out(10);
  write_colours<<<1, 10>>>(pixels);
  ignore_alpha<<<1, 10>>>(pixels, out);
  out.print("values");
  CHECK(cudaFree(pixels));
}

// The lanes beyond `count` hold garbage, shuffle it and compute with it, but none of it is kept.
__global__ void discard_garbage(const int* in, int* out, int count) {
  __shared__ int tile[32];
  const int lane = threadIdx.x;
  if (lane < count) tile[lane] = in[lane];
  __syncthreads();
  int sum = tile[lane];
  const int doubled = 2 * sum;
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(~0u, sum, step);
    if (lane + step < count) sum += other;
  }
  out[lane] = lane == 0 ? sum : lane < count ? doubled : -1;
}

CASE(garbage_is_computed_but_discarded) {
  Buffer<int> in(21, scattered), out(32);
  discard_garbage<<<1, 32>>>(in, out, 21);
  out.print("values");
}

__global__ void broadcast_late(const int* in, int* out) {
  int leader_only, best;
  if (threadIdx.x == 0) leader_only = in[0];
  bool found = false;
  for (int i = 0; i < static_cast<int>(threadIdx.x); ++i) {
    if (!found || in[i] > best) best = in[i], found = true;
  }
  out[threadIdx.x] = __shfl_sync(~0u, leader_only, 0) + (found ? best : 0);
}

CASE(variables_set_on_some_paths) {
  Buffer<int> in(32, scattered), out(32);
  broadcast_late<<<1, 32>>>(in, out);
  out.print("values");
}

__global__ void interleave_bytes(uint8_t* bytes, unsigned* words) {
  __shared__ __align__(4) uint8_t staged[64];
  const int mine = threadIdx.x % 32 * 2 + threadIdx.x / 32;
  staged[mine] = threadIdx.x;
  staged[mine] += blockIdx.x;
  bytes[mine * gridDim.x + blockIdx.x] += staged[mine];
  __syncthreads();
  if (threadIdx.x < 16) words[blockIdx.x * 16 + threadIdx.x] = reinterpret_cast<unsigned*>(staged)[threadIdx.x];
}

CASE(neighbouring_bytes_of_one_word) {
  Buffer<uint8_t> bytes(64 * 3);
  Buffer<unsigned> words(16 * 3);
  interleave_bytes<<<3, 64>>>(bytes, words);
  bytes.print_hash("bytes");
  words.print_hash("words");
}

__global__ void raise_flags(const int* in, int* any) {
  __shared__ int found;
  found = 0;
  __syncthreads();
  if (in[blockIdx.x * blockDim.x + threadIdx.x] > 500) found = 1;
  __syncthreads();
  if (found) *any = 1;
}

CASE(everyone_writes_the_same_value) {
  Buffer<int> in(300, scattered), any(1);
  raise_flags<<<3, 100>>>(in, any);
  any.print("any");
}

// Barriers and __syncwarp order global memory as well as shared memory.
__global__ void rotate_in_global(int* values) {
  int* mine = values + blockIdx.x * blockDim.x;
  for (unsigned round = 0; round <= blockIdx.x; ++round) {
    const int next = mine[(threadIdx.x + 33) % blockDim.x];
    __syncthreads();
    mine[threadIdx.x] = next;
    __syncwarp();
    const int neighbour = mine[threadIdx.x ^ 1];
    __syncwarp();
    mine[threadIdx.x] += 2 * neighbour;
    __syncthreads();
  }
}

CASE(barriers_order_global_memory) {
  Buffer<int> values(3 * 96, ramp);
  rotate_in_global<<<3, 96>>>(values);
  rotate_in_global<<<2, 128>>>(values);
  values.print_hash("values");
}

// Lane 0 reaches lane 2 only through lane 1.
__global__ void pass_along(int* out) {
  __shared__ int message;
  if (threadIdx.x == 0) message = 42;
  if (threadIdx.x < 2) __syncwarp(0b011);
  if (threadIdx.x > 0) __syncwarp(0b110);
  if (threadIdx.x == 2) *out = message;
}

CASE(order_is_transitive) {
  Buffer<int> out(1);
  pass_along<<<1, 3>>>(out);
  out.print("message");
}

__device__ __noinline__ int swap_with_mirror(int* slots, int value) {
  slots[threadIdx.x] = value;
  __syncthreads();
  value = slots[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
  return value;
}

__global__ void uniform_conditions(int* out) {
  __shared__ int slots[50];
  if (blockIdx.x == 2) return;
  int value = threadIdx.x;
  for (unsigned i = 0; i < threadIdx.x % 5; ++i) value += i;
  if (blockIdx.x == 0) {
    value = swap_with_mirror(slots, value);
  } else {
    while (__syncthreads_or(value < 20)) value = swap_with_mirror(slots, value + 7);
  }
  if (threadIdx.x % 2 == 0) return;
  out[blockIdx.x * 50 + threadIdx.x] = value;
}

CASE(barriers_under_uniform_conditions) {
  Buffer<int> out(150);
  uniform_conditions<<<3, 50>>>(out);
  out.print_hash("values");
}

// The programming guide's own way to build an atomic: the first read is a plain one, and the swap checks it.
__global__ void maximum_by_swapping(const int* in, float* maximum) {
  const float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  int* word = reinterpret_cast<int*>(maximum);
  int old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
}

CASE(compare_and_swap_from_a_plain_read) {
  Buffer<int> in(256, scattered);
  Buffer<float> maximum(1);
  maximum_by_swapping<<<4, 64>>>(in, maximum);
  maximum.print("maximum");
}

// Pointers pass outside their arrays, and come back before they are used.
__global__ void stray_pointers(const int* one_based, const int* end, int* out) {
  __shared__ int first[8], second[8];
  __shared__ int square[4][4];
  const int i = threadIdx.x;
  int* before = first - 100 * blockDim.y;
  before[100 + i] = one_based[i + 1];
  second[i] = end[-1 - i];
  (&square[0][0])[i] = (&square[0][0])[i + 8] = i;
  __syncthreads();
  const int* either = i % 2 == 0 ? first : second;
  const int* any_space = i % 3 == 0 ? either : one_based + 1;
  out[i] = either[7 - i] + any_space[i] + square[i / 2][3];
}

CASE(pointers_that_stray_and_return) {
  Buffer<int> in(8, scattered), out(8);
  stray_pointers<<<1, 8>>>(in - 1, in + 8, out);
  out.print("values");
}

__global__ void fill_start(int* values) { values[threadIdx.x] = threadIdx.x; }
__global__ void claim_slots(int* slots, int* out) {
  atomicExch(slots + threadIdx.x, 5);
  out[threadIdx.x] += slots[threadIdx.x];
}

CASE(partly_written_buffers_are_copied_whole) {
  int* first = unwritten<int>(64);
  int* second = unwritten<int>(64);
  fill_start<<<1, 10>>>(first);
  CHECK(cudaMemcpy(second, first, 64 * sizeof(int), cudaMemcpyDeviceToDevice));
  claim_slots<<<1, 10>>>(first + 20, second);
  int host[10];
  CHECK(cudaMemcpy(host, second, sizeof host, cudaMemcpyDeviceToHost));
  print_hash("the written part", host, sizeof host);
  CHECK(cudaFree(first));
  CHECK(cudaFree(second));
}

// cudaFree waits for the kernel, and a copy from pageable memory has taken its bytes by the time it returns.
CASE(early_reuse_that_is_allowed) {
  Buffer<int> out(10);
  for (int round = 0; round < 20; ++round) {
    int* slots = unwritten<int>(10);
    int pageable[10] = {round};
    CHECK(cudaMemcpyAsync(slots, pageable, sizeof pageable, cudaMemcpyHostToDevice));
    pageable[0] = -1;
    claim_slots<<<1, 10>>>(slots, out);
    CHECK(cudaFree(slots));
  }
  out.print("values");
}
