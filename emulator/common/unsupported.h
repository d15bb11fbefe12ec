#pragma once

#include <stdexcept>

#include "emulator/common/lines.h"

namespace emu {

/// The program needs something that the emulator lacks. what() names it, as the object of "cannot run ...".
class Unsupported : public std::runtime_error {
 public:
  explicit Unsupported(const std::string& feature, LineId where = kNoLine) : runtime_error(feature), line(where) {}

  LineId line;
};

}  // namespace emu
