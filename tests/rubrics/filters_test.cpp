// The convolutions and the Gaussian: their references against OpenCV, their tolerances, diagnoses and mask files.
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
std::string cause_in(const char* name, const Case& test, const Plane& plane) {
  const Expected expected = exercise(name).reference(test);
  Array output = test.output().array;
  for (size_t i = 0; i < output.size(); ++i) {
    if (!std::isnan(plane.values[i])) output.set(i, plane.values[i]);
  }
  const CellMask wrong = outside_range(test, expected, output);
  const std::optional<Finding> finding = exercise(name).mistakes.at(0)({test, expected, output, wrong});
  return finding ? finding->kind + ": " + finding->message : "";
}

TEST(Gaussian, NamesWrongWeightsAndPasses) {
  Random random(7);
  Case test = exercise("gaussian").case_from_picture({random_array(random, Scalar::kU8, {31, 37}, 0, 256)});
  test.job.parameters = {1.7, 3};
  const Plane picture = plane_of(test.array(0));
  const Plane weights = gaussian_weights(1.7, 3);
  const auto cause = [&](const Plane& first, const Plane& second) {
    return cause_in("gaussian", test, correlate(correlate(picture, first), second));
  };
  const auto normalised = [&](const auto& weight) {
    const Plane row = make_plane(1, 7, [&](int /*row*/, int col) { return weight(col - 3); });
    return cause(scaled(row, 1 / sum_of(row)), transposed(scaled(row, 1 / sum_of(row))));
  };
  EXPECT_TRUE(says(cause(weights, weights), "Both passes blur along the rows"));
  EXPECT_TRUE(says(cause(bell_curve(1.7, 3), transposed(bell_curve(1.7, 3))), "not-normalised"));
  EXPECT_TRUE(says(normalised([](int i) { return std::exp(-i * i / (2 * 1.7)); }), "divided by 2 * sigma."));
  EXPECT_TRUE(says(normalised([](int i) { return std::exp(-i * i / (1.7 * 1.7)); }), "divided by sigma * sigma."));
  EXPECT_TRUE(says(normalised([](int i) { return std::exp(-(i + 3) * (i + 3) / 5.78); }), "peak at the first"));
  EXPECT_TRUE(says(normalised([](int i) { return i < 3 ? std::exp(-i * i / 5.78) : 0; }), "last weight of each"));
  EXPECT_EQ(normalised([](int i) { return 4.0 - std::abs(i); }), "");
}

class FilterDiagnosis : public testing::Test {
 protected:
  Random random{5};
  Plane picture = plane_of(random_array(random, Scalar::kF32, {53, 71}, 0, 1));
  Plane mask = plane_of(random_array(random, Scalar::kF32, {3, 5}, 0.25, 1));
  Case test = convolution_case("", group::kUneven, picture, mask);
  Plane right = correlate(picture, mask);

  [[nodiscard]] std::string cause(const Plane& plane) const { return cause_in("convolution", test, plane); }

  /// The right output, but for `value` wherever `is_spoilt(row, col)`.
  template <typename Test>
  [[nodiscard]] Plane spoilt(const Test& is_spoilt, double value = 0) const {
    return make_plane(right.rows, right.cols,
                      [&](int row, int col) { return is_spoilt(row, col) ? value : right.at(row, col); });
  }
};

TEST_F(FilterDiagnosis, NamesEachOfOpenCVsBorders) {
  const auto with_border = [&](int border) {
    cv::Mat padded;
    cv::copyMakeBorder(mat_of(test.array(0), CV_64F), padded, 1, 1, 2, 2, border);
    const Plane all = correlate(plane_from(padded), mask);
    return cause(make_plane(picture.rows, picture.cols, [&](int row, int col) { return all.at(row + 1, col + 2); }));
  };
  EXPECT_TRUE(says(with_border(cv::BORDER_CONSTANT), "counts as zero"));
  EXPECT_TRUE(says(with_border(cv::BORDER_WRAP), "wraps round"));
  EXPECT_TRUE(says(with_border(cv::BORDER_REFLECT), "is mirrored."));
  EXPECT_TRUE(says(with_border(cv::BORDER_REFLECT_101), "about its outermost pixel"));
  EXPECT_TRUE(says(cause(spoilt([](int row, int col) { return row == 0 || col == 70; })), "have some: top, right."));
}

TEST_F(FilterDiagnosis, NamesAClampedIndexAndACopiedBorder) {
  const Plane one_list = make_plane(picture.rows, picture.cols, [&](int row, int col) {
    double sum = 0;
    for (int k = 0; k < 15; ++k)
      sum += mask.values[k] * picture.values[std::clamp((row + k / 5 - 1) * 71 + col + k % 5 - 2, 0, 53 * 71 - 1)];
    return sum;
  });
  EXPECT_TRUE(says(cause(one_list), "runs on into the next row"));
  const Plane copied = make_plane(picture.rows, picture.cols, [&](int row, int col) {
    return (row < 1 || row > 51 || col < 2 || col > 68 ? picture : right).at(row, col);
  });
  EXPECT_TRUE(says(cause(copied), "copies of the input"));
}

TEST_F(FilterDiagnosis, NamesAWrongMaskEvenBesideAWrongBorder) {
  const cv::Mat weights = mat_of(test.array(2), CV_64F);
  const auto with_mask = [&](const cv::Mat& other) {
    return cause(filter_2d(mat_of(test.array(0), CV_64F), other, cv::BORDER_CONSTANT));
  };
  cv::Mat flipped;
  cv::flip(weights, flipped, 0);
  EXPECT_TRUE(says(with_mask(flipped), "mask-flipped: The mask is upside down"));
  EXPECT_TRUE(says(with_mask(weights.t()), "mask-transposed"));
  EXPECT_TRUE(says(with_mask(weights / 16), "0.0625 times"));
  EXPECT_TRUE(says(with_mask(weights * 0), "Every pixel is 0"));
  EXPECT_TRUE(says(with_mask(weights(cv::Rect(0, 0, 4, 2))), "last row and last column are left out"));
  const Plane moved =
      make_plane(right.rows, right.cols, [&](int row, int col) { return right.clamped(row + 1, col - 2); });
  EXPECT_TRUE(says(cause(moved), "1 row below and 2 columns to the left of"));
}

TEST_F(FilterDiagnosis, NamesSeamsAlongOneAxisOrOnlyInCorners) {
  EXPECT_TRUE(says(cause(spoilt([](int /*row*/, int col) { return col % 16 == 15; })), "seams every 16 columns:"));
  EXPECT_TRUE(says(cause(spoilt([](int row, int col) { return row % 8 == 0 && col % 32 < 2; })),
                   "every 32 columns and every 8 rows"));
}

TEST_F(FilterDiagnosis, DoesNotGuess) {
  EXPECT_EQ(cause(picture), "");
  EXPECT_EQ(cause(scaled(right, 1 + 5e-6)), "");
  EXPECT_EQ(cause(spoilt([](int row, int col) { return row == 16 && col == 32; })), "");
  EXPECT_EQ(cause(spoilt([](int /*row*/, int col) { return col % 16 == 8; })), "");
  EXPECT_EQ(cause(spoilt([](int /*row*/, int col) { return col % 2 == 1; })), "");
  EXPECT_EQ(cause(spoilt([](int /*row*/, int col) { return col == 70; }, std::nan(""))), "");
}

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
