// Exercise 09: put a camera's frames through the window, with the copies and the kernel at work side by side.
// Lesson: lessons/09_camera/README.md. Contract: camera.h. Check your work: ./lab grade camera
//
// This file becomes a library, which must never end its program. So there is no checkCudaErrors here: return a status.
#include <cuda_runtime.h>

#include "camera.h"

__device__ unsigned int to_argb(int value, int low, int high) {
  unsigned int argb = 0;
  // TODO 1: bring your to_argb from exercise 06.

  // END TODO
  return argb;
}

// One thread for each of the n pixels of a band.
__global__ void window_band(const unsigned short* in, unsigned int* out, size_t n, int low, int high) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = to_argb(in[i], low, high);
}

// A frame is cut into this many bands. More of them overlap better, but each costs three calls.
constexpr int kBands = 2;

struct Camera {
  cudaStream_t streams[kBands] = {};

  // TODO 2: declare what else lasts from frame to frame. Start each member as null, so that closing is always safe.

  // END TODO
};

CameraStatus your_camera_open(Camera** result, size_t maxPixels) {
  Camera* camera = new Camera;
  *result = camera;

  // TODO 3: allocate the device's buffers, and create the streams. If a call fails, return the status that says so.

  // END TODO

  return CameraStatus::kOk;
}

void your_camera_close(Camera* camera) {
  // TODO 4: give back whatever your_camera_open got.

  // END TODO

  delete camera;
}

CameraStatus your_camera_convert(Camera* camera, const unsigned short* h_in, unsigned int* h_out, size_t numPixels,
                                 unsigned short low, unsigned short high) {
  // TODO 5: for each band, queue its copy in, its kernel and its copy out. Return only when all of h_out has arrived.

  // END TODO

  return CameraStatus::kOk;
}

// While this gives null, the grader keeps its frames in ordinary memory.
void* your_frame_alloc(size_t bytes) {
  void* frame = nullptr;

  // TODO 6: make `frame` point to pinned memory.

  // END TODO

  return frame;
}

void your_frame_free(void* frame) {
  // TODO 7: free it.

  // END TODO
}
