#include <fmt/format.h>

#include <algorithm>

#include "grader/exercise/limits.h"
#include "rubrics/09_camera/measures.h"
#include "rubrics/09_camera/stream.h"

namespace lab::camera {
namespace {

constexpr double kValues = 65536;

/// The window changes with every frame, and has values on both sides of it.
Stream random_stream(Random& random, size_t frames, size_t pixels) {
  Stream stream{random_array(random, Scalar::kU16, {frames, pixels}, 0, kValues)};
  for (size_t frame = 0; frame < frames; ++frame) {
    const double low = 10'000 + 5'000 * frame + random.between(0, 3'000);
    stream.windows.push_back({low, low + random.between(25'000, 35'000)});
  }
  return stream;
}

/// With every value inside the windows, so that a table of the wrong pixels shows more than black and white.
Stream tiny_stream(Random& random, size_t pixels) {
  Stream stream = random_stream(random, 2, pixels);
  stream.values = random_array(random, Scalar::kU16, stream.values.shape, 19'000, 35'000);
  return stream;
}

/// The widest window, one of a single step, a narrow one and an empty one, on values at and round their ends.
Stream extremes(Random& random) {
  const double middle = random.between(1'000, 60'000);
  Stream stream = random_stream(random, 4, 701);
  stream.windows = {{0, kValues - 1}, {kValues - 2, kValues - 1}, {middle, middle + 7}, {middle, middle}};
  for (size_t frame = 0; frame < stream.windows.size(); ++frame) {
    size_t next = frame * stream.values.shape.cols;
    for (const double end : {stream.windows[frame].low, stream.windows[frame].high}) {
      for (int offset = -150; offset <= 150; ++offset)
        stream.values.set(next++, std::clamp(end + offset, 0.0, kValues - 1));
    }
  }
  return stream;
}

std::vector<Case> cases(Random& random) {
  const auto uneven = [&](size_t frames, size_t least) {
    return random_stream(random, frames, random.prime_from(least, least + least / 4));
  };
  Stream spare = uneven(3, 4'000);
  spare.spare_pixels = random.between(100, 1'000);
  Stream ordinary = uneven(2, 1'000);
  ordinary.memory = FrameMemory::kOrdinary;
  Stream pinned = uneven(2, 2'000);
  pinned.memory = FrameMemory::kPinned;
  std::vector<Case> all = {make_case("one", group::kUneven, tiny_stream(random, 1)),
                           make_case("five", group::kUneven, tiny_stream(random, 5)),
                           make_case("ordinary", group::kUneven, ordinary),
                           make_case("pinned", group::kUneven, pinned),
                           make_case("spare", group::kUneven, spare),
                           make_case("even", group::kEven, random_stream(random, 3, 2048)),
                           make_case("extremes", group::kExtremes, extremes(random)),
                           make_case("large", group::kLarge, uneven(2, 151'000))};
  add_further_cases(all, list_series_and_limits(), "pixel", [&](Shape shape) {
    Stream stream = random_stream(random, 1, shape.cols);
    stream.memory = FrameMemory::kOrdinary;
    return make_case("", {}, stream);
  });
  return all;
}

std::string latency(const Case& /*test*/, const Timing& timing) {
  constexpr double kBudgetMilliseconds = 40;
  std::vector<double> laps = timing.laps;
  if (laps.empty()) return "";
  for (double& lap : laps) lap *= 1000;
  const double first = laps.front();
  std::sort(laps.begin(), laps.end());
  const double median = laps[laps.size() / 2];
  const auto late = laps.end() - std::upper_bound(laps.begin(), laps.end(), kBudgetMilliseconds);
  return fmt::format(
      "  Latency of {} frames, copies included: median {:.3f} ms, first {:.3f} ms, worst {:.3f} ms.\n"
      "  A 25 Hz camera allows {:g} ms for each. The median takes {:.2f}% of that, and {} late.\n",
      laps.size(), median, first, laps.back(), kBudgetMilliseconds, 100 * median / kBudgetMilliseconds,
      late == 0 ? "no frame was" : fmt::format("{} {}", late, late == 1 ? "frame was" : "frames were"));
}

const Registration kCamera({
    .cases = cases,
    .case_from_picture = case_from_picture,
    .reference = reference,
    .compare = window::wrong_words,
    .show = show,
    .remarks = latency,
    .measures = {allocations_per_frame(), copying_without_overlap()},
});

}  // namespace
}  // namespace lab::camera
