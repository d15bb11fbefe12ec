// The stopwatch that answers from Udacity's CS344 expect, with the names that they call.
#pragma once

#include <cuda_runtime.h>

class GpuTimer {
 public:
  GpuTimer() {
    cudaEventCreate(&started_);
    cudaEventCreate(&stopped_);
  }
  GpuTimer(const GpuTimer&) = delete;
  GpuTimer& operator=(const GpuTimer&) = delete;
  ~GpuTimer() {
    cudaEventDestroy(started_);
    cudaEventDestroy(stopped_);
  }

  void Start() { cudaEventRecord(started_); }
  void Stop() { cudaEventRecord(stopped_); }

  /// In milliseconds.
  float Elapsed() {
    float milliseconds = 0;
    cudaEventSynchronize(stopped_);
    cudaEventElapsedTime(&milliseconds, started_, stopped_);
    return milliseconds;
  }

 private:
  cudaEvent_t started_ = nullptr;
  cudaEvent_t stopped_ = nullptr;
};
