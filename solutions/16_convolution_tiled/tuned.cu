// Exercise 16, as fast as we can make it: the kernel of exercise 14, whose header has its bound and its ideas.
#include "../14_convolution/tuned.h"
#include "convolution_tiled.h"

void your_convolution_tiled(const float* d_in, float* d_out, int numRows, int numCols, const float* h_mask,
                            int maskRows, int maskCols) {
  quads::convolve(d_in, d_out, numRows, numCols, h_mask, maskRows, maskCols);
}
