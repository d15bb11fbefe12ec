// The chest phantom, the references of the lungs and the removal, and what the pipeline takes for a chest.
#include <cmath>

#include "grader/support/installation.h"
#include "grader/support/picture/picture.h"
#include "rubrics/23_clavicle_removal/removal.h"
#include "rubrics/shared/phantom/phantom.h"
#include "tests/grader/commands.h"

namespace lab {
namespace {

Phantom phantom_of(uint64_t seed, size_t rows, size_t cols) {
  Random random(seed);
  return make_phantom(random, rows, cols);
}

double at(const Array& picture, double x, double y) {
  return picture.get(std::lround(y) * picture.shape.cols + std::lround(x));
}

TEST(Phantom, FollowsItsSeedAtAnySize) {
  EXPECT_TRUE(phantom_of(1, 40, 50).picture == phantom_of(1, 40, 50).picture);
  EXPECT_FALSE(phantom_of(1, 40, 50).picture == phantom_of(2, 40, 50).picture);
  for (const Shape shape : {Shape{1, 1}, Shape{1, 300}, Shape{300, 1}, Shape{37, 91}}) {
    const Array picture = phantom_of(3, shape.rows, shape.cols).picture;
    ASSERT_TRUE(picture.shape == shape);
    for (size_t i = 0; i < picture.size(); ++i) ASSERT_TRUE(picture.get(i) >= 0 && picture.get(i) <= 1);
  }
}

TEST(Phantom, ClaviclesCastTheirShadowBetweenTheirBorders) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Phantom phantom = phantom_of(seed, 300, 320);
    const auto shadow = [&](double x, double y) { return at(phantom.picture, x, y) - at(phantom.bone_free, x, y); };
    for (const Clavicle& bone : phantom.clavicles) {
      for (int x = std::ceil(bone.first); x < bone.last; ++x) {
        const Crossing crossing = bone.at(x);
        EXPECT_GT(std::min(shadow(x, crossing.upper + 2), shadow(x, crossing.lower - 2)), 0.06);
        EXPECT_EQ(std::max(shadow(x, crossing.upper - 2), shadow(x, crossing.lower + 2)), 0);
      }
    }
  }
}

TEST(Phantom, FiguresEncloseTheLungs) {
  const Phantom phantom = phantom_of(5, 300, 320);
  double top = 300;
  double bottom = 0;
  double widest = 0;
  for (size_t row = 0; row < 300; ++row) {
    for (size_t col = 0; col < 320; ++col) {
      if (at(phantom.lungs, col, row) == 0) continue;
      top = std::min<double>(top, row);
      bottom = row;
      widest = std::max(widest, std::abs(col - phantom.midline));
    }
  }
  EXPECT_NEAR(top, phantom.apex, 2);
  EXPECT_NEAR(bottom, phantom.base, 3);
  EXPECT_NEAR(widest, phantom.half_width, 2);
}

TEST(Phantom, CommittedPictureIsCurrent) {
  const Array committed = load_picture(installation().course / "reference_images/input/chest.png");
  const Array current = course_phantom().picture;
  ASSERT_TRUE(committed.shape == current.shape);
  for (size_t i = 0; i < current.size(); ++i) ASSERT_NEAR(committed.get(i), 255 * current.get(i), 0.6);
}

template <typename Formula>
Array painted(Scalar scalar, Shape shape, const Formula& formula) {
  Array picture(scalar, shape);
  for (size_t i = 0; i < picture.size(); ++i) picture.set(i, formula(i % shape.cols, i / shape.cols));
  return picture;
}

TEST(LungsReference, KeepsOnlyDeepBroadValleysWithTwoBanks) {
  // Air, a broad valley, a narrow one, and one that is exactly as deep as the threshold.
  const std::vector<double> row = {0, 0, 0, 90, 10, 10, 10, 90, 10, 90, 40, 40, 40, 90};
  const Array picture = painted(Scalar::kU8, {2, row.size()}, [&](size_t x, size_t) { return row[x]; });
  Case test;
  test.job = {{{"d_picture", Role::kInput, Memory::kDevice, picture}}, {3, 50, 1}};
  EXPECT_TRUE(exercise_named("lungs").reference(test).best ==
              painted(Scalar::kU8, picture.shape, [](size_t x, size_t) { return x >= 4 && x <= 6 ? 255 : 0; }));
}

TEST(RemovalReference, TakesABoneOffASlopeAndLeavesASpotBehindIt) {
  constexpr size_t kCols = 9;
  const auto behind = [](size_t x, size_t y) { return 0.01 * y + 0.02 * x + (x == 4 && y == 20 ? 0.1 : 0); };
  // The bone and its band fall by a row in each column.
  const auto with_bone = [&](size_t x, size_t y) { return behind(x, y) + (y > x + 8 && y < x + 22 ? 0.2 : 0); };
  Array band(Scalar::kF32, {1, kCols, 3});
  for (size_t x = 0; x < kCols; ++x) {
    band.set(3 * x, x);
    band.set(3 * x + 1, x + 31);
    band.set(3 * x + 2, 1);
  }
  const Case test = removal::make_case("", group::kEven, painted(Scalar::kF32, {42, kCols}, with_bone), band, 0, 2);
  const Array removed = removal::reference(test).best;
  for (size_t i = 0; i < removed.size(); ++i) ASSERT_NEAR(removed.get(i), behind(i % kCols, i / kCols), 1e-6) << i;
}

TEST_F(SlowCommands, ClavicleTakesNoPatternForAChest) {
  constexpr size_t kSide = 200;
  const Array chest = phantom_of(1, kSide, kSide).picture;
  const std::map<std::string, std::function<double(double, double)>> patterns = {
      {"bars", [](double x, double) { return 0.5 + 0.5 * std::cos((x - 100) / 13); }},
      {"rings", [](double x, double y) { return 0.5 + 0.5 * std::cos(std::hypot(x - 100, y - 100) / 12.5); }},
      {"ramp", [](double x, double) { return x / kSide; }},
      {"negative", [&](double x, double y) { return 1 - at(chest, x, y); }},
      {"sideways", [&](double x, double y) { return at(chest, y, x); }},
  };
  for (const auto& pattern : patterns) {
    const auto level = [&](size_t x, size_t y) { return 255 * pattern.second(x, y); };
    save_png(painted(Scalar::kU8, chest.shape, level), here / (pattern.first + ".png"));
  }
  ASSERT_EQ(lab("clavicle *.png --solution -o out").status, 0);
  for (const auto& pattern : patterns) {
    EXPECT_TRUE(load_picture(here / "out" / pattern.first / "lungs.png") == Array(Scalar::kU8, chest.shape))
        << pattern.first;
  }
}

}  // namespace
}  // namespace lab
