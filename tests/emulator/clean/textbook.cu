// The kernels that every CUDA course writes, at sizes that leave their last blocks and warps partly empty.
#include "../cases.h"

template <int Tile>
__global__ void multiply(const float* a, const float* b, float* product, int size) {
  __shared__ float left[Tile][Tile], right[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int col = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
  float sum = 0;
  for (int start = 0; start < size; start += Tile) {
    left[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    right[y][x] = col < size && start + y < size ? b[(start + y) * size + col] : 0;
    __syncthreads();
    for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < size && col < size) product[row * size + col] = sum;
}

CASE(tiled_matrix_product) {
  Buffer<float> a(21 * 21, scattered), b(21 * 21, [](int i) { return i % 7; }), product(21 * 21);
  multiply<16><<<dim3(2, 2), dim3(16, 16)>>>(a, b, product, 21);
  product.print_hash("tiles of 16");
  multiply<5><<<dim3(5, 5), dim3(5, 5)>>>(a, b, product, 21);
  product.print_hash("tiles of 5");
}

// Neighbouring threads load the same halo cells, and the corners are never written.
__global__ void laplacian(const int* in, int* out, int size) {
  __shared__ int tile[10][10];
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  const int col = blockIdx.x * 8 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  const auto pixel = [&](int r, int c) { return in[min(max(r, 0), size - 1) * size + min(max(c, 0), size - 1)]; };
  tile[y][x - 1] = pixel(row, col - 1);
  tile[y][x + 1] = pixel(row, col + 1);
  tile[y - 1][x] = pixel(row - 1, col);
  tile[y + 1][x] = pixel(row + 1, col);
  __syncthreads();
  if (row >= size || col >= size) return;
  out[row * size + col] = tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x];
}

CASE(stencil_with_overlapping_loads) {
  Buffer<int> in(19 * 19, scattered), out(19 * 19);
  laplacian<<<dim3(3, 3), dim3(8, 8)>>>(in, out, 19);
  out.print_hash("edges");
}

__global__ void scan_up_and_down(int* values) {
  __shared__ int tree[256];
  const int i = threadIdx.x;
  tree[2 * i] = values[2 * i];
  tree[2 * i + 1] = values[2 * i + 1];
  int offset = 1;
  for (int active = 128; active > 0; active /= 2, offset *= 2) {
    __syncthreads();
    if (i < active) tree[offset * (2 * i + 2) - 1] += tree[offset * (2 * i + 1) - 1];
  }
  if (i == 0) tree[255] = 0;
  for (int active = 1; active < 256; active *= 2) {
    offset /= 2;
    __syncthreads();
    if (i >= active) continue;
    const int left = offset * (2 * i + 1) - 1, right = left + offset, carried = tree[left];
    tree[left] = tree[right];
    tree[right] += carried;
  }
  __syncthreads();
  values[i] = tree[i];
  values[i + 128] = tree[i + 128];
}

CASE(blelloch_scan) {
  Buffer<int> values(256, scattered);
  scan_up_and_down<<<1, 128>>>(values);
  values.print_hash("sums");
}

__global__ void bitonic_sort(int* values) {
  extern __shared__ int keys[];
  const unsigned i = threadIdx.x;
  keys[i] = values[i];
  for (unsigned run = 2; run <= blockDim.x; run *= 2) {
    for (unsigned step = run / 2; step > 0; step /= 2) {
      __syncthreads();
      const unsigned partner = i ^ step;
      if (partner > i && (keys[i] > keys[partner]) == ((i & run) == 0)) {
        const int mine = keys[i];
        keys[i] = keys[partner];
        keys[partner] = mine;
      }
    }
  }
  __syncthreads();
  values[i] = keys[i];
}

CASE(bitonic_sort) {
  Buffer<int> values(128, scattered);
  bitonic_sort<<<1, 128, 128 * sizeof(int)>>>(values);
  values.print_hash("sorted");
}

// The second round reads only as many partial sums as there are warps.
__device__ int block_sum(int value) {
  __shared__ int partial[32];
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  value = threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0;
  __syncthreads();
  for (int step = 16; step > 0 && threadIdx.x < 32; step /= 2) value += __shfl_down_sync(~0u, value, step);
  return value;
}

__global__ void sum_and_squares(const int* in, int count, int* out) {
  int sum = 0, squares = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += in[i], squares += in[i] * in[i];
  sum = block_sum(sum);
  squares = block_sum(squares);
  if (threadIdx.x == 0) atomicAdd(out, sum), atomicAdd(out + 1, squares);
}

CASE(shuffle_reduction) {
  Buffer<int> in(1001, scattered), out(2);
  sum_and_squares<<<3, 96>>>(in, 1001, out);
  out.print("sums");
}

// A full mask may name lanes that have left or never existed, as long as their values are not used.
__global__ void ragged_warps(const int* in, unsigned count, int* out) {
  if (threadIdx.x >= count) return;
  int sum = in[threadIdx.x];
  const int odd = __popc(__ballot_sync(~0u, sum % 2));
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x + step < count) sum += other;
  }
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = 100 * sum + odd;
}

