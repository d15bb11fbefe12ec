// The references of invert, window and julia, against values worked out by hand and against fair and unfair methods.
#include <algorithm>
#include <cmath>

#include "rubrics/07_julia/orbit.h"
#include "rubrics/shared/window/levels.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

using Options = std::map<std::string, std::string>;
using Values = std::vector<double>;

Array array_of(Scalar scalar, Shape shape, const Values& values) {
  Array array(scalar, shape);
  for (size_t i = 0; i < values.size(); ++i) array.set(i, values[i]);
  return array;
}

Array drawn_reference(const std::string& name, const Array& picture, const Options& options = {}) {
  const Exercise& exercise = exercise_named(name);
  const Case test = exercise.case_from_picture({.picture = picture, .options = options});
  return exercise.draw(test, exercise.reference(test).best);
}

TEST(Invert, KeepsAPicturesChannelsAndItsAlpha) {
  const auto bytes = [](Shape shape, const Values& values) { return array_of(Scalar::kU8, shape, values); };
  EXPECT_TRUE(drawn_reference("invert", bytes({2, 1, 1}, {0, 200})) == bytes({2, 1, 1}, {255, 55}));
  EXPECT_TRUE(drawn_reference("invert", bytes({1, 1, 3}, {1, 2, 3})) == bytes({1, 1, 3}, {254, 253, 252}));
  EXPECT_TRUE(drawn_reference("invert", bytes({2, 1, 4}, {1, 2, 3, 4, 5, 6, 7, 8})) ==
              bytes({2, 1, 4}, {254, 253, 252, 4, 250, 249, 248, 8}));
}

Values window_levels(const Values& values, const Options& options = {}) {
  const Array picture = drawn_reference("window", array_of(Scalar::kU16, {1, values.size()}, values), options);
  Values levels;
  for (size_t i = 0; i < values.size(); ++i) levels.push_back(picture.get(3 * i));
  return levels;
}

TEST(Window, SpansThePicturesOwnRangeUnlessTold) {
  EXPECT_EQ(window_levels({40000, 40001, 40002, 40004}), (Values{0, 63, 127, 255}));
  EXPECT_EQ(window_levels({0, 100, 150, 200, 65535}, {{"--min", "100"}, {"--max", "200"}}),
            (Values{0, 0, 127, 255, 255}));
  EXPECT_EQ(window_levels({0, 7, 65535}, {{"--min", "7"}, {"--max", "7"}}), (Values{0, 0, 0}));
  EXPECT_TRUE(says(usage_error_of([] { window_levels({5, 9}, {{"--min", "10"}}); }), "values go from 5 to 9"));
}

/// Over windows of many widths, how many values `level` gets wrong. It is given x - low, clamped, and high - low.
size_t wrong_levels(float (*level)(float above, float width)) {
  Random random(1);
  size_t wrong = 0;
  for (int width = 1; width < 65536; width = 3 * width / 2 + 1) {
    const Array values = random_array(random, Scalar::kU16, {1, 500}, 0, width + 1);
    const Expected expected = window::expected_words(values, {0, static_cast<double>(width)});
    for (size_t i = 0; i < values.size(); ++i)
      wrong += expected.accepts(4 * i, std::floor(level(values.get(i), width))) ? 0 : 1;
  }
  return wrong;
}

TEST(Window, AcceptsEveryOrderOfEvaluationAndNoNearMiss) {
  EXPECT_EQ(wrong_levels([](float above, float width) { return 255 * above / width; }), 0U);
  EXPECT_EQ(wrong_levels([](float above, float width) { return above / width * 255; }), 0U);
  EXPECT_EQ(wrong_levels([](float above, float width) { return above * (255 * (1 / width)); }), 0U);
  EXPECT_GT(wrong_levels([](float above, float width) { return 255.1F * above / width; }), 100U);
  EXPECT_GT(wrong_levels([](float above, float width) { return 255 * above / (width + 1); }), 100U);
}

TEST(Window, AWordIsOneGreyEvenWhereTwoLevelsWouldPass) {
  const Expected expected = window::expected_words(array_of(Scalar::kU16, {1, 1}, {100}), {0, 255});
  const auto is_wrong = [&](const Values& word) -> bool {
    return window::wrong_words({}, expected, array_of(Scalar::kU8, {1, 1, 4}, word))[0];
  };
  EXPECT_FALSE(is_wrong({99, 99, 99, 255}));
  EXPECT_TRUE(is_wrong({99, 100, 99, 255}));
}

Case julia_case(const Options& options) { return exercise_named("julia").case_from_picture({.options = options}); }

