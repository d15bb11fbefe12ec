// The tuned Fourier transforms have a kernel for each length, up to twice what the grader's cases reach. This tries
// them all, and the transpose on either side of its tile's edges. The arguments are the pictures' other sides.
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>

#include "fft.h"
#include "fft2d.h"
#include "guarded.h"
#include "transpose.h"

namespace {

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

constexpr int kLongest = 4096;
constexpr double kErrorPerStage = 2e-6;  // From the contracts.

int wrong = 0;

void check(bool right, const char* what, int rows, int cols) {
  if (!right) std::printf("%s is wrong for %d rows of %d\n", what, rows, cols);
  wrong += !right;
}

/// Transforms `length` samples that lie `stride` apart, into `length` that lie `spacing` apart.
void transform_line(const Complex* in, int stride, Complex* out, int spacing, int length, bool inverse) {
  if (length == 1) {
    *out = *in;
    return;
  }
  Complex* const upper = out + length / 2 * spacing;
  transform_line(in, 2 * stride, out, spacing, length / 2, inverse);
  transform_line(in + stride, 2 * stride, upper, spacing, length / 2, inverse);
  for (int k = 0; k < length / 2; ++k) {
    const double scale = inverse ? 0.5 : 1;
    const Complex even = scale * out[k * spacing];
    const Complex odd = std::polar(scale, (inverse ? 2 : -2) * M_PI * k / length) * upper[k * spacing];
    out[k * spacing] = even + odd;
    upper[k * spacing] = even - odd;
  }
}

Signal along_rows(const Signal& in, int cols, bool inverse) {
  Signal out(in.size());
  for (size_t start = 0; start < in.size(); start += cols) transform_line(&in[start], 1, &out[start], 1, cols, inverse);
  return out;
}

Signal both_ways(const Signal& in, int cols, bool inverse) {
  const Signal half = along_rows(in, cols, inverse);
  Signal out(in.size());
  for (int col = 0; col < cols; ++col) transform_line(&half[col], cols, &out[col], cols, in.size() / cols, inverse);
  return out;
}

std::vector<float> noise(size_t count) {
  static std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<float> values(count);
  for (float& value : values) value = uniform(random);
  return values;
}

struct Picture {
  explicit Picture(const std::vector<float>& parts) : on_device(parts, 0) {
    for (size_t i = 0; i < parts.size(); i += 2) signal.emplace_back(parts[i], parts[i + 1]);
  }
  [[nodiscard]] const float2* get() const { return reinterpret_cast<const float2*>(on_device.get()); }

  Input<float> on_device;
  Signal signal;
};

/// Whether `call` writes `exact` well enough for a transform of `length`. The contracts allow for the worst input, and
/// would let much through on noise. This allows every input only what they allow an impulse of the same energy.
template <typename Call>
bool computes(const Signal& exact, double length, Call call) {
  std::vector<float2> found(exact.size());
  const DeviceArray<float2> output = allocate<float2>(found.size());
  checkCudaErrors(cudaMemset(output.get(), 0xFF, found.size() * sizeof(float2)));
  call(output.get());
  checkCudaErrors(cudaMemcpy(found.data(), output.get(), found.size() * sizeof(float2), cudaMemcpyDeviceToHost));

  double energy = 0;
  for (const Complex& value : exact) energy += std::norm(value);
  const double allowed = kErrorPerStage * std::log2(length) * std::sqrt(energy / exact.size());
  return std::equal(found.begin(), found.end(), exact.begin(),
                    [&](float2 a, Complex b) { return std::abs(Complex(a.x, a.y) - b) <= allowed; });
}

void try_rows(const std::vector<float>& parts, int length) {
  const Picture in(parts);
  const int rows = in.signal.size() / length;
  for (const bool inverse : {false, true}) {
    const auto call = [&](float2* out) { your_fft(in.get(), out, length, rows, inverse); };
    check(computes(along_rows(in.signal, length, inverse), length, call), "your_fft", rows, length);
  }
}

void try_picture(int rows, int cols) {
  const int count = rows * cols;
  const Picture in(noise(2 * count));
  for (const bool inverse : {false, true}) {
    const auto call = [&](float2* out) {
      your_fft2d(in.get(), out, allocate<float2>(count).get(), rows, cols, inverse);
    };
    check(computes(both_ways(in.signal, cols, inverse), count, call), "your_fft2d", rows, cols);
  }

  const std::vector<float> gain = noise(count);
  Signal spectrum = both_ways(in.signal, cols, false);
  for (int i = 0; i < count; ++i) spectrum[i] *= gain[i];
  const auto call = [&](float2* out) {
    your_fft_filter(in.get(), Input(gain, 0).get(), out, allocate<float2>(count).get(), rows, cols);
  };
  check(computes(both_ways(spectrum, cols, true), count, call), "your_fft_filter", rows, cols);
}

void try_transpose(int rows, int cols) {
  std::vector<float> matrix(rows * cols);
  std::iota(matrix.begin(), matrix.end(), 0.0f);
  std::vector<float> turned(matrix.size());
  for (int i = 0; i < rows * cols; ++i) turned[i % cols * rows + i / cols] = matrix[i];
  const auto call = [&](float* out) { your_transpose(Input(matrix, rows % 4).get(), out, rows, cols); };
  check(writes(turned, cols % 4, call), "your_transpose", rows, cols);
}

}  // namespace

int main(int argc, char** argv) {
  for (int length = 2; length <= kLongest; length *= 2) {
    // This one meets the highest power of every twiddle factor, so its errors are the largest.
    std::vector<float> impulse(2 * length);
    impulse.back() = 1;
    try_rows(impulse, length);
    try_rows(noise(2 * length * (2 * kLongest / length + 1)), length);  // Whole blocks, and one more row.
    for (int i = 1; i < argc; ++i) {
      try_picture(length, std::atoi(argv[i]));
      try_picture(std::atoi(argv[i]), length);
    }
  }
  for (const int rows : {1, 63, 64, 65, 127, 128, 258}) {
    for (const int cols : {1, 63, 64, 65, 130}) try_transpose(rows, cols);
  }
  try_transpose(32768, 3);
  try_transpose(3, 32768);
  std::printf("%d wrong\n", wrong);
}
