// Cooperative groups: blocks, tiles and coalesced threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../cases.h"

namespace cg = cooperative_groups;

__device__ int sum_of(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  for (int step = group.size() / 2; step > 0; step /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < step) value += scratch[rank + step];
    group.sync();
  }
  return value;
}

__global__ void sum_blocks_and_tiles(const int* in, int* out) {
  __shared__ int scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const int value = in[cg::this_grid().thread_rank()];
  const int whole = sum_of(block, scratch, value);
  const cg::thread_group tile = cg::tiled_partition(block, 16);
  const int part = sum_of(tile, scratch + block.thread_rank() / 16 * 16, value);
  out += 5 * block.group_index().x;
  if (block.thread_rank() == 0) out[4] = whole;
  if (tile.thread_rank() == 0) out[block.thread_rank() / 16] = part;
}

CASE(blocks_and_dynamic_tiles) {
  Buffer<int> in(128, scattered), out(10);
  sum_blocks_and_tiles<<<2, dim3(8, 8)>>>(in, out);
  out.print("sums");
}

template <int Size>
__global__ void use_tiles(const int* in, unsigned* out) {
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const int value = in[threadIdx.x];
  out += 6 * threadIdx.x;
  out[0] = cg::reduce(tile, value, cg::plus<int>());
  out[1] = cg::reduce(tile, static_cast<float>(value), cg::greater<float>());
  out[2] = cg::exclusive_scan(tile, value);
  out[3] = tile.shfl(value, 1) + tile.shfl_down(value, 2) + tile.shfl_xor(value, 3);
  out[4] = tile.ballot(value % 2) + tile.any(value > 900) + tile.match_any(value % 3);
  out[5] = tile.meta_group_rank() * 100 + tile.meta_group_size();
}

CASE(static_tiles) {
  Buffer<int> in(96, scattered);
  Buffer<unsigned> out(6 * 96);
  use_tiles<32><<<1, 96>>>(in, out);
  out.print_hash("tiles of 32");
  use_tiles<4><<<1, 96>>>(in, out);
  out.print_hash("tiles of 4");
}

// One atomic for all the lanes that arrive together. Which lanes those are is up to the GPU; the totals are not.
__global__ void keep_odd(const int* in, int* kept, int* count) {
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (value % 2 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  int start;
  if (active.thread_rank() == 0) start = atomicAdd(count, active.size());
  kept[active.shfl(start, 0) + active.thread_rank()] = value;
}

CASE(coalesced_threads) {
  Buffer<int> in(200, scattered), kept(200), count(1);
  keep_odd<<<2, 100>>>(in, kept, count);
  count.print("count");
  const int* values = kept.download();
  int sum = 0;
  for (int i = 0; i < 200; ++i) sum += values[i];
  printf("sum %d\n", sum);
}
