// Textures and surfaces. Filtered values are printed in full, since the hardware's precision is part of the contract.
#include <surface_indirect_functions.h>

#include <algorithm>
#include <type_traits>

#include "../cases.h"

constexpr int kWidth = 7, kHeight = 5, kDepth = 3, kTexels = kWidth * kHeight * kDepth;
constexpr int kSamples = 48;
constexpr const char* kModeNames[] = {"wrap", "clamp", "mirror", "border"};

enum class Fetch { k1D, k2D, k3D, kLayered1D, kLayered2D };

template <class T>
__global__ void sample(cudaTextureObject_t texture, Fetch fetch, const float3* points, T* out) {
  const float3 p = points[threadIdx.x];
  const int layer = threadIdx.x % (kDepth + 1);  // One too many, which clamps.
  switch (fetch) {
    case Fetch::k1D: out[threadIdx.x] = tex1D<T>(texture, p.x); break;
    case Fetch::k2D: out[threadIdx.x] = tex2D<T>(texture, p.x, p.y); break;
    case Fetch::k3D: out[threadIdx.x] = tex3D<T>(texture, p.x, p.y, p.z); break;
    case Fetch::kLayered1D: out[threadIdx.x] = tex1DLayered<T>(texture, p.x, layer); break;
    case Fetch::kLayered2D: out[threadIdx.x] = tex2DLayered<T>(texture, p.x, p.y, layer); break;
  }
}

// A third of the points lie on texels' edges and centres, a third anywhere inside, and a third up to two sizes away.
float3 point(int i, bool normalised) {
  Random random(i);
  const auto along = [&](int size) {
    const float texels = i % 3 == 0   ? random.below(2 * size + 5) / 2.0f - 1
                         : i % 3 == 1 ? random.between(0, size)
                                      : random.between(-2 * size, 3 * size);
    return normalised ? texels / size : texels;
  };
  return {along(kWidth), along(kHeight), along(kDepth)};
}

template <class T>
T texel(int i) {
  return bit_cast<T>(
      static_cast<std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>>(
          Random(i).bits()));
}
template <>
float texel<float>(int i) {
  return Random(i).between(-100, 100);
}

template <class T>
cudaResourceDesc make_array(cudaExtent extent, unsigned flags = 0, T (*value)(int) = texel<T>) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  T texels[kTexels];
  for (int i = 0; i < kTexels; ++i) texels[i] = value(i);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = {texels, extent.width * sizeof(T), extent.width, std::max<size_t>(extent.height, 1)};
  copy.dstArray = resource.res.array.array;
  copy.extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  return resource;
}

cudaTextureObject_t make_texture(const cudaResourceDesc& resource, int mode = cudaAddressModeClamp, bool linear = false,
                                 bool normalised = false, bool as_fraction = false) {
  cudaTextureDesc description = {};
  for (auto& axis : description.addressMode) axis = static_cast<cudaTextureAddressMode>(mode);
  description.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  description.normalizedCoords = normalised;
  description.readMode = as_fraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  cudaTextureObject_t texture = 0;
  CHECK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}

template <class T>
void print_floats(Buffer<T>& buffer) {
  const auto* values = reinterpret_cast<const float*>(buffer.download());
  for (size_t i = 0; i < buffer.bytes() / sizeof(float); ++i) printf("%s %.9g", i % 12 == 0 ? "\n " : "", values[i]);
  printf("\n");
}

// Wrap and mirror need normalised coordinates; without them the hardware clamps.
template <class Result = float>
void sample_every_mode(const cudaResourceDesc& resource, Fetch fetch, bool linear, bool as_fraction = false) {
  for (const bool normalised : {false, true}) {
    Buffer<float3> points(kSamples, [&](int i) { return point(i, normalised); });
    Buffer<Result> out(kSamples);
    for (int mode = 0; mode < 4; ++mode) {
      const cudaTextureObject_t texture = make_texture(resource, mode, linear, normalised, as_fraction);
      sample<Result><<<1, kSamples>>>(texture, fetch, points, out);
      printf("%s, %s:", kModeNames[mode], normalised ? "normalised" : "in texels");
      if (linear) {
        print_floats(out);
      } else {
        out.print_hash("");
      }
      CHECK(cudaDestroyTextureObject(texture));
    }
  }
  if (resource.resType == cudaResourceTypeArray) CHECK(cudaFreeArray(resource.res.array.array));
}

