#include "grader/bench/timer/sampler.h"

#include <cstdio>

#include "problem_sets/utils.h"

namespace lab {
namespace {

constexpr int kSamples = 21;
// Starting and stopping a sample costs some microseconds, which these calls share.
constexpr int kCallsPerSample = 20;

void run_batch(const std::function<void()>& work) {
  for (int call = 0; call < kCallsPerSample; ++call) work();
  // The whole device, so that work left on another stream is counted too.
  checkCudaErrors(cudaDeviceSynchronize());
}

}  // namespace

void warm_up(const std::function<void()>& work) {
  for (int batch = 0; batch < 3; ++batch) run_batch(work);
}

void print_samples(const std::function<void()>& work) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  checkCudaErrors(cudaEventCreate(&start));
  checkCudaErrors(cudaEventCreate(&stop));
  for (int sample = 0; sample < kSamples; ++sample) {
    checkCudaErrors(cudaEventRecord(start));
    run_batch(work);
    checkCudaErrors(cudaEventRecord(stop));
    checkCudaErrors(cudaEventSynchronize(stop));
    float milliseconds = 0;
    checkCudaErrors(cudaEventElapsedTime(&milliseconds, start, stop));
    std::printf("\n%s%f\n", kSamplePrefix, milliseconds * 1000 / kCallsPerSample);
  }
  checkCudaErrors(cudaEventDestroy(start));
  checkCudaErrors(cudaEventDestroy(stop));
}

}  // namespace lab
