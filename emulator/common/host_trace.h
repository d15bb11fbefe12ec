#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "emulator/common/lines.h"

namespace emu {

/// Where host code was when it called the runtime. Taking one is cheap; its line is looked up only for a finding.
class HostTrace {
 public:
  static HostTrace here();

  /// From inside a signal handler; `interrupted` is the instruction that the signal stopped at.
  static HostTrace at_signal(const void* interrupted);

  /// For work that a kernel asked for, on this line.
  static HostTrace at_line(LineId line);

  /// For host code that an interpreter runs. `locate` may wait for the interpreter, so it is only called from
  /// find_script_line, which must come before the device is locked.
  static void follow_script(std::function<Place()> locate);
  static void find_script_line();
  static bool is_script();

  /// The innermost line of the user's, or kNoLine in a program without debug information.
  LineId line() const;

  /// The line of the call that fills most of the trace, if any does.
  std::optional<LineId> recursion() const;

  /// Whether Thrust or another library made the call, on the user's behalf.
  bool from_library() const;

  struct Destruction {
    std::string destructor;  ///< "~Image"
    LineId line = kNoLine;   ///< Where the object's life ended.
  };
  /// The innermost destructor of the user's that was running, if any.
  std::optional<Destruction> destruction() const;

 private:
  std::vector<const char*> instructions_;
  LineId known_line_ = kNoLine;
};

}  // namespace emu
