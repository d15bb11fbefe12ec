// Times work on the device, in the process that does the work.
#pragma once

#include <functional>

namespace lab {

/// Starts each line of standard output that holds a sample.
inline constexpr const char* kSamplePrefix = "microseconds: ";

/// Does `work` several times, untimed, so that its code is loaded and the GPU's clocks have risen.
void warm_up(const std::function<void()>& work);

/// Prints several measurements of one call of `work`.
void print_samples(const std::function<void()>& work);

}  // namespace lab