CASE(full_masks_in_ragged_warps) {
  Buffer<int> in(50, scattered), out(2);
  ragged_warps<<<1, 50>>>(in, 50, out);
  out.print("missing lanes");
  ragged_warps<<<1, 64>>>(in, 41, out);
  out.print("lanes that left");
}

// Whoever claims a slot owns its plain `first_seen`.
__global__ void count_keys(const int* in, int* keys, int* counts, int* first_seen) {
  const int key = in[blockIdx.x * blockDim.x + threadIdx.x] % 23 + 1;
  for (int slot = key * 7 % 32;; slot = (slot + 1) % 32) {
    const int found = atomicCAS(keys + slot, 0, key);
    if (found == 0) first_seen[slot] = threadIdx.x;
    if (found != 0 && found != key) continue;
    atomicAdd(counts + slot, 1);
    return;
  }
}

CASE(hash_table) {
  Buffer<int> in(300, scattered), keys(32), counts(32), first_seen(32);
  count_keys<<<3, 100>>>(in, keys, counts, first_seen);
  counts.print("counts");
}

__global__ void take_jobs(int* next, int* out, int count) {
  __shared__ int job;
  while (true) {
    if (threadIdx.x == 0) job = atomicAdd(next, 1);
    __syncthreads();
    const int mine = job;
    __syncthreads();
    if (mine >= count) break;
    out[mine * blockDim.x + threadIdx.x] = mine ^ threadIdx.x;
  }
}

CASE(work_queue) {
  Buffer<int> next(1), out(17 * 40);
  take_jobs<<<4, 40>>>(next, out, 17);
  out.print_hash("results");
}

__device__ void meet_all_blocks(unsigned* arrived, unsigned goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    for (int patience = 1 << 22; atomicAdd(arrived, 0) < goal && patience > 0; --patience) continue;
    __threadfence();
  }
  __syncthreads();
}

__global__ void diffuse(int* values, unsigned* arrived) {
  const int count = gridDim.x * blockDim.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 3; ++round) {
    const int far = values[(i + 50) % count];
    meet_all_blocks(arrived, (2 * round + 1) * gridDim.x);
    values[i] += far;
    meet_all_blocks(arrived, (2 * round + 2) * gridDim.x);
  }
}

CASE(barrier_between_blocks) {
  Buffer<int> values(4 * 40, scattered);
  Buffer<unsigned> arrived(1);
  diffuse<<<4, 40>>>(values, arrived);
  values.print_hash("values");
}

struct Hit {
  bool found;
  float distance;
  float3 normal;
};

__device__ Hit trace(int ray) {
  Hit hit;
  hit.found = ray % 3 == 0;
  if (hit.found) hit.distance = ray, hit.normal = {1, 2, 3};
  return hit;
}

// A miss leaves most of the struct unwritten. It is copied and stored all the same, and read only for hits.
__global__ void trace_rays(Hit* hits) { hits[threadIdx.x] = trace(threadIdx.x); }
__global__ void shade(const Hit* hits, float* out) {
  const Hit hit = hits[threadIdx.x];
  const bool is_near = hit.found & (hit.distance < 5);
  out[threadIdx.x] = hit.found ? hit.distance * hit.normal.z + is_near : -1 + is_near;
}

CASE(ray_hits_with_unset_fields) {
  Buffer<Hit> hits(10);
  Buffer<float> out(10);
  trace_rays<<<1, 10>>>(hits);
  shade<<<1, 10>>>(hits, out);
  out.print("shades");
}

// One block of shared memory is carved into arrays by rounding addresses as integers.
__global__ void carve(double* out, int letters) {
  extern __shared__ char arena[];
  auto* doubles = reinterpret_cast<double*>((reinterpret_cast<uintptr_t>(arena + letters) + 7) & ~uintptr_t{7});
  if (static_cast<int>(threadIdx.x) < letters) arena[threadIdx.x] = 'a';
  doubles[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = doubles[7 - threadIdx.x] + arena[0] + 1000 * (reinterpret_cast<char*>(doubles) - arena);
}

CASE(shared_arena) {
  Buffer<double> out(8);
  carve<<<1, 8, 72>>>(out, 5);
  out.print("values");
}