TEST(Julia, CountsTheStepsToEscape) {
  // The points are -2, 0 and 2, plus i. With c = 0, |z|^2 goes 5, 25, 625, 390625 from the outer two.
  const Case test = julia_case({{"--size", "3x1"}, {"--constant", "0,0"}, {"--centre", "0,1"}, {"--zoom", "0.5"}});
  const Expected expected = julia::expected_steps(test);
  EXPECT_TRUE(expected.best == array_of(Scalar::kU8, {1, 3}, {3, 200, 3}));
  EXPECT_EQ(expected.low.get(0), 3);
  EXPECT_EQ(expected.high.get(0), 3);
  // i lies on the set itself, where one rounding upwards doubles at each step until it escapes.
  EXPECT_NEAR(expected.low.get(1), 22, 2);
}

struct Floats {
  float re;
  float im;
};

Floats plain_step(Floats z, Floats c) { return {z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im}; }

struct Method {
  Floats (*step)(Floats z, Floats c) = plain_step;
  float escaped = 1000;
  int most_steps = 200;
  float nudge = 0;  ///< Added to c.
};

/// Reaches each point from the picture's corner, which rounds more than the contract's formula does.
size_t wrong_counts(const Case& test, const Expected& expected, const Method& method) {
  const julia::View view = julia::view_of(test);
  const Floats c{static_cast<float>(view.c.re) + method.nudge, static_cast<float>(view.c.im)};
  const float pixel = 2 * static_cast<float>(view.scale) / std::max(view.rows, view.cols);
  const Floats corner{static_cast<float>(view.centre.re) - pixel * view.cols / 2,
                      static_cast<float>(view.centre.im) + pixel * view.rows / 2};
  size_t wrong = 0;
  for (size_t i = 0; i < expected.best.size(); ++i) {
    const size_t row = i / view.cols;
    Floats z{corner.re + pixel * (i % view.cols + 0.5F), corner.im - pixel * (row + 0.5F)};
    int steps = 0;
    for (; steps < method.most_steps && z.re * z.re + z.im * z.im <= method.escaped; ++steps) z = method.step(z, c);
    wrong += expected.accepts(i, steps) ? 0 : 1;
  }
  return wrong;
}

TEST(Julia, AcceptsEveryOrderOfEvaluation) {
  const Method fused{[](Floats z, Floats c) {
    return Floats{std::fmaf(z.re, z.re, std::fmaf(-z.im, z.im, c.re)), std::fmaf(2 * z.re, z.im, c.im)};
  }};
  const Method factored{[](Floats z, Floats c) {
    return Floats{(z.re - z.im) * (z.re + z.im) + c.re, c.im + z.re * z.im + z.im * z.re};
  }};
  for (Options options : {Options{}, Options{{"--constant", "-0.4,0.6"}, {"--centre", "0.3,0.2"}, {"--zoom", "1000"}},
                          Options{{"--constant", "0,1"}}, Options{{"--constant", "-2,0"}, {"--zoom", "0.1"}}}) {
    options["--size"] = "151x101";
    const Case test = julia_case(options);
    const Expected expected = julia::expected_steps(test);
    for (const Method& method : {Method{}, fused, factored}) EXPECT_EQ(wrong_counts(test, expected, method), 0U);
  }
}

TEST(Julia, RejectsNearMisses) {
  const Case test = julia_case({{"--size", "151x101"}});
  const Expected expected = julia::expected_steps(test);
  EXPECT_GT(wrong_counts(test, expected, {.escaped = 1024}), 10U);
  EXPECT_GT(wrong_counts(test, expected, {.most_steps = 199}), 10U);
  EXPECT_GT(wrong_counts(test, expected, {.nudge = 1e-5F}), 10U);
}

TEST(Julia, LeavesMostOfTheLessonsPictureOneCount) {
  const Expected expected = julia::expected_steps(julia_case({}));
  double exact = 0;
  for (size_t i = 0; i < expected.best.size(); ++i) exact += expected.low.get(i) == expected.high.get(i) ? 1 : 0;
  EXPECT_NEAR(100 * exact / expected.best.size(), 90, 0.5);
}

TEST(Julia, RemarksSayWhatWasTimed) {
  const Case test = julia_case({{"--size", "5x2"}, {"--constant", "0,0"}, {"--zoom", "10"}});
  const std::string text = exercise_named("julia").remarks(test, {1, {0.002, 0.001}});
  EXPECT_TRUE(says(text, "2,000 steps of a plain float loop"));
  EXPECT_TRUE(says(text, "2.000 ms  your_julia"));
  EXPECT_TRUE(says(text, "3.000 ms  that, and copying"));
}

}  // namespace
}  // namespace lab
