// How the paths of one warp wait for each other: at joins, and in shuffles, votes and __syncwarp.
#pragma once

#include "emulator/machine/warp.h"

namespace emu {

/// The lanes of `path` are about to part, and shall meet again at `where`, in the same frame.
void expect_join(Warp& warp, Path& path, const Instruction* where);

void arrive_at_join(Warp& warp, const Path& path);

/// The lanes of `path` exit, so nobody waits for them any longer.
void leave_all_joins(Warp& warp, const Path& path);

/// Lets lanes go on without those that they wait for. Returns false where none are waiting.
bool give_up_a_join(Warp& warp);

/// `path` has come to a collective. If all of its members are there, runs it, advances `path` and returns true.
bool meet_or_wait(Warp& warp, Path& path);

/// Runs the collectives whose members have arrived by different paths. Returns whether there were any.
bool complete_collectives(Warp& warp);

/// Adds a path to the ready ones, as part of another where the two have come to the same place.
void make_ready(Warp& warp, const Path& path);

}  // namespace emu
