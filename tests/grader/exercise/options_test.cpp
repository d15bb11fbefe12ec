#include "grader/exercise/options.h"

#include "tests/grader/support.h"

namespace lab {
namespace {

PictureInput given(const std::string& text) { return {.options = {{"--it", text}}}; }

TEST(Options, ReadNumbersOrFallBack) {
  EXPECT_EQ(number_option({}, "--it", {0, 9}, 7), 7);
  EXPECT_EQ(number_option(given("+2.5e-1"), "--it", {0, 9}, 7), 0.25);
  EXPECT_EQ(numbers_option(given("-1, 2"), "--it", {-2, 2}, {0, 0}, ','), (std::vector<double>{-1, 2}));
}

TEST(Options, RefuseAnythingElseAndNameTheRange) {
  for (const char* text : {"", "ten", "3px", "1.5", "1,5", "-1", "10", "nan", "inf", "1e999"}) {
    EXPECT_TRUE(says(usage_error_of([&] {
                       number_option(given(text), "--it", {0, 9, true}, 7);
                     }),
                     "--it takes a whole number from 0 to 9"))
        << text;
  }
  for (const char* text : {"4", "4x", "x4", "4x3x2", "4,3", "4x0"}) {
    EXPECT_TRUE(says(usage_error_of([&] {
                       numbers_option(given(text), "--it", {1, 9, true}, {8, 6}, 'x');
                     }),
                     "2 whole numbers from 1 to 9, as in 8x6"))
        << text;
  }
}

}  // namespace
}  // namespace lab
