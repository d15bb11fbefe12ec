// Which functions a source file defines.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace lab {

/// Not those that it only declares, calls or mentions in a comment, a string or an `#if 0`. The file need not compile.
std::set<std::string> defined_functions(std::string_view text);

}  // namespace lab
