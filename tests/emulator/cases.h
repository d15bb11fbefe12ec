// What every test program shares: cases chosen on the command line, device buffers, seeded values and printing.
// It avoids the C++ library's headers, which would double nvcc's time.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Case {
  Case(const char* name, void (*run)(bool)) : name(name), run(run), next(first) { first = this; }

  static inline const Case* first = nullptr;
  const char* name;
  void (*run)(bool mistake);
  const Case* next;
};

/// `./program NAME` runs it.
#define CASE(name)                                    \
  static void case_##name(bool);                      \
  static const Case entry_##name(#name, case_##name); \
  static void case_##name([[maybe_unused]] bool mistake)

/// A case with a clean twin: `mistake` is true under `./program NAME`, and false under `./program NAME fixed`.
#define FAULT(name) CASE(name)

#define CHECK(call) check_status(call, #call, __LINE__)
#define EXPECT(condition) check_condition(condition, #condition, __LINE__)

inline void check_status(cudaError_t status, const char* call, int line) {
  if (status == cudaSuccess) return;
  printf("line %d: %s gave %s\n", line, call, cudaGetErrorName(status));
  exit(1);
}

inline void check_condition(bool holds, const char* condition, int line) {
  if (!holds) {
    printf("line %d: false: %s\n", line, condition);
    exit(1);
  }
  printf("true: %s\n", condition);
}

/// SplitMix64: the same sequence with every compiler and library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  int below(int limit) { return static_cast<int>(bits() % limit); }
  float between(float low, float high) { return low + (high - low) * (below(1 << 24) * 0x1p-24f); }

 private:
  uint64_t state_;
};

template <class To, class From>
To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

inline uint64_t hash_bytes(const void* start, size_t count) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < count; ++i) hash = (hash ^ static_cast<const uint8_t*>(start)[i]) * 0x100000001b3;
  return hash;
}

inline void print_hash(const char* label, const void* start, size_t bytes) {
  printf("%s %016llx\n", label, static_cast<unsigned long long>(hash_bytes(start, bytes)));
}

/// Prints " VALUE~TOLERANCE", which matches a recorded number that close. Any other word must match exactly.
inline void print_near(double value, double tolerance, int digits = 9) {
  if (std::isnan(value)) {
    printf(" nan");
  } else if (std::isinf(value) || tolerance == 0) {
    printf(" %.*g", digits, value);
  } else {
    printf(" %.*g~%.2g", digits, value, tolerance);
  }
}

/// An array in device memory, with a copy on the host for filling and printing it.
template <class T>
class Buffer {
 public:
  /// All zero.
  explicit Buffer(size_t count) : count_(count), host_(static_cast<T*>(calloc(count, sizeof(T)))) {
    CHECK(cudaMalloc(&device_, bytes()));
    CHECK(cudaMemset(device_, 0, bytes()));
  }
  /// Element i is value(i).
  template <class Value>
  Buffer(size_t count, Value value) : Buffer(count) {
    for (size_t i = 0; i < count; ++i) host_[i] = value(static_cast<int>(i));
    CHECK(cudaMemcpy(device_, host_, bytes(), cudaMemcpyHostToDevice));
    CHECK(cudaDeviceSynchronize());  // Non-blocking streams would not wait for the copy.
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    cudaFree(device_);
    free(host_);
  }

  operator T*() const { return device_; }
  T* get() const { return device_; }
  size_t bytes() const { return count_ * sizeof(T); }

  const T* download() {
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(host_, device_, bytes(), cudaMemcpyDeviceToHost));
    return host_;
  }
  void print_hash(const char* label) { ::print_hash(label, download(), bytes()); }
  void print(const char* label) {
    const T* values = download();
    printf("%s", label);
    for (size_t i = 0; i < count_; ++i) printf(" %.17g", static_cast<double>(values[i]));
    printf("\n");
  }

 private:
  size_t count_;
  T* host_;
  T* device_ = nullptr;
};

inline int ramp(int i) { return i; }
inline int scattered(int i) { return Random(i).below(1000); }

// Each program is one source file, so this is its only main.
int main(int argc, char** argv) {  // NOLINT(misc-definitions-in-headers)
  for (const Case* entry = Case::first; entry != nullptr && argc > 1; entry = entry->next) {
    if (strcmp(entry->name, argv[1]) != 0) continue;
    entry->run(argc == 2);
    return 0;
  }
  fprintf(stderr, "usage: %s CASE [fixed]\ncases:\n", argv[0]);
  for (const Case* entry = Case::first; entry != nullptr; entry = entry->next) fprintf(stderr, "  %s\n", entry->name);
  return 2;
}
