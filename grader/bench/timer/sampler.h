// Times work on the device, in the process that does the work.
#pragma once

#include <functional>
#include <string>

namespace lab {

/// Does `work` several times, untimed, so that its code is loaded and the GPU's clocks have risen.
void warm_up(const std::function<void()>& work);

/// Writes several measurements of one call of `work` to `file`, in microseconds and one to a line.
void write_samples(const std::function<void()>& work, const std::string& file);

}  // namespace lab
