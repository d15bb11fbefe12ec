// Follows values through a recording's graph: back from a result, and on from an input.
#pragma once

#include "emulator/trace/recording.h"

namespace emu {

/// By node: by how many ways its value went into that of `result`. It stops counting at 255.
std::vector<uint8_t> paths_into(const Recording& recording, NodeId result);

/// By node: whether it went into one of `results`, or into an address on the way.
std::vector<bool> slice_of(const Recording& recording, const std::vector<NodeId>& results);

/// By node: whether the value of one of these inputs went into it.
std::vector<bool> made_from(const Recording& recording, const std::vector<BufferCell>& inputs);

/// The inputs that went into `result`. Also those of `needed` that did not, the first few with where their values went.
std::vector<InputUse> inputs_of(const Recording& recording, NodeId result, const std::vector<BufferCell>& needed);

}  // namespace emu
