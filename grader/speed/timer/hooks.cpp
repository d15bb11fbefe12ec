#include "grader/speed/timer/hooks.h"

#include <cuda_runtime_api.h>

namespace lab {
namespace {

struct Hooks {
  Block block;
  bool has_streams = false;
};

Hooks& hooks() {
  static Hooks state;
  return state;
}

unsigned blocks_to_cover(size_t threads, unsigned side) { return static_cast<unsigned>((threads + side - 1) / side); }

void reshape(dim3& grid, dim3& block, size_t& shared_bytes) {
  const Block wanted = hooks().block;
  const size_t before = size_t{block.x} * block.y;
  if (wanted.x == 0 || before == 0) return;
  grid.x = blocks_to_cover(size_t{grid.x} * block.x, wanted.x);
  grid.y = blocks_to_cover(size_t{grid.y} * block.y, wanted.y);
  block.x = wanted.x;
  block.y = wanted.y;
  // Shared memory that is sized at the launch usually holds something for each thread.
  const size_t after = size_t{wanted.x} * wanted.y;
  if (after > before) shared_bytes = (shared_bytes * after + before - 1) / before;
}

}  // namespace

void replace_blocks(Block block) { hooks().block = block; }
bool has_own_streams() { return hooks().has_streams; }

}  // namespace lab

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp): the linker's.
extern "C" {

unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
cudaError_t __real_cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);

unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  lab::reshape(grid, block, shared_bytes);
  return __real___cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}

cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  lab::hooks().has_streams = true;
  return __real_cudaStreamCreateWithPriority(stream, flags, priority);
}

cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return __wrap_cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t __wrap_cudaStreamCreate(cudaStream_t* stream) {
  return __wrap_cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)
