// For tests that make picture files byte by byte.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/picture/picture.h"
#include "grader/support/text.h"

namespace lab {

enum class Order : uint8_t { kLittle, kBig };
using Values = std::vector<int>;

/// Each value in `width` bytes.
inline std::string packed(const Values& values, size_t width, Order order = Order::kLittle) {
  std::string bytes;
  for (const int64_t value : values) {
    for (size_t i = 0; i < width; ++i)
      bytes += static_cast<char>(value >> 8 * (order == Order::kBig ? width - 1 - i : i));
  }
  return bytes;
}

inline std::string length_of(std::string_view bytes, size_t width, Order order = Order::kLittle) {
  return packed({static_cast<int>(bytes.size())}, width, order);
}

/// The name is no help to the loader.
inline Array load_bytes(std::string_view bytes, Alpha alpha = Alpha::kDrop) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "my Picture.GIF", bytes);
  return load_picture(scratch.path() / "my Picture.GIF", alpha);
}

inline Values values_of(const Array& picture) {
  Values values(picture.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(picture.get(i));
  return values;
}

inline Values values_in(std::string_view bytes) { return values_of(load_bytes(bytes)); }

/// Empty if the file is read.
inline std::string refusal_of(std::string_view bytes) {
  try {
    load_bytes(bytes);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

inline testing::AssertionResult is_refused(std::string_view bytes, std::string_view cause) {
  const std::string message = refusal_of(bytes);
  return testing::AssertionResult(contains(message, cause)) << "The message is \"" << message << '"';
}

inline testing::AssertionResult is_near(const Values& found, const Values& wanted, int tolerance) {
  const auto near = [&](int a, int b) { return std::abs(a - b) <= tolerance; };
  return testing::AssertionResult(std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), near))
         << testing::PrintToString(found);
}

}  // namespace lab
