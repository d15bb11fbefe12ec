// The benchmark's peer: NPP's filter along the rows, and then its filter down the columns.
#include <cmath>
#include <numeric>

#include "gaussian.h"
#include "npp_peer.h"

void your_gaussian(const float* in, float* out, int rows, int cols, float sigma, int radius) {
  std::vector<float> weights;
  for (int i = -radius; i <= radius; ++i) weights.push_back(std::exp(static_cast<float>(-i * i) / (2 * sigma * sigma)));
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;
  const float* d_weights = on_device(weights);

  static Scratch scratch;
  auto* between = scratch.of_size<float>(sizeof(float) * rows * cols);
  const NppiSize size = {cols, rows};
  const auto step = static_cast<int>(cols * sizeof(float));
  check_npp(nppiFilterRowBorder_32f_C1R_Ctx(in, step, size, {0, 0}, between, step, size, d_weights, 2 * radius + 1,
                                            radius, NPP_BORDER_REPLICATE, npp_context()));
  check_npp(nppiFilterColumnBorder_32f_C1R_Ctx(between, step, size, {0, 0}, out, step, size, d_weights, 2 * radius + 1,
                                               radius, NPP_BORDER_REPLICATE, npp_context()));
}
