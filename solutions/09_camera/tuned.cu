// Exercise 09, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: a pixel is 2 bytes to the device and 4 back, over a PCIe link that carries both ways at once. So a frame
// takes as long as its output needs to cross the link, and then the few microseconds of each call into CUDA.
//
// The ideas:
//   1. No copies. A kernel can read and write pinned memory where it lies, so a frame is one launch and one wait.
//   2. A small grid that strides through the frame. The first results are then on their way back while later values
//      are still coming in, and both directions of the link are busy.
//   3. A thread takes a quad of pixels, so that the link carries few and large requests.
#include <cuda_runtime.h>

#include <cstdint>

#include "camera.h"

// A kernel cannot reach ordinary memory, so a frame that lies there goes by way of these.
struct Camera {
  uint16_t* d_in = nullptr;
  uint32_t* d_out = nullptr;
};

namespace {

// What fills the link, whatever the size of the GPU behind it.
constexpr unsigned int kBlocks = 64;
constexpr unsigned int kThreads = 256;

// The division costs nothing here: the GPU spends its time waiting for the link.
__device__ uint32_t argb_of(int value, int low, int high) {
  const uint32_t level = 255 * (min(max(value, low), high) - low) / max(high - low, 1);
  return 0xFF000000 + level * 0x010101;
}

__global__ void window_frame(const uint16_t* __restrict__ in, uint32_t* __restrict__ out, unsigned int pixels, int low,
                             int high) {
  const bool is_aligned =
      reinterpret_cast<uintptr_t>(in) % sizeof(ushort4) == 0 && reinterpret_cast<uintptr_t>(out) % sizeof(uint4) == 0;
  const unsigned int quads = is_aligned ? pixels / 4 : 0;
  const unsigned int thread = blockIdx.x * kThreads + threadIdx.x;

  for (unsigned int i = thread; i < quads; i += kBlocks * kThreads) {
    const ushort4 quad = reinterpret_cast<const ushort4*>(in)[i];
    reinterpret_cast<uint4*>(out)[i] = {argb_of(quad.x, low, high), argb_of(quad.y, low, high),
                                        argb_of(quad.z, low, high), argb_of(quad.w, low, high)};
  }
  // What no quad holds: up to three pixels, or all of a frame that is not aligned.
  for (unsigned int i = 4 * quads + thread; i < pixels; i += kBlocks * kThreads) out[i] = argb_of(in[i], low, high);
}

// The address at which a kernel finds a pinned frame, or null for one in ordinary memory. Asked anew for each frame,
// because what was pinned at an address may have been freed since.
template <typename Pixel>
Pixel* seen_from_device(Pixel* frame) {
  cudaPointerAttributes attributes{};
  const bool is_pinned =
      cudaPointerGetAttributes(&attributes, frame) == cudaSuccess && attributes.type == cudaMemoryTypeHost;
  return is_pinned ? static_cast<Pixel*>(attributes.devicePointer) : nullptr;
}

}  // namespace

void* your_frame_alloc(size_t bytes) {
  void* frame = nullptr;
  return cudaHostAlloc(&frame, bytes, cudaHostAllocMapped) == cudaSuccess ? frame : nullptr;
}

void your_frame_free(void* frame) { cudaFreeHost(frame); }

CameraStatus your_camera_open(Camera** result, size_t maxPixels) {
  Camera* camera = *result = new Camera;
  if (cudaMalloc(&camera->d_in, maxPixels * sizeof(uint16_t)) != cudaSuccess) return CameraStatus::kNoInputMemory;
  if (cudaMalloc(&camera->d_out, maxPixels * sizeof(uint32_t)) != cudaSuccess) return CameraStatus::kNoOutputMemory;
  return CameraStatus::kOk;
}

CameraStatus your_camera_convert(Camera* camera, const unsigned short* h_in, unsigned int* h_out, size_t numPixels,
                                 unsigned short low, unsigned short high) {
  const uint16_t* in = seen_from_device(h_in);
  if (in == nullptr) {
    in = camera->d_in;
    if (cudaMemcpyAsync(camera->d_in, h_in, numPixels * sizeof(*h_in), cudaMemcpyHostToDevice) != cudaSuccess) {
      return CameraStatus::kCopyInFailed;
    }
  }

  uint32_t* out = seen_from_device(h_out);
  window_frame<<<kBlocks, kThreads>>>(in, out != nullptr ? out : camera->d_out, numPixels, low, high);
  if (cudaGetLastError() != cudaSuccess) return CameraStatus::kDeviceFailed;

  if (out == nullptr &&
      cudaMemcpyAsync(h_out, camera->d_out, numPixels * sizeof(*h_out), cudaMemcpyDeviceToHost) != cudaSuccess) {
    return CameraStatus::kCopyOutFailed;
  }
  return cudaStreamSynchronize(nullptr) == cudaSuccess ? CameraStatus::kOk : CameraStatus::kDeviceFailed;
}

void your_camera_close(Camera* camera) {
  cudaFree(camera->d_in);
  cudaFree(camera->d_out);
  delete camera;
}
