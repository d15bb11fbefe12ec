// CUB's device-wide, block-wide and warp-wide algorithms, from the toolkit's own headers.
#include <cub/cub.cuh>

#include "../cases.h"

constexpr int kSizes[] = {1, 777, 30011};

/// CUB's two calls: one to learn how much scratch memory it needs, one to work. The scratch starts unwritten.
template <class Algorithm>
void with_scratch(Algorithm algorithm) {
  void* scratch = nullptr;
  size_t bytes = 0;
  CHECK(algorithm(scratch, bytes));
  CHECK(cudaMalloc(&scratch, bytes));
  CHECK(algorithm(scratch, bytes));
  CHECK(cudaFree(scratch));
}

CASE(device_reduce) {
  for (const int count : kSizes) {
    Buffer<int> in(count, scattered), out(2);
    with_scratch([&](void* scratch, size_t& bytes) {
      return cub::DeviceReduce::Sum(scratch, bytes, in.get(), out.get(), count);
    });
    with_scratch(
        [&](void* scratch, size_t& bytes) { return cub::DeviceReduce::Min(scratch, bytes, in.get(), out + 1, count); });
    out.print("sum and minimum");
  }
}

CASE(device_scan) {
  for (const int count : kSizes) {
    Buffer<double> in(count, scattered), out(count);
    with_scratch([&](void* scratch, size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, in.get(), out.get(), count);
    });
    out.print_hash("sums");
  }
}

CASE(device_radix_sort) {
  for (const int count : kSizes) {
    Buffer<uint16_t> keys(count, scattered), sorted_keys(count);
    Buffer<int> values(count, ramp), sorted_values(count);
    with_scratch([&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairsDescending(scratch, bytes, keys.get(), sorted_keys.get(), values.get(),
                                                       sorted_values.get(), count);
    });
    sorted_keys.print_hash("keys");
    sorted_values.print_hash("values");
  }
}

struct Descending {
  __device__ bool operator()(int a, int b) const { return a > b; }
};

CASE(device_merge_sort) {
  for (const int count : kSizes) {
    Buffer<int> keys(count, scattered);
    with_scratch([&](void* scratch, size_t& bytes) {
      return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys.get(), count, Descending());
    });
    keys.print_hash("keys");
  }
}

constexpr int kThreads = 96, kItems = 4;

__global__ void sort_scan_and_sum(int* values, int* sums) {
  using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, kThreads, kItems>;
  using Scan = cub::BlockScan<int, kThreads>;
  using Reduce = cub::BlockReduce<int, kThreads>;
  using Store = cub::BlockStore<int, kThreads, kItems, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
    Store::TempStorage store;
  } scratch;
  values += blockIdx.x * kThreads * kItems;
  int items[kItems];
  Load(scratch.load).Load(values, items);
  __syncthreads();
  Sort(scratch.sort).Sort(items);
  __syncthreads();
  const int sum = Reduce(scratch.reduce).Sum(items[0], 70);
  __syncthreads();
  Scan(scratch.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(scratch.store).Store(values, items);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

CASE(block_algorithms) {
  Buffer<int> values(3 * kThreads * kItems, scattered), sums(3);
  sort_scan_and_sum<<<3, kThreads>>>(values, sums);
  values.print_hash("values");
  sums.print("sums");
}

__global__ void scan_warps(int* values) {
  __shared__ cub::WarpScan<int>::TempStorage scan[2];
  __shared__ cub::WarpReduce<int>::TempStorage reduce[2];
  int value = values[threadIdx.x];
  const int sum = cub::WarpReduce<int>(reduce[threadIdx.x / 32]).Sum(value);
  cub::WarpScan<int>(scan[threadIdx.x / 32]).ExclusiveSum(value, value);
  values[threadIdx.x] = threadIdx.x % 32 == 0 ? sum : value;
}

CASE(warp_algorithms) {
  Buffer<int> values(64, scattered);
  scan_warps<<<1, 64>>>(values);
  values.print("values");
}
