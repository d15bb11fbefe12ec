#include "emulator/ops/texture_filter.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emulator/ops/float_bits.h"
#include "emulator/ops/lanewise.h"

namespace emu {
namespace {

constexpr int kFractionBits = 8;
constexpr S64 kWhole = 1 << kFractionBits;

S64 addressed(AddressMode mode, S64 index, S64 size) {
  if (index >= 0 && index < size) return index;
  const S64 folded = (index % (2 * size) + 2 * size) % (2 * size);
  switch (mode) {
    case AddressMode::kWrap: return folded % size;
    case AddressMode::kMirror: return folded < size ? folded : 2 * size - 1 - folded;
    case AddressMode::kClamp: return index < 0 ? 0 : size - 1;
    default: return kOnBorder;
  }
}

/// The corners' weights are whole 256ths too. The order of the splits and their ties are those of an H100.
std::array<S64, 8> weights_of(const Footprint& footprint) {
  std::array<S64, 8> weights{kWhole};
  for (const unsigned axis : {2, 0, 1}) {
    for (unsigned corner = 0; corner < weights.size() && footprint[axis].share != 0; ++corner) {
      if ((corner >> axis & 1) != 0) continue;
      const S64 half = kWhole / 2 - (axis == 1 && corner % 2 == 0 ? 1 : 0);
      const S64 far = (weights[corner] * footprint[axis].share + half) >> kFractionBits;
      weights[corner | 1U << axis] = far;
      weights[corner] -= far;
    }
  }
  return weights;
}

/// The texture unit rounds ties away from zero.
double without_tie(double value) {
  return std::isnormal(value) ? std::bit_cast<double>(std::bit_cast<U64>(value) | 1) : value;
}

}  // namespace

AxisFootprint texel_at(const Texture& texture, unsigned axis, S64 index) {
  return {{addressed(AddressMode::kBorder, index, texture.size[axis]), kOnBorder}, 0};
}

AxisFootprint texels_around(const Texture& texture, unsigned axis, float coordinate, Sampling use) {
  const S64 size = texture.size[axis];
  AddressMode mode = texture.modes[axis];
  if (!texture.normalised_coordinates && mode != AddressMode::kBorder) mode = AddressMode::kClamp;
  double position = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -0x1p30, 0x1p30);
  if (texture.normalised_coordinates) position *= static_cast<double>(size);
  if (use == Sampling::kNearest) return {{addressed(mode, static_cast<S64>(std::floor(position)), size), kOnBorder}, 0};
  // Texel centres are at halves.
  S64 fixed = static_cast<S64>(std::floor(position * kWhole + 0.5)) - kWhole / 2;
  if (mode == AddressMode::kClamp && use == Sampling::kBlend) fixed = std::clamp<S64>(fixed, 0, (size - 1) * kWhole);
  const S64 first = fixed >> kFractionBits;
  return {{addressed(mode, first, size), addressed(mode, first + 1, size)}, fixed & (kWhole - 1)};
}

bool has_weight(const Footprint& footprint, unsigned corner) {
  for (unsigned axis = 0; axis < footprint.size(); ++axis) {
    if ((corner >> axis & 1) != 0 && footprint[axis].share == 0) return false;
  }
  return true;
}

U32 channel_value(const Texture& texture, const uint8_t* texel, unsigned channel) {
  if (channel >= texture.channels) return 0;
  if (texel == nullptr) return std::bit_cast<U32>(texture.border[channel]);
  const ptx::Type type = texture.channel;
  U32 bits = 0;
  if (type.bits == 32) {
    std::memcpy(&bits, texel + channel * sizeof bits, sizeof bits);
    return bits;
  }
  std::memcpy(&bits, texel + size_t{channel} * type.bytes(), type.bytes());
  if (type.is_float()) return static_cast<U32>(float_pattern(float_value(bits, type.bits), 32));
  if (!texture.normalised_values) return static_cast<U32>(as_integer(bits, type));
  return std::bit_cast<U32>(std::max(
      static_cast<float>(as_integer(bits, type)) / static_cast<float>(static_cast<S64>(highest(type))), -1.0F));
}

U32 blended_value(const Texture& texture, const Footprint& footprint, const Corners& corners, unsigned axes,
                  unsigned channel) {
  if (channel >= texture.channels) return 0;
  const std::array<S64, 8> weights = weights_of(footprint);
  double sum = 0;
  for (unsigned corner = 0; corner < 1U << axes; ++corner) {
    if (weights[corner] == 0) continue;
    sum +=
        static_cast<double>(weights[corner]) * std::bit_cast<float>(channel_value(texture, corners[corner], channel));
  }
  sum /= kWhole;
  if (texture.normalised_values) {
    // Integer texels are blended in 16 bits.
    const double steps = texture.channel.is_signed() ? INT16_MAX : UINT16_MAX;
    sum = std::floor(sum * steps + 0.5) / steps;
  }
  return static_cast<U32>(float_pattern(without_tie(sum), 32));
}

}  // namespace emu
