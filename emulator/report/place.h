#pragma once

#include <string>

namespace emu {

/// A line of the user's source. An empty file means that no line is known.
struct Place {
  std::string file;
  int line = 0;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

}  // namespace emu
