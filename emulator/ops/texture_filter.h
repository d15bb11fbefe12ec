// The arithmetic of the texture unit: which texels a coordinate touches, and how they are blended.
#pragma once

#include <array>
#include <cstdint>

#include "emulator/memory/textures.h"

namespace emu {

inline constexpr int64_t kOnBorder = -1;

/// Along one axis: two texels, and the second one's share in 256ths.
struct AxisFootprint {
  std::array<int64_t, 2> texels;
  int64_t share;
};
using Footprint = std::array<AxisFootprint, 3>;

/// The texels at a footprint's corners, with x in the lowest bit of the index. Null stands for the border colour.
using Corners = std::array<const uint8_t*, 8>;

enum class Sampling : uint8_t { kNearest, kBlend, kGather };

/// For tex1Dfetch, which gives zero outside the texture.
AxisFootprint texel_at(const Texture& texture, unsigned axis, int64_t index);
AxisFootprint texels_around(const Texture& texture, unsigned axis, float coordinate, Sampling use);

bool has_weight(const Footprint& footprint, unsigned corner);

/// Both return a register's bits.
uint32_t channel_value(const Texture& texture, const uint8_t* texel, unsigned channel);
uint32_t blended_value(const Texture& texture, const Footprint& footprint, const Corners& corners, unsigned axes,
                       unsigned channel);

}  // namespace emu
