// Every fair way of computing a result is accepted, and nearby wrong ones are not.
#include <cmath>
#include <limits>

#include "tests/grader/support.h"

namespace lab {
namespace {

using Grey = double (*)(int r, int g, int b);

/// How many of a random picture's pixels `formula` gets wrong, once its fraction is dropped.
size_t wrong_greys(Grey formula) {
  const Exercise& exercise = exercise_named("greyscale");
  Random random(8);
  const Case test = exercise.case_from_picture(
      {random_array(random, Scalar::kU8, {300, 400, 3}, 0, 256), "", {}, &exercise.rubric->signature});
  const Expected expected = exercise.reference(test);
  size_t wrong = 0;
  for (size_t i = 0; i < expected.best.size(); ++i) {
    const auto channel = [&](size_t c) { return static_cast<int>(test.array(0).get(4 * i + c)); };
    wrong += expected.accepts(i, std::floor(formula(channel(0), channel(1), channel(2)))) ? 0 : 1;
  }
  return wrong;
}

TEST(Tolerance, GreyscaleAcceptsEveryOrderOfEvaluation) {
  EXPECT_EQ(wrong_greys([](int r, int g, int b) -> double { return .299F * r + .587F * g + .114F * b; }), 0U);
  EXPECT_EQ(wrong_greys([](int r, int g, int b) -> double { return .114F * b + .587F * g + .299F * r; }), 0U);
  EXPECT_EQ(
      wrong_greys([](int r, int g, int b) -> double { return std::fmaf(.299F, r, std::fmaf(.587F, g, .114F * b)); }),
      0U);
  EXPECT_EQ(wrong_greys([](int r, int g, int b) { return .299 * r + .587 * g + .114 * b; }), 0U);
  EXPECT_EQ(wrong_greys([](int r, int g, int b) { return (299 * r + 587 * g + 114 * b) / 1000.0; }), 0U);
}

TEST(Tolerance, GreyscaleRejectsNearMisses) {
  EXPECT_GT(wrong_greys([](int r, int g, int b) { return .2989 * r + .587 * g + .114 * b; }), 100U);
  EXPECT_GT(wrong_greys([](int r, int g, int b) { return .299 * r + .587 * g + .114 * b + .003; }), 100U);
  EXPECT_GT(wrong_greys([](int r, int g, int b) { return .299 * r + .587 * g + .114 * b - .003; }), 100U);
}

TEST(Tolerance, AFloatRangeHoldsExactlyTheFloatsWithinIt) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Random random(9);
  Expected expected(Array(Scalar::kF32, {1, 1}));
  for (int round = 0; round < 5000; ++round) {
    const double exact = random.real(-1, 1) * std::pow(10, random.real(-20, 20));
    const double error = std::abs(exact) * random.real(0x1p-23, 1e-6);
    expected.set_within(0, exact, error);
    float value = expected.low.get(0);
    for (value = std::nextafter(value, -kInfinity); value <= exact + 3 * error;
         value = std::nextafter(value, kInfinity)) {
      ASSERT_EQ(expected.accepts(0, value), std::abs(value - exact) <= error) << exact;
    }
    ASSERT_TRUE(expected.accepts(0, static_cast<float>(exact)));
    ASSERT_FALSE(expected.accepts(0, std::nan("")));
  }
}

TEST(Cases, SizesAreAwkwardOnEverySeed) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    std::vector<Size> sizes = grid_sizes(random);
    for (const Size& size : list_sizes(random)) sizes.push_back(size);
    for (const Size& size : sizes) {
      ASSERT_EQ(size.rows * size.cols > 300'000, size.group == group::kLarge);
      ASSERT_EQ(size.cols % 2 == 0, size.group == group::kEven);
      ASSERT_TRUE(size.rows != size.cols || size.cols == 1);
    }
  }
}

/// Marks are replayed from seeds, so the stream must never change. The value is SplitMix64's first from state 0.
TEST(Cases, TheRandomStreamIsFixed) { EXPECT_EQ(Random(0).between(0, 0xFFFFFFFF), 0xE220A8397B1DCDAF % 0x100000000); }

}  // namespace
}  // namespace lab
