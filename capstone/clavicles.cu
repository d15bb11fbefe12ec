// Finds the clavicles with exercises 20 to 22. Each likely angle gives a straight band, each band starts a snake, and
// the two sides' snakes that lie best on edges and best mirror each other are the bones.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "capstone/device_array.h"
#include "capstone/sample.h"
#include "capstone/shoulder.h"
#include "capstone/stages.h"
#include "capstone/warp.h"
#include "problem_sets/20_clavicle_edges/clavicle_edges.h"
#include "problem_sets/21_radon/radon.h"
#include "problem_sets/22_snake/snake.h"

namespace capstone {
namespace {

using namespace shoulder;

constexpr int kPatchPixels = kRows * kCols;
constexpr int kSnakeFloats = 2 * kPoints;
static_assert(kPoints == kWarp, "describe_snakes gives each point a lane");

/// How many rows thicker a clavicle is at both ends of the patch than its taper alone would make it.
constexpr float kFlare = 3;

/// Where a snake lies over the lung, in the patch's pixels.
struct Pose {
  float row;
  float slope;
  float thickness;
};

/// The mean and the standard deviation of labelled bones, and that of the difference between a patient's two.
constexpr Pose kUsual{(0.22f - kTop) / kPixel, kSlope, 0};
constexpr Pose kSpread{0.09f / kPixel, 0.14f, 0};
constexpr Pose kAsymmetry{0.045f / kPixel, 0.07f, 0.011f / kPixel};

struct Traits {
  float fit;        ///< The mean edge under its points, signed so that 1 is perfect.
  float outer_fit;  ///< The same beyond the lung, where ribs turn down and only a clavicle goes on.
  float bend;       ///< The mean squared difference between neighbours' shifts.
  Pose pose;
};

/// The upper border is the sharper one, so it counts for this much of the fit.
constexpr float kUpperShare = 2.0f / 3;
/// In units of fit.
constexpr float kBendCost = 0.2f;
constexpr float kUnusualCost = 0.005f;
constexpr float kAsymmetryCost = 0.01f;

/// Ribs give a snake some fit too. A pair is taken for bones if its mean reaches either of these.
constexpr float kClearFit = 0.62f;
constexpr float kClearOuterFit = 0.42f;
/// Then one bone vouches for a fainter one, down to this.
constexpr float kLeastFit = 0.4f;

/// From a side's patch to the working picture.
__device__ float2 in_picture(const Chest& chest, int side, float col, float row) {
  const float out = (kInner + col * kPixel) * chest.half_width;
  return {chest.midline + (side == 0 ? -out : out), chest.apex + (kTop + row * kPixel) * chest.half_width};
}

// In the kernels on patches, threadIdx.x is the column, blockIdx.x the row and blockIdx.y the side.
__device__ int patch_index(int row) { return (blockIdx.y * kRows + min(max(row, 0), kRows - 1)) * kCols + threadIdx.x; }

__global__ void cut_patches(Plane working, Chest chest, float* patches) {
  patches[patch_index(blockIdx.x)] = sample(working, in_picture(chest, blockIdx.y, threadIdx.x, blockIdx.x));
}

__global__ void subtract_background(const float* patches, float* details) {
  const int row = blockIdx.x;
  float sum = 0;
  for (int i = -kBackgroundReach; i <= kBackgroundReach; ++i) sum += patches[patch_index(row + i)];
  details[patch_index(row)] = patches[patch_index(row)] - sum / (2 * kBackgroundReach + 1);
}

/// One block of kWarp x kWarp threads for each side. No atomics, so that every run adds in the same order.
__global__ void measure_contrast(const float* details, float* contrasts) {
  constexpr int kPairs = kPatchPixels - 2 * kCols;
  const float* patch = details + blockIdx.x * kPatchPixels;
  float sum = 0;
  for (int i = threadIdx.y * kWarp + threadIdx.x; i < kPairs; i += kWarp * kWarp) {
    sum += fabsf(patch[i + 2 * kCols] - patch[i]);
  }
  __shared__ float sums[kWarp];
  sum = warp_sum(sum);
  if (threadIdx.x == 0) sums[threadIdx.y] = sum;
  __syncthreads();
  sum = warp_sum(sums[threadIdx.x]);
  if (threadIdx.x == 0 && threadIdx.y == 0) contrasts[blockIdx.x] = fmaxf(sum / kPairs, kLeastContrast);
}

__global__ void scale_contrast(const float* details, const float* contrasts, float* patches) {
  const int index = patch_index(blockIdx.x);
  patches[index] = __saturatef(0.5f + details[index] * kContrast / contrasts[blockIdx.y]);
}

// In the kernels on snakes, threadIdx.x is the point, blockIdx.x the candidate and blockIdx.y the side.
__device__ int snake_index() { return blockIdx.y * kCandidates + blockIdx.x; }

__global__ void start_snakes(const int2* bands, float* starts) {
  const float angle = (kSteepest + blockIdx.x) * (3.14159265f / kAngles) - 3.14159265f / 2;
  const float from_centre = threadIdx.x * kSpacing - (kCols - 1) / 2.0f;
  const int2 band = bands[snake_index()];
  const auto ray = [&](int bin) {
    return (kRows - 1) / 2.0f + (bin - (kBins - 1) / 2.0f + from_centre * sinf(angle)) / cosf(angle);
  };
  // Exercise 22 promises starts near the picture. A band in a corner leaves it, and is no bone anyway.
  const auto near = [](float row) { return fminf(fmaxf(row, -kMaxWidth), kRows + kMaxWidth); };
  const float towards_end = from_centre / ((kCols - 1) / 2.0f);
  const float thicker = kFlare * (towards_end * towards_end - 1.0f / 3) - kTaper * from_centre;  // Its mean is 0.
  float* start = starts + snake_index() * kSnakeFloats + threadIdx.x;
  start[0] = near(ray(band.x) - thicker / 2);
  start[kPoints] = near(ray(band.y) + thicker / 2);
}

/// The mean of `value` over the points from `first` to before `end`.
__device__ float mean_over(int first, int end, float value) {
  const int point = threadIdx.x;
  return warp_sum(point >= first && point < end ? value : 0) / (end - first);
}

__global__ void describe_snakes(const float* edges, const float* starts, const float* snakes, Traits* traits) {
  // The points over the lung, in two halves.
  constexpr int kFirst = 2;
  constexpr int kMiddle = 12;
  constexpr int kEnd = 22;
  const Plane patch{edges + blockIdx.y * kPatchPixels, kRows, kCols};
  const int index = snake_index() * kSnakeFloats + threadIdx.x;
  const float col = threadIdx.x * kSpacing;
  const float upper = snakes[index];
  const float lower = snakes[index + kPoints];
  const float fit = blend(-sample(patch, {col, lower}), sample(patch, {col, upper}), kUpperShare);
  const auto bend = [](float shift) {
    const float step = __shfl_down_sync(~0u, shift, 1) - shift;
    return mean_over(0, kPoints - 1, step * step);
  };
  const float inner = mean_over(kFirst, kMiddle, upper + lower) / 2;
  const float outer = mean_over(kMiddle, kEnd, upper + lower) / 2;
  const Traits all{
      mean_over(0, kPoints, fit),
      mean_over(kEnd, kPoints, fit),
      (bend(upper - starts[index]) + bend(lower - starts[index + kPoints])) / 2,
      {(inner + outer) / 2, (outer - inner) / ((kMiddle - kFirst) * kSpacing), mean_over(kFirst, kEnd, lower - upper)}};
  if (threadIdx.x == 0) traits[snake_index()] = all;
}

/// For the page: the edges, dimmed, under the chosen snake in white. A thread for each pixel of both patches.
__global__ void draw_snakes(const float* snakes, int2 chosen, float* edges) {
  const int candidate = blockIdx.y == 0 ? chosen.x : chosen.y;
  const Plane snake{snakes + (blockIdx.y * kCandidates + candidate) * kSnakeFloats, 2, kPoints};
  const float point = static_cast<float>(threadIdx.x) / kSpacing;
  const float away =
      fminf(fabsf(sample(snake, {point, 0}) - blockIdx.x), fabsf(sample(snake, {point, 1}) - blockIdx.x));
  float& pixel = edges[patch_index(blockIdx.x)];
  pixel = blend(4, pixel, fminf(away, 1));
}

/// One block of kBorderPoints x 2 threads for each side.
__global__ void place_bones(const float* snakes, int2 chosen, Chest chest, float2* borders) {
  const int side = blockIdx.x;
  const int candidate = side == 0 ? chosen.x : chosen.y;
  const Plane snake{snakes + (side * kCandidates + candidate) * kSnakeFloats, 2, kPoints};
  const int outwards = side == 0 ? kBorderPoints - 1 - threadIdx.x : threadIdx.x;
  const float point = outwards * (kPoints - 1.0f) / (kBorderPoints - 1);
  const float row = sample(snake, {point, static_cast<float>(threadIdx.y)});
  borders[side * kBonePoints + threadIdx.y * kBorderPoints + threadIdx.x] =
      in_picture(chest, side, point * kSpacing, row);
}

/// About the square of the distance in standard deviations, but growing ever more slowly: patients have long tails.
float deviation(float a, float b, float spread) { return 4 * std::log1p(std::pow((a - b) / spread, 2.0f) / 4); }

float merit(const Traits& snake) {
  const Pose& pose = snake.pose;
  const float unusual =
      deviation(pose.row, kUsual.row, kSpread.row) + deviation(pose.slope, kUsual.slope, kSpread.slope);
  return snake.fit - kBendCost * snake.bend - kUnusualCost * unusual;
}

float asymmetry(const Pose& left, const Pose& right) {
  return deviation(left.row, right.row, kAsymmetry.row) + deviation(left.slope, right.slope, kAsymmetry.slope) +
         deviation(left.thickness, right.thickness, kAsymmetry.thickness);
}

int2 best_pair(const Traits (&traits)[kSides][kCandidates]) {
  float merits[kSides][kCandidates];
  for (int side = 0; side < kSides; ++side) std::transform(traits[side], std::end(traits[side]), merits[side], merit);
  int2 best{0, 0};
  float most = -INFINITY;
  for (int left = 0; left < kCandidates; ++left) {
    for (int right = 0; right < kCandidates; ++right) {
      const float both = merits[0][left] + merits[1][right];
      if (both <= most) continue;  // Asymmetry can only cost, and its logarithms are slow.
      const float pair = both - kAsymmetryCost * asymmetry(traits[0][left].pose, traits[1][right].pose);
      if (pair > most) {
        most = pair;
        best = {left, right};
      }
    }
  }
  return best;
}

void find_edges(const Plane& working, const Chest& chest, float* d_edges) {
  const DeviceArray<float> patches(kSides * kPatchPixels);
  const DeviceArray<float> details(kSides * kPatchPixels);
  const DeviceArray<float> contrasts(kSides);
  const dim3 grid(kRows, kSides);
  cut_patches<<<grid, kCols>>>(working, chest, patches.get());
  subtract_background<<<grid, kCols>>>(patches.get(), details.get());
  measure_contrast<<<kSides, dim3(kWarp, kWarp)>>>(details.get(), contrasts.get());
  scale_contrast<<<grid, kCols>>>(details.get(), contrasts.get(), patches.get());
  for (int side = 0; side < kSides; ++side) {
    const int first = side * kPatchPixels;
    your_clavicle_edges(patches.get() + first, d_edges + first, kRows, kCols, kSlope, kKnee);
  }
  finished(Stage::kEdges);
  show(Stage::kEdges, "The shoulder on the left, mirrored and evened out", {patches.get(), kRows, kCols});
  show(Stage::kEdges, "Its edges", {d_edges, kRows, kCols});
  show(Stage::kEdges, "The shoulder on the right, evened out", {patches.get() + kPatchPixels, kRows, kCols});
  show(Stage::kEdges, "Its edges", {d_edges + kPatchPixels, kRows, kCols});
}

void find_bands(const float* d_edges, int2* d_bands) {
  constexpr int kRays = kAngles * kBins;
  const DeviceArray<float> sinograms(kSides * kRays);
  for (int side = 0; side < kSides; ++side) {
    float* d_sinogram = sinograms.get() + side * kRays;
    your_radon(d_edges + side * kPatchPixels, kRows, kCols, d_sinogram, kAngles, kBins);
    your_best_bands(d_sinogram + kSteepest * kBins, kCandidates, kBins, kMinWidth, kMaxWidth,
                    d_bands + side * kCandidates);
  }
  finished(Stage::kRadon);
  show(Stage::kRadon, "The left sinogram, from -90 degrees at the top to 90", {sinograms.get(), kAngles, kBins});
  show(Stage::kRadon, "The right sinogram", {sinograms.get() + kRays, kAngles, kBins});
}

}  // namespace

Clavicles find_clavicles(const Plane& working, const Chest& chest, float2* d_borders) {
  if (!chest.found) return {};
  const DeviceArray<float> edges(kSides * kPatchPixels);
  const DeviceArray<int2> bands(kSides * kCandidates);
  find_edges(working, chest, edges.get());
  find_bands(edges.get(), bands.get());

  constexpr int kSideFloats = kCandidates * kSnakeFloats;
  const DeviceArray<float> starts(kSides * kSideFloats);
  const DeviceArray<float> snakes(kSides * kSideFloats);
  const DeviceArray<Traits> described(kSides * kCandidates);
  const dim3 grid(kCandidates, kSides);
  start_snakes<<<grid, kPoints>>>(bands.get(), starts.get());
  for (int side = 0; side < kSides; ++side) {
    your_snake(edges.get() + side * kPatchPixels, kRows, kCols, starts.get() + side * kSideFloats,
               snakes.get() + side * kSideFloats, kCandidates, kPoints, kSpacing, kForces, kSteps);
  }
  describe_snakes<<<grid, kPoints>>>(edges.get(), starts.get(), snakes.get(), described.get());
  Traits traits[kSides][kCandidates];
  described.copy_to(traits[0]);

  const int2 chosen = best_pair(traits);
  place_bones<<<kSides, dim3(kBorderPoints, 2)>>>(snakes.get(), chosen, chest, d_borders);
  draw_snakes<<<dim3(kRows, kSides), kCols>>>(snakes.get(), chosen, edges.get());
  finished(Stage::kSnake);
  show(Stage::kSnake, "The best snake on the left", {edges.get(), kRows, kCols});
  show(Stage::kSnake, "The best snake on the right", {edges.get() + kPatchPixels, kRows, kCols});

  const Traits& left = traits[0][chosen.x];
  const Traits& right = traits[1][chosen.y];
  const bool are_bones =
      left.fit + right.fit >= 2 * kClearFit || left.outer_fit + right.outer_fit >= 2 * kClearOuterFit;
  return {{are_bones && left.fit >= kLeastFit, are_bones && right.fit >= kLeastFit}};
}

}  // namespace capstone
