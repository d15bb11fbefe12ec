// Hands a job's buffers to an answer, in the memory that it expects, and takes them back.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "grader/exercise/harness/harness.h"
#include "grader/exercise/job.h"

namespace lab {

/// A CUDA call failed.
struct DeviceError : std::runtime_error {
  DeviceError(const std::string& reason, bool setup) : std::runtime_error(reason), is_setup(setup) {}
  bool is_setup;  ///< It came before the answer ran, or no answer could cause it.
};

using Call = std::function<void(const Job&, const std::vector<Argument>&)>;

/// The usual Call.
inline void call_once(const Job& job, const std::vector<Argument>& arguments) {
  call_entry_point(arguments, job.parameters);
}

/// Afterwards the job's buffers hold what `call` left in them. Throws DeviceError.
Timing call_with_buffers(Job& job, const Call& call);

}  // namespace lab
