#include "rubrics/shared/filters/mistakes.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "grader/support/text.h"

namespace lab::filters {
namespace {

/// On fewer, a wrong filter might fit by chance.
constexpr int kFewestPixels = 8;

/// The rows from `top` and the columns from `left`, up to but not including `bottom` and `right`.
struct Box {
  int top = 0;
  int left = 0;
  int bottom = 0;
  int right = 0;

  [[nodiscard]] int pixels() const { return std::max(bottom - top, 0) * std::max(right - left, 0); }
  [[nodiscard]] bool holds(int row, int col) const { return row >= top && row < bottom && col >= left && col < right; }

  template <typename Test>
  [[nodiscard]] bool all(const Test& test) const {
    for (int row = top; row < bottom; ++row) {
      for (int col = left; col < right; ++col) {
        if (!test(row, col)) return false;
      }
    }
    return true;
  }
};

struct Scene {
  const Evidence& evidence;
  const Plane& mask;
  Plane picture = plane_of(evidence.test.array(0));
  Plane output = plane_of(evidence.output);

  [[nodiscard]] Box inset(int rows, int cols) const { return {rows, cols, picture.rows - rows, picture.cols - cols}; }
  [[nodiscard]] Box whole() const { return inset(0, 0); }
  /// Where the mask lies wholly on the picture.
  [[nodiscard]] Box interior() const { return inset(mask.rows / 2, mask.cols / 2); }

  [[nodiscard]] bool is_wrong(int row, int col) const { return evidence.wrong[row * picture.cols + col]; }
  [[nodiscard]] bool is_written(int row, int col) const {
    return !is_poison(evidence.output, row * picture.cols + col);
  }
  [[nodiscard]] bool is_all_written() const {
    return whole().all([&](int row, int col) { return is_written(row, col); });
  }
  [[nodiscard]] bool is_right_in(const Box& box) const {
    return box.all([&](int row, int col) { return !is_wrong(row, col); });
  }

