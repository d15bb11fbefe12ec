#pragma once

#include <string>
#include <string_view>

namespace lab {

/// The 32 bytes of the digest.
std::string sha256_bytes(std::string_view bytes);

/// In hexadecimal, as sha256sum prints it.
std::string sha256(std::string_view bytes);

}  // namespace lab
