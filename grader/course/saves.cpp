#include "grader/course/saves.h"

#include <chrono>
#include <fstream>
#include <thread>

#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/process/process.h"

namespace lab {
namespace {

constexpr unsigned kTicksInSecond = 5;

void wait_a_tick() {
  std::this_thread::sleep_for(std::chrono::milliseconds(1000 / kTicksInSecond));
  throw_if_interrupted();
}

FileState state_of(const fs::path& file) {
  constexpr size_t kMostBytes = 4 * kMegabyte;
  std::error_code missing;
  // NFS answers from its cache for up to a minute, unless the file is opened.
  if (fs::is_regular_file(file, missing)) std::ifstream(file).close();
  FileState state{fs::last_write_time(file, missing)};
  try {
    state.bytes = read_file(file, kMostBytes);
  } catch (const UsageError&) {
    state.bytes.clear();
  } catch (const fs::filesystem_error&) {  // It went while it was being read.
    state.bytes.clear();
  }
  return state;
}

}  // namespace

Saves::Saves(std::vector<fs::path> files) : files_(std::move(files)) {
  for (const fs::path& file : files_) seen_.push_back(state_of(file));
}

void Saves::settle(size_t index) {
  // An editor may move the old file away or empty it, and only then write. Such a state is believed more slowly.
  constexpr unsigned kTicksIfEmpty = 3 * kTicksInSecond;
  FileState& seen = seen_[index] = state_of(files_[index]);
  for (unsigned quiet = 0; quiet < (seen.bytes.empty() ? kTicksIfEmpty : 1);) {
    wait_a_tick();
    FileState now = state_of(files_[index]);
    quiet = now == seen ? quiet + 1 : 0;
    seen = std::move(now);
  }
}

bool Saves::has_changed(size_t index) const { return state_of(files_[index]) != seen_[index]; }

size_t Saves::wait(size_t likeliest) const {
  for (unsigned tick = 0;; ++tick) {
    if (has_changed(likeliest)) return likeliest;
    // A whole class may be watching on one file server.
    for (size_t index = 0; tick % kTicksInSecond == 0 && index < files_.size(); ++index) {
      if (has_changed(index)) return index;
    }
    wait_a_tick();
  }
}

}  // namespace lab
