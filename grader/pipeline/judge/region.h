// Where the flagged cells of an output lie, in figures and in words.
#pragma once

#include <string>

#include "grader/exercise/case.h"

namespace lab {

struct Region {
  size_t count = 0;
  size_t first = 0;  ///< Cell indices.
  size_t last = 0;
  size_t top = 0;  ///< The smallest rectangle around the cells, with both ends included.
  size_t bottom = 0;
  size_t left = 0;
  size_t right = 0;
};

Region region_of(const CellMask& cells, const Shape& shape);

/// "index 7" in a list; "row 2, column 5" otherwise.
std::string place_text(size_t cell, const Shape& shape);

/// "indices 0 to 255" in a list; "rows 0 to 15, column 3" otherwise.
std::string bounds_text(const Region& region, const Shape& shape);

/// A cell's values, with as many digits as it takes to see a difference that matters.
std::string cell_text(const Array& array, size_t cell);

}  // namespace lab
