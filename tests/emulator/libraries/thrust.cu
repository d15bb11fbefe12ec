// Thrust's algorithms, from the toolkit's own headers, at sizes that take one block and several.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "../cases.h"

constexpr int kSizes[] = {1, 777, 30011};

template <class T>
thrust::device_vector<T> seeded(int count, int seed = 0) {
  thrust::host_vector<T> host(count);
  for (int i = 0; i < count; ++i) host[i] = static_cast<T>(Random(i + seed).below(1001) - 500);
  return host;
}

template <class T>
void print_vector(const char* label, const thrust::device_vector<T>& device) {
  const thrust::host_vector<T> host = device;
  print_hash(label, host.data(), host.size() * sizeof(T));
}

struct Blend {
  __host__ __device__ float operator()(float a, float b) const { return 2 * a + b; }
};
struct Square {
  __host__ __device__ long long operator()(int value) const { return static_cast<long long>(value) * value; }
};
struct Larger {
  __host__ __device__ float operator()(float a, float b) const { return a < b ? b : a; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

CASE(transform) {
  for (const int count : kSizes) {
    auto a = seeded<float>(count), b = seeded<float>(count, 5);
    thrust::transform(a.begin(), a.end(), b.begin(), b.begin(), Blend());
    print_vector("blended", b);
  }
}

CASE(reduce) {
  for (const int count : kSizes) {
    const auto ints = seeded<int>(count);
    const auto floats = seeded<float>(count);
    printf("sum %d\n", thrust::reduce(ints.begin(), ints.end()));
    printf("maximum %g\n", thrust::reduce(floats.begin(), floats.end(), -1e9f, Larger()));
    printf("squares %lld\n",
           thrust::transform_reduce(ints.begin(), ints.end(), Square(), 0LL, thrust::plus<long long>()));
  }
}

CASE(scan) {
  for (const int count : kSizes) {
    auto values = seeded<int>(count);
    thrust::device_vector<int> sums(count);
    thrust::inclusive_scan(values.begin(), values.end(), sums.begin());
    print_vector("inclusive", sums);
    thrust::exclusive_scan(values.begin(), values.end(), values.begin(), 7);
    print_vector("exclusive, in place", values);
  }
}

CASE(sort_keys) {
  for (const int count : kSizes) {
    auto keys = seeded<int>(count);
    thrust::sort(keys.begin(), keys.end());
    print_vector("keys", keys);
  }
}

CASE(sort_pairs) {
  for (const int count : kSizes) {
    auto keys = seeded<float>(count);
    auto values = seeded<int>(count, 9);
    thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
    print_vector("keys", keys);
    print_vector("values", values);
  }
}

CASE(sort_with_comparator) {
  for (const int count : kSizes) {
    auto keys = seeded<int>(count);
    thrust::stable_sort(keys.begin(), keys.end(), ByLastDigit());
    print_vector("keys", keys);
  }
}
