// Where the timer stands between an answer and the CUDA runtime. The linker sends these calls through hooks.cpp.
#pragma once

#include "grader/speed/timer/plan.h"

namespace lab {

inline constexpr const char* kHookFlags =
    "-Wl,--wrap=__cudaPushCallConfiguration,--wrap=cudaStreamCreate,--wrap=cudaStreamCreateWithFlags,"
    "--wrap=cudaStreamCreateWithPriority";

/// From now on each <<<...>>> gets this block, and a grid of such blocks that covers the threads it asked for.
void replace_blocks(Block block);

/// Whether the answer has made a stream, on which one call's work could hide behind the next one's.
bool has_own_streams();

}  // namespace lab
