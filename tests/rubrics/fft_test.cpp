// The references, tolerances and pictures of the two Fourier exercises.
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "grader/pipeline/grade/answer.h"
#include "grader/support/errors.h"
#include "grader/support/installation.h"
#include "grader/support/picture/picture.h"
#include "rubrics/19_fft2d/transform.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

using Options = std::map<std::string, std::string>;

cv::Mat doubles_of(const Array& array) {
  cv::Mat mat(array.shape.rows, array.shape.cols, CV_64FC(static_cast<int>(array.shape.channels)));
  for (size_t i = 0; i < array.size(); ++i) mat.ptr<double>()[i] = array.get(i);
  return mat;
}

cv::Mat dft(const cv::Mat& samples, bool inverse, int flags = 0) {
  cv::Mat result;
  cv::dft(samples, result, flags | (inverse ? cv::DFT_INVERSE | cv::DFT_SCALE : 0));
  return result;
}

/// The reference's best value is a float, so the two may differ by that rounding, and a double's besides.
void expect_best_is(const Expected& expected, const cv::Mat& values, const std::string& name) {
  for (size_t i = 0; i < expected.best.size(); ++i) {
    const double value = values.ptr<double>()[i];
    const double tolerance = expected.high.get(i) - expected.low.get(i);
    ASSERT_NEAR(expected.best.get(i), value, 0x1p-24 * std::abs(value) + 1e-6 * tolerance) << name << " at " << i;
  }
}

std::vector<Case> cases_but_the_large(const Exercise& exercise) {
  Random random(1);
  std::vector<Case> cases = exercise.cases(random);
  std::erase_if(cases, [](const Case& test) { return test.group == group::kLarge; });
  return cases;
}

TEST(Fft, ReferenceIsOpenCvs) {
  const Exercise& exercise = exercise_named("fft");
  for (const Case& test : cases_but_the_large(exercise)) {
    expect_best_is(exercise.reference(test), dft(doubles_of(test.array(0)), fft::is_inverse(test), cv::DFT_ROWS),
                   test.name);
  }
}

TEST(Fft, ReferenceInTwoDimensionsIsOpenCvs) {
  const Exercise& exercise = exercise_named("fft2d");
  for (const Case& test : cases_but_the_large(exercise)) {
    cv::Mat values = dft(doubles_of(test.array(0)), fft::is_inverse(test));
    if (fft2d::is_filter(test)) {
      cv::Mat gain;
      cv::merge(std::vector(2, doubles_of(test.array(1))), gain);
      values = dft(values.mul(gain), true);
    }
    expect_best_is(exercise.reference(test), values, test.name);
  }
}

/// Whether every case accepts a transform whose angles are all `factor` times the right ones.
bool accepts_angles_times(double factor) {
  const Exercise& exercise = exercise_named("fft");
  for (const Case& test : cases_but_the_large(exercise)) {
    const Shape& shape = test.array(0).shape;
    const fft::Signal output =
        fft::transform_rows(fft::signal_of(test.array(0)), shape.cols, fft::is_inverse(test), {.angle_factor = factor});
    const CellMask wrong = outside_range(test, exercise.reference(test), fft::array_of(output, shape.rows, shape.cols));
    if (wrong != CellMask(shape.cells())) return false;
  }
  return true;
}

// The emulator's __sincosf is more exact than a GPU's, so no test answer can show this.
TEST(Fft, ToleranceAllowsTheWorstFastTwiddlesButNotAShortPi) {
  EXPECT_TRUE(accepts_angles_times(1 + 1e-6 / std::numbers::pi));
  EXPECT_FALSE(accepts_angles_times(3.1415 / std::numbers::pi));
}

Showing shown_by_reference(const Array& picture, const Options& options) {
  const Exercise& exercise = exercise_named("fft2d");
  return exercise.show({picture, "", options}, [&](const Case& test) { return exercise.reference(test).best; });
}

/// Grey 100, and on it a wave of height 50.
Array wave(Shape shape, double across, double down) {
  Array picture(Scalar::kU8, shape);
  for (size_t i = 0; i < picture.size(); ++i) {
    const size_t row = i / shape.cols;
    const double turns = across * (i % shape.cols) / shape.cols + down * row / shape.rows;
    picture.set(i, 100.5 + 50 * fft::unit(turns).real());
  }
  return picture;
}

