// Exercise 04, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each pixel is 4 bytes read and 1 written, with next to no arithmetic, so memory sets the pace. The best
// that any kernel can do is to move those 5 bytes as fast as a plain copy would.
//
// The ideas:
//   1. Rows do not matter. The picture is one flat array, so no warp is cut short at the end of a row.
//   2. A thread takes a quad of pixels, with one 16-byte load and one 4-byte store. A GPU holds only so many threads,
//      and memory is slow to answer: asking for four times as much with each is what keeps the bus full.
#include <cstdint>

#include "greyscale.h"
#include "utils.h"

namespace {

// Small, because a block keeps its place until its slowest warp is done. Much smaller would mean too many to start.
constexpr unsigned int kThreads = 128;

// The weights in millionths, so that no byte has to become a float.
constexpr uint32_t kOne = 1'000'000;
constexpr uint32_t in_millionths(double weight) { return static_cast<uint32_t>(2 * kOne * weight + 1) / 2; }
constexpr uint32_t kRed = in_millionths(course::kRed);
constexpr uint32_t kGreen = in_millionths(course::kGreen);
constexpr uint32_t kBlue = in_millionths(course::kBlue);

// A pixel is read as one word. GPUs are little-endian, so red is its lowest byte.
__device__ uint32_t grey_of(uint32_t pixel) {
  const uint32_t red = pixel & 0xFF;
  const uint32_t green = (pixel >> 8) & 0xFF;
  const uint32_t blue = (pixel >> 16) & 0xFF;
  return (kRed * red + kGreen * green + kBlue * blue) / kOne;  // The compiler turns `/` into a multiplication.
}

__device__ uint32_t greys_of(uint4 quad) {
  return grey_of(quad.x) | grey_of(quad.y) << 8 | grey_of(quad.z) << 16 | grey_of(quad.w) << 24;
}

// `pixels` must be aligned to 16 bytes and `greys` to 4.
__global__ void convert_quads(const uint32_t* __restrict__ pixels, uint8_t* __restrict__ greys, unsigned int count) {
  const unsigned int i = blockIdx.x * kThreads + threadIdx.x;
  const unsigned int quads = count / 4;
  if (i < quads) reinterpret_cast<uint32_t*>(greys)[i] = greys_of(reinterpret_cast<const uint4*>(pixels)[i]);

  // Up to three pixels belong to no quad. The grid's first threads take one each, which saves a second launch.
  const unsigned int leftover = 4 * quads + i;
  if (leftover < count) greys[leftover] = grey_of(pixels[leftover]);
}

// For buffers that wide accesses would fault on. cudaMalloc never returns one, but a part of a picture can be one.
__global__ void convert_pixels(const uint32_t* __restrict__ pixels, uint8_t* __restrict__ greys, unsigned int count) {
  const unsigned int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) greys[i] = grey_of(pixels[i]);
}

bool is_aligned(const void* pointer, size_t bytes) { return reinterpret_cast<uintptr_t>(pointer) % bytes == 0; }

unsigned int blocks_for(unsigned int count, unsigned int per_block) { return (count + per_block - 1) / per_block; }

}  // namespace

void your_rgba_to_greyscale(const uchar4* /*h_rgbaImage*/, uchar4* d_rgbaImage, unsigned char* d_greyImage,
                            size_t numRows, size_t numCols) {
  const auto* pixels = reinterpret_cast<const uint32_t*>(d_rgbaImage);
  const auto count = static_cast<unsigned int>(numRows * numCols);
  if (is_aligned(pixels, sizeof(uint4)) && is_aligned(d_greyImage, sizeof(uint32_t))) {
    convert_quads<<<blocks_for(count, 4 * kThreads), kThreads>>>(pixels, d_greyImage, count);
  } else {
    convert_pixels<<<blocks_for(count, kThreads), kThreads>>>(pixels, d_greyImage, count);
  }
  // No waiting here: the caller's next copy waits by itself, and until then the host is free to queue more work.
  checkCudaErrors(cudaGetLastError());
}
