// From exercise 24's mask of dark valleys to the two lung fields. A plain lung shape is fitted to the mask: what lies
// near it is lung, and if it fits badly the picture is no chest radiograph.
#include <algorithm>
#include <climits>

#include "capstone/device_array.h"
#include "capstone/lung_shape.h"
#include "capstone/sample.h"
#include "capstone/stages.h"
#include "capstone/warp.h"
#include "problem_sets/24_lungs/lungs.h"

namespace capstone {
namespace {

// Lungs are large, so they are looked for in a small picture, and all lengths here are in its pixels. Kernels on it
// have a block for each row.
constexpr int kShrink = 4;
constexpr int kCols = kWorkingCols / kShrink;

constexpr int kReach = 40;  // About the width of a lung.
constexpr int kOpening = 1;
constexpr float kDepthShare = 0.7f;  // Of the mean depth in the middle of the picture.
constexpr int kMargin = 3;           // How far a lung may stand out from the fitted shape.
constexpr int kGrowth = 2;           // A lung thins out towards the ribs, so the threshold stops this much short.
constexpr int kSmoothing = 3;

// A chest fills the shape, leaves the ring around it clear, looks much the same in a mirror, and has ribs.
constexpr int kRingOuter = 8;
constexpr float kLeastFit = 0.55f;
constexpr float kLeastSymmetry = 0.3f;
constexpr float kLeastCrests = 0.07f;  // Of the shape's pixels. Real chests have twice as many.

/// Each pixel is the mean of its own square of the working picture and the eight around it.
__global__ void shrink(Plane working, unsigned char* small) {
  const int row = blockIdx.x;
  const int col = threadIdx.x;
  float sum = 0;
  for (int y = (row - 1) * kShrink; y < (row + 2) * kShrink; ++y) {
    const float* line = working.d_pixels + min(max(y, 0), working.rows - 1) * working.cols;
    for (int x = (col - 1) * kShrink; x < (col + 2) * kShrink; ++x) sum += line[min(max(x, 0), working.cols - 1)];
  }
  small[row * kCols + col] = __float2int_rn(255 * __saturatef(sum / (9 * kShrink * kShrink)));
}

/// How far pixels lie below the brightest of their row, on average, where a chest has its lungs. One block.
__global__ void measure_depth(const unsigned char* small, int rows, float* depth) {
  constexpr int kSkipped = 20;
  constexpr int kWidth = kCols - 2 * kSkipped;
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  const unsigned char* line = small + (rows / 8 + threadIdx.x) * kCols + kSkipped;
  int brightest = 0;
  int sum = 0;
  for (int col = 0; col < kWidth; ++col) {
    brightest = max(brightest, line[col]);
    sum += line[col];
  }
  atomicAdd(&total, brightest * kWidth - sum);
  __syncthreads();
  if (threadIdx.x == 0) *depth = static_cast<float>(total) / (kWidth * blockDim.x);
}

/// counts[row][col] is the number of marked pixels before col, so that any run is counted by one subtraction. A warp
/// for each row.
__global__ void count_along_rows(const unsigned char* mask, int* counts) {
  int* line = counts + blockIdx.x * (kCols + 1);
  const unsigned int lanes_before = (1U << threadIdx.x) - 1;
  int count = 0;
  for (int col = threadIdx.x; col < kCols; col += kWarp) {
    const unsigned int marks = __ballot_sync(~0u, mask[blockIdx.x * kCols + col] != 0);
    line[col] = count + __popc(marks & lanes_before);
    count += __popc(marks);
  }
  if (threadIdx.x == 0) line[kCols] = count;
}

/// Every mix of kSteps values for each of a shape's four numbers.
struct Search {
  static constexpr int kSteps = 6;
  static constexpr int kShapes = kSteps * kSteps * kSteps * kSteps;
  LungShape centre;
  LungShape step;

