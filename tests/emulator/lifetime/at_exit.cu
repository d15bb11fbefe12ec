// What happens after main has returned.
#include "../cases.h"

__global__ void fill(int* values) { values[threadIdx.x] = 7; }

class LastWords {
 public:
  LastWords() { CHECK(cudaMalloc(&values_, 32 * sizeof(int))); }
  ~LastWords() {
    fill<<<1, 32>>>(values_);
    int last = 0;
    CHECK(cudaMemcpy(&last, values_ + 31, sizeof last, cudaMemcpyDeviceToHost));
    printf("%d\n", last);
    cudaFree(values_);
  }
  int* values() const { return values_; }

 private:
  int* values_ = nullptr;
};

CASE(launch_from_a_static_destructor) {
  static const LastWords kLast;
  fill<<<1, 32>>>(kLast.values());
}

CASE(leak_after_an_earlier_finding) {
  void* too_large = nullptr;
  cudaMalloc(&too_large, size_t{1} << 42);
  int* kept = nullptr;
  cudaMalloc(&kept, sizeof(int));
}
