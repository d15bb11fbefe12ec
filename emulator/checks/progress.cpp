#include "emulator/checks/progress.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "emulator/report/options.h"

namespace emu {
namespace {

using WallClock = std::chrono::steady_clock;

class ProgressWriter : public Observer {
 public:
  explicit ProgressWriter(int file) : file_(file) {}

  void block_ends(const Block& block) override {
    constexpr std::chrono::milliseconds kPause(50);
    static WallClock::time_point due;  // Shared by all launches: there may be thousands of short ones.
    ++ended_;
    const WallClock::time_point now = WallClock::now();
    if (now < due) return;
    due = now + kPause;
    // One write of one length, so that a reader never meets an empty file or the tail of an older line.
    const std::string line =
        fmt::format("{:3} {:60.60}\n", 100 * ended_ / block.grid->blocks(), block.grid->kernel.name);
    [[maybe_unused]] const ssize_t written = pwrite(file_, line.data(), line.size(), 0);
  }

 private:
  int file_;
  uint64_t ended_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_progress_writer() {
  static const int kFile = [] {
    const char* name = std::getenv(option::kProgress);
    return name == nullptr ? -1 : open(name, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  }();
  return kFile < 0 ? nullptr : std::make_unique<ProgressWriter>(kFile);
}

}  // namespace emu
