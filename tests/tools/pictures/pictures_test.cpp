#include <gtest/gtest.h>

#include <array>
#include <opencv2/imgcodecs.hpp>
#include <string>

#include "tools/pictures/dull.h"

namespace {

constexpr std::array kNames = {"still_life.png", "pattern.png"};

cv::Mat load(const std::string& folder, const std::string& name) {
  return cv::imread(folder + "/" + name, cv::IMREAD_UNCHANGED);
}

/// The share of values that differ by enough to see.
double visibly_different(const cv::Mat& first, const cv::Mat& second) {
  cv::Mat difference;
  cv::absdiff(first.reshape(1), second.reshape(1), difference);
  return cv::countNonZero(difference > 24) / static_cast<double>(difference.total());
}

TEST(InputPictures, HaveASizeThatNoBlockDivides) {
  for (const char* name : kNames) {
    const cv::Mat picture = load(COMMITTED, name);
    EXPECT_EQ(picture.size(), cv::Size(557, 313)) << name;
    EXPECT_EQ(picture.type(), CV_8UC3) << name;
  }
}

TEST(InputPictures, ShowAFlip) {
  for (const char* name : kNames) {
    const cv::Mat picture = load(COMMITTED, name);
    for (const int axis : {0, 1, -1}) {
      cv::Mat flipped;
      cv::flip(picture, flipped, axis);
      EXPECT_GT(visibly_different(picture, flipped), 0.2) << name << ", axis " << axis;
    }
  }
}

TEST(InputPictures, ShowSwappedChannels) {
  for (const char* name : kNames) {
    std::array<cv::Mat, 3> channels;
    cv::split(load(COMMITTED, name), channels.data());
    for (size_t c = 0; c < 3; ++c) {
      EXPECT_GT(visibly_different(channels[c], channels[(c + 1) % 3]), 0.1) << name << ", channel " << c;
    }
  }
}

TEST(InputPictures, TheDullOneIsTheStillLifeDulled) {
  const cv::Mat expected = pictures::dulled(load(COMMITTED, "still_life.png"));
  EXPECT_LE(cv::norm(load(COMMITTED, "dull.png"), expected, cv::NORM_INF), 8);  // One step of its camera.
}

// Another compiler rounds differently, and another OpenCV draws letters a little differently.
TEST(RepaintedPictures, LookLikeTheCommittedOnes) {
  for (const char* name : {"still_life.png", "pattern.png", "stripes.png"}) {
    EXPECT_LT(visibly_different(load(COMMITTED, name), load(REPAINTED, name)), 0.005) << name;
  }
}

}  // namespace
