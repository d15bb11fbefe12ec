#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "grader/exercise/floats.h"
#include "grader/exercise/limits.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"
#include "problem_sets/08_ragged/ragged.h"
#include "rubrics/08_ragged/table.h"

namespace lab::ragged {
namespace {

using Lengths = std::vector<size_t>;

constexpr size_t kFixedLength = std::size(FixedRow{}.values);

size_t length_of(const Case& test, size_t row) { return static_cast<size_t>(test.array(kLengths).get(row)); }

/// Each row is the start of its line of `table`.
constexpr size_t kMostRows = 65'535;
constexpr size_t kMostValues = size_t{1} << 22;

Case make_case(std::string name, std::string_view group, double part, Array table, const Lengths& lengths) {
  const Shape shape = table.shape;
  Array list(Scalar::kI32, {1, shape.rows});
  for (size_t row = 0; row < shape.rows; ++row) {
    list.set(row, lengths[row]);
    for (size_t col = lengths[row]; col < shape.cols; ++col) table.set(row * shape.cols + col, 0);
  }
  const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.end());
  const std::string from = *shortest == *longest ? "" : grouped(*shortest) + " to ";
  return {std::move(name), group,
          fmt::format("part {}, {} of {}{}", part, counted(shape.rows, "row"), from, counted(*longest, "value")),
          Job{{{"h_in", Role::kInput, Memory::kHost, std::move(table)},
               output_buffer("h_out", Memory::kHost, Scalar::kF32, shape),
               {"the lengths", Role::kSpareInput, Memory::kHost, std::move(list)}},
              {part}}};
}

std::vector<Case> cases(Random& random) {
  const auto drawn = [&](size_t rows, size_t shortest, size_t longest) {
    Lengths lengths(rows);
    for (size_t& length : lengths) length = random.between(shortest, longest);
    lengths.back() = longest;
    return lengths;
  };
  std::vector<Case> all;
  const auto add = [&](std::string name, std::string_view group, double part, const Lengths& lengths) {
    const Shape shape{lengths.size(), *std::max_element(lengths.begin(), lengths.end())};
    all.push_back(make_case(std::move(name), group, part, random_array(random, Scalar::kF32, shape, 1, 100), lengths));
  };

  add("fixed-few", group::kUneven, kFixedPart, {2, 1, 3});
  add("fixed-many", group::kUneven, kFixedPart, drawn(random.prime_from(260, 290), 0, kFixedLength));
  // The largest wrong case is the one that is explained, and a mistake in part 1 should come first.
  add("fixed-large", group::kLarge, kFixedPart, drawn(random.prime_from(8300, 8400), 0, kFixedLength));

  add("one", group::kUneven, kRaggedPart, {11});
  add("few", group::kUneven, kRaggedPart, {3, 5, 1, 4});
  add("even", group::kEven, kRaggedPart, Lengths(32, 64));
  add("many", group::kUneven, kRaggedPart, drawn(random.prime_from(1025, 1100), 0, 5));
  add("long", group::kUneven, kRaggedPart, {random.prime_from(1025, 1500), 7, random.prime_from(2100, 2500), 301});
  add("large", group::kLarge, kRaggedPart, drawn(random.prime_from(401, 425), 500, 1200));

  // Empty rows first, last and between; values whose doubles reach both ends of the normal floats.
  const Array values = with_both_signs({0, 0.5, 1.2e-38, 1.7e38});
  Array table(Scalar::kF32, {5, values.size()});
  for (size_t i = 0; i < table.size(); ++i) table.set(i, values.get(i % values.size()));
  all.push_back(make_case("extremes", group::kExtremes, kRaggedPart, table, {0, values.size(), 0, 4, 0}));

  // The rows between the first and the last few are empty.
  constexpr Shape kFew{8, kFixedLength};
  for (const double part : {kFixedPart, kRaggedPart}) {
    add("", {}, part, drawn(kFew.rows, 1, kFew.cols));
    all.back() = enlarged(all.back(), fmt::format("limit-rows-{}", part), kFew, {kMostRows, kFew.cols}, "value");
    all.back().job.buffers[kLengths].enlarged = {1, kMostRows};
    all.back().description = fmt::format("part {}, {}", part, counted(kMostRows, "row"));
  }
  add("", {}, kRaggedPart, {kFixedLength});
  all.back() = enlarged(all.back(), "limit-length", {1, kFixedLength}, {1, kMostValues}, "value");
  all.back().job.buffers[kLengths].array.set(0, kMostValues);
  all.back().description = "part 2, one row of " + all.back().description;
  return all;
}

/// A print that is a stop too dark, with its right side torn off. A pixel is three values.
Case case_from_picture(const PictureInput& input) {
  const Array picture = shrunk_to(to_8_bit(input.picture, 3), kMaxFloatPixels / 4);
  const size_t rows = picture.shape.rows;
  const size_t cols = picture.shape.cols;
  Random random(8);
  Lengths lengths(rows);
  double drift = 0;
  double fibres = 0;
  for (size_t row = 0; row < rows; ++row) {
    drift = 0.97 * drift + random.real(-0.008, 0.008);
    fibres = 0.5 * fibres + random.real(-0.004, 0.004);
    const double kept = std::clamp(0.95 - 0.3 * row / rows + drift + fibres, 0.62, 1.0);
    lengths[row] = 3 * std::max<size_t>(1, static_cast<size_t>(kept * cols));
  }
  Case test = make_case("", group::kLarge, kRaggedPart, as_floats(picture, {rows, 3 * cols}, 0.5), lengths);
  test.canvas = {rows, cols};
  return test;
}

Array draw_on_paper(const Case& test, const Array& array) {
  constexpr double kPaper = 240;
  Array picture = draw_values(test, array);
  for (size_t i = 0; i < picture.size(); ++i) {
    if (i % array.shape.cols >= length_of(test, i / array.shape.cols)) picture.set(i, kPaper);
  }
  return picture;
}

/// One value of one row.
struct Place {
  size_t row;
  size_t index;
  size_t length;  ///< Of that row.
  size_t cell;    ///< In the tables.

