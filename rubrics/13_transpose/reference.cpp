#include "transpose.h"

void your_transpose(const float* in, float* out, size_t numRows, size_t numCols) {
  for (size_t row = 0; row < numRows; ++row) {
    for (size_t col = 0; col < numCols; ++col) out[col * numRows + row] = in[row * numCols + col];
  }
}
