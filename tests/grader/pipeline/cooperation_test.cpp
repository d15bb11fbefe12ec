// The references of reduce, histogram, scan and transpose, and their pictures, against OpenCV and the standard library.
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "grader/exercise/tones.h"
#include "grader/pipeline/grade/answer.h"
#include "grader/support/picture/picture.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

/// Counts are seen as signed, which is all that OpenCV has.
cv::Mat mat_of(Array array) {
  const int depth = array.is_float() ? CV_32F : std::array{CV_8U, CV_16U, CV_32S}.at(size_of(array.scalar) / 2);
  return cv::Mat(static_cast<int>(array.shape.rows), static_cast<int>(array.shape.cols), depth, array.bytes.data())
      .clone();
}

double distance(const cv::Mat& first, const cv::Mat& second) { return cv::norm(first, second, cv::NORM_INF); }

class Cooperation : public testing::Test {
 protected:
  void each_case(const std::string& name, const std::function<void(const Array& input, const Array& best)>& check) {
    const Exercise& exercise = exercise_named(name);
    for (const Case& each : make_cases(test.course(), exercise, 3)) {
      if (each.is_enlarged()) continue;
      SCOPED_TRACE(each.name);
      const Expected expected = exercise.reference(each);
      EXPECT_TRUE(expected.low == expected.best && expected.high == expected.best);
      check(each.array(0), expected.best);
    }
  }

  static Showing shown_by(const std::string& name, const Array& picture) {
    const Exercise& exercise = exercise_named(name);
    return exercise.show({picture, "", {}, &exercise.rubric->signature},
                         [&](const Case& each) { return exercise.reference(each).best; });
  }

  TestCourse test;
  Array dull = load_picture(test.course().pictures() / "dull.png");
};

TEST_F(Cooperation, ReduceIsMinMaxLoc) {
  each_case("reduce", [](const Array& input, const Array& best) {
    const cv::Mat lists = mat_of(input);
    for (int row = 0; row < lists.rows; ++row) {
      double low = 0;
      double high = 0;
      cv::minMaxLoc(lists.row(row), &low, &high);
      EXPECT_EQ(best.get(2 * row), low);
      EXPECT_EQ(best.get(2 * row + 1), high);
    }
  });
}

TEST_F(Cooperation, TheWindowIsNormalizeButForRounding) {
  cv::Mat normalised;
  cv::normalize(mat_of(dull), normalised, 0, 255, cv::NORM_MINMAX, CV_8U);
  EXPECT_LE(distance(mat_of(shown_by("reduce", dull).picture), normalised), 1);
}

TEST_F(Cooperation, HistogramIsCalcHist) {
  each_case("histogram", [](const Array& input, const Array& best) {
    cv::Mat bins;
    cv::calcHist(std::vector{mat_of(input)}, {0}, cv::noArray(), bins, {256}, {0, 256});
    bins.reshape(1, 1).convertTo(bins, CV_32S);
    EXPECT_EQ(distance(mat_of(best), bins), 0);
  });
}

TEST_F(Cooperation, ScanIsExclusiveScan) {
  each_case("scan", [](const Array& input, const Array& best) {
    cv::Mat sums = mat_of(input);
    auto* values = sums.ptr<uint32_t>();
    std::exclusive_scan(values, values + sums.total(), values, uint32_t{0});
    EXPECT_EQ(cv::countNonZero(mat_of(best) != sums), 0);
  });
}

// OpenCV ranks a pixel among those no brighter, and we among those darker. On the negative, the two are the same.
TEST_F(Cooperation, EqualisingIsEqualizeHistOfTheNegative) {
  const Array picture = stretched(dull, Scalar::kU8);
  cv::Mat negative;
  cv::equalizeHist(255 - mat_of(picture), negative);
  EXPECT_EQ(distance(mat_of(shown_by("scan", picture).picture), 255 - negative), 0);
}

TEST_F(Cooperation, TransposeIsTranspose) {
  each_case("transpose",
            [](const Array& input, const Array& best) { EXPECT_EQ(distance(mat_of(best), mat_of(input).t()), 0); });
}

TEST_F(Cooperation, AFlatPictureTurnsBlack) {
  Random random(1);
  const Array flat = random_array(random, Scalar::kU8, {3, 5, 3}, 9, 9);
  for (const char* name : {"reduce", "scan"})
    EXPECT_TRUE(shown_by(name, flat).picture == Array(Scalar::kU8, {3, 5})) << name;
  EXPECT_TRUE(says(shown_by("histogram", flat).text, "15 pixels, and half of them are at level 0"));
}

TEST_F(Cooperation, AnOutputThatWasNeverWrittenIsStillDrawn) {
  for (const char* name : {"reduce", "histogram", "scan"}) {
    const Showing showing = exercise_named(name).show({dull, "", {}, &exercise_named(name).rubric->signature},
                                                      [](const Case& each) { return each.output().array; });
    const Array right = shown_by(name, dull).picture;
    EXPECT_TRUE(showing.picture.shape == right.shape && showing.picture != right) << name;
  }
}

}  // namespace
}  // namespace lab
