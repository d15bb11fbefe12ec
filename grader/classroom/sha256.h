// SHA-256, as in FIPS 180-4. It is written out here because a cluster's nodes may have no library that offers it.
#pragma once

#include <string>
#include <string_view>

namespace lab {

/// In hexadecimal, as sha256sum prints it.
std::string sha256(std::string_view bytes);

}  // namespace lab