  [[nodiscard]] __host__ __device__ LungShape shape(int index) const {
    const auto offset = [&](int digit) { return index / digit % kSteps - (kSteps - 1) / 2.0f; };
    return {centre.midline + step.midline * offset(1), centre.apex + step.apex * offset(kSteps),
            centre.half_width + step.half_width * offset(kSteps * kSteps),
            centre.height + step.height * offset(kSteps * kSteps * kSteps)};
  }
};

/// A shape gains for each marked pixel in it and loses for each other. `best` is score * kShapes + index. A warp
/// for each shape.
__global__ void score_shapes(const int* counts, int rows, Search search, int* best) {
  const int index = blockIdx.x;
  const LungShape shape = search.shape(index);
  int score = 0;
  for (int row = threadIdx.x; row < rows; row += kWarp) {
    const int* line = counts + row * (kCols + 1);
    const LungRuns runs = runs_in_row(shape, row);
    for (const Run& run : runs.side) {
      const int marked = line[min(max(run.end, 0), kCols)] - line[min(max(run.first, 0), kCols)];
      score += 2 * marked - (run.end - run.first);
    }
  }
  score = warp_sum(score);
  if (threadIdx.x == 0) atomicMax(best, max(score, 0) * Search::kShapes + index);
}

LungShape fit_shape(const unsigned char* d_mask, int rows) {
  const DeviceArray<int> counts(rows * (kCols + 1));
  count_along_rows<<<rows, kWarp>>>(d_mask, counts.get());
  const DeviceArray<int> best(1);
  Search search{{kCols / 2.0f, rows / 6.0f, 46, 85}, {6, rows / 15.0f, 6.5f, 17}};
  for (int round = 0; round < 3; ++round) {
    best.clear();
    score_shapes<<<Search::kShapes, kWarp>>>(counts.get(), rows, search, best.get());
    int winner = 0;
    best.copy_to(&winner);
    // The next round spans one of this round's steps each way.
    constexpr float kFiner = 2.0f / (Search::kSteps - 1);
    const LungShape step = search.step;
    search = {search.shape(winner % Search::kShapes),
              {kFiner * step.midline, kFiner * step.apex, kFiner * step.half_width, kFiner * step.height}};
  }
  return search.centre;
}

/// The distance of each pixel from the shape, as a king moves, up to kRingOuter + 1.
__global__ void measure_distance(LungShape shape, unsigned char* distance) {
  __shared__ LungRuns runs[2 * kRingOuter + 1];
  const int row = blockIdx.x;
  const int col = threadIdx.x;
  if (col <= 2 * kRingOuter) runs[col] = runs_in_row(shape, row + col - kRingOuter);
  __syncthreads();
  int least = kRingOuter + 1;
  for (int i = 0; i <= 2 * kRingOuter; ++i) {
    for (const Run& run : runs[i].side) {
      if (run.first < run.end) least = min(least, max(abs(i - kRingOuter), max(run.first - col, col + 1 - run.end)));
    }
  }
  distance[row * kCols + col] = least;
}

struct Tally {
  enum Zone : unsigned char { kLeft, kRight, kRing, kZones };
  int pixels[kZones];
  int marked[kZones];
  int crests;  ///< Pixels of the shape that are brighter than those a little above and below, as on a rib.
  // Of the upper chest and its mirror image, each less its row's mean.
  float product;
  float squares;

