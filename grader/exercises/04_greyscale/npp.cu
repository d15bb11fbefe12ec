// The peer in greyscale's benchmark: NVIDIA's image library, behind the exercise's entry point.
#include <npp.h>

#include "greyscale.h"
#include "utils.h"

namespace {

NppStreamContext default_stream_context() {
  NppStreamContext context{};
  cudaDeviceProp device;
  checkCudaErrors(cudaGetDevice(&context.nCudaDeviceId));
  checkCudaErrors(cudaGetDeviceProperties(&device, context.nCudaDeviceId));
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

}  // namespace

void your_rgba_to_greyscale(const uchar4* /*host_rgba*/, uchar4* rgba, unsigned char* grey, size_t rows, size_t cols) {
  static const NppStreamContext kContext = default_stream_context();  // Made once, so that it is not timed.
  const NppiSize size{static_cast<int>(cols), static_cast<int>(rows)};
  const NppStatus status = nppiRGBToGray_8u_AC4C1R_Ctx(reinterpret_cast<const Npp8u*>(rgba), 4 * size.width, grey,
                                                       size.width, size, kContext);
  if (status == NPP_SUCCESS) return;
  std::fprintf(stderr, "NPP failed with status %d\n", static_cast<int>(status));
  std::exit(EXIT_FAILURE);
}
