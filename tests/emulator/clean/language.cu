// What C++ becomes on the device: calls, objects, local memory, symbols, vector types and printf.
#include <cassert>

#include "../cases.h"

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ bool is_odd(int n);
__device__ __noinline__ bool is_even(int n) { return n == 0 || is_odd(n - 1); }
__device__ __noinline__ bool is_odd(int n) { return n != 0 && is_even(n - 1); }

// Each level hands the next a pointer into its own frame.
__device__ __noinline__ void count_down(int depth, int* parent) {
  int mine[2] = {depth, 0};
  if (depth > 0) count_down(depth - 1, mine);
  parent[1] = mine[0] + 2 * mine[1];
}

__global__ void recurse(int* out) {
  int top[2];
  count_down(threadIdx.x % 7, top);
  out[threadIdx.x] = 1000 * fibonacci(threadIdx.x % 11) + 2 * top[1] + is_odd(threadIdx.x % 9);
}

CASE(recursion) {
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  Buffer<int> out(40);
  recurse<<<1, 40>>>(out);
  out.print("values");
}

using Operation = int (*)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ int larger(int a, int b) { return max(a, b); }
__device__ Operation operations[] = {add, multiply, larger};

__global__ void call_pointers(Operation from_host, int* out) {
  out[threadIdx.x] = from_host(operations[threadIdx.x % 3](threadIdx.x, 5), 10);
}

CASE(function_pointers) {
  Operation chosen = nullptr;
  CHECK(cudaMemcpyFromSymbol(&chosen, operations, sizeof chosen, sizeof chosen));
  Buffer<int> out(35);
  call_pointers<<<1, 35>>>(chosen, out);
  out.print("values");
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}  // NOLINT(modernize-use-equals-default): a defaulted one takes no __device__
};
struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
  int side;
};
struct Strip : Shape {
  __device__ explicit Strip(char length) : length(length) {}
  __device__ int area() const override { return -length; }
  char length;
};

__global__ void make_shapes(Shape** shapes) {
  const int i = threadIdx.x;
  shapes[i] = i % 3 == 0 ? static_cast<Shape*>(new Square(i)) : new Strip(i);
}
__global__ void measure_shapes(Shape** shapes, int* areas) {
  const Square frame(100);
  const Shape& on_stack = frame;
  areas[threadIdx.x] = on_stack.area() + shapes[threadIdx.x]->area();
  delete shapes[threadIdx.x];
}

CASE(virtual_functions) {
  Buffer<Shape*> shapes(36);
  Buffer<int> areas(36);
  make_shapes<<<1, 36>>>(shapes);
  measure_shapes<<<1, 36>>>(shapes, areas);
  areas.print("areas");
}

// Later blocks get the memory that earlier ones freed, which is no race.
__global__ void use_heap(int* out) {
  const int count = threadIdx.x + 1;
  auto* first = static_cast<int*>(malloc(count * sizeof(int)));
  int* second = new int[count];
  memset(first, 1, count * sizeof(int));
  first[count / 2] = blockIdx.x;
  memcpy(second, first, count * sizeof(int));
  out[blockIdx.x * blockDim.x + threadIdx.x] = second[count / 2] + second[0] % 1000;
  free(first);
  delete[] second;
  free(nullptr);
}

CASE(device_heap) {
  Buffer<int> out(4 * 9);
  use_heap<<<4, 9>>>(out);
  out.print("values");
}

__global__ void median_of_nine(const int* in, int* out, int count) {
  int window[9];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int n = 0; n < 9; ++n) {
    const int value = in[(i + n) % count];
    int place = n;
    for (; place > 0 && window[place - 1] > value; --place) window[place] = window[place - 1];
    window[place] = value;
  }
  const int weights[5] = {1, 4, 6, 4, 1};
  out[i] = window[4] * weights[i % 5];
}

CASE(local_arrays) {
  Buffer<int> in(200, scattered), out(200);
  median_of_nine<<<4, 50>>>(in, out, 200);
  out.print_hash("medians");
}

__global__ void wander(int* out) {
  int value = threadIdx.x, steps = 0;
again:
  while (value > 1) {
    if (++steps > 40) break;
    switch (value % 8) {
      case 0: value /= 8; continue;
      case 1: value += 2; [[fallthrough]];
      case 2: value -= 1; break;
      case 3: value = 3 * value + 1; goto again;
      case 4: value /= 4; break;
      case 5:
        if (steps > 6) return;
        value += 9;
        break;
      case 6: value /= 2; break;
      default: value -= 3;
    }
    steps += 2;
  }
  out[threadIdx.x] = 100 * steps + value;
}

CASE(tangled_control_flow) {
  Buffer<int> out(70);
  wander<<<1, 70>>>(out);
  out.print("values");
}

struct Settings {
  char tag;
  double gain;
  short taps[5];
  bool negate;
  int* out;
};

__device__ __noinline__ Settings doubled(Settings settings) {
  settings.taps[threadIdx.x % 5] *= 2;
  return settings;
}

