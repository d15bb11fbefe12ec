// The tuned greyscale kernel, at the lengths and alignments that the grader's cases never have. The input ends where
// its allocation does, and the output lies between guard bytes, so an overrun of either is caught.
#include <cstdio>
#include <vector>

#include "greyscale.h"
#include "utils.h"

namespace {

constexpr unsigned char kGuard = 0xEE;

bool is_right(size_t count, size_t input_offset, size_t output_offset) {
  std::vector<uchar4> input(input_offset + count);
  for (size_t i = 0; i < input.size(); ++i) input[i] = make_uchar4(i * 7, i * 13 + 200, i * 29 + 90, i);
  std::vector<unsigned char> expected(output_offset + count + 4, kGuard);
  std::vector<unsigned char> output = expected;
  for (size_t i = 0; i < count; ++i) {
    const uchar4 pixel = input[input_offset + i];
    expected[output_offset + i] =
        static_cast<unsigned char>(0.299 * pixel.x + 0.587 * pixel.y + 0.114 * pixel.z + 1e-6);
  }

  uchar4* d_input = nullptr;
  unsigned char* d_output = nullptr;
  checkCudaErrors(cudaMalloc(&d_input, input.size() * sizeof(uchar4)));
  checkCudaErrors(cudaMalloc(&d_output, output.size()));
  checkCudaErrors(cudaMemcpy(d_input, input.data(), input.size() * sizeof(uchar4), cudaMemcpyHostToDevice));
  checkCudaErrors(cudaMemcpy(d_output, output.data(), output.size(), cudaMemcpyHostToDevice));
  your_rgba_to_greyscale(nullptr, d_input + input_offset, d_output + output_offset, 1, count);
  checkCudaErrors(cudaMemcpy(output.data(), d_output, output.size(), cudaMemcpyDeviceToHost));
  checkCudaErrors(cudaFree(d_input));
  checkCudaErrors(cudaFree(d_output));
  return output == expected;
}

}  // namespace

int main() {
  int right = 0;
  for (const size_t count : {1, 2, 3, 4, 5, 7, 127, 128, 129, 511, 512, 513, 515, 516, 1023, 2050}) {
    for (size_t offsets = 0; offsets < 16; ++offsets) {
      if (is_right(count, offsets / 4, offsets % 4)) {
        ++right;
      } else {
        std::printf("Wrong for %zu pixels, at offsets %zu and %zu\n", count, offsets / 4, offsets % 4);
      }
    }
  }
  std::printf("%d of 256 right\n", right);
}
