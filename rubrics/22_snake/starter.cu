// Exercise 22: let a pair of elastic lines settle on a bone's borders, with every step inside one kernel.
// Lesson: lessons/22_snake/README.md. Contract: snake.h. Check your work: ./lab grade snake
#include "snake.h"
#include "utils.h"

/// Column `col` of the edges at the height y, which may lie between rows or outside the picture.
__device__ float edge_at(const float* edges, int numRows, int numCols, int col, float y) {
  float value = 0;
  // TODO 1: clamp y, and set `value` to the blend of the two rows round it.

  // END TODO
  return value;
}

__global__ void move_snakes(const float* edges, int numRows, int numCols, const float* start, float* snakes,
                            int numPoints, int spacing, SnakeForces forces, int numSteps) {
  // TODO 2: take this thread's point through all the steps, and write where it ends up.

  // END TODO
}

void your_snake(const float* d_edges, int numRows, int numCols, const float* d_start, float* d_snakes, int numSnakes,
                int numPoints, int spacing, SnakeForces forces, int numSteps) {
  // TODO 3: launch the kernel. Which threads have to wait for each other?

  // END TODO

  checkCudaErrors(cudaGetLastError());
  checkCudaErrors(cudaDeviceSynchronize());
}
