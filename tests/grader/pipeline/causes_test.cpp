// Each cause is named on any seed and shape, from outputs that are spoilt here without a compiler.
#include "grader/pipeline/judge/causes.h"

#include <cmath>

#include "grader/pipeline/judge/views.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

class Causes : public testing::TestWithParam<uint64_t> {
 protected:
  /// The grey at a row and column of a spoilt output.
  using Spoil = std::function<double(size_t row, size_t col)>;
  static constexpr double kPoison = 0xA5;

  [[nodiscard]] double right(size_t row, size_t col) const { return expected.best.get(row * cols + col); }
  [[nodiscard]] double channel(size_t row, size_t col, size_t c) const {
    return test.array(0).get(4 * (row * cols + col) + c);
  }

  Evidence spoilt(const Spoil& spoil) {
    for (size_t i = 0; i < output.size(); ++i) output.set(i, spoil(i / cols, i % cols));
    wrong = exercise.compare(test, expected, output);
    return {test, expected, output, wrong};
  }

  std::string cause(const Spoil& spoil) {
    const Finding finding = diagnose(exercise, spoilt(spoil));
    return finding.kind + ": " + finding.message;
  }

  std::string cause_with(double red, double green, double blue, double offset = 0) {
    return cause([&](size_t r, size_t c) {
      return std::fmod(red * channel(r, c, 0) + green * channel(r, c, 1) + blue * channel(r, c, 2) + offset, 256);
    });
  }

  const Exercise& exercise = exercise_named("greyscale");
  Random random{GetParam()};
  size_t rows = random.prime_from(37, 90);
  size_t cols = random.prime_from(37, 90) + 2;
  Case test = exercise.case_from_picture(
      {random_array(random, Scalar::kU8, {rows, cols, 3}, 0, 256), "", {}, &exercise.rubric->signature});
  Expected expected = exercise.reference(test);
  Array output = test.output().array;
  CellMask wrong;
};

TEST_P(Causes, AMissingEdgeIsSeenBesideAnotherMistake) {
  const auto scrambled = [&](size_t r, size_t c) { return static_cast<double>((r * 31 + c * c * 17) % 256); };
  EXPECT_TRUE(
      says(cause([&](size_t r, size_t c) { return c + 2 < cols ? scrambled(r, c) : kPoison; }), "Never written"));
  EXPECT_FALSE(says(cause(scrambled), "Never written"));
}

TEST_P(Causes, Gaps) {
  const auto only = [&](const std::function<bool(size_t, size_t)>& written) {
    return cause([&](size_t r, size_t c) { return written(r, c) ? right(r, c) : kPoison; });
  };
  EXPECT_TRUE(says(only([](size_t, size_t) { return false; }), "nothing-written:"));
  EXPECT_TRUE(
      says(only([&](size_t r, size_t c) { return r < rows / 16 * 16 && c < cols / 16 * 16; }), "edge-missing:"));
  EXPECT_TRUE(says(only([&](size_t r, size_t c) { return r * cols + c < rows * cols - 9; }), "edge-missing:"));
  EXPECT_TRUE(says(only([](size_t r, size_t c) { return r > 0 && c > 0; }), "edge-missing:"));
  EXPECT_TRUE(says(only([](size_t r, size_t c) { return r < 16 && c < 16; }), "rows 0 to 15, columns 0 to 15"));
  EXPECT_TRUE(says(only([](size_t, size_t c) { return c % 2 == 0; }), "partly-written:"));
  EXPECT_TRUE(says(cause([](size_t, size_t) { return 0; }), "constant:"));
}

