// Exercise 12, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each value is 4 bytes read and 4 written, like a copy. Scanning the pieces and then adding their offsets
// moves every value twice, so to come near the bound a block must learn its offset while it still holds its values.
//
// The ideas:
//   1. One pass, by "decoupled look-back". A block posts its tile's sum as soon as it has
//      it. It then adds up the posts of the tiles before it, back to one that already knows the sum of everything so
//      far, and posts that for its own tile. So no block waits for a chain of others, only for their loads.
//   2. Large tiles, held in registers. Looking back takes about as long whatever a tile's size.
//   3. Each post has a cache line to itself. Hundreds of warps poll the latest few, and would queue for a shared one.
//   4. 16-byte loads and stores, which a warp makes side by side, and shuffles for the sums within a warp.
#include <cstddef>
#include <cstdint>

#include "scan.h"
#include "utils.h"

namespace {

constexpr unsigned int kLanes = 32;
constexpr unsigned int kThreads = 256;
constexpr unsigned int kWarps = kThreads / kLanes;

// A warp's part of a tile is kRows rows, one after another. A row has a quad of values for each lane.
constexpr unsigned int kRows = 8;
constexpr unsigned int kRowValues = 4 * kLanes;
constexpr unsigned int kTileValues = kWarps * kRows * kRowValues;
constexpr unsigned int kMostTiles = (67'108'864 - 1) / kTileValues + 1;

// A post is a sum in the low half of a word, and what it covers in the high half. One store writes both, so a reader
// never sees one without the other, and no fence is needed.
using Post = uint64_t;
constexpr Post kNothingYet = 0;
constexpr Post kThisTile = Post{1} << 32;
constexpr Post kAllSoFar = Post{2} << 32;

struct alignas(128) Slot {
  volatile Post post;  // Volatile, so that each read asks memory again.
};

struct Board {
  unsigned int tiles_taken;
  Slot slots[kMostTiles];
};

// Calls run one after another in the default stream, so they can all use this. Each first clears what it needs.
__device__ Board board;

// The sum of `value` over this lane and those before it.
__device__ uint32_t sum_up_to_lane(uint32_t value) {
#pragma unroll
  for (unsigned int reach = 1; reach < kLanes; reach *= 2) {
    const uint32_t before = __shfl_up_sync(~0U, value, reach);
    if (threadIdx.x % kLanes >= reach) value += before;
  }
  return value;
}

__device__ uint32_t sum_of_lanes(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0U, value);
#else
  return __shfl_sync(~0U, sum_up_to_lane(value), kLanes - 1);
#endif
}

// One whole warp calls this with its tile's sum, and gets the sum of all the tiles before.
__device__ uint32_t look_back(int tile, uint32_t tile_sum) {
  const int lane = threadIdx.x;
  if (lane == 0) board.slots[tile].post = kThisTile | tile_sum;

  uint32_t sum = 0;
  unsigned int complete_lanes = 0;
  for (int other = tile - 1 - lane; complete_lanes == 0; other -= kLanes) {
    Post post = kAllSoFar;  // Before the first tile, the sum of everything is 0.
    do {
      if (other >= 0) post = board.slots[other].post;
    } while (__any_sync(~0U, post == kNothingYet));

    // The nearest complete post covers those beyond it, so only the lanes with no such post before theirs count.
    complete_lanes = __ballot_sync(~0U, post >= kAllSoFar);
    const bool counts = (complete_lanes & ((1U << lane) - 1)) == 0;
    sum += sum_of_lanes(counts ? static_cast<uint32_t>(post) : 0);
  }

  if (lane == 0) board.slots[tile].post = kAllSoFar | (sum + tile_sum);
  return sum;
}

// Values past the end read as 0.
__device__ uint4 load_quad(const uint32_t* __restrict__ in, unsigned int i, unsigned int n) {
  if (i + 4 <= n) return *reinterpret_cast<const uint4*>(in + i);
  return {i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0};
}

__device__ void store_quad(uint32_t* __restrict__ out, unsigned int i, unsigned int n, uint4 quad) {
  if (i + 4 <= n) {
    *reinterpret_cast<uint4*>(out + i) = quad;
  } else {
    if (i < n) out[i] = quad.x;
    if (i + 1 < n) out[i + 1] = quad.y;
    if (i + 2 < n) out[i + 2] = quad.z;
  }
}

__global__ void __launch_bounds__(kThreads)
    scan_tiles(const uint32_t* __restrict__ in, uint32_t* __restrict__ out, unsigned int n) {
  __shared__ unsigned int tile;
  __shared__ uint32_t warp_sums[kWarps];
  __shared__ uint32_t warp_offsets[kWarps];
  const unsigned int lane = threadIdx.x % kLanes;
  const unsigned int warp = threadIdx.x / kLanes;

  // Not blockIdx: blocks may start in any order, and one that waited for a block with no room to start would hang.
  if (threadIdx.x == 0) tile = atomicAdd(&board.tiles_taken, 1);
  __syncthreads();  // The tile is known.
  const unsigned int first = tile * kTileValues + warp * kRows * kRowValues + 4 * lane;

  uint4 quads[kRows];
#pragma unroll
  for (unsigned int row = 0; row < kRows; ++row) quads[row] = load_quad(in, first + row * kRowValues, n);

  // The sum comes before the scan, because later tiles are waiting for it.
  uint32_t own_sum = 0;
#pragma unroll
  for (const uint4& quad : quads) own_sum += quad.x + quad.y + quad.z + quad.w;
  const uint32_t warp_sum = sum_of_lanes(own_sum);
  if (lane == 0) warp_sums[warp] = warp_sum;
  __syncthreads();  // Every warp's sum is written.

  if (warp == 0) {
    const uint32_t sum = lane < kWarps ? warp_sums[lane] : 0;
    const uint32_t offset = look_back(tile, sum_of_lanes(sum)) + sum_up_to_lane(sum) - sum;
    if (lane < kWarps) warp_offsets[lane] = offset;
  }
  __syncthreads();  // Every warp's offset is written.

  uint32_t before_row = warp_offsets[warp];
#pragma unroll
  for (unsigned int row = 0; row < kRows; ++row) {
    const uint4 quad = quads[row];
    const uint32_t quad_sum = quad.x + quad.y + quad.z + quad.w;
    const uint32_t after = before_row + sum_up_to_lane(quad_sum);
    const uint32_t before = after - quad_sum;
    store_quad(out, first + row * kRowValues, n, {before, before + quad.x, before + quad.x + quad.y, after - quad.w});
    before_row = __shfl_sync(~0U, after, kLanes - 1);
  }
}

}  // namespace

void your_scan(const unsigned int* d_in, unsigned int* d_out, size_t n) {
  const unsigned int tiles = (n - 1) / kTileValues + 1;
  void* d_board = nullptr;
  checkCudaErrors(cudaGetSymbolAddress(&d_board, board));
  checkCudaErrors(cudaMemsetAsync(d_board, 0, offsetof(Board, slots) + tiles * sizeof(Slot)));
  scan_tiles<<<tiles, kThreads>>>(d_in, d_out, n);
  checkCudaErrors(cudaGetLastError());
}