  [[nodiscard]] float share(Zone zone) const { return static_cast<float>(marked[zone]) / std::max(pixels[zone], 1); }
  [[nodiscard]] bool is_chest() const {
    return std::min(share(kLeft), share(kRight)) - share(kRing) >= kLeastFit &&
           2 * product > kLeastSymmetry * squares && crests > kLeastCrests * (pixels[kLeft] + pixels[kRight]);
  }
};

__global__ void tally_zones(const unsigned char* small, const unsigned char* mask, const unsigned char* distance,
                            LungShape shape, Tally* tally) {
  const int i = blockIdx.x * kCols + threadIdx.x;
  if ((distance[i] > 0 && distance[i] < kMargin) || distance[i] > kRingOuter) return;
  const int zone = distance[i] > 0 ? Tally::kRing : threadIdx.x < shape.midline ? Tally::kLeft : Tally::kRight;
  atomicAdd(&tally->pixels[zone], 1);
  if (mask[i] != 0) atomicAdd(&tally->marked[zone], 1);
  if (zone == Tally::kRing || blockIdx.x < 2 || blockIdx.x + 2 >= gridDim.x) return;
  if (small[i] > small[i - 2 * kCols] && small[i] > small[i + 2 * kCols]) atomicAdd(&tally->crests, 1);
}

/// A thread for each row. Only those above the heart count.
__global__ void tally_symmetry(const unsigned char* small, LungShape shape, Tally* tally) {
  const int row = threadIdx.x;
  if (row < shape.apex || row > shape.apex + 0.6f * shape.height) return;
  const int middle = __float2int_rn(shape.midline);
  const int width = min(static_cast<int>(shape.half_width), min(middle, kCols - middle));
  const unsigned char* centre = small + row * kCols + middle;
  int left = 0;
  int right = 0;
  int product = 0;
  int squares = 0;
  for (int out = 0; out < width; ++out) {
    const int a = centre[-1 - out];
    const int b = centre[out];
    left += a;
    right += b;
    product += a * b;
    squares += a * a + b * b;
  }
  atomicAdd(&tally->product, static_cast<float>(product * width - left * right));
  atomicAdd(&tally->squares, static_cast<float>(squares * width - left * left - right * right));
}

/// Keeps the marks near the shape but off the windpipe, and grows them outwards.
__global__ void keep_lungs(const unsigned char* mask, const unsigned char* distance, LungShape shape,
                           unsigned char* kept) {
  const int line = blockIdx.x * kCols;
  const int col = threadIdx.x;
  const int outwards = col < shape.midline ? -1 : 1;
  bool is_lung = false;
  for (int step = 0; step <= kGrowth; ++step) {
    const int from = col - outwards * step;
    const bool off_windpipe = outwards * (from + 0.5f - shape.midline) > 0.1f * shape.half_width;
    is_lung |= off_windpipe && mask[line + from] != 0 && distance[line + from] <= kMargin;
  }
  kept[line + col] = is_lung;
}

/// The share of each pixel's neighbourhood that was kept.
__global__ void smooth(const unsigned char* kept, int rows, float* share) {
  const int row = blockIdx.x;
  const int col = threadIdx.x;
  int count = 0;
  for (int y = max(row - kSmoothing, 0); y <= min(row + kSmoothing, rows - 1); ++y) {
    for (int x = max(col - kSmoothing, 0); x <= min(col + kSmoothing, kCols - 1); ++x) count += kept[y * kCols + x];
  }
  share[row * kCols + col] = static_cast<float>(count) / ((2 * kSmoothing + 1) * (2 * kSmoothing + 1));
}

struct Box {
  int left = INT_MAX;
  int top = INT_MAX;
  int right = 0;
  int bottom = 0;
};

/// Enlarges `share` to the working size, a block for each row, and outlines it at one half.
__global__ void outline(Plane share, unsigned char* lungs, Box* box) {
  const int row = blockIdx.x;
  const int col = threadIdx.x;
  const float value = sample(share, {(col + 0.5f) / kShrink - 0.5f, (row + 0.5f) / kShrink - 0.5f});
  lungs[row * kWorkingCols + col] = value > 0.5f ? 255 : 0;
  if (value <= 0.5f) return;
  atomicMin(&box->left, col);
  atomicMax(&box->right, col);
  atomicMin(&box->top, row);
  atomicMax(&box->bottom, row);
}

__global__ void as_floats(const unsigned char* mask, float* floats) {
  floats[blockIdx.x * kCols + threadIdx.x] = mask[blockIdx.x * kCols + threadIdx.x];
}

void mark_dark_valleys(const unsigned char* d_small, int rows, unsigned char* d_mask) {
  const DeviceArray<float> mean_depth(1);
  measure_depth<<<1, rows / 2>>>(d_small, rows, mean_depth.get());
  float depth = 0;
  mean_depth.copy_to(&depth);
  your_lung_mask(d_small, d_mask, rows, kCols, kReach, static_cast<int>(kDepthShare * depth), kOpening);
}

}  // namespace

Chest find_lungs(const Plane& working, unsigned char* d_lungs) {
  const int rows = working.rows / kShrink;
  const DeviceArray<unsigned char> small(rows * kCols);
  const DeviceArray<unsigned char> mask(rows * kCols);
  const DeviceArray<float> floats(rows * kCols);
  shrink<<<rows, kCols>>>(working, small.get());
  mask.clear();
  mark_dark_valleys(small.get(), rows, mask.get());
  as_floats<<<rows, kCols>>>(mask.get(), floats.get());
  finished(Stage::kLungs);
  show(Stage::kLungs, "Dark valleys, opened", {floats.get(), rows, kCols});

  const LungShape shape = fit_shape(mask.get(), rows);
  const DeviceArray<unsigned char> distance(rows * kCols);
  const DeviceArray<Tally> d_tally(1);
  d_tally.clear();
  measure_distance<<<rows, kCols>>>(shape, distance.get());
  tally_zones<<<rows, kCols>>>(small.get(), mask.get(), distance.get(), shape, d_tally.get());
  tally_symmetry<<<1, rows>>>(small.get(), shape, d_tally.get());
  Tally tally{};
  d_tally.copy_to(&tally);
  if (!tally.is_chest()) {
    checkCudaErrors(cudaMemset(d_lungs, 0, working.rows * working.cols));
    finished(Stage::kLungs);
    return {};
  }

  const DeviceArray<unsigned char> kept(rows * kCols);
  const DeviceArray<Box> d_box(1);
  Box box;
  d_box.copy_from(&box);
  keep_lungs<<<rows, kCols>>>(mask.get(), distance.get(), shape, kept.get());
  smooth<<<rows, kCols>>>(kept.get(), rows, floats.get());
  outline<<<working.rows, kWorkingCols>>>({floats.get(), rows, kCols}, d_lungs, d_box.get());
  d_box.copy_to(&box);
  finished(Stage::kLungs);
  show(Stage::kLungs, "Those that fit a pair of lungs", {floats.get(), rows, kCols});
  if (box.left >= box.right) return {};
  return {true, (box.left + box.right) / 2.0f, static_cast<float>(box.top), static_cast<float>(box.bottom),
          (box.right - box.left) / 2.0f};
}

}  // namespace capstone
