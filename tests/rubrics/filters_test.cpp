// The convolutions and the Gaussian: their references against OpenCV, their tolerances and mask files.
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "rubrics/shared/convolution/convolution.h"
#include "rubrics/shared/convolution/mask_file.h"
#include "tests/grader/support.h"

namespace lab::filters {
namespace {

const Exercise& exercise(const char* name) { return exercise_named(name); }

std::vector<Case> small_cases(const char* name, uint64_t seed) {
  Random random(seed);
  std::vector<Case> cases = exercise(name).cases(random);
  std::erase_if(cases, [](const Case& test) { return test.size() > 10'000; });
  return cases;
}

cv::Mat mat_of(const Array& array, int type) {
  cv::Mat mat;
  cv::Mat(array.shape.rows, array.shape.cols, CV_32F, const_cast<std::byte*>(array.bytes.data())).convertTo(mat, type);
  return mat;
}

Plane plane_from(const cv::Mat& mat) {
  const cv::Mat_<double> doubles = mat;
  return make_plane(mat.rows, mat.cols, doubles);
}

size_t rejected(const char* name, const Case& test, const Plane& output) {
  const CellMask wrong = outside_range(test, exercise(name).reference(test), array_of(output));
  return std::count(wrong.begin(), wrong.end(), true);
}

Plane filter_2d(const cv::Mat& picture, const cv::Mat& mask, int border = cv::BORDER_REPLICATE) {
  cv::Mat result;
  cv::filter2D(picture, result, -1, mask, {-1, -1}, 0, border);
  return plane_from(result);
}

Plane blurred(const Case& test, int type, double sigma_factor = 1) {
  const int side = 2 * static_cast<int>(test.job.parameters[1]) + 1;
  const double sigma = sigma_factor * test.job.parameters[0];
  cv::Mat result;
  cv::GaussianBlur(mat_of(test.array(0), type), result, {side, side}, sigma, sigma, cv::BORDER_REPLICATE);
  return plane_from(result);
}

/// One running sum in floats, from the last weight to the first: the fair method that errs most.
Plane in_floats(const Plane& picture, const Plane& mask) {
  return make_plane(picture.rows, picture.cols, [&](int row, int col) {
    float sum = 0;
    for (int i = mask.rows - 1; i >= 0; --i) {
      for (int j = mask.cols - 1; j >= 0; --j)
        sum += static_cast<float>(mask.at(i, j) * picture.clamped(row + i - mask.rows / 2, col + j - mask.cols / 2));
    }
    return sum;
  });
}

TEST(Convolution, AcceptsFilter2DAndASumInFloats) {
  for (const Case& test : small_cases("convolution", 1)) {
    EXPECT_EQ(rejected("convolution", test, filter_2d(mat_of(test.array(0), CV_64F), mat_of(test.array(2), CV_64F))),
              0U)
        << test.name;
    EXPECT_EQ(rejected("convolution", test, in_floats(plane_of(test.array(0)), plane_of(test.array(2)))), 0U)
        << test.name;
  }
}

TEST(Convolution, RejectsOneWeightThatIsOffByAHundredth) {
  for (const Case& test : small_cases("convolution", 2)) {
    if (test.group == group::kExtremes || test.array(0).size() < 50) continue;
    Plane mask = plane_of(test.array(2));
    mask.values.back() += 0.01;
    EXPECT_GT(rejected("convolution", test, correlate(plane_of(test.array(0)), mask)), test.size() / 2) << test.name;
  }
}

TEST(Gaussian, AcceptsGaussianBlurAndAFullMaskInFloats) {
  for (const Case& test : small_cases("gaussian", 3)) {
    EXPECT_EQ(rejected("gaussian", test, blurred(test, CV_64F)), 0U) << test.name;
    EXPECT_EQ(rejected("gaussian", test, blurred(test, CV_32F)), 0U) << test.name;
    const cv::Mat column = cv::getGaussianKernel(2 * test.job.parameters[1] + 1, test.job.parameters[0], CV_32F);
    EXPECT_EQ(rejected("gaussian", test, in_floats(plane_of(test.array(0)), plane_from(column * column.t()))), 0U)
        << test.name;
  }
}

TEST(Gaussian, RejectsASigmaThatIsOffByAHundredth) {
  for (const Case& test : small_cases("gaussian", 4)) {
    if (test.size() < 1000) continue;
    EXPECT_GT(rejected("gaussian", test, blurred(test, CV_64F, 1.01)), test.size() / 2) << test.name;
  }
}

/// "kind: message", or nothing. NaN stands for a pixel that was never written.
TEST(MaskFile, ReadsAMaskHoweverItIsTyped) {
  const Plane expected{3, 3, {-1, 0, 0.5, -2, 0, 2, 0.25, 0, 1}};
  for (const char* text : {
           "-1 0 0.5\n-2 0 2\n0.25 0 1",
           "\xEF\xBB\xBF# Mine\r\n\r\n  -1\t0\t1/2  # top\r\n\u22122\u00A00 +2\r\n.25 0 1e0\r\n\r\n",
           "-1,0,0.5,\n\"-2\",\"0\",\"2\",\n0.25, 0, 1,\n,,,\n",
           "-1;0;0,5\n-2; 0; 2\n0,25;0;1\n",
           "-1 0 0,5\n-2 0 2\n0,25 0 1\n",
           "```matlab\n[-1 0 0.5; -2 0 2; 0.25 0 1]\n```",
           "[[-1,0,0.5],[-2,0,2],[0.25,0,1]]",
           "{\n{-1.f, 0.f, 0.5f},  // top\n{-2, 0, 2},\n{0.25f, 0, 1}\n};",
       }) {
    EXPECT_TRUE(parse_mask(text, "m.txt") == expected) << text;
  }
  EXPECT_TRUE(parse_mask("1,2,1", "m.txt") == (Plane{1, 3, {1, 2, 1}}));
  EXPECT_TRUE(parse_mask("1\n2\n1\n", "m.txt") == (Plane{3, 1, {1, 2, 1}}));
}

TEST(MaskFile, NamesTheLineOfAMistake) {
  const std::map<std::string, std::string> messages = {
      {"# none\n", "m.txt: there are no weights"},
      {"Sobel\n1 2 1\n", "line 1: \"Sobel\" is not a weight"},
      {"1 2 1\n\n1 2\n1 2 1\n", "line 3: this row has 2 weights, but the first has 3"},
      {"1 2\n3 4\n", "line 1: there are 2 weights"},
      {"1,2\n3,4\n5,6\n", "line 1: there are 2 weights"},
      {"1 2 1\n1 2 1\n", "line 2: there are 2 rows"},
      {"1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1", "there are 17 weights"},
      {"1,#REF!,1", "\"#REF!\" is not a weight"},
      {"1,,1", "line 1: weight 2 is empty"},
      {"1 nan 1", "\"nan\" is not a weight"},
      {"1 1/0 1", "\"1/0\" is not a weight"},
      {"1 1e31 1", "too large"},
  };
  for (const auto& each : messages)
    EXPECT_TRUE(says(usage_error_of([&] { parse_mask(each.first, "m.txt"); }), each.second));
}

Showing shown_by(const char* name, const Array& picture, std::map<std::string, std::string> options) {
  return exercise(name).show({picture, "", std::move(options)},
                             [&](const Case& test) { return exercise(name).reference(test).best; });
}

TEST(FilterRun, DrawsTheLengthOfOpenCVsSobelGradient) {
  Random random(6);
  const Array picture = random_array(random, Scalar::kU8, {9, 14}, 0, 256);
  const cv::Mat grey = mat_of(array_of(plane_of(picture)), CV_64F);
  cv::Mat dx;
  cv::Mat dy;
  cv::Sobel(grey, dx, -1, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
  cv::Sobel(grey, dy, -1, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
  const Array edges = shown_by("convolution", picture, {{"--mask", "sobel"}}).picture;
  for (int i = 0; i < grey.rows * grey.cols; ++i)
    EXPECT_NEAR(edges.get(i), std::min(std::hypot(dx.at<double>(i), dy.at<double>(i)) / 2, 255.0), 0.51);
}

TEST(FilterRun, KeepsAFlatColourOfSixteenBits) {
  Array picture(Scalar::kU16, {1, 1, 3});
  for (size_t c = 0; c < 3; ++c) picture.set(c, 257 * 100 * c);
  const ScratchFolder folder;
  write_file(folder.path() / "m.txt", "1 2 1\n2 4 2\n1 2 1\n");
  for (const Showing& showing : {shown_by("convolution", picture, {{"--mask", "sharpen"}}),
                                 shown_by("convolution", picture, {{"--mask", folder.path() / "m.txt"}}),
                                 shown_by("gaussian", picture, {{"--sigma", "50"}, {"--radius", "32"}})}) {
    for (size_t c = 0; c < 3; ++c) EXPECT_EQ(showing.picture.get(c), 100 * c);
  }
}

TEST(FilterRun, RefusesBadOptionsByName) {
  const auto error = [](const char* name, const char* option, const char* value) {
    return usage_error_of([&] { shown_by(name, Array(Scalar::kU8, {1, 1}), {{option, value}}); });
  };
  EXPECT_TRUE(says(error("convolution", "--mask", "sobol"), "prewitt, sobel"));
  EXPECT_TRUE(says(error("gaussian", "--sigma", "0"), "from 0.01 to 1000"));
  EXPECT_TRUE(says(error("gaussian", "--sigma", "11"), "--radius 32"));
  EXPECT_TRUE(says(error("gaussian", "--radius", "2.5"), "whole number"));
}

}  // namespace
}  // namespace lab::filters
