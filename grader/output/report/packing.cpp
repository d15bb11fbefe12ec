#include "grader/output/report/packing.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "grader/output/report/base64.h"
#include "grader/support/picture/picture.h"

namespace lab {
namespace {

/// Floats that were made from 8-bit pictures take few values. Puts each word's rank in its place, and returns the
/// values by rank; or nothing, if that would not pay.
std::vector<uint32_t> replace_by_ranks(std::vector<uint32_t>& words) {
  const size_t most = std::min<size_t>(4096, words.size() / 8);
  if (std::ranges::max(words) <= UINT16_MAX) return {};
  std::unordered_map<uint32_t, uint32_t> ranks;
  std::vector<uint32_t> values;
  for (const uint32_t word : words) {
    if (ranks.try_emplace(word).second) values.push_back(word);
    if (values.size() > most) return {};
  }
  std::ranges::sort(values);
  for (uint32_t rank = 0; rank < values.size(); ++rank) ranks[values[rank]] = rank;
  for (uint32_t& word : words) word = ranks[word];
  return values;
}

}  // namespace

// A grey PNG has a compressor that browsers share. Each byte of each channel is a picture of its own, one below
// another.
Html packed(Words grid, const Html& attributes) {
  const std::vector<uint32_t> values = replace_by_ranks(grid.words);
  const size_t bytes = (std::bit_width(std::ranges::max(grid.words)) + 7) / 8;
  if (bytes == 0 && values.empty()) return markup("<i {} data-bytes=\"0\"></i>\n", {attributes});

  const size_t cells = grid.words.size() / grid.channels;
  const size_t depth = std::max<size_t>(bytes, 1);
  Array planes(Scalar::kU8, {cells / grid.cols * grid.channels * depth, grid.cols});
  std::byte* next = planes.bytes.data();
  for (size_t plane = 0; plane < grid.channels * depth; ++plane) {
    const uint32_t* word = &grid.words[plane / depth];
    const size_t shift = 8 * (plane % depth);
    for (size_t cell = 0; cell < cells; ++cell) *next++ = static_cast<std::byte>(word[cell * grid.channels] >> shift);
  }
  return markup("<i {} data-bytes=\"{}\" data-values=\"{}\">{}</i>\n",
                {attributes, std::to_string(depth),
                 base64({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(uint32_t)}),
                 base64(encoded(planes, Encoding::kPng))});
}

}  // namespace lab
