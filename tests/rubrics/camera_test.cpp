// What `camera` says of the times from a GPU, and what its stream of frames is made of.
#include "rubrics/09_camera/stream.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

std::string remarks_on(std::vector<double> laps) { return exercise_named("camera").remarks({}, {1, std::move(laps)}); }

TEST(Camera, LatencyIsHeldAgainstFortyMilliseconds) {
  const std::string quick = remarks_on({0.003, 0.0001, 0.040, 0.0002, 0.0001});
  EXPECT_TRUE(says(quick, "5 frames, copies included: median 0.200 ms, first 3.000 ms, worst 40.000 ms"));
  EXPECT_TRUE(says(quick, "allows 40 ms for each. The median takes 0.50% of that, and no frame was late."));
  EXPECT_TRUE(says(remarks_on({0.041, 0.01, 0.05}), "2 frames were late"));
  EXPECT_EQ(remarks_on({}), "");
}

TEST(Camera, PansFromEdgeToEdgeWithAWindowForEachFrame) {
  Array ramp(Scalar::kU16, {600, 1000});
  for (size_t i = 0; i < ramp.size(); ++i) ramp.set(i, 30'000 + i % 1000);
  const Case test = camera::case_from_picture({.picture = ramp, .options = {{"--frames", "3"}}});
  ASSERT_TRUE(test.array(0).shape == (Shape{3, 640 * 512}));
  for (size_t frame = 0; frame < 3; ++frame) {
    EXPECT_EQ(camera::window_of(test, frame).low, 30'000 + 200 * frame);
    EXPECT_EQ(camera::window_of(test, frame).high, 30'599 + 200 * frame);
  }
}

}  // namespace
}  // namespace lab
