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

/// Linear filtering at whole coordinates, which are the corners of texels, blends the texels that meet there.
Reader blended(int up, int left) {
  return [=](const Plane& picture, int row, int col) {
    return (picture.clamped(row, col) + picture.clamped(row - up, col) + picture.clamped(row, col - left) +
            picture.clamped(row - up, col - left)) /
           4;
  };
}

void add_texture_deviations(Inquiry& inquiry) {
  const auto add = [&](Reader read, const char* kind, const std::string& message, const char* advice) {
    inquiry.suspects.push_back({inquiry.mask, {kind, message, advice}, std::move(read)});
  };
  const auto add_half_texel = [&](int up, int left, const char* direction) {
    add(blended(up, left), "half-texel",
        fmt::format("The picture is read half a texel too far {}, so that each fetch blends neighbouring pixels.",
                    direction),
        "Texel i spans the coordinates i to i + 1, and its centre is at i + 0.5f. Fetch there, or use "
        "cudaFilterModePoint.");
  };
  add_half_texel(1, 1, "up and to the left");
  add_half_texel(1, 0, "up");
  add_half_texel(0, 1, "to the left");
  add([](const Plane& picture, int row, int col) { return picture.clamped(col, row); }, "transposed",
      "The texture is read with its two coordinates swapped.", "tex2D takes x and then y: the column comes first.");
  add([](const Plane& picture, int /*row*/, int /*col*/) { return picture.values.back(); }, "texture-coordinates",
      "Nearly every fetch gives the picture's last pixel.",
      "With normalizedCoords set, the whole texture spans the coordinates 0 to 1. Set it to 0 to count in texels.");
  inquiry.border_advice =
      "A place outside the picture takes the value of the nearest pixel inside. The texture does that by itself if "
      "addressMode[0] and addressMode[1] are both cudaAddressModeClamp, and the kernel leaves no fetch out.";
}

const Registration kConvolutionTexture(convolution_exercise(
    {
        .rules = {reads_a_texture},
    },
    {.default_mask = "emboss", .add_deviations = add_texture_deviations}));

}  // namespace
}  // namespace lab::filters
