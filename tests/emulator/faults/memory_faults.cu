// Accesses to memory that is not the kernel's to touch. driver/expectations.h explains the comments that mark lines.
#include "../cases.h"
#include "cuda_emulator.h"

__global__ void brighten(int* image, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // error: out-of-bounds "thread 36 " "of block 1" "wrote" "[100]" "image" "size is 100"
  if (i < count) image[i] = 255;
}

FAULT(write_past_the_end) {
  int* image = nullptr;
  CHECK(cudaMalloc(&image, 100 * sizeof(int)));
  brighten<<<2, 64>>>(image, mistake ? 128 : 100);
  cudaFree(image);
}

__global__ void left_neighbour(const float* image, float* out, int first) {
  const int i = threadIdx.x;
  // error: out-of-bounds "read" "[-1]" "image"
  if (i >= first) out[i] = image[i - 1];
}

FAULT(read_before_the_start) {
  Buffer<float> out(8);
  float* image = nullptr;
  CHECK(cudaMalloc(&image, 8 * sizeof(float)));
  CHECK(cudaMemset(image, 0, 8 * sizeof(float)));
  left_neighbour<<<1, 8>>>(image, out, mistake ? 0 : 1);
  cudaFree(image);
}

__global__ void right_neighbour(const float* image, float* out, int count, int last) {
  const int i = threadIdx.x;
  // error: out-of-bounds "i = 0, count = 1 and last = 1" "asked for 4 bytes"
  if (i < count) out[i] = image[min(i + 1, last)];
}

FAULT(a_guarded_thread_reads_past_the_end) {
  Buffer<float> image(1), out(1);
  right_neighbour<<<1, 32>>>(image, out, 1, mistake ? 1 : 0);
}

__global__ void read_pixel(const uchar4* pixels, int index, int* out) {
  // error: out-of-bounds "[50]" "d_photograph" "size is 50"
  *out = pixels[index].z;
}

FAULT(buffer_named_by_the_program) {
  Buffer<uchar4> pixels(50);
  Buffer<int> out(1);
  if (cudaEmulatorNameBuffer != nullptr) cudaEmulatorNameBuffer(pixels, 200, 4, "d_photograph", false);
  read_pixel<<<1, 1>>>(pixels, mistake ? 50 : 49, out);
}

__global__ void poke(int* image, long long index) {
  // error: out-of-bounds "wrote"
  image[index] = 1;
}

// Buffers that were allocated next must not catch the stray write and make it look valid.
FAULT(far_past_the_end) {
  Buffer<int> image(1024), next(1 << 20);
  poke<<<1, 1>>>(image, mistake ? 300000 : 1023);
}

__global__ void read_four(const uchar4* bytes, int* out) {
  // error: out-of-bounds "read"
  *out = reinterpret_cast<const int*>(bytes)[2];
}

FAULT(wide_read_straddles_the_end) {
  Buffer<char> bytes(mistake ? 11 : 12);
  Buffer<int> out(1);
  read_four<<<1, 1>>>(reinterpret_cast<uchar4*>(bytes.get()), out);
}

__global__ void count_value(int* bins, int value) {
  // error: out-of-bounds "[256]" "size is 256"
  atomicAdd(&bins[value], 1);
}

// The access itself is in NVIDIA's header; the finding must name the caller's line.
FAULT(atomic_past_the_end) {
  Buffer<int> bins(256);
  count_value<<<1, 32>>>(bins, mistake ? 256 : 255);
}

__device__ int pixel_at(const int* image, int row, int col) {
  // error: out-of-bounds "[20]"
  return image[row * 5 + col];
}
__global__ void read_corner(const int* image, int row, int* out) { *out = pixel_at(image, row, 0); }

FAULT(inside_a_device_function) {
  Buffer<int> image(20), out(1);
  read_corner<<<1, 1>>>(image, mistake ? 4 : 3, out);
}

