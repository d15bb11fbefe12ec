#pragma once

#include <vector>

#include "emulator/checks/timeline.h"

namespace emu {

/// Makes pinned and managed memory fault while unfinished work uses it, so that the host's early use is caught.
/// A page is guarded only if all of its bytes are in use: a system call that is given a guarded page fails without
/// a signal, which must not happen to a right program.
class HostGuard {
 public:
  void protect(const Timeline& timeline);
  void lift();
  bool guards(uint64_t address) const;

  /// Guards are of use only once there is a handler for their faults.
  void enable() { enabled_ = true; }

 private:
  bool enabled_ = false;
  std::vector<Interval> guarded_;
};

}  // namespace emu
