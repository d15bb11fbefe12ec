// How text looks on the stream that it is going to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "grader/support/finding.h"
#include "grader/support/text.h"

namespace lab {

enum class Ink : uint8_t { kBold = 1, kFaint = 2, kRed = 31, kGreen = 32, kYellow = 33 };

struct Style {
  bool colour = false;
  bool true_colour = false;  ///< Else the terminal has 256.
  size_t width = 120;

  /// Whatever `text` came from, it cannot steer the terminal.
  [[nodiscard]] std::string paint(std::string_view text, Ink ink) const;
  /// Broken at spaces to fit, with each line indented and ended.
  [[nodiscard]] std::string paragraph(std::string_view text, size_t indent) const;
};

/// Colour only on a terminal, and never under NO_COLOR.
Style style_for(int descriptor);

Ink ink_of(Verdict verdict);

}  // namespace lab
