// Linear filtering of whole pictures, at many more coordinates than textures.cu prints.
#include <cuda_fp16.h>

#include "../cases.h"

constexpr int kWidth = 557, kHeight = 313, kSamples = 8192;

__global__ void sample(cudaTextureObject_t texture, const float2* points, float4* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = tex2D<float4>(texture, points[i].x, points[i].y);
}

template <class T, class Value>
void resample(const char* label, cudaChannelFormatDesc format, cudaTextureDesc description, Value value) {
  const int channels = format.w == 0 ? 1 : 4;
  const size_t row_bytes = kWidth * channels * sizeof(T);
  Buffer<T> picture(kWidth * kHeight * channels, value);
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  auto& rows = resource.res.pitch2D;
  rows = {nullptr, format, kWidth, kHeight, 0};
  CHECK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, row_bytes, kHeight));
  CHECK(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, picture, row_bytes, row_bytes, kHeight, cudaMemcpyDeviceToDevice));
  description.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  CHECK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));

  const float2 scale = description.normalizedCoords ? float2{1, 1} : float2{kWidth, kHeight};
  Buffer<float2> points(kSamples, [&](int i) {
    Random random(i);
    return float2{random.between(-0.1f, 1.1f) * scale.x, random.between(-0.1f, 1.1f) * scale.y};
  });
  Buffer<float4> out(kSamples);
  sample<<<kSamples / 256, 256>>>(texture, points, out);
  out.print_hash(label);
  if (getenv("DUMP_VALUES") != nullptr) {
    const float4* values = out.download();
    for (int i = 0; i < kSamples; ++i)
      printf("%.9g %.9g %.9g %.9g\n", values[i].x, values[i].y, values[i].z, values[i].w);
  }
  CHECK(cudaDestroyTextureObject(texture));
  CHECK(cudaFree(rows.devPtr));
}

cudaTextureDesc addressed(cudaTextureAddressMode x, cudaTextureAddressMode y,
                          cudaTextureReadMode read = cudaReadModeElementType) {
  cudaTextureDesc description = {{x, y}};
  description.readMode = read;
  description.normalizedCoords = x == cudaAddressModeWrap || x == cudaAddressModeMirror;
  return description;
}

uint64_t noise(int i) { return Random(i).bits(); }

CASE(floats) {
  const auto grey = [](int i) { return static_cast<float>(noise(i) % 256); };
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  resample<float>("clamped", format, addressed(cudaAddressModeClamp, cudaAddressModeClamp), grey);
  cudaTextureDesc framed = addressed(cudaAddressModeBorder, cudaAddressModeClamp);
  framed.borderColor[0] = 100;
  resample<float>("with a border colour", format, framed, grey);
  resample<float>("fractions", format, addressed(cudaAddressModeClamp, cudaAddressModeBorder),
                  [&](int i) { return grey(i) / 255; });
}

CASE(normalised_coordinates) {
  resample<float>("wrapped and mirrored", cudaCreateChannelDesc<float>(),
                  addressed(cudaAddressModeWrap, cudaAddressModeMirror), [](int i) { return noise(i) % 256; });
}

CASE(integers) {
  const cudaTextureDesc as_fractions =
      addressed(cudaAddressModeClamp, cudaAddressModeBorder, cudaReadModeNormalizedFloat);
  resample<uint8_t>("uchar4", cudaCreateChannelDesc<uchar4>(), as_fractions, noise);
  resample<uint16_t>("ushort", cudaCreateChannelDesc<uint16_t>(), as_fractions, noise);
  resample<int16_t>("short", cudaCreateChannelDesc<int16_t>(), as_fractions, noise);
}

CASE(halves) {
  resample<__half>("half", cudaCreateChannelDescHalf(), addressed(cudaAddressModeClamp, cudaAddressModeClamp),
                   [](int i) { return __float2half(noise(i) % 256 / 255.0f); });
}
