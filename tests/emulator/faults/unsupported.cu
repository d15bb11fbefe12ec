// What the emulator cannot run must stop it, by name. What a program holds but never runs must not.
#include <mma.h>

#include "../cases.h"

// status: stopped
FAULT(graphs) {
  cudaGraph_t graph;
  // error: unsupported "cudaGraphCreate"
  if (mistake) cudaGraphCreate(&graph, 0);
}

__global__ void load_matrix(const half* matrix, half* out) {
  nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 16, 16, 16, half, nvcuda::wmma::row_major> fragment;
  // error: unsupported "wmma"
  nvcuda::wmma::load_matrix_sync(fragment, matrix, 16);
  out[threadIdx.x] = fragment.x[0];
}
__global__ void ordinary(half* out) { out[threadIdx.x] = 1; }

// status: stopped
FAULT(tensor_cores) {
  Buffer<half> matrix(256), out(32);
  if (mistake) load_matrix<<<1, 32>>>(matrix, out);
  ordinary<<<1, 32>>>(out);
  CHECK(cudaDeviceSynchronize());
}

__global__ void do_nothing() {}

// status: stopped
FAULT(more_threads_than_the_stated_limit) {
  // error: unsupported "268435456 threads"
  do_nothing<<<dim3(mistake ? 32768 : 2, mistake ? 32768 : 2), 256>>>();
  CHECK(cudaDeviceSynchronize());
}
