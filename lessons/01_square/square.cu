// Lesson 01: a whole CUDA program, which prints a table of squares. It needs nothing from this course:
//   nvcc square.cu -o square && ./square
#include <cstdio>
#include <cstdlib>

#ifndef COUNT
#define COUNT 8  // `-D COUNT=20` on the command line replaces this.
#endif

// There is no loop here. Each thread runs this once, and fills one entry.
__global__ void fill_with_squares(unsigned int* table) {
  const unsigned int me = threadIdx.x;
  table[me] = me * me;
}

// CUDA reports errors only through return values: a call that is not checked fails in silence.
void check(cudaError_t error, const char* step) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s failed: %s\n", step, cudaGetErrorString(error));
  exit(EXIT_FAILURE);
}

int main() {
  unsigned int h_table[COUNT];
  unsigned int* d_table = nullptr;
  check(cudaMalloc(&d_table, sizeof(h_table)), "Allocating");

  fill_with_squares<<<1, COUNT>>>(d_table);
  check(cudaGetLastError(), "Launching");

  check(cudaMemcpy(h_table, d_table, sizeof(h_table), cudaMemcpyDeviceToHost), "Copying back");
  check(cudaFree(d_table), "Freeing");

  for (int i = 0; i < COUNT; ++i) printf("%d squared is %u\n", i, h_table[i]);
}
