#include "matrix_add.h"

void your_matrix_add(const float* a, const float* b, float* sum, size_t numRows, size_t numCols) {
  for (size_t i = 0; i < numRows * numCols; ++i) sum[i] = a[i] + b[i];
}