__global__ void fill_all(uint8_t* image) {
  // error: out-of-bounds
  // count: 1048576
  image[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

FAULT(a_million_threads_are_one_finding) {
  Buffer<uint8_t> image(1024);
  fill_all<<<mistake ? 1025 : 1, 1024>>>(image);
}

__global__ void fill_window(int count, int* out) {
  int window[9];
  // error: out-of-bounds "wrote" "local"
  for (int i = 0; i < count; ++i) window[i] = i;
  *out = window[count % 4];
}

FAULT(local_array) {
  Buffer<int> out(1);
  fill_window<<<1, 1>>>(mistake ? 25 : 9, out);
}

__constant__ float mask[9], other_mask[9];

__global__ void read_mask(float* out) {
  // error: out-of-bounds "[9]" "mask" "size is 9"
  out[threadIdx.x] = mask[threadIdx.x];
  out[threadIdx.x] += other_mask[0];
}

FAULT(constant_array) {
  Buffer<float> out(10);
  read_mask<<<1, mistake ? 10 : 9>>>(out);
}

__device__ int totals[4];

__global__ void clear_totals() {
  // error: out-of-bounds "[4]" "totals" "size is 4"
  totals[threadIdx.x] = 0;
}

FAULT(device_array) { clear_totals<<<1, mistake ? 5 : 4>>>(); }

__global__ void overrun_heap(int index) {
  int* scratch = new int[4];
  // error: out-of-bounds "element 4"
  scratch[index] = 1;
  delete[] scratch;
}

FAULT(device_heap) { overrun_heap<<<1, 1>>>(mistake ? 4 : 3); }

__global__ void two_tiles(int* out, int shift) {
  __shared__ int tile[32], spare[32];
  spare[threadIdx.x] = 0;
  // error: shared-out-of-bounds "thread 31 " "[32]" "tile" "size is 32"
  tile[threadIdx.x + shift] = 1;
  if (shift == 0) out[threadIdx.x] = spare[threadIdx.x] + tile[threadIdx.x];
}

FAULT(shared_array_beside_another) {
  Buffer<int> out(32);
  two_tiles<<<1, 32>>>(out, mistake ? 1 : 0);
}

__global__ void fill_dynamic() {
  extern __shared__ float sums[];
  // error: shared-out-of-bounds "[16]" "sums" "size is 16"
  sums[threadIdx.x] = 0;
}

FAULT(dynamic_shared_size_in_elements) { fill_dynamic<<<1, 64, mistake ? 64 : 64 * sizeof(float)>>>(); }

__global__ void read_word(const uint8_t* bytes, int offset, int* out) {
  // error: misaligned "4"
  *out = *reinterpret_cast<const int*>(bytes + offset);
}

FAULT(misaligned_word) {
  Buffer<uint8_t> bytes(16);
  Buffer<int> out(1);
  read_word<<<1, 1>>>(bytes, mistake ? 3 : 4, out);
}

__global__ void write_double(int offset) {
  extern __shared__ float values[];
  // error: misaligned "8"
  *reinterpret_cast<double*>(values + offset) = 1;
}

FAULT(misaligned_in_shared_memory) { write_double<<<1, 1, 64>>>(mistake ? 1 : 2); }

__global__ void clear(int* image) {
  // error: host-pointer "host"
  image[threadIdx.x] = 0;
}

FAULT(host_pointer_in_a_kernel) {
  int on_host[4];
  Buffer<int> on_device(4);
  clear<<<1, 4>>>(mistake ? on_host : on_device);
  cudaDeviceSynchronize();
}

struct Row {
  int* pixels;
};

__global__ void follow(const Row* row, int* out) {
  // error: host-pointer "byte 0 of" "shallow copy"
  *out = row->pixels[0];
}

FAULT(shallow_copy) {
  static int on_host[4];
  Buffer<int> on_device(4), out(1);
  Buffer<Row> row(1, [&](int) { return Row{mistake ? on_host : on_device}; });
  follow<<<1, 1>>>(row, out);
}

struct SizedRow {
  int length;
  int* pixels;
};

__global__ void follow_argument(SizedRow row, int* out) {
  // error: host-pointer "arguments" "shallow copy"
  *out = row.pixels[row.length - 1];
}

FAULT(shallow_copy_as_an_argument) {
  static int on_host[4];
  Buffer<int> on_device(4), out(1);
  follow_argument<<<1, 1>>>({4, mistake ? on_host : on_device}, out);
}

// status: failure
FAULT(device_pointer_on_the_host) {
  Buffer<int> image(4);
  const int* pixels = mistake ? image.get() : image.download();
  // error: host-pointer "device"
  const int pixel = pixels[2];
  printf("%d\n", pixel);
}

__global__ void write_through(int* image) {
  // error: out-of-bounds "null"
  image[threadIdx.x] = 0;
}

FAULT(null_pointer) {
  Buffer<int> image(4);
  write_through<<<1, 4>>>(mistake ? nullptr : image.get());
}

__global__ void paint(int* image) {
  // error: use-after-free "image"
  image[threadIdx.x] = 1;
}

// A new buffer of the same size must not hide it.
FAULT(use_after_free) {
  int* image = nullptr;
  CHECK(cudaMalloc(&image, 4 * sizeof(int)));
  // other
  CHECK(cudaFree(image));
  Buffer<int> fresh(4);
  paint<<<1, 4>>>(mistake ? image : fresh);
}

__global__ void use_deleted(bool early, int* out) {
  int* value = new int(1);
  if (early) delete value;
  // error: use-after-free
  *out = *value;
  if (!early) delete value;
}

FAULT(use_after_delete_on_the_device) {
  Buffer<int> out(1);
  use_deleted<<<1, 1>>>(mistake, out);
}

__global__ void add_five(const int* in, int* out) {
  // error: out-of-bounds "[32]"
  int sum = in[threadIdx.x + 1];
  sum += in[threadIdx.x + 2];
  sum += in[threadIdx.x + 3];
  sum += in[threadIdx.x + 4];
  sum += in[threadIdx.x + 5];
  out[threadIdx.x] = sum;
}

FAULT(one_overrun_on_five_lines) {
  Buffer<int> in(mistake ? 32 : 37), out(32);
  add_five<<<1, 32>>>(in, out);
}

__global__ void resample(const int* in, int* out, int from, int to, bool wide) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // error: out-of-bounds "overflows" "far below 0"
  out[i] = in[wide ? int64_t{i} * from / to : i * from / to];
}

FAULT(index_product_overflows) {
  Buffer<int> in(1 << 19), out(1 << 13);
  resample<<<32, 256>>>(in, out, 1 << 19, 1 << 13, !mistake);
}

__global__ void stretch(const int* in, int* out, int from, int to, bool wide) {
  const int i = 40'000 + threadIdx.x;
  // error: out-of-bounds "i * from is too large for an int"
  out[threadIdx.x] = in[wide ? int64_t{i} * from / to : i * from / to];
}

FAULT(index_product_overflows_and_is_then_divided) {
  Buffer<int> in(60'000), out(32);
  stretch<<<1, 32>>>(in, out, 60'000, 90'000, !mistake);
}
