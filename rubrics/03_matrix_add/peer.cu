// The benchmark's peer: NPP.
#include "matrix_add.h"
#include "npp_peer.h"

void your_matrix_add(const float* a, const float* b, float* sum, size_t rows, size_t cols) {
  const auto step = static_cast<int>(cols * sizeof(float));
  check_npp(nppiAdd_32f_C1R_Ctx(a, step, b, step, sum, step, npp_size(rows, cols), npp_context()));
}
