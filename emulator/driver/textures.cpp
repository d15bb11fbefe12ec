// Arrays, and texture and surface objects.
#include <algorithm>
#include <array>

#include "emulator/driver/calls.h"

namespace emu::driver {
namespace {

struct Format {
  CUarray_format name;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr auto kFormats = std::to_array<Format>({{CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
                                                 {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
                                                 {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
                                                 {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
                                                 {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
                                                 {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
                                                 {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
                                                 {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat}});

cudaChannelFormatDesc channels_of(CUarray_format name, unsigned channels) {
  const auto* format = std::ranges::find(kFormats, name, &Format::name);
  if (format == kFormats.end()) cudaEmulatorUnsupported("compressed, planar or packed texture formats");
  const auto bits = [&](unsigned channel) { return channel < channels ? format->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), format->kind};
}

int create_array(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR& wanted) {
  const cudaChannelFormatDesc format = channels_of(wanted.Format, wanted.NumChannels);
  return cudaMalloc3DArray(reinterpret_cast<cudaArray_t*>(array), &format, {wanted.Width, wanted.Height, wanted.Depth},
                           wanted.Flags);
}

cudaResourceDesc resource_of(const CUDA_RESOURCE_DESC& given) {
  cudaResourceDesc resource{static_cast<cudaResourceType>(given.resType)};
  const auto& linear = given.res.linear;
  const auto& pitched = given.res.pitch2D;
  if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    resource.res.linear = {pointer_to(linear.devPtr), channels_of(linear.format, linear.numChannels),
                           linear.sizeInBytes};
  } else if (given.resType == CU_RESOURCE_TYPE_PITCH2D) {
    resource.res.pitch2D = {pointer_to(pitched.devPtr), channels_of(pitched.format, pitched.numChannels), pitched.width,
                            pitched.height, pitched.pitchInBytes};
  } else {
    resource.res.array.array = as_array(given.res.array.hArray);
  }
  return resource;
}

/// The driver reads small integers as floats from 0 to 1, unless it is told otherwise.
cudaTextureDesc settings_of(const CUDA_TEXTURE_DESC& given, const cudaResourceDesc& resource) {
  cudaChannelFormatDesc format =
      resource.resType == cudaResourceTypeLinear ? resource.res.linear.desc : resource.res.pitch2D.desc;
  if (resource.resType == cudaResourceTypeArray) cudaGetChannelDesc(&format, resource.res.array.array);
  const bool is_small_integer = format.f != cudaChannelFormatKindFloat && format.x < 32;
  cudaTextureDesc settings{};
  std::ranges::transform(given.addressMode, settings.addressMode,
                         [](CUaddress_mode mode) { return static_cast<cudaTextureAddressMode>(mode); });
  std::ranges::copy(given.borderColor, settings.borderColor);
  settings.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
  settings.readMode = is_small_integer && (given.flags & CU_TRSF_READ_AS_INTEGER) == 0 ? cudaReadModeNormalizedFloat
                                                                                       : cudaReadModeElementType;
  settings.sRGB = static_cast<int>(given.flags & CU_TRSF_SRGB);
  settings.normalizedCoords = static_cast<int>(given.flags & CU_TRSF_NORMALIZED_COORDINATES);
  return settings;
}

}  // namespace
}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* wanted) {
  return in_context([&] { return wanted != nullptr ? create_array(array, *wanted) : CUDA_ERROR_INVALID_VALUE; });
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* wanted) {
  return in_context([&]() -> int {
    if (wanted == nullptr) return CUDA_ERROR_INVALID_VALUE;
    return create_array(array, {wanted->Width, wanted->Height, 0, wanted->Format, wanted->NumChannels});
  });
}

CUresult cuArrayDestroy(CUarray array) {
  return run(Needs::kInit, [&] { return cudaFreeArray(as_array(array)); });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* given, const CUDA_TEXTURE_DESC* wanted,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  return in_context([&]() -> int {
    if (given == nullptr || wanted == nullptr) return CUDA_ERROR_INVALID_VALUE;
    const cudaResourceDesc resource = resource_of(*given);
    const cudaTextureDesc settings = settings_of(*wanted, resource);
    return cudaCreateTextureObject(texture, &resource, &settings, reinterpret_cast<const cudaResourceViewDesc*>(view));
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* given) {
  return in_context([&]() -> int {
    if (given == nullptr) return CUDA_ERROR_INVALID_VALUE;
    const cudaResourceDesc resource = resource_of(*given);
    return cudaCreateSurfaceObject(surface, &resource);
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return in_context([&] { return cudaDestroyTextureObject(texture); });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  return in_context([&] { return cudaDestroySurfaceObject(surface); });
}

}  // extern "C"
