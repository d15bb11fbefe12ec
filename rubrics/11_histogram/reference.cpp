#include <algorithm>

#include "histogram.h"

void your_histogram(const unsigned char* pixels, unsigned int* bins, size_t n) {
  std::fill_n(bins, 256, 0);
  for (size_t i = 0; i < n; ++i) ++bins[pixels[i]];
}
