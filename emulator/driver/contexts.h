#pragma once

#include <cuda.h>

namespace emu::driver {

bool is_initialised();

/// Makes the device of this thread's context the runtime's. A thread that has used the runtime has the primary context
/// of that one's device, if it has no other. Null where there is none.
CUcontext enter_context(bool has_used_runtime);

}  // namespace emu::driver