  /// Whether the output, all over `box`, is what that mask and that way of reading give.
  [[nodiscard]] bool fits(const Plane& weights, const Reader& read, const Box& box) const {
    // Loose enough for any way of computing the wrong filter, and far too tight for chance.
    constexpr double kTolerance = 3e-5;
    return box.pixels() >= kFewestPixels && box.all([&](int row, int col) {
      double sum = 0;
      double size = 0;
      for (int i = 0; i < weights.rows; ++i) {
        for (int j = 0; j < weights.cols; ++j) {
          if (weights.at(i, j) == 0) continue;
          const double term = weights.at(i, j) * read(picture, row + i - weights.rows / 2, col + j - weights.cols / 2);
          sum += term;
          size += std::abs(term);
        }
      }
      return std::abs(output.at(row, col) - sum) <= kTolerance * size;
    });
  }
};

// ---- A wrong border

constexpr int kNowhere = -1;

struct BorderMode {
  std::string_view effect;
  int (*index)(int outside, int size);  ///< The row or column that stands in for one outside, or kNowhere.
  std::string_view advice = {};         ///< Where the exercise's own would miss the point.
};

int wrapped(int index, int size) { return (index % size + size) % size; }

constexpr auto kBorderModes = std::to_array<BorderMode>({
    {"counts as zero", [](int /*outside*/, int /*size*/) { return kNowhere; }},
    {"wraps round to the opposite edge", wrapped},
    {"is mirrored", [](int i, int size) { return std::min(wrapped(i, 2 * size), wrapped(-1 - i, 2 * size)); }},
    {"is mirrored about its outermost pixel",
     [](int i, int size) { return size == 1 ? 0 : std::min(wrapped(i, 2 * size - 2), wrapped(-i, 2 * size - 2)); }},
    {"repeats its last row or column, even where the index is negative",
     [](int /*outside*/, int size) { return size - 1; },
     "blockIdx, threadIdx and size_t are unsigned, so with them 0 - 1 is a huge number, and clamps to the far edge. "
     "Work out a neighbour's place in int."},
});

Reader reader_for(const BorderMode& mode, bool rows_too, bool cols_too) {
  return [=](const Plane& picture, int row, int col) {
    const auto place = [&](int index, int size, bool applies) {
      const int nearest = std::clamp(index, 0, size - 1);
      return applies && nearest != index ? mode.index(index, size) : nearest;
    };
    const int y = place(row, picture.rows, rows_too);
    const int x = place(col, picture.cols, cols_too);
    return y == kNowhere || x == kNowhere ? 0 : picture.at(y, x);
  };
}

/// What the answer does in place of clamping. The finding's message is one sentence, and its advice may be empty.
std::optional<Finding> border_mode(const Scene& scene) {
  struct Edges {
    std::string_view name;
    bool rows, cols;
  };
  for (const auto& [name, rows, cols] : {Edges{"its edges", true, true}, Edges{"its top and bottom", true, false},
                                         Edges{"its left and right edges", false, true}}) {
    for (const BorderMode& mode : kBorderModes) {
      if (!scene.fits(scene.mask, reader_for(mode, rows, cols), scene.whole())) continue;
      return Finding{"", fmt::format("Beyond {}, your picture {}.", name, mode.effect), std::string(mode.advice)};
    }
  }
  const Reader as_one_list = [](const Plane& picture, int row, int col) {
    return picture.values[std::clamp(row * picture.cols + col, 0, picture.rows * picture.cols - 1)];
  };
  if (scene.fits(scene.mask, as_one_list, scene.whole()))
    return Finding{"", "Past the end of a row, your mask runs on into the next row."};

  const Box interior = scene.interior();
  const auto is_border = [&](const auto& test) {
    return interior.pixels() >= kFewestPixels &&
           scene.whole().all([&](int row, int col) { return interior.holds(row, col) || test(row, col); });
  };
  if (is_border([&](int row, int col) { return !scene.is_written(row, col); }))
    return Finding{"", "Those pixels were never written, but they need a result too."};
  if (is_border([&](int row, int col) { return scene.output.at(row, col) == scene.picture.at(row, col); }))
    return Finding{"", "Those pixels are copies of the input, but they must be filtered too."};
  return std::nullopt;
}

/// The edges that have a wrong pixel beside them. A corner belongs to two, so it says nothing.
std::vector<std::string> wrong_edges(const Scene& scene) {
  const auto [top, left, bottom, right] = scene.interior();
  std::vector<std::string> edges;
  if (!scene.is_right_in({0, left, top, right})) edges.emplace_back("top");
  if (!scene.is_right_in({bottom, left, scene.picture.rows, right})) edges.emplace_back("bottom");
  if (!scene.is_right_in({top, 0, bottom, left})) edges.emplace_back("left");
  if (!scene.is_right_in({top, right, bottom, scene.picture.cols})) edges.emplace_back("right");
  return edges;
}

std::optional<Finding> wrong_border(const Scene& scene, const std::string& advice) {
  if (!scene.is_right_in(scene.interior())) return std::nullopt;
  std::optional<Finding> finding = border_mode(scene);
  if (!finding) {
    // A strip that was never written is the grid's fault, however narrow.
    if (scene.interior().pixels() < kFewestPixels || !scene.is_all_written()) return std::nullopt;
    const std::vector<std::string> edges = wrong_edges(scene);
    finding = {"",
               edges.empty() ? "They are in the corners." : "The edges that have some: " + joined(edges, ", ") + "."};
  }
  return Finding{"wrong-border",
                 "Only pixels at the border are wrong, where the mask hangs over the edge. " + finding->message,
                 finding->advice.empty() ? advice : finding->advice};
}

// ---- A wrong mask

std::string offset_text(int down, int right) {
  std::vector<std::string> parts;
  if (down != 0) parts.push_back(counted(std::abs(down), "row") + (down > 0 ? " below" : " above"));
  if (right != 0)
    parts.push_back(counted(std::abs(right), "column") + (right > 0 ? " to the right of" : " to the left of"));
  return joined(parts, " and ");
}

/// The radius left out, taken twice, one too large or small, or that of the other axis.
void add_off_centre(const Plane& mask, std::vector<Suspect>& suspects) {
  const auto deviations = [](int radius, int other) { return std::set{0, 1, -1, radius, -radius, radius - other}; };
  for (const int down : deviations(mask.rows / 2, mask.cols / 2)) {
    for (const int right : deviations(mask.cols / 2, mask.rows / 2)) {
      if (down == 0 && right == 0) continue;
      Plane moved{mask.rows + 2 * std::abs(down), mask.cols + 2 * std::abs(right)};
      for (int i = 0; i < mask.rows; ++i) {
        for (int j = 0; j < mask.cols; ++j)
          moved.at(i + std::abs(down) + down, j + std::abs(right) + right) = mask.at(i, j);
      }
      suspects.push_back(
          {std::move(moved),
           {"mask-off-centre",
            fmt::format("The weights are right, but their centre lies {} the pixel that gets the result.",
                        offset_text(down, right)),
            fmt::format(
                "This mask reaches {} up and down from its centre, and {} left and right. Which pixel does your "
                "first weight multiply?",
                counted(mask.rows / 2, "row"), counted(mask.cols / 2, "column"))}});
    }
  }
}

void add_incomplete(const Plane& mask, std::vector<Suspect>& suspects) {
  const auto add = [&](const auto& is_kept, const char* message, const char* advice) {
    suspects.push_back(
        {make_plane(mask.rows, mask.cols, [&](int i, int j) { return is_kept(i, j) ? mask.at(i, j) : 0; }),
         {"weights-missing", message, advice}});
  };
  const int last_row = mask.rows - 1;
  const int last_col = mask.cols - 1;
  const char* loops = "From -radius to radius there are 2 * radius + 1 weights. Does each loop take in both ends?";
  add([](int /*i*/, int /*j*/) { return false; }, "Every pixel is 0, as if every weight were.",
      "Constant memory starts as zeros. Are the weights copied there before the launch, and does the sum use them?");
  add([&](int i, int j) { return i < last_row && j < last_col; }, "The mask's last row and last column are left out.",
      loops);
  add([&](int i, int /*j*/) { return i < last_row; }, "The mask's last row is left out.", loops);
  add([&](int /*i*/, int j) { return j < last_col; }, "The mask's last column is left out.", loops);
  add([&](int i, int j) { return i == last_row && j == last_col; }, "Each pixel holds only the last of its products.",
      "Start the sum once, before the loops, and add to it with +=.");
}

/// The factor comes from the largest right value, where rounding matters least.
void add_scaled(const Scene& scene, const Finding& scaling, std::vector<Suspect>& suspects) {
  const Plane expected = plane_of(scene.evidence.expected.best);
  const Box box = scene.interior().pixels() > 0 ? scene.interior() : scene.whole();
  double largest = 0;
  double factor = 1;
  for (int row = box.top; row < box.bottom; ++row) {
    for (int col = box.left; col < box.right; ++col) {
      if (std::abs(expected.at(row, col)) <= largest) continue;
      largest = std::abs(expected.at(row, col));
      factor = scene.output.at(row, col) / expected.at(row, col);
    }
  }
  if (!std::isfinite(factor)) return;
  suspects.push_back(
      {scaled(scene.mask, factor),
       {scaling.kind, fmt::format("The pixels are {:.5g} times what they should be.", factor), scaling.advice}});
}

std::optional<Finding> wrong_mask(const Scene& scene, Inquiry& inquiry) {
  std::vector<Suspect>& suspects = inquiry.suspects;
  add_incomplete(scene.mask, suspects);
  add_off_centre(scene.mask, suspects);
  add_scaled(scene, inquiry.scaling, suspects);

  // The border is left out where it can be, so that a second mistake there does not hide the first.
  const auto fits = [&](const Plane& mask, const Reader& read) {
    const Box inner =
        scene.inset(std::max(mask.rows, scene.mask.rows) / 2 + 1, std::max(mask.cols, scene.mask.cols) / 2 + 1);
    return scene.fits(mask, read, inner.pixels() >= kFewestPixels ? inner : scene.whole());
  };
  // An output that is nearly right would fit any suspect that is nearly right too.
  if (fits(scene.mask, &Plane::clamped)) return std::nullopt;
  for (const Suspect& suspect : suspects) {
    if (fits(suspect.mask, suspect.read)) return suspect.finding;
  }
  return std::nullopt;
}

// ---- Seams

/// The shortest step along one axis after which the pattern of wrong pixels repeats, or 0. The last tile is often
/// different, and a pixel may be right by chance, so a few may disagree.
int period_of(const Scene& scene, bool downwards) {
  constexpr int kLargestTile = 256;
  constexpr int kAgreeingForEachOther = 20;
  const Box box = scene.interior();
  const int length = downwards ? box.bottom - box.top : box.right - box.left;
  for (int step = 1; step <= std::min(kLargestTile, length / 2); ++step) {
    const int down = downwards ? step : 0;
    const int right = step - down;
    int agreeing = 0;
    int others = 0;
    for (int row = box.top; row + down < box.bottom; ++row) {
      for (int col = box.left; col + right < box.right; ++col) {
        const bool here = scene.is_wrong(row, col);
        const bool there = scene.is_wrong(row + down, col + right);
        agreeing += here && there ? 1 : 0;
        others += here != there ? 1 : 0;
      }
    }
    if (agreeing >= kFewestPixels && agreeing >= kAgreeingForEachOther * others) return step;
  }
  return 0;
}

std::optional<Finding> seams(const Scene& scene) {
  if (!scene.is_all_written()) return std::nullopt;
  const int tile_cols = period_of(scene, false);
  const int tile_rows = tile_cols == 0 ? 0 : period_of(scene, true);
  if (tile_rows == 0 || tile_rows * tile_cols == 1) return std::nullopt;

  // A tile no larger than the mask is all seam, which proves nothing.
  const auto crosses = [](int index, int tile, int side) {
    return tile >= side && (index % tile < side / 2 || index % tile >= tile - side / 2);
  };
  const bool only_at_seams = scene.interior().all([&](int row, int col) {
    return !scene.is_wrong(row, col) || crosses(row, tile_rows, scene.mask.rows) ||
           crosses(col, tile_cols, scene.mask.cols);
  });
  if (!only_at_seams) return std::nullopt;

  std::vector<std::string> steps;
  if (tile_cols > 1) steps.push_back("every " + counted(tile_cols, "column"));
  if (tile_rows > 1) steps.push_back("every " + counted(tile_rows, "row"));
  return Finding{
      "tile-seams",
      fmt::format("There are seams {}: pixels are wrong where the mask reaches out of their block, and right "
                  "in its middle.",
                  joined(steps, " and ")),
      "The halo must hold the neighbouring blocks' pixels, on all four sides and in the corners. Clamp to the "
      "picture, not to the tile."};
}

}  // namespace

std::optional<Finding> diagnose(const Evidence& evidence, Inquiry inquiry) {
  const Scene scene{evidence, inquiry.mask};
  if (scene.fits(scene.mask, &Plane::clamped, scene.whole())) return std::nullopt;  // Only the rounding is wrong.
  if (auto finding = wrong_border(scene, inquiry.border_advice)) return finding;
  if (auto finding = wrong_mask(scene, inquiry)) return finding;
  return seams(scene);
}

}  // namespace lab::filters
