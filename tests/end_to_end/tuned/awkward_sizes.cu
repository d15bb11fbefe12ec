// The tuned kernels of exercises 03 to 12, at the lengths and alignments that the grader's cases never have.
// Each argument is one more length to try.
#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "camera.h"
#include "greyscale.h"
#include "guarded.h"
#include "histogram.h"
#include "invert.h"
#include "julia.h"
#include "matrix_add.h"
#include "reduce.h"
#include "scan.h"
#include "window.h"

namespace {

/// The offsets are in elements, from an aligned address.
struct Layout {
  size_t count;
  size_t in;
  size_t out;
};

template <typename T>
std::vector<T> noise(size_t count, unsigned int seed = 0) {
  std::mt19937 random(count + seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int32_t>(random()));
  return values;
}

template <typename T, typename Function>
auto each(const std::vector<T>& values, Function function) {
  std::vector<decltype(function(T{}))> results(values.size());
  std::transform(values.begin(), values.end(), results.begin(), function);
  return results;
}

bool matrix_add(Layout at) {
  const auto a = noise<float>(at.count);
  const auto b = noise<float>(at.count, 1);
  std::vector<float> sum(at.count);
  std::transform(a.begin(), a.end(), b.begin(), sum.begin(), [](float x, float y) { return x + y; });
  const Input d_a(a, at.in % 2);  // So that each is at some time the only one out of line.
  const Input d_b(b, at.in & 2);
  return writes(sum, at.out, [&](float* out) { your_matrix_add(d_a.get(), d_b.get(), out, 1, at.count); });
}

bool greyscale(Layout at) {
  const auto pixels = noise<uint32_t>(at.count);
  const auto greys = each(pixels, [](uint32_t p) {
    return static_cast<uint8_t>(0.299 * (p & 255) + 0.587 * (p >> 8 & 255) + 0.114 * (p >> 16 & 255) + 1e-6);
  });
  const Input in(pixels, at.in);
  return writes(greys, at.out, [&](uint8_t* out) {
    your_rgba_to_greyscale(nullptr, reinterpret_cast<uchar4*>(in.get()), out, 1, at.count);
  });
}

// The offsets are the rows' padding as well, so with none the rows join up, and with some each starts differently.
template <int kChannels>
bool invert(Layout at) {
  constexpr int kRows = 3;
  constexpr size_t kUnit = kChannels == 4 ? 4 : 5;
  const size_t cols = std::min<size_t>(at.count, 32768);
  const size_t row_bytes = cols * kChannels;
  const size_t in_step = row_bytes + at.in * kUnit;
  const size_t out_step = row_bytes + at.out * kUnit;
  const auto bytes = noise<uint8_t>((kRows - 1) * in_step + row_bytes);
  std::vector<uint8_t> negative(kRows * out_step, kGuard);
  for (size_t row = 0; row < kRows; ++row) {
    for (size_t i = 0; i < row_bytes; ++i) {
      const uint8_t value = bytes[row * in_step + i];
      negative[row * out_step + i] = i % kChannels == 3 ? value : 255 - value;
    }
  }
  // The length moves both pictures too, so that unpadded ones are also out of line.
  const Input in(bytes, (at.in + at.count % 3) * kUnit);
  return writes(negative, (at.out + at.count % 3) * kUnit,
                [&](uint8_t* out) { your_invert(in.get(), in_step, out, out_step, kRows, cols, kChannels); });
}

std::vector<uint32_t> windowed(const std::vector<uint16_t>& values, int low, int high) {
  return each(values, [=](int value) -> uint32_t {
    const int level = high == low ? 0 : std::clamp(255 * (value - low) / (high - low), 0, 255);
    return 0xFF000000 | level << 16 | level << 8 | level;
  });
}

bool window(Layout at) {
  const auto values = noise<uint16_t>(at.count);
  const Input in(values, at.in);
  const int low = std::min(values.front(), values.back());
  const int high = std::max(values.front(), values.back());
  return writes(windowed(values, low, high), at.out,
                [&](uint32_t* out) { your_window(in.get(), out, at.count, low, high); });
}

// Every point of this set escapes soon, before rounding can change its count.
bool julia(Layout at) {
  const int rows = 1 + at.count % 37;
  const int cols = 1 + at.count % 71;
  std::vector<uint8_t> steps(rows * cols);
  for (int i = 0; i < rows * cols; ++i) {
    const int row = i / cols;
    std::complex<double> z(2 * (i % cols) + 1 - cols, rows - 1 - 2 * row);
    for (z *= 1.5 / std::max(rows, cols); std::norm(z) <= 1000; z = z * z + std::complex(0.5, -0.625)) ++steps[i];
  }
  return writes(steps, at.out, [&](uint8_t* out) { your_julia(out, rows, cols, {0.5, -0.625}, {0, 0}, 1.5); });
}

template <bool kInIsPinned, bool kOutIsPinned>
bool camera(Layout at) {
  const auto values = noise<uint16_t>(at.count);
  const auto wanted = between_guards(windowed(values, 1000, 60000), at.out);
  auto ordinary_in = between_guards(values, at.in);
  auto ordinary_out = between_guards(std::vector<uint32_t>(at.count), at.out);
  auto* pinned_in = static_cast<uint16_t*>(your_frame_alloc((at.in + at.count) * sizeof(uint16_t)));
  auto* pinned_out = static_cast<uint32_t*>(your_frame_alloc(wanted.size() * sizeof(uint32_t)));
  std::copy(values.begin(), values.end(), pinned_in + at.in);
  std::copy(ordinary_out.begin(), ordinary_out.end(), pinned_out);
  const uint16_t* in = kInIsPinned ? pinned_in : ordinary_in.data();
  uint32_t* out = kOutIsPinned ? pinned_out : ordinary_out.data();

  Camera* opened = nullptr;
  const bool is_right =
      your_camera_open(&opened, at.count) == CameraStatus::kOk &&
      your_camera_convert(opened, in + at.in, out + at.out, at.count, 1000, 60000) == CameraStatus::kOk &&
      std::equal(wanted.begin(), wanted.end(), out);
  your_camera_close(opened);
  your_frame_free(pinned_in);
  your_frame_free(pinned_out);
  return is_right;
}

// The least value is the last, where a forgotten leftover would hide it.
bool reduce(Layout at) {
  auto values = noise<float>(at.count);
  values.back() = -1e30F;
  const Input in(values, 0);
  const std::vector<float> range = {values.back(), *std::max_element(values.begin(), values.end())};
  return writes(range, at.out, [&](float* out) { your_reduce(in.get(), out, at.count); });
}

bool histogram(Layout at) {
  const auto pixels = noise<uint8_t>(at.count);
  std::vector<uint32_t> bins(256);
  for (const uint8_t pixel : pixels) ++bins[pixel];
  const Input in(pixels, 0);
  return writes(bins, at.out, [&](uint32_t* out) { your_histogram(in.get(), out, at.count); });
}

bool scan(Layout at) {
  const auto values = noise<uint32_t>(at.count);
  std::vector<uint32_t> sums(at.count);
  std::exclusive_scan(values.begin(), values.end(), sums.begin(), 0U);
  const Input in(values, 0);
  return writes(sums, at.out, [&](uint32_t* out) { your_scan(in.get(), out, at.count); });
}

struct Kernel {
  const char* name;
  bool (*is_right)(Layout);
  bool takes_any_alignment;
};

constexpr Kernel kKernels[] = {{"matrix_add", matrix_add, true},
                               {"greyscale", greyscale, true},
                               {"invert, grey", invert<1>, true},
                               {"invert, BGR", invert<3>, true},
                               {"invert, BGRA", invert<4>, true},
                               {"window", window, true},
                               {"julia", julia, false},
                               {"camera, pinned", camera<true, true>, true},
                               {"camera, input pinned", camera<true, false>, false},
                               {"camera, output pinned", camera<false, true>, false},
                               {"reduce", reduce, false},
                               {"histogram", histogram, false},
                               {"scan", scan, false}};

}  // namespace

int main(int argc, char** argv) {
  // Round the sizes of a wide access, a block and a tile. Only the short ones are tried at every offset.
  constexpr size_t kShort = 2000;
  std::vector<size_t> counts = {1, 2, 3, 4, 5, 15, 16, 17, 511, 512, 514, 1023, 1024, 1027, 8191, 8192, 16385, 49154};
  for (int i = 1; i < argc; ++i) counts.push_back(std::stoul(argv[i]));

  int wrong = 0;
  for (const Kernel& kernel : kKernels) {
    for (const size_t count : counts) {
      const size_t layouts = !kernel.takes_any_alignment ? 1 : count < kShort ? 16 : 2;
      for (size_t i = 0; i < layouts; ++i) {
        if (kernel.is_right({count, i / 4, i % 4})) continue;
        std::printf("%s is wrong for %zu elements, at offsets %zu and %zu\n", kernel.name, count, i / 4, i % 4);
        ++wrong;
      }
    }
  }
  std::printf("%d wrong\n", wrong);
}
