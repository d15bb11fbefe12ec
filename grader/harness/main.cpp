// The main function of the student's process: for each job file named, call the entry point and write a reply.
// The same object links against the emulator and against NVIDIA's runtime.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include "emulator/include/cuda_emulator.h"
#include "grader/data/job.h"
#include "grader/harness/harness.h"

namespace lab {
namespace {

[[noreturn]] void give_up(const std::string& reply_file, const std::string& reason) {
  std::ofstream(reply_file) << reason;
  std::exit(EXIT_FAILURE);
}

/// These say that toolkit, driver and GPU do not fit together, whichever call meets them first.
bool is_setup_error(cudaError_t error) {
  return error == cudaErrorInsufficientDriver || error == cudaErrorNoKernelImageForDevice ||
         error == cudaErrorUnsupportedPtxVersion || error == cudaErrorDevicesUnavailable ||
         error == cudaErrorECCUncorrectable;
}

void check(cudaError_t error, const std::string& job_file, const char* suffix) {
  if (error == cudaSuccess) return;
  give_up(job_file + (is_setup_error(error) ? reply::kSetupError : suffix),
          std::string(cudaGetErrorString(error)) + " (" + cudaGetErrorName(error) + ")");
}

Job read_job(const std::string& file) {
  try {
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    std::string bytes(static_cast<size_t>(stream.tellg()), '\0');
    stream.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return decode_job(bytes);
  } catch (const std::exception& error) {
    give_up(file + reply::kSetupError, std::string("the input could not be loaded (") + error.what() + ")");
  }
}

Argument hand_over(Buffer& buffer, const std::string& job_file) {
  Array& array = buffer.array;
  void* pointer = array.bytes.data();
  if (buffer.memory == Memory::kDevice) {
    check(cudaMalloc(&pointer, array.bytes.size()), job_file, reply::kSetupError);
    check(cudaMemcpy(pointer, array.bytes.data(), array.bytes.size(), cudaMemcpyHostToDevice), job_file,
          reply::kSetupError);
  }
  if (cudaEmulatorNameBuffer != nullptr) {
    cudaEmulatorNameBuffer(pointer, array.bytes.size(), size_of(array.scalar) * array.shape.channels,
                           buffer.name.c_str(), buffer.role == Role::kOutput);
  }
  return {pointer, array.shape};
}

void take_back(Buffer& buffer, const Argument& argument, const std::string& job_file) {
  if (buffer.memory == Memory::kHost) return;
  auto& bytes = buffer.array.bytes;
  check(cudaMemcpy(bytes.data(), argument.pointer, bytes.size(), cudaMemcpyDeviceToHost), job_file, reply::kCallError);
  check(cudaFree(argument.pointer), job_file, reply::kCallError);
}

void write_reply(const Job& job, const std::string& job_file) {
  std::ofstream stream(job_file + reply::kBuffers, std::ios::binary);
  for (const Buffer& buffer : job.buffers) {
    const auto& bytes = buffer.array.bytes;
    stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  }
  stream.close();
  if (!stream) give_up(job_file + reply::kSetupError, "the output could not be saved; is the disk full?");
}

void serve(const std::string& job_file) {
  Job job = read_job(job_file);
  check(cudaFree(nullptr), job_file, reply::kSetupError);  // Starts the device, so that a failure to do so is ours.
  std::vector<Argument> arguments;
  arguments.reserve(job.buffers.size());
  for (Buffer& buffer : job.buffers) arguments.push_back(hand_over(buffer, job_file));
  // A copy from ordinary host memory may still be under way, and an answer's own stream need not wait for it.
  check(cudaDeviceSynchronize(), job_file, reply::kSetupError);

  call_entry_point(arguments, job.parameters);

  // An answer that checks nothing still has its launches checked.
  check(cudaGetLastError(), job_file, reply::kCallError);
  check(cudaDeviceSynchronize(), job_file, reply::kCallError);
  for (size_t i = 0; i < arguments.size(); ++i) take_back(job.buffers[i], arguments[i], job_file);
  write_reply(job, job_file);
}

}  // namespace
}  // namespace lab

int main(int argc, char** argv) {
  // What the student prints just before a crash is what they most want to see.
  (void)std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (int i = 1; i < argc; ++i) lab::serve(argv[i]);
}
