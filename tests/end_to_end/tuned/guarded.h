// Device buffers that show an overrun, and that start wherever a test says.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "utils.h"

template <typename T>
using DeviceArray = std::unique_ptr<T, cudaError_t (*)(void*)>;

template <typename T>
DeviceArray<T> allocate(size_t count) {
  T* array = nullptr;
  checkCudaErrors(cudaMalloc(&array, count * sizeof(T)));
  return {array, cudaFree};
}

/// A copy of `values` that starts `offset` elements into its allocation, and ends with it.
template <typename T>
class Input {
 public:
  Input(const std::vector<T>& values, size_t offset) : memory_(allocate<T>(offset + values.size())), offset_(offset) {
    checkCudaErrors(cudaMemcpy(get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  [[nodiscard]] T* get() const { return memory_.get() + offset_; }

 private:
  DeviceArray<T> memory_;
  size_t offset_;
};

/// Each byte of an output that must not be written.
inline constexpr unsigned char kGuard = 0xEE;

/// `values` with `offset` elements of guard before them, and enough after them for a wide store to land in.
template <typename T>
std::vector<T> between_guards(const std::vector<T>& values, size_t offset) {
  std::vector<T> all(offset + values.size() + 16);
  std::memset(all.data(), kGuard, all.size() * sizeof(T));
  std::copy(values.begin(), values.end(), all.begin() + offset);
  return all;
}

/// Whether `call`, given a pointer `offset` elements into an allocation, writes `expected` there and nothing else.
template <typename T, typename Call>
bool writes(const std::vector<T>& expected, size_t offset, Call call) {
  const std::vector<T> wanted = between_guards(expected, offset);
  std::vector<T> found(wanted.size());
  const DeviceArray<T> output = allocate<T>(found.size());
  checkCudaErrors(cudaMemset(output.get(), kGuard, found.size() * sizeof(T)));
  call(output.get() + offset);
  checkCudaErrors(cudaMemcpy(found.data(), output.get(), found.size() * sizeof(T), cudaMemcpyDeviceToHost));
  return found == wanted;
}
