// Cases at the largest sizes that a contract allows. Making, sending and checking 67 million values would take too
// long, so such a case is a small one whose buffers are enlarged with zeros in the student's process (see
// Buffer::enlarged). Its reference is that of the small case, which is right wherever zeros in the middle change
// nothing at the ends.
#pragma once

#include <functional>

#include "grader/exercise/case.h"

namespace lab {

inline constexpr size_t kMostCells = size_t{1} << 26;
inline constexpr size_t kLongestSide = 32'768;

/// An input keeps only its two corners.
void enlarge(Buffer& buffer, Shape shape);

/// For a job whose buffers are enlarged already.
Case limit_case(std::string name, Shape size, std::string_view noun, Job job);

/// Enlarges each buffer that has the rows and columns of `from` to those of `to`, and each that has them the other way
/// round likewise. A buffer with a multiple of the columns keeps that factor. `noun` is what `to` counts.
Case enlarged(Case small, std::string name, Shape from, Shape to, std::string_view noun);

/// The next call of the series. One that differs little from the last shows what an answer wrongly keeps between calls.
void add_to_series(std::vector<Case>& cases, Case next);

/// Makes a small case, in the shape that it is given.
using SmallCase = std::function<Case(Shape)>;

/// The shapes that a limit is enlarged from.
inline constexpr Shape kSmallList{1, 260};
inline constexpr Shape kSmallPicture{8, 64};

/// A call of the series, or a case at the limits.
struct FurtherSize {
  Shape shape;
  std::string limit;  ///< The name of the case. Empty in the series.
  Shape enlarged;
};

/// For a list of up to kMostCells, and for a picture of that many whose sides go up to kLongestSide. The series has the
/// sizes at which a block's edge meets the end of the data in each possible way, and then smaller ones again.
std::vector<FurtherSize> list_series_and_limits();
std::vector<FurtherSize> grid_series_and_limits();

void add_further_cases(std::vector<Case>& cases, const std::vector<FurtherSize>& sizes, std::string_view noun,
                       const SmallCase& make);

}  // namespace lab
