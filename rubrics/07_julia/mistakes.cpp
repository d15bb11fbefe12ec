// Working out, from wrong counts, which change to the iteration gives them.
#include <algorithm>
#include <array>
#include <utility>

#include "rubrics/07_julia/orbit.h"

namespace lab::julia {
namespace {

/// All that an answer decides for one pixel. As it is first made, it is right.
struct Recipe {
  const View& view;
  size_t row;
  size_t col;
  Point z = view.point(row, col);
  Point c = view.c;
  Point (*step)(Point z, Point c) = [](Point w, Point add) {
    return Point{w.re * w.re - w.im * w.im + add.re, 2 * w.re * w.im + add.im};
  };
  double escaped = kEscaped;
  int most_steps = kMostSteps;
  int miscount = 0;  ///< Added for a point that escapes.

  [[nodiscard]] int count() const {
    Point w = z;
    for (int steps = 0; steps <= most_steps; ++steps, w = step(w, c)) {
      if (w.re * w.re + w.im * w.im > escaped) return std::min(steps + miscount, most_steps);
    }
    return most_steps;
  }
};

struct Change {
  void (*apply)(Recipe&);
  const char* kind;
  const char* message;
  const char* advice;
};

constexpr const char* kCountAdvice = "A point that is first above 1000 after its third step has the count 3.";
constexpr const char* kLimitAdvice = "The loop takes at most 200 steps, and the count is then 200.";
constexpr const char* kEscapeAdvice = "Compare re * re + im * im, with no square root, with 1000.";
constexpr const char* kSquareAdvice = "The square of re + im i is (re * re - im * im) + (2 * re * im) i.";
constexpr const char* kPointAdvice = "Compare your point with the two formulas in julia.h.";

/// With an unsigned row or column, a negative offset wraps round to about 2^32.
void wrap_offsets(Recipe& r) {
  const bool wraps = 2 * r.col + 1 < r.view.cols || 2 * r.row + 1 < r.view.rows;
  if (wraps) r.z = {kEscaped, kEscaped};
}

constexpr auto kChanges = std::to_array<Change>({
    {[](Recipe& r) { r.miscount = -1; }, "off-by-one", "Each point that escapes has a count that is 1 too low.",
     kCountAdvice},
    {[](Recipe& r) { r.miscount = 1; }, "off-by-one", "Each point that escapes has a count that is 1 too high.",
     kCountAdvice},
    {[](Recipe& r) { --r.most_steps; }, "off-by-one", "Points that never escape have the count 199.", kLimitAdvice},
    {[](Recipe& r) { ++r.most_steps; }, "off-by-one", "Points that never escape have the count 201.", kLimitAdvice},
    {[](Recipe& r) { r.escaped = 4; }, "wrong-escape", "These are the counts for escaping at a magnitude of 2.",
     kEscapeAdvice},
    {[](Recipe& r) { r.escaped = kEscaped * kEscaped; }, "wrong-escape",
     "These are the counts for escaping at a magnitude of 1000, not a squared magnitude.", kEscapeAdvice},
    {[](Recipe& r) { r.c = kSpirals; }, "wrong-constant",
     "This is the set of -0.8 + 0.156i, but the grader passed another c.", "Hand the argument c on to your kernel."},
    {[](Recipe& r) {
       r.c = {r.c.im, r.c.re};
     },
     "wrong-constant", "The two parts of c have changed places.", "c.x is the real part, and c.y the imaginary."},
    {[](Recipe& r) { r.c = std::exchange(r.z, {}); }, "wrong-formula",
     "This is the Mandelbrot set: z starts at 0, and the pixel gives c.",
     "In a Julia set the pixel gives the first z, and c is the same everywhere."},
    {[](Recipe& r) {
       r.step = [](Point z, Point c) {
         z.re = z.re * z.re - z.im * z.im + c.re;
         return Point{z.re, 2 * z.re * z.im + c.im};
       };
     },
     "overwritten", "Each step works out the new imaginary part from the new real part.",
     "Both parts must come from the old z. Keep the new real part aside until you have both."},
    {[](Recipe& r) {
       r.step = [](Point z, Point c) { return Point{z.re * z.re + z.im * z.im + c.re, 2 * z.re * z.im + c.im}; };
     },
     "wrong-formula", "The real part of z * z adds im * im, where it should subtract it.", kSquareAdvice},
    {[](Recipe& r) {
       r.step = [](Point z, Point c) { return Point{z.re * z.re - z.im * z.im + c.re, z.re * z.im + c.im}; };
     },
     "wrong-formula", "The imaginary part of z * z lacks its factor of 2.", kSquareAdvice},
    {wrap_offsets, "unsigned-offset",
     "Only the bottom right quarter of the picture is right. The other points start far away.",
     "With an unsigned col, 2 * col + 1 - numCols cannot be negative, and wraps round to four billion. Make row and "
     "col "
     "ints."},
    {[](Recipe& r) { r.z = r.view.point(r.row - 0.5, r.col - 0.5); }, "wrong-point",
     "Each point is the top left corner of its pixel, not the middle.", kPointAdvice},
    {[](Recipe& r) {
       r.z = {r.z.re - r.view.centre.re, r.z.im - r.view.centre.im};
     },
     "wrong-point", "The picture is centred on 0, but the grader passed another centre.", kPointAdvice},
});

/// Up to a few thousand of the marked pixels, evenly spread.
std::vector<size_t> sample(const CellMask& marked) {
  constexpr size_t kEnough = 2000;
  const size_t stride = std::count(marked.begin(), marked.end(), true) / kEnough + 1;
  std::vector<size_t> pixels;
  for (size_t pixel = 0, seen = 0; pixel < marked.size(); ++pixel) {
    if (marked[pixel] && seen++ % stride == 0) pixels.push_back(pixel);
  }
  return pixels;
}

/// Rounding changes a few counts of a wrong iteration too. Another mistake would not match nine in ten exactly.
bool explains(const Change& change, const Evidence& evidence, const std::vector<size_t>& pixels) {
  const View view = view_of(evidence.test);
  size_t misses = 0;
  for (const size_t pixel : pixels) {
    Recipe recipe{view, pixel / view.cols, pixel % view.cols};
    change.apply(recipe);
    if (recipe.count() != evidence.output.get(pixel) && 10 * ++misses > pixels.size()) return false;
  }
  return true;
}

}  // namespace

std::optional<Finding> wrong_orbit(const Evidence& evidence) {
  constexpr size_t kBeyondChance = 12;
  const std::vector<size_t> wrong = sample(evidence.wrong);
  if (wrong.size() < kBeyondChance) return std::nullopt;
  const std::vector<size_t> all = sample(CellMask(evidence.wrong.size(), true));
  for (const Change& change : kChanges) {
    if (explains(change, evidence, wrong) && explains(change, evidence, all))
      return Finding{change.kind, change.message, change.advice};
  }
  return std::nullopt;
}

}  // namespace lab::julia