CASE(point_1d) { sample_every_mode(make_array<float>({kWidth, 0, 0}), Fetch::k1D, false); }
CASE(point_2d) { sample_every_mode(make_array<float>({kWidth, kHeight, 0}), Fetch::k2D, false); }
CASE(point_3d) { sample_every_mode(make_array<float>({kWidth, kHeight, kDepth}), Fetch::k3D, false); }
CASE(linear_1d) { sample_every_mode(make_array<float>({kWidth, 0, 0}), Fetch::k1D, true); }
CASE(linear_2d) { sample_every_mode(make_array<float>({kWidth, kHeight, 0}), Fetch::k2D, true); }
CASE(linear_3d) { sample_every_mode(make_array<float>({kWidth, kHeight, kDepth}), Fetch::k3D, true); }
CASE(linear_bytes) { sample_every_mode(make_array<uint8_t>({kWidth, kHeight, 0}), Fetch::k2D, true, true); }
CASE(linear_shorts) { sample_every_mode(make_array<uint16_t>({kWidth, kHeight, 0}), Fetch::k2D, true, true); }

CASE(layered) {
  sample_every_mode(make_array<float>({kWidth, 0, kDepth}, cudaArrayLayered), Fetch::kLayered1D, false);
  sample_every_mode(make_array<float>({kWidth, kHeight, kDepth}, cudaArrayLayered), Fetch::kLayered2D, false);
}

CASE(integer_texels) {
  sample_every_mode<uchar4>(make_array<uchar4>({kWidth, kHeight, 0}), Fetch::k2D, false);
  sample_every_mode<short2>(make_array<short2>({kWidth, kHeight, 0}), Fetch::k2D, false);
}

CASE(texels_as_fractions) {
  sample_every_mode<float4>(make_array<uchar4>({kWidth, kHeight, 0}), Fetch::k2D, false, true);
  sample_every_mode(make_array<signed char>({kWidth, kHeight, 0}), Fetch::k2D, false, true);
  sample_every_mode(make_array<uint16_t>({kWidth, kHeight, 0}), Fetch::k2D, false, true);
  sample_every_mode(make_array<short>({kWidth, kHeight, 0}), Fetch::k2D, false, true);
}

CASE(pitched) {
  float texels[kTexels];
  for (int i = 0; i < kTexels; ++i) texels[i] = texel<float>(i);
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  auto& rows = resource.res.pitch2D;
  rows = {nullptr, cudaCreateChannelDesc<float>(), kWidth, kHeight, 0};
  const size_t row_bytes = kWidth * sizeof(float);
  CHECK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, row_bytes, kHeight));
  CHECK(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, texels, row_bytes, row_bytes, kHeight, cudaMemcpyHostToDevice));
  sample_every_mode(resource, Fetch::k2D, false);
  CHECK(cudaFree(rows.devPtr));
}

// Only texel 1 is 1, so the results are the filter's weights, here in steps finer than the 1/256 that it resolves.
CASE(filter_weights) {
  const cudaResourceDesc resource = make_array<float>({2, 2, 0}, 0, [](int i) { return i == 1 ? 1.0f : 0.0f; });
  const cudaTextureObject_t texture = make_texture(resource, cudaAddressModeClamp, true);
  Buffer<float> out(96);
  Buffer<float3> along_x(96, [](int i) {
    return float3{i < 48 ? 0.5f + i / 2048.0f : 1.5f - (95 - i) / 2048.0f, 0.5f};
  });
  Buffer<float3> across(96, [](int i) {
    return float3{0.5f + Random(i).below(256) / 256.0f, 0.5f + Random(i + 96).below(256) / 256.0f};
  });
  for (const float3* points : {along_x.get(), across.get()}) {
    sample<float><<<1, 96>>>(texture, Fetch::k2D, points, out);
    printf("weights:");
    print_floats(out);
  }
  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaFreeArray(resource.res.array.array));
}

__global__ void fetch_linear(cudaTextureObject_t texture, float* out) {
  const float2 pair = tex1Dfetch<float2>(texture, static_cast<int>(threadIdx.x) - 2);
  out[threadIdx.x] = pair.x + 100 * pair.y;
}

// Reads beyond either end give zero.
CASE(linear_memory) {
  Buffer<float> texels(20, [](int i) { return i + 1; }), out(14);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<float2>(), texels.bytes()};
  const cudaTextureObject_t texture = make_texture(resource);
  fetch_linear<<<1, 14>>>(texture, out);
  out.print("fetched");
  CHECK(cudaDestroyTextureObject(texture));
}

