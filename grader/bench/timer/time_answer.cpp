// The main function of a benchmark's process: `PROGRAM JOB [SAMPLES]`. It serves the job as the harness does, but
// given a file for the samples, it times the entry point. The reply then holds what the timed calls wrote.
#include "grader/bench/timer/sampler.h"
#include "grader/harness/job_runner.h"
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

}  // namespace
}  // namespace lab

int main(int argc, char** argv) {
  if (argc < 2) return EXIT_FAILURE;
  lab::serve(argv[1], [&](const lab::Job& job, const std::vector<lab::Argument>& arguments) {
    const auto call = [&] { lab::call_entry_point(arguments, job.parameters); };
    if (argc == 2) {
      call();
      return;
    }
    lab::warm_up(call);
    lab::poison_output(job, arguments);
    lab::write_samples(call, argv[2]);
  });
}
