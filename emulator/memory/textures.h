#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "emulator/ptx/syntax.h"

namespace emu {

/// In the order of cudaTextureAddressMode.
enum class AddressMode : uint8_t { kWrap, kClamp, kMirror, kBorder };

/// A texture or surface object: a way of looking at device memory.
struct Texture {
  uint64_t address = 0;
  std::array<int64_t, 3> size{1, 1, 1};  ///< In texels; the last is the depth or the number of layers.
  size_t pitch = 0;
  ptx::Type channel;
  unsigned channels = 1;
  std::array<AddressMode, 3> modes{};
  std::array<float, 4> border{};
  bool filters = false;
  bool normalised_coordinates = false;
  bool normalised_values = false;

  unsigned texel_bytes() const { return channel.bytes() * channels; }
  size_t offset_of(int64_t row, int64_t slice) const { return (slice * size[1] + row) * pitch; }
};

/// By handle.
using Textures = std::map<uint64_t, Texture>;

}  // namespace emu
