#include "rubrics/shared/window/levels.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lab::window {
namespace {

constexpr double kWhite = 255;

/// Integers are exact. In floats the differences are too, and a product and a quotient, in either order, err by under
/// 0.00004. Taking 256 for 255 moves a level by up to 1.
constexpr double kTolerance = 0.001;

/// On fewer, a cause might fit by chance.
constexpr size_t kFewestPixels = 100;

/// From 0 at the bottom of the window to 1 at its top, and beyond those outside it.
double share(double value, Window window) { return (value - window.low) / (window.high - window.low); }

double clamped(double level) { return std::clamp(level, 0.0, kWhite); }

struct WrongFormula {
  double (*level)(double value, Window window);  ///< Before it is clamped and loses its fraction.
  const char* kind;
  const char* message;
  const char* advice;
};

constexpr auto kWrongFormulas = std::to_array<WrongFormula>({
    {[](double x, Window w) { return kWhite * std::floor(share(x, w)); }, "integer-division",
     "Every value inside the window came out black.",
     "Dividing integers drops the fraction, so (x - low) / (high - low) is 0. Multiply by 255 before you divide."},
    {[](double x, Window w) { return std::floor(kWhite / (w.high - w.low)) * (std::min(x, w.high) - w.low); },
     "integer-division", "The levels are those of a scale, 255 / (high - low), that has lost its fraction.",
     "In integers that scale is 0 for any window wider than 255. Multiply by 255 first, and divide last."},
    {[](double x, Window w) { return kWhite * share(x, w) + 0.5; }, "rounding",
     "Each level is rounded to the nearest whole number.", "The exercise drops the fraction: 99.9 becomes 99."},
    {[](double x, Window w) { return (kWhite + 1) * share(x, w); }, "wrong-formula",
     "The window is stretched over 256 levels, not 255.", "The top of the window is white, and white is 255."},
    {[](double x, Window w) { return kWhite * share(x < 32768 ? x : x - 65536, w); }, "signed-values",
     "Values above 32,767 were read as negative numbers, and came out black.",
     "A short holds -32,768 to 32,767. Keep the values in an unsigned short, or an int."},
    {[](double x, Window w) {
       return std::fmod(kWhite * (std::clamp(x, w.low, w.high) - w.low), 65536) / (w.high - w.low);
     },
     "overflow", "255 (x - low) was cut to 16 bits before the division.",
     "That product can reach 16,711,425. Keep it in an int."},
    {[](double x, Window w) { return kWhite * (std::min(x, w.high) - w.low) / w.high; }, "wrong-formula",
     "The levels are 255 (x - low) / high.", "Divide by the width of the window, which is high - low."},
});

/// The output, seen one word at a time.
struct Words {
  const Evidence& evidence;

  [[nodiscard]] size_t count() const { return evidence.output.shape.cells(); }
  [[nodiscard]] double byte(size_t pixel, size_t place) const {
    return evidence.output.get(kWordBytes * pixel + place);
  }
  [[nodiscard]] bool is_right(size_t pixel, size_t place) const {
    return evidence.expected.accepts(kWordBytes * pixel + place, byte(pixel, place));
  }
  [[nodiscard]] bool is_unwritten(size_t pixel) const {
    for (size_t place = 0; place < kWordBytes; ++place) {
      if (!is_poison(evidence.output, kWordBytes * pixel + place)) return false;
    }
    return true;
  }
  template <typename Test>
  [[nodiscard]] bool all(Test holds) const {
    for (size_t pixel = 0; pixel < count(); ++pixel) {
      if (!holds(pixel)) return false;
    }
    return true;
  }
};

std::string hex_word(const Array& words, size_t pixel) {
  std::string text = "0x";
  for (size_t place = kWordBytes; place-- > 0;)
    text += fmt::format("{:02X}", static_cast<int>(words.get(kWordBytes * pixel + place)));
  return text;
}

/// The level is right in the lowest or the highest byte of every word, so only the other bytes can be to blame.
std::optional<Finding> wrong_packing(const Words& words) {
  const Evidence& evidence = words.evidence;
  const auto level_is_in = [&](size_t place) {
    return words.all(
        [&](size_t pixel) { return evidence.expected.accepts(kWordBytes * pixel, words.byte(pixel, place)); });
  };
  if (!level_is_in(0) && !level_is_in(kAlpha)) return std::nullopt;
  // A grey shows where each byte went better than black or white does.
  size_t shown = words.count();
  for (size_t pixel = 0; pixel < words.count(); ++pixel) {
    if (!evidence.wrong[pixel]) continue;
    shown = pixel;
    const double level = evidence.expected.best.get(kWordBytes * pixel);
    if (level > 0 && level < kWhite) break;
  }
  const bool only_alpha = words.all(
      [&](size_t pixel) { return words.is_right(pixel, 0) && words.is_right(pixel, 1) && words.is_right(pixel, 2); });
  return Finding{"wrong-packing",
                 fmt::format("The levels are right, but not the words: {} should be {}.",
                             hex_word(evidence.output, shown), hex_word(evidence.expected.best, shown)),
                 only_alpha ? "The top byte is alpha. Unless it is 0xFF, the pixel is see-through."
                            : "0xFF goes in the top byte, and the level in each of the other three. A byte is 8 bits."};
}

std::optional<Finding> not_clamped(const Words& words, const Array& values, Window window) {
  size_t inside = 0;
  size_t below = 0;
  size_t above = 0;
  for (size_t pixel = 0; pixel < words.count(); ++pixel) {
    const double value = values.get(pixel);
    const bool is_inside = value >= window.low && value <= window.high;
    inside += is_inside ? 1 : 0;
    if (!words.evidence.wrong[pixel]) continue;
    if (is_inside) return std::nullopt;
    ++(value < window.low ? below : above);
  }
  if (inside < kFewestPixels) return std::nullopt;
  const char* black = "those below it are not black";
  const char* white = "those above it are not white";
  return Finding{"not-clamped",
                 fmt::format("Values inside the window are right, but {}.",
                             below > 0 && above > 0 ? fmt::format("{}, and {}", black, white)
                             : below > 0            ? black
                                                    : white),
                 below > 0 ? "Clamp to the window first. An unsigned x - low is never negative: it wraps round to a "
                             "huge number."
                           : "Clamp to the window first. A level above 255 does not fit in its byte."};
}

}  // namespace

