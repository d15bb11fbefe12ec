// Both functions throw SyntaxError, and nothing else, whatever the text.
#pragma once

#include <string_view>

#include "emulator/ptx/syntax.h"

namespace emu::ptx {

Module parse_module(std::string_view text);

/// Parses a Function::body.
Body parse_body(std::string_view text);

}  // namespace emu::ptx
