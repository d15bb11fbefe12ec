#include "emulator/estimate/call_time.h"

#include <algorithm>

#include "emulator/common/findings.h"
#include "emulator/common/host_trace.h"
#include "emulator/common/settings.h"

namespace emu {
namespace {

/// In warp instructions. A program whose launches skip blocks may never reach the result that it loops for.
constexpr uint64_t kLongestCall = 30'000'000;
constexpr uint64_t kStepsForEachLaunch = 5'000;
/// So many are not worth joining.
constexpr uint64_t kFewLaunches = 4;

Place caller() { return place_of(HostTrace::here().line()); }

}  // namespace

void CallTime::begin() {
  *this = {};
  if (settings().estimate) gpu_ = &settings().estimate->gpu;
}

void CallTime::end() {
  if (gpu_ == nullptr) return;
  CallEstimate call{all_done(), memory_bytes_};
  for (const auto& [cause, places] : blame_) {
    Saving& saving = call.savings.emplace_back(
        cause, std::ranges::max_element(places, {}, [](const auto& entry) { return entry.second; })->first);
    for (const auto& [place, us] : places) saving.us += us;
  }
  append_record(settings().report_file, call);
  gpu_ = nullptr;
}

double CallTime::all_done() const { return std::max(host_, std::ranges::max(engines_)); }

void CallTime::blame(Cause cause, double us, const Place& place) { blame_[cause][place] += us; }

void CallTime::enqueue(Engine engine, uint64_t stream, double us) {
  const double start = stream == 0 ? all_done() : std::max({host_, engines_[engine], streams_[stream], streams_[0]});
  streams_[stream] = engines_[engine] = start + us;
  host_ += gpu_->call_us.launch;
}

void CallTime::add_kernel(const Launch& launch, uint64_t stream) {
  if (gpu_ == nullptr) return;
  steps_ += launch.steps + kStepsForEachLaunch;
  if (steps_ > kLongestCall && settings().estimate->skips_blocks()) stop_process();
  if (++launches_ > kFewLaunches) {
    const bool host_is_late = host_ > engines_[kMultiprocessors];
    blame(Cause::kLaunches, host_is_late ? gpu_->call_us.launch : gpu_->call_us.kernel, launch.place);
  }
  memory_bytes_ += launch.estimate.memory_bytes;
  enqueue(kMultiprocessors, stream, launch.estimate.us);
}

void CallTime::add_device_copy(uint64_t bytes, uint64_t stream) {
  if (gpu_ == nullptr) return;
  const double us = static_cast<double>(bytes) / gpu_->rate.memory_bytes / 1000;
  blame(Cause::kCopies, us, caller());
  memory_bytes_ += static_cast<double>(bytes);
  enqueue(kMultiprocessors, stream, gpu_->call_us.kernel + us);
}

void CallTime::add_bus_copy(uint64_t bytes, uint64_t stream, bool is_upload, bool is_pinned) {
  if (gpu_ == nullptr) return;
  const double us =
      static_cast<double>(bytes) / (is_pinned ? gpu_->rate.pinned_bytes : gpu_->rate.pageable_bytes) / 1000;
  blame(Cause::kCopies, us, caller());
  memory_bytes_ += static_cast<double>(bytes);
  enqueue(is_upload ? kUpload : kDownload, stream, gpu_->call_us.kernel + us);
  if (!is_pinned) host_ += us;  // The CPU does a part of such a copy.
}

void CallTime::add_wait() {
  if (gpu_ != nullptr && all_done() > host_) host_ = all_done() + gpu_->call_us.wait;
}

void CallTime::add_free(uint64_t bytes) {
  if (gpu_ == nullptr) return;
  const GpuFigures::Calls& calls = gpu_->call_us;
  const double gigabytes = static_cast<double>(bytes) / (1 << 30);
  const double us =
      bytes < 1 << 20 ? calls.small_allocation : calls.large_allocation + gigabytes * calls.allocated_gigabyte;
  blame(Cause::kAllocations, us, caller());
  host_ += us;
}

}  // namespace emu
