// Takes the place of the harness's main function: it serves the same jobs, but calls the entry point many times and
// times it. The reply holds what the timed calls wrote.
#include "grader/bench/timer/sampler.h"
#include "grader/harness/serve.h"
#include "problem_sets/utils.h"

namespace lab {
namespace {

void poison_output(const Job& job, const std::vector<Argument>& arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Buffer& buffer = job.buffers[i];
    if (buffer.role != Role::kOutput) continue;
    const Array poison = poisoned(buffer.array.scalar, buffer.array.shape);
    const cudaMemcpyKind kind = buffer.memory == Memory::kDevice ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
    checkCudaErrors(cudaMemcpy(arguments[i].pointer, poison.bytes.data(), poison.bytes.size(), kind));
  }
  checkCudaErrors(cudaDeviceSynchronize());
}

void time_entry_point(const Job& job, const std::vector<Argument>& arguments) {
  const auto call = [&] { call_once(job, arguments); };
  warm_up(call);
  poison_output(job, arguments);
  print_samples(call);
}

}  // namespace
}  // namespace lab

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) lab::serve(argv[i], lab::time_entry_point);
}
