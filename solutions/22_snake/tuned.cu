// Exercise 22, as a stage of the tuned pipeline. README.md in this folder tells how it got here.
//
// The bound: each step needs the one before, and a few dozen snakes leave most of a GPU idle. So the time is the number
// of steps times the latency of one, and the least that a step can do is one trip through shared memory.
//
// The ideas:
//   1. A point seldom goes far. Before the first step it tabulates the edges' pull round its start, in shared memory.
//      Those loads do not wait for each other, where a step's would hold up every step after it.
//   2. Steps take turns with two arrays of shifts, so one barrier does for each.
#include <algorithm>

#include "snake.h"
#include "utils.h"

namespace {

constexpr int kMaxTableRows = 32;
constexpr int kSharedFloats = (48 << 10) / sizeof(float);

/// (edge(row + 1) - edge(row - 1)) / 2 in one column. Between two whole rows it is a straight line.
__device__ float rise_at(const float* column, int numRows, int numCols, int row) {
  const auto edge = [&](int y) { return column[min(max(y, 0), numRows - 1) * numCols]; };
  return (edge(row + 1) - edge(row - 1)) / 2;
}

// A block for each snake. threadIdx.x is the point, and threadIdx.y the border.
__global__ void __launch_bounds__(1024)
    move_snakes(const float* __restrict__ edges, int numRows, int numCols, const float* __restrict__ start,
                float* __restrict__ snakes, int spacing, SnakeForces forces, int numSteps, int table_rows) {
  extern __shared__ float shared[];  // Two rows of shifts and then the table, with a column for each thread.
  const int points = blockDim.x;
  const int threads = 2 * points;
  const int point = threadIdx.x;
  const int own = threadIdx.y * points + point;
  const int left = point > 0 ? own - 1 : own;
  const int right = point + 1 < points ? own + 1 : own;
  const int partner = (own + points) % threads;
  const float pull = threadIdx.y == 0 ? forces.pull : -forces.pull;
  const float first = start[blockIdx.x * threads + own];

  const float* column = edges + point * spacing;
  float* table = shared + 2 * threads + own;
  const int table_top = __float2int_rn(first) - table_rows / 2;
#pragma unroll 8
  for (int i = 0; i < table_rows; ++i) table[i * threads] = rise_at(column, numRows, numCols, table_top + i);

  float shift = 0;
  for (int step = 0; step < numSteps; ++step) {
    float* shifts = shared + step % 2 * threads;
    shifts[own] = shift;
    const float y = first + shift;
    const int row = __float2int_rd(y);
    const int i = row - table_top;
    const float2 rises = i >= 0 && i + 1 < table_rows ? float2{table[i * threads], table[(i + 1) * threads]}
                                                      : float2{rise_at(column, numRows, numCols, row),
                                                               rise_at(column, numRows, numCols, row + 1)};
    // Every shift is in place. Nobody can overwrite one before the next barrier, and by then all have read it.
    __syncthreads();
    shift += pull * (rises.x + (y - row) * (rises.y - rises.x)) +
             forces.tension * (shifts[left] + shifts[right] - 2 * shift) + forces.coupling * (shifts[partner] - shift);
  }
  snakes[blockIdx.x * threads + own] = first + shift;
}

}  // namespace

void your_snake(const float* d_edges, int numRows, int numCols, const float* d_start, float* d_snakes, int numSnakes,
                int numPoints, int spacing, SnakeForces forces, int numSteps) {
  const int threads = 2 * numPoints;
  const int table_rows = std::min(kMaxTableRows, kSharedFloats / threads - 2);
  const size_t bytes = (2 + table_rows) * threads * sizeof(float);
  move_snakes<<<numSnakes, dim3(numPoints, 2), bytes>>>(d_edges, numRows, numCols, d_start, d_snakes, spacing, forces,
                                                        numSteps, table_rows);
  checkCudaErrors(cudaGetLastError());
}
