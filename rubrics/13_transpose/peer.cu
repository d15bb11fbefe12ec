// The benchmark's peer: NPP.
#include "npp_peer.h"
#include "transpose.h"

void your_transpose(const float* in, float* out, size_t rows, size_t cols) {
  check_npp(nppiTranspose_32f_C1R_Ctx(in, static_cast<int>(cols * sizeof(float)), out,
                                      static_cast<int>(rows * sizeof(float)), npp_size(rows, cols), npp_context()));
}
