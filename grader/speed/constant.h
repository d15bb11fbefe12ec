// A compile-time constant of an answer, which `lab sweep --constant` gives one value after another.
#pragma once

#include <string>
#include <vector>

namespace lab {

struct SweptConstant {
  std::string name;
  std::vector<std::string> values;
};

/// "kTile=8,16,32". Throws UsageError.
SweptConstant parse_constant(const std::string& text);

/// Where the value stands in `#define NAME value`, or in `constexpr T NAME = value` or its `const` form.
struct Definition {
  size_t start = 0;
  size_t length = 0;
};

/// Throws UsageError unless the source has exactly one.
Definition find_definition(const std::string& source, const std::string& name);

}  // namespace lab
