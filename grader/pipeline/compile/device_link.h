// What `lab nvcc` does in nvlink's place.
#pragma once

#include "grader/pipeline/compile/nvcc_line.h"

namespace lab {

/// C++ that registers with the emulator each object with relocatable device code among the command's inputs, and makes
/// the linker take it even from an archive. Empty if there is none. The emulator itself joins the device code.
std::string device_link_code(const std::vector<NvccArgument>& arguments);

}  // namespace lab
