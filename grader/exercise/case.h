// One call of an entry point, and the outputs that count as right.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "grader/exercise/job.h"

namespace lab {

/// Partial credit is given by these.
namespace group {
inline constexpr std::string_view kEven = "even";          ///< Sizes that every usual block divides.
inline constexpr std::string_view kUneven = "uneven";      ///< Sizes that none does, a single element among them.
inline constexpr std::string_view kExtremes = "extremes";  ///< The ends of the range of values.
inline constexpr std::string_view kLarge = "large";        ///< The reference picture, and the largest random case.
inline constexpr std::array kAll = {kEven, kUneven, kExtremes, kLarge};
/// The largest sizes of the contract (limits.h). They run only when all else is right, so they earn no partial credit.
inline constexpr std::string_view kLimits = "limits";
/// Calls that follow each other in one process, in the order in which they were made. They earn none either.
inline constexpr std::string_view kSeries = "series";
}  // namespace group

/// The name of the case made from the course's picture. It never changes, so efficiency is counted on it.
inline constexpr std::string_view kReferenceCase = "reference";

/// How a case's arrays fold into pictures.
struct Canvas {
  size_t rows = 0;
  size_t cols = 0;
  size_t zoom = 1;
};

struct Case {
  std::string name;  ///< For --case. Unique in its exercise, and the same for every seed.
  std::string_view group;
  std::string description;  ///< Completes "wrong on ...".
  Job job;
  Canvas canvas;  ///< Only for cases made from a picture.
  Array truth;    ///< Only where the reference needs to know more than the answer is given. It stays in the grader.
  bool is_private = false;  ///< A student learns whether it passed, and nothing else.
  size_t judged = 0;        ///< Which of the outputs is meant by output(), counting from 0.

  [[nodiscard]] const Array& array(size_t buffer) const { return job.buffers.at(buffer).array; }
  [[nodiscard]] size_t outputs() const;
  [[nodiscard]] size_t output_index() const;
  [[nodiscard]] const Buffer& output() const { return job.buffers[output_index()]; }
  [[nodiscard]] bool is_enlarged() const { return group == group::kLimits; }
  /// The cells of its largest buffer.
  [[nodiscard]] size_t size() const;
};

/// An output, filled with poison.
Buffer output_buffer(std::string name, Memory memory, Scalar scalar, Shape shape);

/// The best value of each element, and the range that the exercise's tolerance allows.
struct Expected {
  Array best;
  Array low;
  Array high;

  Expected() = default;
  explicit Expected(const Array& like) : best(like.scalar, like.shape), low(best), high(best) {}

  /// For floats: accept exactly those within `error` of `exact`.
  void set_within(size_t index, double exact, double error);
  /// For whole numbers: accept the floor of any number within `error` of `exact` that the type can hold.
  void set_floor_within(size_t index, double exact, double error);

  /// Never true of NaN.
  [[nodiscard]] bool accepts(size_t index, double value) const {
    return value >= low.get(index) && value <= high.get(index);
  }
};

/// Accepts these values and no others.
inline Expected exactly(const Array& values) {
  Expected expected;
  expected.best = expected.low = expected.high = values;
  return expected;
}

/// One flag for each cell of an output.
using CellMask = std::vector<bool>;

/// The cells that hold a value outside its expected range.
CellMask outside_range(const Case& test, const Expected& expected, const Array& output);

}  // namespace lab
