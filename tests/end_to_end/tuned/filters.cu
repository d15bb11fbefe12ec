// The tuned filters and capstone stages against the solutions, at sizes, settings and alignments that the grader's
// cases lack: every kernel of each, pictures wide enough for its fast path, and pointers that its fast path must
// refuse.
#include <cmath>
#include <cstdio>
#include <random>
#include <string>

#include "clavicle_edges.h"
#include "clavicle_removal.h"
#include "convolution.h"
#include "gaussian.h"
#include "guarded.h"
#include "lungs.h"
#include "radon.h"
#include "snake.h"

// Each solution has the name of its tuned twin, so it goes in a namespace.
namespace plain14 {
#include "solutions/14_convolution/student_func.cu"
}
namespace plain17 {
#include "solutions/17_gaussian/student_func.cu"
}
namespace plain20 {
#include "solutions/20_clavicle_edges/student_func.cu"
}
namespace plain21 {
#include "solutions/21_radon/student_func.cu"
}
namespace plain22 {
#include "solutions/22_snake/student_func.cu"
}
namespace plain23 {
#include "solutions/23_clavicle_removal/student_func.cu"
}
namespace plain24 {
#include "solutions/24_lungs/student_func.cu"
}

namespace {

/// A picture's size, and how many elements into their allocations the input and the output start.
struct Layout {
  int rows;
  int cols;
  int input_offset = 0;
  int output_offset = 0;

