// What NVIDIA's driver says of itself, for those who need more than find_gpu's decision.
#pragma once

#include <string>

#include "grader/pipeline/compile/gpu.h"

namespace lab {

struct Driver {
  bool is_installed = false;
  std::string error;  ///< Why it does not start. Seeing no GPU is no error.
  GpuFacts facts;     ///< The name is empty if it sees none.
};

Driver ask_driver();

/// 12040 as "12.4".
std::string cuda_version_text(int version);

}  // namespace lab
