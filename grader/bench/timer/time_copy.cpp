// `PROGRAM BYTES` times a copy within the device's memory: the pace that bounds every memory-bound kernel.
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "grader/bench/timer/sampler.h"
#include "problem_sets/utils.h"

int main(int argc, char** argv) {
  if (argc != 2) return EXIT_FAILURE;
  const size_t bytes = std::stoull(argv[1]);

  // Zeros take less power to move, and can go faster than real data.
  std::vector<uint64_t> noise(bytes / sizeof(uint64_t) + 1);
  std::mt19937_64 random;
  for (uint64_t& word : noise) word = random();

  void* from = nullptr;
  void* to = nullptr;
  checkCudaErrors(cudaMalloc(&from, bytes));
  checkCudaErrors(cudaMalloc(&to, bytes));
  checkCudaErrors(cudaMemcpy(from, noise.data(), bytes, cudaMemcpyHostToDevice));
  const auto copy = [&] { checkCudaErrors(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice)); };
  lab::warm_up(copy);
  lab::print_samples(copy);
  checkCudaErrors(cudaFree(from));
  checkCudaErrors(cudaFree(to));
}