  [[nodiscard]] int pixels() const { return rows * cols; }
};

template <typename T = float>
std::vector<T> noise(int count, float low, float high) {
  std::mt19937 random(count);
  std::uniform_real_distribution<float> any(low, high);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(any(random));
  return values;
}

/// `call(entry_point, output)` writes `count` elements. Gives 1 if the two entry points differ, in those or in the
/// guards.
template <typename T = float, typename EntryPoint, typename Call>
int differ(const std::string& name, const Layout& layout, int count, double tolerance, EntryPoint plain,
           EntryPoint tuned, Call call) {
  const auto output_of = [&](EntryPoint entry_point) {
    std::vector<T> values = between_guards(std::vector<T>(count, 99), layout.output_offset);
    const Input output(values, 0);
    call(entry_point, output.get() + layout.output_offset);
    checkCudaErrors(cudaMemcpy(values.data(), output.get(), values.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  };
  const std::vector<T> wanted = output_of(plain);
  const auto is_near = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
  if (std::equal(wanted.begin(), wanted.end(), output_of(tuned).begin(), is_near)) return 0;
  std::printf("Wrong: %s on %d x %d, at offsets %d and %d\n", name.c_str(), layout.cols, layout.rows,
              layout.input_offset, layout.output_offset);
  return 1;
}

// Small whole numbers, so that every order of adding them is exact.
int try_convolution(const Layout& at, int mask_rows, int mask_cols) {
  const auto whole = [](int count) {
    const std::vector<int> values = noise<int>(count, -50, 50);
    return std::vector<float>(values.begin(), values.end());
  };
  const Input in(whole(at.pixels()), at.input_offset);
  const std::vector<float> mask = whole(mask_rows * mask_cols);
  return differ("a mask of " + std::to_string(mask_cols) + " x " + std::to_string(mask_rows), at, at.pixels(), 0,
                plain14::your_convolution, your_convolution, [&](auto convolve, float* out) {
                  convolve(in.get(), out, at.rows, at.cols, mask.data(), mask_rows, mask_cols);
                });
}

int try_gaussian(const Layout& at, int radius) {
  const Input in(noise(at.pixels(), -1, 1), at.input_offset);
  return differ("a blur of radius " + std::to_string(radius), at, at.pixels(), 1e-5, plain17::your_gaussian,
                your_gaussian,
                [&](auto blur, float* out) { blur(in.get(), out, at.rows, at.cols, radius + 1, radius); });
}

int try_edges(const Layout& at, float slope) {
  const Input in(noise(at.pixels(), 0, 1), at.input_offset);
  return differ("edges", at, at.pixels(), 1e-4, plain20::your_clavicle_edges, your_clavicle_edges,
                [&](auto edges, float* out) { edges(in.get(), out, at.rows, at.cols, slope, 0.1f); });
}

// The kept texture must not show an earlier picture, of this size or another.
int try_radon(const Layout& at, int angles, int bins) {
  const Input in(noise(at.pixels(), -1.0f / angles, 1), at.input_offset);
  return differ("radon", at, angles * bins, (std::hypot(at.rows, at.cols) + 2) / 512, plain21::your_radon, your_radon,
                [&](auto radon, float* out) { radon(in.get(), at.rows, at.cols, out, angles, bins); });
}

// On edges that rise all the way down, the two borders part, and go further than any table of the rows near them.
int try_long_walk() {
  const Layout at{41, 512};
  std::vector<float> ramp(at.pixels());
  for (int i = 0; i < at.pixels(); ++i) {
    const int row = i / at.cols;
    ramp[i] = row / 20.0f - 1;
  }
  const Input edges(ramp, 0);
  const Input start(noise(2 * at.cols, 19, 21), 0);
  return differ("a long walk", at, 2 * at.cols, 0.005, plain22::your_snake, your_snake, [&](auto move, float* out) {
    move(edges.get(), at.rows, at.cols, start.get(), out, 1, at.cols, 1, {1, 0.3f, 0}, 150);
  });
}

int try_bands(int bins, int widest) {
  const Layout at{3, bins, 1, 2};
  const Input in(noise(at.pixels(), -1, 1), at.input_offset);
  return differ<int>("bands", at, 2 * at.rows, 0, plain21::your_best_bands, your_best_bands, [&](auto pick, int* out) {
    pick(in.get(), at.rows, bins, 2, widest, reinterpret_cast<int2*>(out));
  });
}

int try_snakes(const Layout& at) {
  constexpr int kSnakes = 3;
  const int points = std::min(at.cols, 512);
  const Input edges(noise(at.pixels(), -1, 1), at.input_offset);
  const Input start(noise(kSnakes * 2 * points, -3, at.rows + 3), at.input_offset);
  return differ("snakes", at, kSnakes * 2 * points, 0.005, plain22::your_snake, your_snake, [&](auto move, float* out) {
    move(edges.get(), at.rows, at.cols, start.get(), out, kSnakes, points, 1, {0.6f, 0.3f, 0.1f}, 5);
  });
}

int try_removal(const Layout& at, int reach) {
  const int first = at.cols / 2;
  const int length = std::min(at.cols - first, 70);
  std::vector<Slice> slices;
  for (const float top : noise(length, -4, at.rows)) slices.push_back({top, top + 1 + at.rows / 2.0f, 0.8f});
  const Input band(slices, 1);
  const Input in(noise(at.pixels(), 0, 1), at.input_offset);
  return differ(
      "removal", at, at.pixels(), 0.001, plain23::your_remove_bone, your_remove_bone,
      [&](auto remove, float* out) { remove(in.get(), band.get(), out, at.rows, at.cols, first, length, reach); });
}

// Dark with a few bright pixels, so that some valleys outlast the erosion and some do not.
int try_lungs(const Layout& at, int reach, int radius) {
  std::vector<unsigned char> pixels = noise<unsigned char>(at.pixels(), 0, 100);
  for (int row = 0; row < at.rows; ++row) {
    for (int col = row % 3; col < at.cols; col += 2 * radius + 4 + row / 16) pixels[row * at.cols + col] += 150;
  }
  const Input in(pixels, at.input_offset);
  return differ<unsigned char>(
      "lungs", at, at.pixels(), 0, plain24::your_lung_mask, your_lung_mask,
      [&](auto mark, unsigned char* out) { mark(in.get(), out, at.rows, at.cols, reach, 60, radius); });
}

}  // namespace

/// With the argument `large`, also pictures of many tiles each way, which are too slow for the emulator.
int main(int argc, char** /*argv*/) {
  // From 260 columns on, or 288 for the widest blur, the second run of 128 is clear of both borders.
  std::vector<Layout> layouts = {{3, 4}, {53, 7}, {5, 260}, {9, 292}, {2, 292, 1, 0}, {2, 292, 0, 2}, {3, 291, 3, 1}};
  if (argc > 1) layouts.insert(layouts.end(), {{333, 772}, {257, 1021, 1, 3}});
  int wrong = 0;
  for (const Layout& at : layouts) {
    for (int side = 1; side <= 15; side += 2)
      wrong += try_convolution(at, side, side) + try_convolution(at, 16 - side, side);
    wrong += try_convolution(at, 3, 7) + try_convolution(at, 5, 1);
    for (const int radius : {0, 4, 5, 8, 12, 13, 16, 17, 32}) wrong += try_gaussian(at, radius);
    wrong += try_edges(at, -2) + try_edges(at, 0.7f);
    wrong += try_radon(at, 4, 37) + try_radon(at, 5, 34);
    wrong += try_snakes(at) + try_removal(at, 3) + try_lungs(at, 40, 1) + try_lungs(at, 128, 15);
  }
  wrong += try_long_walk() + try_bands(3, 9) + try_bands(1500, 4) + try_removal({3, 140}, 64);
  std::printf("%d wrong\n", wrong);
}
