#pragma once

#include <string_view>

namespace emu::ptx {

/// The PTX inside the wrapper that a program hands to __cudaRegisterFatBinary. The container's layout is not
/// documented, so every field is checked; throws SyntaxError where it holds no uncompressed PTX.
std::string_view embedded_ptx(const void* wrapper);

}  // namespace emu::ptx
