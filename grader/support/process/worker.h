// Work in a copy of this process, which has fewer rights than we do and can be stopped on time.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace lab {

using Deadline = std::chrono::steady_clock::time_point;

struct WorkerResult {
  std::optional<std::string> text;  ///< What `work` returned, if it did.
  bool is_late = false;
};

/// If we are root, the worker becomes `user`, who needs no account. The programs that it starts are then that user's
/// too: they can end it, but neither read its memory nor write its result. `work` must take no lock that another thread
/// may hold.
WorkerResult run_worker(const std::function<std::string()>& work, uid_t user, Deadline deadline);

}  // namespace lab
