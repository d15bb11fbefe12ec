// Exercise 14, as fast as we can make it. The kernel is in tuned.h, with its bound and its ideas, because exercises 15
// and 16 share it.
#include "convolution.h"
#include "tuned.h"

void your_convolution(const float* d_in, float* d_out, int numRows, int numCols, const float* h_mask, int maskRows,
                      int maskCols) {
  quads::convolve(d_in, d_out, numRows, numCols, h_mask, maskRows, maskCols);
}
