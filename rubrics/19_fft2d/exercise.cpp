#include "grader/exercise/limits.h"
#include "rubrics/19_fft2d/filtering.h"
#include "rubrics/19_fft2d/mistakes.h"
#include "rubrics/19_fft2d/transform.h"
#include "rubrics/shared/fourier/mistakes.h"

namespace lab::fft2d {
namespace {

constexpr Shape kExtremeShape{64, 32};

/// The tolerance is tightest on an impulse: its transform is products of twiddle factors, and nothing else.
Array impulse(double height) {
  Signal signal(kExtremeShape.cells());
  signal[kExtremeShape.cols + 1] = height;
  return fft::array_of(signal, kExtremeShape.rows, kExtremeShape.cols);
}

/// A cause is read from the largest random case that fails. So the largest is a forward transform, the largest of the
/// rest an inverse, and the filters smaller still: each is then diagnosed only once what it is made of works.
std::vector<Case> cases(Random& random) {
  const auto noise = [&](size_t rows, size_t cols) {
    return random_array(random, Scalar::kF32, {rows, cols, 2}, -1, 1);
  };
  // Such a gain has no symmetry, so it shows whether each frequency got its own.
  const auto filter = [&](std::string name, std::string_view group, Array samples) {
    Array gain = random_array(random, Scalar::kF32, {samples.shape.rows, samples.shape.cols}, -1, 2);
    return filter_case(std::move(name), group, std::move(samples), std::move(gain));
  };
  // One sample at the origin has the same transform at every size.
  constexpr Shape kSmall{8, 8, 2};
  Array origin(Scalar::kF32, kSmall);
  origin.set(0, random.real(1, 2));
  return {
      transform_case("two", group::kUneven, fft::small_numbers(random, 2, 2), false),
      transform_case("tiny-wide", group::kUneven, fft::small_numbers(random, 2, 4), false),
      transform_case("tiny-tall-inverse", group::kUneven, fft::small_numbers(random, 4, 2), true),
      transform_case("longest-rows", group::kUneven, noise(2, fft::kLongestRow), true),
      transform_case("longest-columns", group::kUneven, noise(fft::kLongestRow, 2), false),
      transform_case("square", group::kEven, noise(32, 32), false),
      transform_case("tall-inverse", group::kEven, noise(128, 64), true),
      transform_case("wide", group::kEven, noise(64, 256), false),
      filter("tiny-filter", group::kUneven, fft::small_numbers(random, 4, 2)),
      filter("filter", group::kEven, noise(32, 64)),
      transform_case("faint-impulse", group::kExtremes, impulse(1e-30), false),
      transform_case("huge-impulse-inverse", group::kExtremes, impulse(1e30), true),
      filter("impulse-filter", group::kExtremes, impulse(1)),
      transform_case("large", group::kLarge, noise(1024, 512), false),
      enlarged(transform_case("", {}, origin, false), "limit", kSmall, {fft::kLongestRow, fft::kLongestRow}, "sample"),
  };
}

const Registration kFft2d({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = reference,
    .show = show,
    .mistakes = {wrong_sequence, fft::imprecise},
});

}  // namespace
}  // namespace lab::fft2d
