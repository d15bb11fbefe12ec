#include "greyscale.h"

// With `unrounded`, the output is of doubles, and the lab drops their fractions.
void your_rgba_to_greyscale(const uchar4* /*spare*/, const uchar4* rgba, double* grey, size_t numRows, size_t numCols) {
  for (size_t i = 0; i < numRows * numCols; ++i)
    grey[i] = double{course::kRed} * rgba[i].x + double{course::kGreen} * rgba[i].y + double{course::kBlue} * rgba[i].z;
}
