#include "grader/support/picture/format.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace lab {
namespace {

using namespace std::string_view_literals;

struct Signature {
  size_t offset;
  std::string_view bytes;
  Format format;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {128, "DICM", {"DICOM", true}},  // First, since what comes before it is free, and is often a TIFF header.
    {0, "\x89PNG", {"PNG", true}},     {0, "\xFF\xD8\xFF", {"JPEG", true}}, {0, "II*\0"sv, {"TIFF", true}},
    {0, "MM\0*"sv, {"TIFF", true}},    {0, "II+\0"sv, {"TIFF", true}},      {0, "MM\0+"sv, {"TIFF", true}},
    {0, "BM", {"BMP", true}},          {8, "WEBP", {"WebP", true}},         {0, "GIF8", {"GIF", false}},
    {4, "ftypavif", {"AVIF", false}},  {4, "ftyphei", {"HEIC", false}},     {4, "ftypmif1", {"HEIC", false}},
    {4, "jP  ", {"JPEG 2000", false}}, {4, "JXL ", {"JPEG XL", false}},     {0, "\xFF\x0A", {"JPEG XL", false}},
    {0, "8BPS", {"Photoshop", false}}, {0, "PK\x03\x04", {"ZIP", false}},   {0, "%PDF", {"PDF", false}},
    {0, "<svg", {"SVG", false}},
});

/// Older DICOM files have no signature. They start with their first tag, in group 2 or 8.
bool is_bare_dicom(std::string_view bytes) {
  const size_t group = little_endian(bytes, 0, 2);
  return bytes.size() > 8 && (group == 2 || group == 8) && little_endian(bytes, 2, 2) <= 0x20;
}

bool png_is_whole(std::string_view bytes) {
  constexpr size_t kChunkFrame = 12;  // Length, type and checksum.
  for (size_t at = 8; at + kChunkFrame <= bytes.size(); at += kChunkFrame + big_endian(bytes, at, 4)) {
    if (bytes.substr(at + 4, 4) == "IEND") return true;
  }
  return false;
}

/// Steps over each segment, since one may hold a thumbnail with an end marker of its own.
bool jpeg_is_whole(std::string_view bytes) {
  for (size_t at = bytes.find('\xFF', 2); at < bytes.size() - 1; at = bytes.find('\xFF', at)) {
    const auto marker = static_cast<unsigned char>(bytes[at + 1]);
    if (marker == 0xD9) return true;
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
    at += has_length ? 2 + big_endian(bytes, at + 2, 2) : 1;
  }
  return false;
}

}  // namespace

Format format_of(std::string_view bytes) {
  for (const Signature& signature : kSignatures) {
    if (bytes.size() > signature.offset && bytes.substr(signature.offset).starts_with(signature.bytes)) {
      return signature.format;
    }
  }
  if (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6') return {"PNM", true};
  if (is_bare_dicom(bytes)) return {"DICOM", true};
  return {};
}

bool is_cut_short(std::string_view bytes) {
  const std::string_view name = format_of(bytes).name;
  return (name == "PNG" && !png_is_whole(bytes)) || (name == "JPEG" && !jpeg_is_whole(bytes)) ||
         (name == "WebP" && bytes.size() < 8 + little_endian(bytes, 4, 4));
}

size_t big_endian(std::string_view bytes, size_t at, size_t count) {
  size_t value = 0;
  for (const unsigned char byte : bytes.substr(std::min(at, bytes.size()), count)) value = value << 8 | byte;
  return value;
}

size_t little_endian(std::string_view bytes, size_t at, size_t count) {
  const std::string_view field = bytes.substr(std::min(at, bytes.size()), count);
  size_t value = 0;
  for (size_t i = field.size(); i > 0; --i) value = value << 8 | static_cast<unsigned char>(field[i - 1]);
  return value;
}

}  // namespace lab
