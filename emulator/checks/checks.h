// The observers that watch one launch.
#pragma once

#include <memory>

#include "emulator/checks/ledger.h"
#include "emulator/machine/observer.h"

namespace emu {

/// Puts the interpreter's faults into words: bad addresses, failed assertions, deadlocks, endless loops.
std::unique_ptr<Observer> make_fault_reporter(const Ledger& ledger);

/// Finds threads that wait at different barriers, or leave while others still wait.
std::unique_ptr<Observer> make_barrier_checker();

/// Warns of a column past the end of its row, a shuffle across warps, and shared arrays that overlap.
std::unique_ptr<Observer> make_pitfall_checker(const Grid& grid);

/// Follows values that were never set, and reports those that come to matter.
std::unique_ptr<Observer> make_definedness_checker();

/// Gives the bytes that an access stores a value, as far as that check is concerned.
void mark_lanes_defined(const Access& access);

/// Finds accesses to shared and global memory that nothing puts in order.
std::unique_ptr<Observer> make_race_checker(const Grid& grid);

}  // namespace emu
