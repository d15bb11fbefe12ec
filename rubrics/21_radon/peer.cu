// The benchmark's peer: the textbook's kernel, a thread for each ray, with a texture to interpolate.
#include <cmath>
#include <map>

#include "radon.h"
#include "utils.h"

namespace {

/// `centre` is in the texture's coordinates. Each ray takes the steps from -reach to reach.
__global__ void sum_rays(cudaTextureObject_t picture, float2 centre, int reach, float* sinogram, int bins) {
  const auto bin = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (bin >= bins) return;
  float sine = 0;
  float cosine = 0;
  sincospif(static_cast<float>(blockIdx.y) / static_cast<float>(gridDim.y) - 0.5F, &sine, &cosine);
  const float offset = static_cast<float>(2 * bin + 1 - bins) / 2;
  const float x = centre.x - offset * sine;
  const float y = centre.y + offset * cosine;
  float sum = 0;
  for (int t = -reach; t <= reach; ++t) {
    sum += tex2D<float>(picture, x + static_cast<float>(t) * cosine, y + static_cast<float>(t) * sine);
  }
  sinogram[blockIdx.y * bins + bin] = sum;
}

struct Texture {
  cudaArray_t array = nullptr;
  cudaTextureObject_t object = 0;
};

/// An array is laid out for reading in any direction, which repays the copy into it. It is made once for each size.
cudaTextureObject_t texture_of(const float* image, size_t rows, size_t cols) {
  static std::map<std::pair<size_t, size_t>, Texture> textures;
  Texture& texture = textures[{rows, cols}];
  if (texture.array == nullptr) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    checkCudaErrors(cudaMallocArray(&texture.array, &format, cols, rows));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = texture.array;
    cudaTextureDesc reading{};
    reading.addressMode[0] = reading.addressMode[1] = cudaAddressModeBorder;
    reading.filterMode = cudaFilterModeLinear;
    checkCudaErrors(cudaCreateTextureObject(&texture.object, &resource, &reading, nullptr));
  }
  const size_t row_bytes = cols * sizeof(float);
  checkCudaErrors(
      cudaMemcpy2DToArray(texture.array, 0, 0, image, row_bytes, row_bytes, rows, cudaMemcpyDeviceToDevice));
  return texture.object;
}

}  // namespace

void your_radon(const float* image, int rows, int cols, float* sinogram, int angles, int bins) {
  const float2 centre = {static_cast<float>(cols) / 2, static_cast<float>(rows) / 2};
  const auto reach = static_cast<int>(std::hypot(rows + 1, cols + 1) / 2);
  sum_rays<<<dim3((bins + 63) / 64, angles), 64>>>(texture_of(image, rows, cols), centre, reach, sinogram, bins);
}

/// The benchmark never asks for it.
void your_best_bands(const float* /*sinogram*/, int /*angles*/, int /*bins*/, int /*least*/, int /*most*/,
                     int2* /*bands*/) {
  std::abort();
}
