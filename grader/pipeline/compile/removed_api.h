// What to write in place of the parts of CUDA that older books and courses use, and that no longer exist.
#pragma once

#include <string>
#include <string_view>

namespace lab {

/// For an error of nvcc's, or an empty text if it is about something else. `line` is the line of source with the error.
std::string removed_api_advice(std::string_view message, std::string_view line);

}  // namespace lab
