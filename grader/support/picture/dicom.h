// DICOM, by way of the program in dicom/.
#pragma once

#include <filesystem>
#include <optional>

#include "grader/support/array.h"

namespace lab {

/// The first frame. Grey has 16 bits and spans them, with the brightest on a screen highest. Nothing for a picture that
/// is too large; any other trouble is a UsageError, such as that `reader` was not built for want of GDCM.
std::optional<Array> load_dicom(const std::filesystem::path& file, const std::filesystem::path& reader);

}  // namespace lab