__global__ void take_parameters(signed char small, Settings settings, float3 point, unsigned short wide, bool flag) {
  const Settings mine = doubled(settings);
  const auto tap = [&](int i) { return mine.taps[i % 5]; };
  const int value = small + mine.tag + mine.gain * tap(threadIdx.x) + tap(1) + point.z + wide + flag;
  settings.out[threadIdx.x] = mine.negate ? -value : value;
}

CASE(struct_parameters) {
  Buffer<int> out(7);
  take_parameters<<<1, 7>>>(-3, {'a', 2.0, {1, -20, 300, 4000, 5}, true, out}, {1, 2, 3}, 60000, true);
  out.print("values");
}

__global__ void coordinates(unsigned* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned leader = __shfl_sync(thread < 32 ? ~0u : (1u << 28) - 1, threadIdx.y + 10 * threadIdx.z, 0);
  out[block * 60 + thread] = leader + 100 * blockIdx.y + 1000 * gridDim.z + warpSize;
}

CASE(three_dimensional_launch) {
  Buffer<unsigned> out(24 * 60);
  coordinates<<<dim3(2, 3, 4), dim3(5, 4, 3)>>>(out);
  out.print_hash("coordinates");
}

__constant__ float mask[4] = {1, 2, 3, 4};
__constant__ Settings defaults = {'x', -1.5, {9, 8, 7}, false, nullptr};
__device__ int table[6] = {5, -6, 7};
__device__ int* middle = table + 2;
__device__ const char* words[] = {"zero", "one"};
__device__ unsigned long long total;

__global__ void use_symbols(float* out) {
  static int calls = 10;
  const int i = threadIdx.x;
  out[i] = mask[i] * table[i] + defaults.gain * defaults.taps[i] + *middle + words[i % 2][1];
  atomicAdd(&total, atomicAdd(&calls, 1));
}

CASE(symbols) {
  Buffer<float> out(4);
  use_symbols<<<1, 4>>>(out);
  out.print("initial");
  const float tail[2] = {30, 40};
  CHECK(cudaMemcpyToSymbol(mask, tail, sizeof tail, 2 * sizeof(float)));
  void* address = nullptr;
  size_t bytes = 0;
  CHECK(cudaGetSymbolAddress(&address, table));
  CHECK(cudaGetSymbolSize(&bytes, table));
  CHECK(cudaMemset(address, 0xff, bytes));
  use_symbols<<<1, 4>>>(out);
  out.print("changed");
  unsigned long long sum = 0;
  CHECK(cudaMemcpyFromSymbolAsync(&sum, total, sizeof sum));
  CHECK(cudaDeviceSynchronize());
  printf("bytes %zu, total %llu\n", bytes, sum);
}

__global__ void mix_vectors(const uint4* __restrict__ in, float4* floats, double2* doubles, uchar4* pixels,
                            uchar3* packed) {
  const int i = threadIdx.x;
  const uint4 v = __ldg(in + i);
  const short2 halves = reinterpret_cast<const short2*>(in)[i];
  const char4 bytes = reinterpret_cast<const char4*>(in)[i];
  floats[i] = make_float4(v.w, v.z, halves.y, bytes.w);
  doubles[i] = make_double2(v.x, bytes.x);
  pixels[i] = make_uchar4(v.x, v.y, halves.x, 255);
  packed[i] = make_uchar3(bytes.z, bytes.y, bytes.x);
}

CASE(vector_types) {
  Buffer<unsigned> in(4 * 45, [](int i) { return Random(i).bits(); });
  Buffer<float4> floats(45);
  Buffer<double2> doubles(45);
  Buffer<uchar4> pixels(45);
  Buffer<uchar3> packed(45);
  mix_vectors<<<1, 45>>>(reinterpret_cast<uint4*>(in.get()), floats, doubles, pixels, packed);
  floats.print_hash("float4");
  doubles.print_hash("double2");
  pixels.print_hash("uchar4");
  packed.print_hash("uchar3");
}

__global__ void print_formats(int answer) {
  assert(answer == 42);
  printf("no arguments, 100%%\n");
  printf("%d %i %u %x %X %o %c\n", -answer, answer, -answer, 255, 255, 8, 'A');
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%.4d]\n", answer, answer, answer, answer, answer, answer, answer);
  printf("%hd %ld %lld %llu %llx\n", short{-7}, -5000000000L, -1LL, ~0ULL, 1ULL << 40);
  printf("%f %.2f %8.3e %g %G %a\n", 1.5f, 2.675, 12345.678, 0.0001f, 1e-10, 0.75);
  printf("%s [%8s] [%-8s] [%.2s] %c %f %d\n", words[1], "right", "left", "cut", 'z', 0.5, 3);
  const char on_stack[] = {'o', 'k', static_cast<char>('0' + answer % 10), 0};
  printf("%s %f %f\n", on_stack, INFINITY, -0.0);
  printf("printf returned %d\n", printf("%d %d %d\n", 1, 2, 3));
}

__global__ void print_lanes() {
  if (threadIdx.x % 8 == 1) printf("thread %d\n", threadIdx.x);
}

CASE(device_printf) {
  print_formats<<<1, 1>>>(42);
  print_lanes<<<1, 32>>>();
  CHECK(cudaDeviceSynchronize());
  printf("host\n");
}
