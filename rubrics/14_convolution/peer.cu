// The benchmark's peer: NPP.
#include <algorithm>

#include "convolution.h"
#include "npp_peer.h"

void your_convolution(const float* in, float* out, int rows, int cols, const float* mask, int mask_rows,
                      int mask_cols) {
  // NPP flips the mask, and the exercise does not.
  std::vector<float> flipped(mask, mask + static_cast<size_t>(mask_rows) * mask_cols);
  std::reverse(flipped.begin(), flipped.end());
  const auto step = static_cast<int>(cols * sizeof(float));
  check_npp(nppiFilterBorder_32f_C1R_Ctx(in, step, {cols, rows}, {0, 0}, out, step, {cols, rows}, on_device(flipped),
                                         {mask_cols, mask_rows}, {mask_cols / 2, mask_rows / 2}, NPP_BORDER_REPLICATE,
                                         npp_context()));
}
