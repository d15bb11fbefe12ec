// One PageRank propagation step on a graph with uneven in-degrees.
#include <utility>
#include "data.h"
constexpr int NODES = 600000;
__global__ void rankThreadPerNode(const int* start, const int* from, const float* share, float* rank) {
  for (int v = blockIdx.x * blockDim.x + threadIdx.x; v < NODES; v += gridDim.x * blockDim.x) {
    float sum = 0;
    for (int e = start[v]; e < start[v + 1]; e++) sum += share[from[e]];
    rank[v] = 0.85f * sum;
  }
}
__global__ void rankEdgeAtomics(const int* to, const int* from, const float* share, float* rank, int edges) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < edges) atomicAdd(&rank[to[e]], 0.85f * share[from[e]]);
}
template <int Lanes>
__global__ void rankGroupPerNode(const int* start, const int* from, const float* share, float* rank) {
  int v = (blockIdx.x * blockDim.x + threadIdx.x) / Lanes, lane = threadIdx.x % Lanes;
  float sum = 0;
  if (v < NODES) {
    int end = start[v + 1];
#pragma unroll 1
    for (int e = start[v] + lane; e < end; e += Lanes) sum += share[from[e]];
  }
  for (int d = Lanes / 2; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d, Lanes);
  if (v < NODES && lane == 0) rank[v] = 0.85f * sum;
}
int main() {
  std::vector<int> start{0}, from, to;
  for (int v = 0; v < NODES; v++) {
    int degree = nextRandom() % 60 == 0 ? 60 + nextRandom() % 200 : 2 + nextRandom() % 14;
    for (int k = 0; k < degree; k++) {
      from.push_back(nextRandom() % NODES);
      to.push_back(v);
    }
    start.push_back(int(from.size()));
  }
  int edges = int(from.size()), *dStart = toDevice(start), *dFrom = toDevice(from), *dTo = toDevice(to);
  for (int e = edges - 1; e > 0; e--) {
    int k = nextRandom() % (e + 1);
    std::swap(from[e], from[k]);
    std::swap(to[e], to[k]);
  }
  int *mixedFrom = toDevice(from), *mixedTo = toDevice(to);
  float *share = uniform<float>(NODES, 0, 1e-6f), *rank = zeros<float>(6 * NODES);
  rankThreadPerNode<<<48, 96>>>(dStart, dFrom, share, rank);
  rankThreadPerNode<<<ceilDiv(NODES, 256), 256>>>(dStart, dFrom, share, rank + NODES);
  rankEdgeAtomics<<<ceilDiv(edges, 512), 512>>>(mixedTo, mixedFrom, share, rank + 2 * NODES, edges);
  rankEdgeAtomics<<<ceilDiv(edges, 160), 160>>>(dTo, dFrom, share, rank + 3 * NODES, edges);
  rankGroupPerNode<16><<<ceilDiv(NODES * 16, 64), 64>>>(dStart, dFrom, share, rank + 4 * NODES);
  rankGroupPerNode<4><<<ceilDiv(NODES * 4, 256), 256>>>(dStart, dFrom, share, rank + 5 * NODES);
  return finish();
}