TEST_P(Causes, Placement) {
  const auto at = [&](size_t cell) { return expected.best.get(cell); };
  EXPECT_TRUE(says(cause([&](size_t r, size_t c) { return at(c * rows + r); }), "transposed:"));
  EXPECT_TRUE(says(cause([&](size_t r, size_t c) { return right((r * cols + c) % rows, (r * cols + c) / rows); }),
                   "output was written"));
  EXPECT_TRUE(says(cause([&](size_t r, size_t c) { return right(rows - 1 - r, c); }), "upside down"));
  EXPECT_TRUE(says(cause([&](size_t r, size_t c) { return right(r, cols - 1 - c); }), "mirrored"));
  EXPECT_TRUE(
      says(cause([&](size_t r, size_t c) { return c > 0 ? right(r, c - 1) : kPoison; }), "1 column to the right"));
  EXPECT_TRUE(says(cause([&](size_t r, size_t c) { return right(std::min(r + 2, rows - 1), c); }), "2 rows up"));
}

TEST_P(Causes, Arithmetic) {
  EXPECT_TRUE(says(cause_with(.114, .587, .299), "channels-swapped: Your values are about 0.11 x + 0.59 y + 0.30 z"));
  EXPECT_TRUE(says(cause_with(.33, .33, .33), "wrong-weights:"));
  EXPECT_TRUE(says(cause_with(.299, .587, .114, .5), "too high by exactly 1"));
  const auto dark_border = [&](size_t r, size_t c) { return r == 0 || c == cols - 1 ? right(r, c) / 2 : right(r, c); };
  EXPECT_TRUE(says(cause(dark_border), "All lie within 1 pixel of the array's edge."));
}

TEST_P(Causes, NoGuessWhereNothingFits) {
  EXPECT_TRUE(says(cause([&](size_t, size_t) { return random.between(0, 255); }), "differs:"));
  EXPECT_TRUE(says(cause([&](size_t r, size_t c) { return std::min(right(r, c), 100.0); }), "differs:"));
  EXPECT_TRUE(
      says(cause([&](size_t r, size_t c) { return r == 7 && c == 9 ? (right(r, c) < 128 ? 255 : 0) : right(r, c); }),
           "is wrong, within row 7, column 9"));
}

TEST_P(Causes, ViewsPointAtTheWrongCell) {
  const Evidence evidence =
      spoilt([&](size_t r, size_t c) { return r == 20 && c == 30 ? (right(r, c) < 128 ? 255 : 0) : right(r, c); });
  const CellView view = cell_view(evidence);
  EXPECT_TRUE(view.wrong.at(20 - view.first_row).at(30 - view.first_col));
  EXPECT_EQ(view.tables.back().name, "d_greyImage");

  const Array difference = difference_picture(evidence);
  for (size_t cell = 0; cell < rows * cols; ++cell) ASSERT_EQ(difference.get(3 * cell) > 0, cell == 20 * cols + 30);
}

TEST_P(Causes, AnUnwrittenCellIsMarkedThoughThePoisonIsItsAnswer) {
  const size_t by_chance = 20 * cols + 31;
  expected.best.set(by_chance, kPoison);
  const Evidence gap = spoilt([&](size_t r, size_t c) { return r == 20 && c >= 29 ? kPoison : right(r, c); });
  wrong[by_chance - 1] = true;
  wrong[by_chance] = false;
  const auto shown = [&] {
    const CellView view = cell_view(gap);
    const size_t row = 20 - view.first_row;
    const size_t col = 31 - view.first_col;
    return view.tables.back().rows.at(row).at(col) + (view.wrong.at(row).at(col) ? "*" : "");
  };
  EXPECT_EQ(shown(), "unwritten*");

  // A whole column of it is padding, which is right to leave alone.
  for (size_t row = 0; row < rows; ++row) expected.best.set(row * cols + 31, kPoison);
  EXPECT_EQ(shown(), "padding");
}

TEST_P(Causes, AGapIsDrawnWhole) {
  const Array difference =
      difference_picture(spoilt([&](size_t r, size_t c) { return r < 5 ? right(r, c) : kPoison; }));
  for (size_t cell = 5 * cols; cell < rows * cols; ++cell) ASSERT_EQ(difference.get(3 * cell + 2), 255);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Causes, testing::Range<uint64_t>(0, 6));

}  // namespace
}  // namespace lab
