#include "grader/exercise/harness/hand_over.h"

#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <algorithm>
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

bool is_emulated() { return cudaEmulatorNameBuffer != nullptr; }

size_t bytes_in(const Buffer& buffer) { return buffer.shape().values() * size_of(buffer.array.scalar); }

/// Pages that are never touched cost nothing, and large ones are quicker to fill where all are.
void* zeros_on_host(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw DeviceError("out of memory", true);
  madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

/// Host memory is pinned, as it is when a benchmark is timed.
Argument hand_over_repeated(const Buffer& buffer) {
  const size_t bytes = bytes_in(buffer);
  void* pointer = nullptr;
  check(buffer.memory == Memory::kDevice ? cudaMalloc(&pointer, bytes) : cudaMallocHost(&pointer, bytes),
        Stage::kBeforeCall);
  const std::vector<std::byte>& stock = buffer.array.bytes;
  if (!stock.empty()) cudaEmulatorRepeat(pointer, stock.data(), stock.size());
  return {pointer, buffer.shape()};
}

Argument hand_over(Buffer& buffer) {
  if (buffer.repeats) return hand_over_repeated(buffer);
  Array& array = buffer.array;
  void* pointer = array.bytes.data();
  if (buffer.memory == Memory::kDevice) {
    check(cudaMalloc(&pointer, bytes_in(buffer)), Stage::kBeforeCall);
    if (buffer.is_enlarged()) check(cudaMemset(pointer, 0, bytes_in(buffer)), Stage::kBeforeCall);
  } else if (buffer.is_enlarged()) {
    pointer = zeros_on_host(bytes_in(buffer));
  }
  for (const CornerRow& row : corner_rows(buffer)) {
    if (pointer == array.bytes.data()) break;
    check(cudaMemcpy(static_cast<char*>(pointer) + row.enlarged_offset, &array.bytes[row.offset], row.bytes,
                     cudaMemcpyDefault),
          Stage::kBeforeCall);
  }
  return {pointer, buffer.shape()};
}

void name_buffer(const Buffer& buffer, const Argument& argument) {
  cudaEmulatorNameBuffer(argument.pointer, bytes_in(buffer), size_of(buffer.array.scalar) * argument.shape.channels,
                         buffer.name.c_str(), buffer.role == Role::kOutput);
}

/// Before anything is copied back, which would look like the answer's own copy.
void trace_output(const Buffer& buffer, const Argument& argument) {
  const size_t value_bytes = size_of(buffer.array.scalar);
  cudaEmulatorTraceOutput(argument.pointer, bytes_in(buffer), value_bytes);
  cudaEmulatorSaveWriters(argument.pointer, bytes_in(buffer), value_bytes * argument.shape.channels);
}

void take_back(Buffer& buffer, const Argument& argument) {
  auto& bytes = buffer.array.bytes;
  if (argument.pointer == bytes.data()) return;
  for (const CornerRow& row : corner_rows(buffer)) {
    check(cudaMemcpy(&bytes[row.offset], argument.as<char>() + row.enlarged_offset, row.bytes, cudaMemcpyDefault),
          Stage::kAfterCall);
  }
  if (buffer.memory == Memory::kDevice) {
    check(cudaFree(argument.pointer), Stage::kAfterCall);
  } else {
    munmap(argument.pointer, bytes_in(buffer));
  }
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
  const bool is_rehearsal = std::ranges::any_of(job.buffers, &Buffer::repeats);
  for (size_t i = 0; i < arguments.size() && is_emulated() && !is_rehearsal; ++i)
    name_buffer(job.buffers[i], arguments[i]);

  const auto start = std::chrono::steady_clock::now();
  if (is_emulated()) cudaEmulatorBeginEstimate();
  call(job, arguments);
  if (is_emulated()) cudaEmulatorEndEstimate();

  // An answer that checks nothing still has its launches checked.
  check(cudaGetLastError(), Stage::kAfterCall);
  check(cudaDeviceSynchronize(), Stage::kAfterCall);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (is_rehearsal) return {};
  const auto output = std::ranges::find(job.buffers, Role::kOutput, &Buffer::role);
  if (is_emulated() && output != job.buffers.end()) trace_output(*output, arguments[output - job.buffers.begin()]);
  for (size_t i = 0; i < arguments.size(); ++i) take_back(job.buffers[i], arguments[i]);
  return {taken.count(), std::exchange(laps(), {})};
}

}  // namespace lab
