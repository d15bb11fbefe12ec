// Numbers, bit for bit, in few bytes of a page. assets/values.js unpacks them.
#pragma once

#include <cstdint>
#include <vector>

#include "grader/output/html/html.h"

namespace lab {

/// A grid of cells, each of `channels` words. A float is its bits.
struct Words {
  std::vector<uint32_t> words;
  size_t cols = 0;
  size_t channels = 1;
};

/// An element that holds them, with these attributes.
Html packed(Words grid, const Html& attributes);

}  // namespace lab
