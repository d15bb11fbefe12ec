// How often a filter's kernels read memory for each pixel that they make.
#pragma once

#include "grader/exercise/measures.h"

namespace lab::filters {

/// In floats, so that a load of four counts as four.
double global_loads(const emu::Counters& counters);

/// Floats from global memory, by a load or through a texture. `advice` must outlive the measure.
Measure loads_per_pixel(std::string_view advice);

/// Those, and reads and writes of shared memory too: it counts the work wherever the pixels are kept.
Measure reads_per_pixel(std::string_view advice);

/// What all threads load from global memory, whatever its type.
Measure bytes_loaded_per_pixel(std::string_view advice);

}  // namespace lab::filters
