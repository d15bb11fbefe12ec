#include <fmt/format.h>

#include "rubrics/shared/convolution/convolution.h"
#include "rubrics/shared/filters/reads.h"

namespace lab::filters {
namespace {

/// An answer may also load each weight from global memory, and have a kernel copy the picture into the texture.
std::optional<Finding> reads_a_texture(const emu::Counters& total, const Case& test) {
  const double pixels = test.output().array.shape.cells();
  const double fetches = total.texture_fetches / pixels;
  const double loads = global_loads(total) / pixels;
  if (fetches >= 1 && loads <= fetches + 2) return std::nullopt;
  return Finding{
      "no-texture",
      fmt::format("The output is right, but for each pixel your kernels made {:.1f} texture fetches and {:.1f} "
                  "plain loads from global memory.",
                  fetches, loads),
      "The exercise is to read every pixel through a texture object, with tex2D<float>. The weights are in "
      "c_mask."};
}

/// Linear filtering at whole coordinates, which are the corners of texels, blends the texels that meet there. The
/// texture unit does that out of a trace's sight.
std::optional<Finding> half_texel(const Evidence& evidence) {
  const Plane picture = plane_of(evidence.test.array(0));
  const Plane mask = plane_of(evidence.test.array(2));
  const Plane output = plane_of(evidence.output);
  if (picture.rows < 2 * mask.rows || picture.cols < 2 * mask.cols) return std::nullopt;
  for (const auto& [up, left] : {std::pair(1, 1), {1, 0}, {0, 1}}) {
    const auto blend = [&, up = up, left = left](int row, int col) {
      return (picture.at(row, col) + picture.clamped(row - up, col) + picture.clamped(row, col - left) +
              picture.clamped(row - up, col - left)) /
             4;
    };
    const Plane blended = correlate(make_plane(picture.rows, picture.cols, blend), mask);
    const Plane errors = make_plane(picture.rows - mask.rows, picture.cols - mask.cols,
                                    [&](int row, int col) { return output.at(row, col) - blended.at(row, col); });
    if (!(sum_of(absolute(errors)) < 1e-4 * sum_of(absolute(blended)))) continue;
    return Finding{"half-texel", "The picture is read half a texel off, so that each fetch blends neighbouring pixels.",
                   "Texel i spans the coordinates i to i + 1, and its centre is at i + 0.5f. Fetch there, or use "
                   "cudaFilterModePoint."};
  }
  return std::nullopt;
}

const Registration kConvolutionTexture(convolution_exercise(
    {
        .mistakes = {half_texel},
        .rules = {reads_a_texture},
    },
    "emboss"));

}  // namespace
}  // namespace lab::filters
