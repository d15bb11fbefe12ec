// One PageRank propagation step on a graph with skewed in-degrees.
#include "data_b.h"
constexpr int NODES = 350000;
__global__ void pushPerEdge(const int* from, const int* to, const float* share, float* rank, int edges) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < edges) atomicAdd(rank + to[e], 0.85f * share[from[e]]);
}
__global__ void pushEdgeRuns(const int* from, const int* to, const float* share, float* rank, int edges) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 48;
  if (first >= edges) return;
  int node = to[first];
  float sum = 0;
  for (int e = first; e < min(first + 48, edges); e++) {
    if (to[e] != node) {
      atomicAdd(rank + node, 0.85f * sum);
      node = to[e];
      sum = 0;
    }
    sum += share[from[e]];
  }
  atomicAdd(rank + node, 0.85f * sum);
}
__global__ void pullAccumulateInMemory(const int* start, const int* from, const float* share, float* rank) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= NODES) return;
  for (int e = start[node]; e < start[node + 1]; e++) rank[node] += 0.85f * share[from[e]];
}
template <int LANES>
__global__ void pullLaneGroup(const int* start, const int* from, const float* share, float* rank) {
  int id = blockIdx.x * blockDim.x + threadIdx.x, node = id / LANES, lane = id % LANES;
  float sum = 0;
  if (node < NODES) {
#pragma unroll 1
    for (int e = start[node] + lane, end = start[node + 1]; e < end; e += LANES) sum += share[from[e]];
  }
  for (int d = LANES / 2; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d, LANES);
  if (node < NODES && lane == 0) rank[node] += 0.85f * sum;
}
int main() {
  std::vector<int> starts{0}, sources, targets;
  for (int node = 0; node < NODES; node++) {
    int degree = nextRandom() % 100 == 0 ? 100 + nextRandom() % 400 : 2 + nextRandom() % 20;
    for (int k = 0; k < degree; k++) {
      sources.push_back(nextRandom() % NODES);
      targets.push_back(node);
    }
    starts.push_back(int(sources.size()));
  }
  int edges = starts.back(), *start = upload(starts), *from = upload(sources), *to = upload(targets);
  float *share = uniform<float>(NODES, 0, 1e-5), *rank = upload(std::vector<float>(5 * NODES, 0.15f / NODES));
  pullAccumulateInMemory<<<divUp(NODES, 1024), 1024>>>(start, from, share, rank);
  pushPerEdge<<<divUp(edges, 256), 256>>>(from, to, share, rank + NODES, edges);
  pushEdgeRuns<<<divUp(edges, 48 * 128), 128>>>(from, to, share, rank + 2 * NODES, edges);
  pullLaneGroup<32><<<NODES, 32>>>(start, from, share, rank + 3 * NODES);
  pullLaneGroup<8><<<divUp(NODES * 8, 160), 160>>>(start, from, share, rank + 4 * NODES);
  return finish();
}
