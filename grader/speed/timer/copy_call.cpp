// A copy within the device's memory, in the place of an entry point, so that it is timed just as the kernels are.
#include "grader/speed/timer/buffer_sets.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& /*parameters*/) {
  check_setup(cudaMemcpyAsync(arguments[1].pointer, arguments[0].pointer,
                              arguments[0].shape.values() * sizeof(uint32_t), cudaMemcpyDeviceToDevice));
}