void expect_greys_span(const Array& picture, double darkest, double lightest) {
  double low = 0;
  double high = 0;
  cv::minMaxLoc(doubles_of(picture), &low, &high);
  EXPECT_NEAR(low, darkest, 1);
  EXPECT_NEAR(high, lightest, 1);
}

TEST(Fft, HiddenPictureComesBack) {
  const Exercise& exercise = exercise_named("fft");
  const Array picture = wave({5, 16}, 3, 1);
  const Case test = exercise.case_from_picture({picture});
  EXPECT_TRUE(exercise.draw(test, exercise.reference(test).best) == picture);
}

TEST(Fft, NotchFindsAndRemovesAWaveButNotItsMirrorImage) {
  const Array picture = wave({32, 64}, 16, -8);
  const Showing found = shown_by_reference(picture, {});
  EXPECT_TRUE(says(found.text, "--notch 16,-8"));
  expect_greys_span(found.picture, 100, 100);
  expect_greys_span(shown_by_reference(picture, {{"--notch", "-16,8"}}).picture, 100, 100);
  expect_greys_span(shown_by_reference(picture, {{"--notch", "16,8"}}).picture, 50, 150);
}

TEST(Fft, SpectrumShowsAWaveThatFarFromItsCentre) {
  const Array spectrum = shown_by_reference(wave({32, 64}, 16, -8), {}).extras.at(0).picture;
  EXPECT_EQ(cv::countNonZero(doubles_of(spectrum) == 255), 3);
  for (const int side : {-1, 0, 1}) EXPECT_EQ(spectrum.get((16 - 8 * side) * 64 + 32 + 16 * side), 255);
}

TEST(Fft, PassFiltersHalveAWaveOfTheGivenLength) {
  const Array picture = wave({8, 64}, 4, 0);
  expect_greys_span(shown_by_reference(picture, {{"--low-pass", "16"}}).picture, 75, 125);
  expect_greys_span(shown_by_reference(picture, {{"--high-pass", "16"}}).picture, 102.5, 152.5);
}

TEST(Fft, PaddingIsCutOffAgainAndDarkensNoEdge) {
  for (const Shape shape : {Shape{1, 1}, Shape{5, 33}, Shape{17, 3}}) {
    const Array flat = wave(shape, 0, 0);
    EXPECT_TRUE(shown_by_reference(flat, {{"--low-pass", "8"}}).picture == flat);
  }
}

TEST(Fft, PicturePastTheLongestSideIsShrunkAndSaidToBe) {
  const Showing showing = shown_by_reference(wave({4, 4096}, 0, 0), {});
  EXPECT_TRUE(showing.picture.shape == (Shape{2, 2048}));
  EXPECT_TRUE(says(showing.text, "shrunk to 2048 x 2"));
}

TEST(Fft, SenselessFiltersAreRefused) {
  const Array picture = wave({8, 16}, 0, 0);
  for (const Options& options : {Options{{"--notch", "9,0"}}, Options{{"--notch", "0,-5"}}, Options{{"--notch", "3"}},
                                 Options{{"--low-pass", "0"}}, Options{{"--high-pass", "wide"}}}) {
    EXPECT_THROW(shown_by_reference(picture, options), UsageError) << options.begin()->second;
  }
}

TEST(Fft, LessonsShowTheCurrentPictures) {
  const Course course{installation().course};
  const auto input_of = [&](const Exercise& exercise) { return picture_input(course, exercise); };
  const auto mean_distance = [&](const Array& picture, const char* file) {
    const Array committed = load_picture(course.folder / "lessons" / file);
    return cv::norm(doubles_of(picture), doubles_of(committed), cv::NORM_L1) / picture.size();
  };
  const Exercise& rows = exercise_named("fft");
  // OpenCV's builds differ by a level in how they shrink a picture.
  EXPECT_LT(mean_distance(rows.draw_input(rows.case_from_picture(input_of(rows))), "18_fft/input.png"), 1);
  const Showing stripes = shown_by_reference(input_of(exercise_named("fft2d")).picture, {});
  EXPECT_LT(mean_distance(stripes.extras.at(0).picture, "19_fft2d/spectrum.png"), 1);
}

}  // namespace
}  // namespace lab