__global__ void gather_green(cudaTextureObject_t texture, const float3* points, uchar4* out) {
  out[threadIdx.x] = tex2Dgather<uchar4>(texture, points[threadIdx.x].x, points[threadIdx.x].y, 1);
}

CASE(gather) {
  const cudaResourceDesc resource = make_array<uchar4>({kWidth, kHeight, 0}, cudaArrayTextureGather);
  const cudaTextureObject_t texture = make_texture(resource);
  Buffer<float3> points(kSamples, [](int i) { return point(i, false); });
  Buffer<uint8_t> out(4 * kSamples);
  gather_green<<<1, kSamples>>>(texture, points, reinterpret_cast<uchar4*>(out.get()));
  out.print("gathered");
  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaFreeArray(resource.res.array.array));
}

// The block is a texel larger than the picture on every side. A surface's x counts bytes.
__global__ void shift_surface(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  const int x = static_cast<int>(threadIdx.x) - 1, y = static_cast<int>(threadIdx.y) - 1;
  const auto clamped = surf2Dread<uchar4>(from, 4 * (x + 2), y - 1, cudaBoundaryModeClamp);
  const auto zeroed = surf2Dread<uchar4>(from, 4 * (x - 2), y + 1, cudaBoundaryModeZero);
  surf2Dwrite(make_uchar4(clamped.x, clamped.w, zeroed.y, zeroed.z), to, 4 * x, y, cudaBoundaryModeZero);
}

__global__ void negate_surfaces(cudaSurfaceObject_t line, cudaSurfaceObject_t volume, float* out) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  surf3Dwrite(-surf3Dread<float>(volume, 4 * x, y, z), volume, 4 * x, y, z);
  if (y == 0 && z == 0) out[x] = surf1Dread<short>(line, 2 * x);
}

CASE(surfaces) {
  const cudaResourceDesc resources[] = {make_array<uchar4>({kWidth, kHeight, 0}, cudaArraySurfaceLoadStore),
                                        make_array<uchar4>({kWidth, kHeight, 0}, cudaArraySurfaceLoadStore),
                                        make_array<short>({kWidth, 0, 0}, cudaArraySurfaceLoadStore),
                                        make_array<float>({kWidth, kHeight, kDepth}, cudaArraySurfaceLoadStore)};
  cudaSurfaceObject_t surfaces[4];
  for (int i = 0; i < 4; ++i) CHECK(cudaCreateSurfaceObject(surfaces + i, resources + i));
  shift_surface<<<1, dim3(kWidth + 2, kHeight + 2)>>>(surfaces[0], surfaces[1]);
  uchar4 pixels[kHeight][kWidth];
  CHECK(cudaMemcpy2DFromArray(pixels, sizeof pixels[0], resources[1].res.array.array, 0, 0, sizeof pixels[0], kHeight,
                              cudaMemcpyDeviceToHost));
  print_hash("shifted", pixels, sizeof pixels);
  Buffer<float> line(kWidth);
  negate_surfaces<<<1, dim3(kWidth, kHeight, kDepth)>>>(surfaces[2], surfaces[3], line);
  line.print("line");
  for (const cudaSurfaceObject_t surface : surfaces) CHECK(cudaDestroySurfaceObject(surface));
  for (int i = 0; i < 3; ++i) CHECK(cudaFreeArray(resources[i].res.array.array));
  sample_every_mode(resources[3], Fetch::k3D, false);
}

CASE(array_copies) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindUnsigned);
  cudaArray_t array = nullptr;
  CHECK(cudaMallocArray(&array, &format, 8, 4));
  Buffer<uint16_t> in(32, ramp), out(12);
  CHECK(cudaMemcpy2DToArray(array, 0, 0, in, 16, 16, 4, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy2DToArrayAsync(array, 4, 1, in, 16, 4, 2, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy2DFromArray(out, 8, array, 2, 1, 8, 3, cudaMemcpyDeviceToDevice));
  out.print("window");
  cudaChannelFormatDesc found;
  cudaExtent extent;
  unsigned flags;
  CHECK(cudaArrayGetInfo(&found, &extent, &flags, array));
  printf("%d bits, %zu x %zu x %zu\n", found.x, extent.width, extent.height, extent.depth);
  CHECK(cudaFreeArray(array));
}
