#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/exercise/floats.h"

namespace lab::transpose {
namespace {

constexpr std::array<size_t, 4> kTiles = {8, 16, 32, 64};

double transposed(const Case& test, size_t i) {
  const Shape& shape = test.array(0).shape;
  return in(test, i % shape.rows * shape.cols + i / shape.rows);
}

/// Whether the output, read as rows of `width`, holds `value(row, col)` wherever both matrices have whole tiles.
template <typename Value>
bool whole_tiles_hold(const Evidence& evidence, size_t tile, size_t width, Value value) {
  const Shape& shape = evidence.output.shape;
  const size_t side = std::min(shape.rows, shape.cols) / tile * tile;
  for (size_t row = 0; row < side; ++row) {
    for (size_t col = 0; col < side; ++col) {
      if (evidence.output.get(row * width + col) != value(row, col)) return false;
    }
  }
  return side > 0;
}

/// A transpose moves each tile across the diagonal, and turns it over. These do only one of the two.
std::optional<Finding> half_done(const Evidence& evidence) {
  const Shape& shape = evidence.test.array(0).shape;
  const auto at = [&](size_t row, size_t col) { return in(evidence.test, row * shape.cols + col); };
  for (const size_t tile : kTiles) {
    const auto mixed = [&](size_t outer, size_t inner) { return outer / tile * tile + inner % tile; };
    const auto in_place = [&](size_t row, size_t col) { return at(mixed(row, col), mixed(col, row)); };
    const auto unturned = [&](size_t row, size_t col) { return at(mixed(col, row), mixed(row, col)); };
    // One tile is on the diagonal, where staying in place is right.
    if (std::min(shape.rows, shape.cols) >= 2 * tile && (whole_tiles_hold(evidence, tile, shape.rows, in_place) ||
                                                         whole_tiles_hold(evidence, tile, shape.cols, in_place))) {
      return Finding{"tiles-in-place",
                     fmt::format("Each tile of {0} x {0} is transposed, but stays where it was.", tile),
                     "The tile must cross the diagonal too. Which of blockIdx.x and .y gives its row in the output?"};
    }
    if (whole_tiles_hold(evidence, tile, shape.rows, unturned)) {
      return Finding{"tiles-not-turned",
                     fmt::format("Each tile of {0} x {0} goes to the right place, but is not itself transposed.", tile),
                     "Does each thread store the very element that it loaded? The tile goes in by rows, and must come "
                     "out by columns."};
    }
  }
  return std::nullopt;
}

/// The same lines of every tile are wrong, and no others.
std::optional<Finding> seams(const Evidence& evidence) {
  const Shape& shape = evidence.output.shape;
  for (const bool by_row : {true, false}) {
    const auto line_of = [&](size_t cell) { return by_row ? cell / shape.cols : cell % shape.cols; };
    const auto is_wrong = [&](size_t line) { return evidence.wrong[by_row ? line * shape.cols : line]; };
    for (const size_t tile : kTiles) {
      bool repeats = (by_row ? shape.rows : shape.cols) >= 2 * tile;
      for (size_t cell = 0; repeats && cell < shape.cells(); ++cell)
        repeats = evidence.wrong[cell] == is_wrong(line_of(cell) % tile);
      if (!repeats) continue;

      std::vector<size_t> lines;
      for (size_t line = 0; line < tile; ++line) {
        if (is_wrong(line)) lines.push_back(line);
      }
      if (lines.size() == tile || lines.back() - lines.front() + 1 != lines.size()) break;
      const char* noun = by_row ? "row" : "column";
      const std::string which = lines.size() == 1 ? fmt::format("{} {} is", noun, lines.front())
                                                  : fmt::format("{}s {} to {} are", noun, lines.front(), lines.back());
      return Finding{"seams", fmt::format("In every {} {}s of d_out, {} wrong. The rest is right.", tile, noun, which),
                     "Is each element of a tile both loaded and stored? Where a block is smaller than its tile, each "
                     "thread must take several, both times."};
    }
  }
  return std::nullopt;
}

/// What the transpose would be if the input had numCols rows of numRows.
double with_sizes_swapped(const Case& test, size_t i) {
  const Shape& shape = test.array(0).shape;
  return in(test, i % shape.cols * shape.rows + i / shape.cols);
}

/// Bank conflicts alone would be no measure: an answer with no tile has none.
constexpr Measure kSectorsAndConflicts{
    .kind = "bank-conflicts",
    .name = "sectors and bank conflicts per 32 elements",
    .unit = "",
    .value = [](const emu::Counters& c,
                double cells) { return 32.0 * (c.load_sectors + c.store_sectors + c.bank_conflicts) / cells; },
    .blame = [](const emu::Counters& c) { return c.load_sectors + c.store_sectors + c.bank_conflicts; },
    .advice =
        "Bring the sectors down first, with a tile in shared memory. Then look at the tile: which of the 32 banks does "
        "each thread of a warp use, when the warp reads a column?",
};

const Registration kTranspose({
    .mistakes =
        {
            computes(in, "input-copied", "d_out is a copy of d_in, in the same order.",
                     "Rows and columns must change places between the load and the store, exactly once."),
            computes(with_sizes_swapped, "sizes-swapped",
                     "This is the transpose of a matrix with numCols rows and numRows columns.",
                     "A row of d_in is numCols long, and a row of d_out numRows."),
            computes([](const Case& test, size_t i) { return std::trunc(transposed(test, i)); }, "rounding",
                     "Each value is in its place, but has lost its fraction.", "Is the tile made of floats?"),
            half_done,
            seams,
        },
    .measures = {kSectorsAndConflicts},
});

}  // namespace
}  // namespace lab::transpose
