#pragma once

#include <string_view>

#include "grader/output/html/html.h"

namespace lab {

/// Its alphabet needs no escaping.
Html base64(std::string_view bytes);

}  // namespace lab