  [[nodiscard]] std::string text() const { return fmt::format("h_out[{}].values[{}]", row, index); }
};

template <typename Test>
std::optional<Place> first_where(const Evidence& evidence, Test holds) {
  const Shape& shape = evidence.output.shape;
  for (size_t row = 0; row < shape.rows; ++row) {
    const size_t length = length_of(evidence.test, row);
    for (size_t index = 0; index < length; ++index) {
      if (const Place place{row, index, length, row * shape.cols + index}; holds(place)) return place;
    }
  }
  return std::nullopt;
}

template <typename Test>
bool everywhere(const Evidence& evidence, Test holds) {
  return !first_where(evidence, std::not_fn(holds));
}

std::optional<Finding> repointed(const Evidence& evidence) {
  const auto is_all = [&](float mark) {
    return everywhere(evidence, [&](const Place& at) { return evidence.output.get(at.cell) == mark; });
  };
  if (is_all(kOutputRepointed)) {
    return Finding{"shallow-copy", "The pointers in h_out were overwritten, so its rows no longer lead to its arrays.",
                   "Copying structs into h_out is a shallow copy: it brings the pointers, and not the values. Copy "
                   "each row's values to where h_out[r].values already points."};
  }
  if (!is_all(kInputRepointed)) return std::nullopt;
  return Finding{"input-changed", "The pointers in h_in were overwritten, so the caller has lost its arrays.",
                 "Put the device's pointers into structs of your own."};
}

/// Every wrong value is still poison.
std::optional<Finding> not_brought_back(const Evidence& evidence) {
  const auto is_blank = [&](const Place& at) { return is_poison(evidence.output, at.cell); };
  if (!everywhere(evidence, [&](const Place& at) { return evidence.wrong[at.cell] == is_blank(at); })) return {};
  if (everywhere(evidence, is_blank)) {
    return Finding{"nothing-written", "Nothing was written to the values of h_out.",
                   "The kernel works in device memory. Does a cudaMemcpy bring its results to h_out?"};
  }
  const Place first = *first_where(evidence, is_blank);
  return Finding{"partly-written",
                 fmt::format("Part of h_out was never written, from {} on. That row has {}.", first.text(),
                             counted(first.length, "value")),
                 "Does the copy back take in every row, and all the bytes of each?"};
}

/// cudaMemcpy counts bytes, so passing a row's length moves its first quarter.
std::optional<Finding> counts_values(const Evidence& evidence) {
  constexpr size_t kBeyondChance = 100;
  const auto fits = [&](const Place& at) {
    return at.index == at.length / 4 || evidence.wrong[at.cell] == (at.index > at.length / 4);
  };
  if (evidence.output.shape.cols < kBeyondChance || !everywhere(evidence, fits)) return std::nullopt;
  return Finding{"partly-written", "Exactly the first quarter of each row is right.",
                 "A float has four bytes. Does each cudaMemcpy get a number of bytes, or a number of values?"};
}

/// Every wrong value is still its input: the copies work, and the kernel missed it.
std::optional<Finding> not_doubled(const Evidence& evidence) {
  const auto is_wrong = [&](const Place& at) -> bool { return evidence.wrong[at.cell]; };
  const auto is_input = [&](const Place& at) { return evidence.output.get(at.cell) == in(evidence.test, at.cell); };
  if (!everywhere(evidence, [&](const Place& at) { return !is_wrong(at) || is_input(at); })) return std::nullopt;
  if (everywhere(evidence, is_input)) {
    return Finding{"input-copied", "The values came back as they went: none was doubled.",
                   "Does the kernel see each row's length, and change the row itself and not a local copy of a value? "
                   "Is it the device's values that you copy back?"};
  }
  const Place first = *first_where(evidence, is_wrong);
  const auto fits = [&](auto missed) {
    return everywhere(evidence, [&](const Place& at) { return missed(at) ? is_input(at) : !is_wrong(at); });
  };
  if (fits([&](const Place& at) { return at.index >= first.index; })) {
    return Finding{"long-rows",
                   fmt::format("In each row, only the first {} doubled. Row {} has {}.",
                               first.index == 1 ? "value was" : counted(first.index, "value") + " were", first.row,
                               grouped(first.length)),
                   "The rows differ in length, and may be longer than a block. Does each thread go on until it "
                   "reaches the length of its own row?"};
  }
  if (fits([&](const Place& at) { return at.row >= first.row; })) {
    return Finding{"edge-missing",
                   fmt::format("From row {} on, nothing was doubled. There are {}.", first.row,
                               counted(evidence.output.shape.rows, "row")),
                   "Does the grid reach every row, and did every struct reach the device?"};
  }
  return Finding{"not-doubled",
                 fmt::format("Some values came back as they went. The first is {}, in a row of {}.", first.text(),
                             grouped(first.length)),
                 "Work out which thread should get that value, and follow it through its loop."};
}

/// In place of the causes that fit any exercise, which would count the tables' padding among the values.
std::optional<Finding> differs(const Evidence& evidence) {
  const std::optional<Place> first =
      first_where(evidence, [&](const Place& at) -> bool { return evidence.wrong[at.cell]; });
  if (!first) return std::nullopt;
  const std::string found = is_poison(evidence.output, first->cell)
                                ? "was never written"
                                : fmt::format("is {}", static_cast<float>(evidence.output.get(first->cell)));
  return Finding{
      "differs",
      fmt::format("The first wrong value is {}, in a row of {}. It {}, and should be {}.", first->text(),
                  grouped(first->length), found, static_cast<float>(evidence.expected.best.get(first->cell))),
      "Follow that value to the device, through the kernel, and back."};
}

const Registration kRagged({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = within_relative([](const Case& test, size_t i) { return 2 * in(test, i); }, 0),
    .draw = draw_on_paper,
    .mistakes = {repointed, counts_values, not_brought_back, not_doubled, differs},
});

}  // namespace
}  // namespace lab::ragged
