#include "grader/harness/hand_over.h"

#include <cuda_runtime_api.h>

#include <chrono>
#include <utility>

#include "emulator/include/cuda_emulator.h"

namespace lab {
namespace {

enum class Stage : uint8_t { kBeforeCall, kAfterCall };

/// These say that toolkit, driver and GPU do not fit together, whichever call meets them first.
bool is_setup_error(cudaError_t error) {
  return error == cudaErrorInsufficientDriver || error == cudaErrorNoKernelImageForDevice ||
         error == cudaErrorUnsupportedPtxVersion || error == cudaErrorDevicesUnavailable ||
         error == cudaErrorECCUncorrectable;
}

void check(cudaError_t error, Stage stage) {
  if (error == cudaSuccess) return;
  throw DeviceError(std::string(cudaGetErrorString(error)) + " (" + cudaGetErrorName(error) + ")",
                    stage == Stage::kBeforeCall || is_setup_error(error));
}

Argument hand_over(Buffer& buffer) {
  Array& array = buffer.array;
  void* pointer = array.bytes.data();
  if (buffer.memory == Memory::kDevice) {
    check(cudaMalloc(&pointer, array.bytes.size()), Stage::kBeforeCall);
    check(cudaMemcpy(pointer, array.bytes.data(), array.bytes.size(), cudaMemcpyHostToDevice), Stage::kBeforeCall);
  }
  if (cudaEmulatorNameBuffer != nullptr) {
    cudaEmulatorNameBuffer(pointer, array.bytes.size(), size_of(array.scalar) * array.shape.channels,
                           buffer.name.c_str(), buffer.role == Role::kOutput);
  }
  return {pointer, array.shape};
}

void take_back(Buffer& buffer, const Argument& argument) {
  auto& bytes = buffer.array.bytes;
  if (buffer.role == Role::kOutput && cudaEmulatorSaveWriters != nullptr)
    cudaEmulatorSaveWriters(argument.pointer, bytes.size(), size_of(buffer.array.scalar) * argument.shape.channels);
  if (buffer.memory == Memory::kHost) return;
  check(cudaMemcpy(bytes.data(), argument.pointer, bytes.size(), cudaMemcpyDeviceToHost), Stage::kAfterCall);
  check(cudaFree(argument.pointer), Stage::kAfterCall);
}

std::vector<double>& laps() {
  static std::vector<double> recorded;
  return recorded;
}

}  // namespace

void record_lap(double seconds) { laps().push_back(seconds); }

Timing call_with_buffers(Job& job, const Call& call) {
  check(cudaFree(nullptr), Stage::kBeforeCall);  // Starts the device, so that a failure to do so is ours.
  std::vector<Argument> arguments;
  arguments.reserve(job.buffers.size());
  for (Buffer& buffer : job.buffers) arguments.push_back(hand_over(buffer));
  // A copy from ordinary host memory may still be under way, and an answer's own stream need not wait for it.
  check(cudaDeviceSynchronize(), Stage::kBeforeCall);

  const auto start = std::chrono::steady_clock::now();
  call(job, arguments);

  // An answer that checks nothing still has its launches checked.
  check(cudaGetLastError(), Stage::kAfterCall);
  check(cudaDeviceSynchronize(), Stage::kAfterCall);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  for (size_t i = 0; i < arguments.size(); ++i) take_back(job.buffers[i], arguments[i]);
  return {taken.count(), std::exchange(laps(), {})};
}

}  // namespace lab
