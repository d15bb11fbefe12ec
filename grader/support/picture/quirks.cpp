#include "grader/support/picture/quirks.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <span>

#include "grader/support/picture/format.h"

namespace lab {
namespace {

/// The 16-bit tags of the first directory of a TIFF file, or of EXIF data, which has the same form.
class TiffTags {
 public:
  static constexpr unsigned kBitsPerSample = 258;
  static constexpr unsigned kPhotometric = 262;
  static constexpr unsigned kOrientation = 274;
  static constexpr unsigned kSamplesPerPixel = 277;
  static constexpr unsigned kPlanarConfiguration = 284;
  static constexpr unsigned kExtraSamples = 338;

  explicit TiffTags(std::span<char> bytes) : bytes_(bytes), is_big_endian_(!bytes.empty() && bytes[0] == 'M') {}

  /// The tag's first value.
  [[nodiscard]] unsigned get(unsigned tag, unsigned otherwise) const {
    const size_t at = find(tag);
    return at == 0 ? otherwise : static_cast<unsigned>(number(at, 2));
  }

  void set(unsigned tag, uint8_t value) {
    const size_t at = find(tag);
    if (at == 0) return;
    bytes_[at] = bytes_[at + 1] = 0;
    bytes_[at + (is_big_endian_ ? 1 : 0)] = static_cast<char>(value);
  }

 private:
  [[nodiscard]] size_t number(size_t at, size_t count) const {
    const std::string_view all(bytes_.data(), bytes_.size());
    return is_big_endian_ ? big_endian(all, at, count) : little_endian(all, at, count);
  }

  /// Where the value lies; 0 if nowhere.
  [[nodiscard]] size_t find(unsigned tag) const {
    constexpr size_t kBigTiff = 43;
    constexpr size_t kShortType = 3;
    const size_t word = number(2, 2) == kBigTiff ? 8 : 4;
    const size_t count_bytes = word == 8 ? 8 : 2;
    const size_t directory = std::min(number(word, word), bytes_.size());
    size_t entry = directory + count_bytes;
    for (size_t left = number(directory, count_bytes); left > 0 && entry < bytes_.size();
         --left, entry += 4 + 2 * word) {
      if (number(entry, 2) != tag || number(entry + 2, 2) != kShortType) continue;
      const size_t field = entry + 4 + word;
      const size_t at = number(entry + 4, word) <= word / 2 ? field : number(field, word);
      return at < bytes_.size() - 1 ? at : 0;
    }
    return 0;
  }

  std::span<char> bytes_;
  bool is_big_endian_;
};

Touches tiff_quirks(std::string& bytes) {
  constexpr unsigned kWhiteIsZero = 0;
  constexpr unsigned kBlackIsZero = 1;
  constexpr unsigned kPalette = 3;
  constexpr unsigned kSeparatePlanes = 2;
  constexpr unsigned kPremultiplied = 1;
  TiffTags tags(bytes);
  // Otherwise the decoder multiplies the colours by alpha, and a half-transparent picture comes out half as bright.
  tags.set(TiffTags::kExtraSamples, kPremultiplied);
  if (tags.get(TiffTags::kBitsPerSample, 1) <= 8) return {.in_colour = tags.get(TiffTags::kPhotometric, 0) == kPalette};

  const unsigned samples = tags.get(TiffTags::kSamplesPerPixel, 1);
  if (samples == 2) return {.refusal = "a 16-bit TIFF of grey with alpha"};
  if (samples > 1 && tags.get(TiffTags::kPlanarConfiguration, 1) == kSeparatePlanes) {
    return {.refusal = "a 16-bit TIFF with each colour in a plane of its own"};
  }
  if (tags.get(TiffTags::kPhotometric, kBlackIsZero) != kWhiteIsZero) return {};
  tags.set(TiffTags::kPhotometric, kBlackIsZero);
  return {.invert = true};
}

Touches webp_quirks(std::string& bytes) {
  constexpr size_t kChunkHeader = 8;
  constexpr std::string_view kExifPrefix("Exif\0\0", 6);
  Touches touches;
  for (size_t at = 12; at + kChunkHeader <= bytes.size();) {
    const std::string_view name = std::string_view(bytes).substr(at, 4);
    const size_t size = std::min(little_endian(bytes, at + 4, 4), bytes.size() - at - kChunkHeader);
    std::span<char> data = std::span(bytes).subspan(at + kChunkHeader, size);
    if (name == "ANIM") return {.refusal = "an animated WebP"};
    if (name == "EXIF") {
      if (std::string_view(data.data(), size).starts_with(kExifPrefix)) data = data.subspan(kExifPrefix.size());
      TiffTags tags(data);
      touches.orientation = tags.get(TiffTags::kOrientation, 1);
      tags.set(TiffTags::kOrientation, 1);
    }
    at += kChunkHeader + size + size % 2;
  }
  return touches;
}

/// The level that stands for white: the third number after the signature.
size_t pnm_white(std::string_view bytes) {
  size_t at = 2;
  size_t number = 0;
  for (int field = 0; field < 3; ++field) {
    while (at < bytes.size() && std::isdigit(static_cast<unsigned char>(bytes[at])) == 0) {
      at = bytes[at] == '#' ? bytes.find_first_of("\r\n", at) : at + 1;
    }
    for (number = 0; at < bytes.size() && std::isdigit(static_cast<unsigned char>(bytes[at])) != 0; ++at) {
      number = 10 * number + (bytes[at] - '0');
    }
  }
  return number;
}

Touches pnm_quirks(std::string& bytes) {
  // The decoder of the forms in plain text wants something after the last number. It also scales their levels.
  if (bytes[1] <= '3') bytes += '\n';
  if (bytes[1] <= '4') return {};
  const size_t white = pnm_white(bytes);
  return {.gain = white > 0 && white < 255 ? 255.0 / static_cast<double>(white) : 1};
}

}  // namespace

Touches work_round_quirks(std::string& bytes) {
  const std::string_view name = format_of(bytes).name;
  if (name == "TIFF") return tiff_quirks(bytes);
  if (name == "WebP") return webp_quirks(bytes);
  return name == "PNM" ? pnm_quirks(bytes) : Touches{};
}

}  // namespace lab
