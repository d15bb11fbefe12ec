// The benchmark's peer: for each frame it allocates, copies from and to ordinary memory, and frees.
#include "camera.h"
#include "utils.h"
#include "window/textbook.h"

/// While any small allocation lives, the driver keeps the page that the next ones come from. That is this way's best.
struct Camera {
  void* keepsake = nullptr;
};

CameraStatus your_camera_open(Camera** result, size_t /*most_pixels*/) {
  static Camera camera;
  checkCudaErrors(cudaMalloc(&camera.keepsake, 1));
  *result = &camera;
  return CameraStatus::kOk;
}

CameraStatus your_camera_convert(Camera* /*camera*/, const unsigned short* in, unsigned int* out, size_t pixels,
                                 unsigned short low, unsigned short high) {
  unsigned short* values = nullptr;
  unsigned int* argb = nullptr;
  checkCudaErrors(cudaMalloc(&values, pixels * sizeof(*in)));
  checkCudaErrors(cudaMalloc(&argb, pixels * sizeof(*out)));
  checkCudaErrors(cudaMemcpy(values, in, pixels * sizeof(*in), cudaMemcpyHostToDevice));
  textbook::window(values, argb, pixels, low, high);
  checkCudaErrors(cudaMemcpy(out, argb, pixels * sizeof(*out), cudaMemcpyDeviceToHost));
  checkCudaErrors(cudaFree(values));
  checkCudaErrors(cudaFree(argb));
  return CameraStatus::kOk;
}

void your_camera_close(Camera* camera) { checkCudaErrors(cudaFree(camera->keepsake)); }
