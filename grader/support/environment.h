// The process's environment variables.
#pragma once

#include <cstdlib>
#include <string>

namespace lab {

/// A variable that is set to nothing counts as not set.
inline std::string environment_value(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace lab