Expected expected_words(const Array& values, Window window) {
  Expected expected(Array(Scalar::kU8, {values.shape.rows, values.shape.cols, kWordBytes}));
  for (size_t pixel = 0; pixel < values.size(); ++pixel) {
    // One rounding, so that a whole number comes out whole.
    const double scaled = kWhite * (values.get(pixel) - window.low);
    const double level = window.high == window.low ? 0 : clamped(scaled / (window.high - window.low));
    for (size_t c = 0; c < kAlpha; ++c) expected.set_floor_within(kWordBytes * pixel + c, level, kTolerance);
    expected.set_floor_within(kWordBytes * pixel + kAlpha, kWhite, 0);
  }
  return expected;
}

CellMask wrong_words(const Case& test, const Expected& expected, const Array& output) {
  CellMask wrong = outside_range(test, expected, output);
  for (size_t pixel = 0; pixel < wrong.size(); ++pixel) {
    const std::byte* word = &output.bytes[kWordBytes * pixel];
    if (word[0] != word[1] || word[0] != word[2]) wrong[pixel] = true;
  }
  return wrong;
}

Array draw_words(const Case& test, const Array& words) {
  Array picture(Scalar::kU8, {test.canvas.rows, test.canvas.cols, 3});
  for (size_t pixel = 0; pixel < picture.shape.cells(); ++pixel)
    std::reverse_copy(&words.bytes[kWordBytes * pixel], &words.bytes[kWordBytes * pixel + kAlpha],
                      &picture.bytes[3 * pixel]);
  return picture;
}

std::optional<Finding> wrong_levels(const Evidence& evidence, const Array& values, Window window) {
  const Words words{evidence};
  const size_t wrong = std::count(evidence.wrong.begin(), evidence.wrong.end(), true);
  if (wrong < kFewestPixels) return std::nullopt;
  if (window.high == window.low) {
    if (words.all([&](size_t pixel) { return words.is_unwritten(pixel); })) return std::nullopt;
    return Finding{"empty-window", "With high equal to low, not every pixel is 0xFF000000.",
                   "That window has no width to divide by, and a GPU divides by zero without complaint. Test for it."};
  }
  for (const WrongFormula& formula : kWrongFormulas) {
    const auto fits = [&](size_t pixel) {
      const double level = clamped(formula.level(values.get(pixel), window));
      const double output = words.byte(pixel, 0);
      return output > level - 1 - kTolerance && output <= level + kTolerance;
    };
    const auto explains = [&](size_t pixel) { return words.is_right(pixel, 0) == !evidence.wrong[pixel]; };
    if (words.all(fits) && words.all(explains)) return Finding{formula.kind, formula.message, formula.advice};
  }
  if (auto finding = not_clamped(words, values, window)) return finding;
  return wrong_packing(words);
}

Array values_of(const Array& picture) {
  const size_t channels = picture.shape.channels;
  Array values(Scalar::kU16, {picture.shape.rows, picture.shape.cols});
  for (size_t pixel = 0; pixel < values.size(); ++pixel) {
    const auto channel = [&](size_t c) { return picture.get(channels * pixel + c); };
    values.set(pixel, channels == 1 ? channel(0) : (299 * channel(0) + 587 * channel(1) + 114 * channel(2)) / 1000);
  }
  return values;
}

Window window_round(const Array& values) {
  Window own{values.get(0), values.get(0)};
  for (size_t i = 0; i < values.size(); ++i)
    own = {std::min(own.low, values.get(i)), std::max(own.high, values.get(i))};
  return own;
}

}  // namespace lab::window
