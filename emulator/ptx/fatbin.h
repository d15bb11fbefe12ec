#pragma once

#include <string_view>

namespace emu::ptx {

/// The PTX inside a fat binary, or the wrapper of one that a program hands to __cudaRegisterFatBinary. The container's
/// layout is not documented, so every field is checked; throws SyntaxError where it holds no uncompressed PTX.
std::string_view embedded_ptx(const void* image);

}  // namespace emu::ptx
