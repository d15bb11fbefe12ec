#include "grader/speed/timer/sampler.h"

#include <algorithm>
#include <chrono>

#include "grader/speed/timer/buffer_sets.h"
#include "grader/speed/timer/hooks.h"

namespace lab {
namespace {

/// A sample this long needs no more calls.
constexpr double kSampleUs = 5000;
/// For an idle GPU's clocks to rise.
constexpr std::chrono::milliseconds kWarmUp{30};
/// More than the host takes to notice that the device has finished.
constexpr double kLingerUs = 50;

class Event {
 public:
  Event() { check_setup(cudaEventCreate(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  void record() const { check_answer(cudaEventRecord(event_)); }

  [[nodiscard]] double microseconds_since(const Event& earlier) const {
    float milliseconds = 0;
    check_answer(cudaEventSynchronize(event_));
    check_answer(cudaEventElapsedTime(&milliseconds, earlier.event_, event_));
    return 1000.0 * milliseconds;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

/// The untimed calls go first. They hide the first launch's delay, and leave the cache as a long run would.
struct Batch {
  size_t untimed = 0;
  size_t timed = 1;

  [[nodiscard]] size_t calls() const { return untimed + timed; }
  /// The call that gets the sample's first draw. It moves, so that no place in the order escapes the check.
  [[nodiscard]] size_t probed(size_t sample) const { return untimed + sample % timed; }
};

/// The time of one call.
double take_sample(BufferSets& buffers, const Batch& batch, size_t first_draw, size_t probed) {
  for (size_t set = 0; set < batch.calls(); ++set) {
    buffers.fill(set, first_draw + (set + batch.calls() - probed) % batch.calls());
  }
  const Event start;
  const Event stop;
  const Event idle;
  buffers.flush_cache();
  for (size_t set = 0; set < batch.calls(); ++set) {
    if (set == batch.untimed) start.record();
    for (size_t repeat = 0; repeat < buffers.repeats(); ++repeat) buffers.call(set);
    if (has_own_streams()) check_answer(cudaDeviceSynchronize());
  }
  stop.record();
  check_answer(cudaDeviceSynchronize());
  idle.record();
  check_answer(cudaGetLastError());
  // The default stream's clock is the finer, unless the device went on working after it had stopped.
  const Event& end = idle.microseconds_since(stop) > kLingerUs ? idle : stop;
  return end.microseconds_since(start) / static_cast<double>(batch.timed * buffers.repeats());
}

Batch batch_for(const BufferSets& buffers, double call_us) {
  const size_t sets = buffers.capacity();
  const size_t untimed = call_us > kSampleUs ? 0 : std::min(buffers.calls_to_fill_cache(), (sets + 2) / 4);
  return {untimed, std::clamp<size_t>(static_cast<size_t>(kSampleUs / std::max(call_us, 1.0)), 1, sets - untimed)};
}

TimerReport time_calls(const Plan& plan) {
  BufferSets buffers(plan);
  if (buffers.capacity() == 0) return {Outcome::kNoRoom};
  take_sample(buffers, {}, kFirstDraw, 0);
  if (Array probe = buffers.probe(0); !mismatch(plan.workload, plan.first_probe, probe).empty()) {
    return {.outcome = Outcome::kWrongAtFirst, .probes = {std::move(probe)}};
  }

  size_t spare = kSamples;  // Warming up has draws of its own.
  const Batch batch = batch_for(buffers, take_sample(buffers, {}, draw_of(spare++), 0));
  const auto warm = std::chrono::steady_clock::now() + kWarmUp;
  for (bool is_warm = false; !is_warm; is_warm = std::chrono::steady_clock::now() >= warm) {
    take_sample(buffers, batch, draw_of(spare++), 0);
  }

  TimerReport report;
  for (size_t sample = 0; sample < kSamples; ++sample) {
    report.samples_us.push_back(take_sample(buffers, batch, draw_of(sample), batch.probed(sample)));
    for (size_t set = 0; set < batch.calls(); ++set) {
      if (!buffers.is_written(set)) return {Outcome::kUnwritten};
    }
    if (std::count(kProbedSamples.begin(), kProbedSamples.end(), sample) > 0) {
      report.probes.push_back(buffers.probe(batch.probed(sample)));
    }
  }
  return report;
}

/// The median of three copies between the device and pinned memory, which is scarce, so a long copy goes in parts.
double time_transfer(size_t bytes, cudaMemcpyKind kind) {
  if (bytes == 0) return 0;
  constexpr size_t kPart = size_t{32} << 20;
  static const Allocation kHost = allocate(kPart, Memory::kHost, true);
  const Allocation device = allocate(std::min(bytes, kPart), Memory::kDevice, false);
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  const Event start;
  const Event stop;
  std::array<double, 3> times{};
  for (double& time : times) {
    start.record();
    for (size_t done = 0; done < bytes; done += kPart) {
      check_setup(cudaMemcpyAsync((is_upload ? device : kHost).get(), (is_upload ? kHost : device).get(),
                                  std::min(kPart, bytes - done), kind));
    }
    stop.record();
    time = stop.microseconds_since(start);
  }
  std::sort(times.begin(), times.end());
  return times[1];
}

/// A fused multiply-add, which counts as two, in every lane on every clock.
double peak_flops() {
  const int capability =
      10 * device_attribute(cudaDevAttrComputeCapabilityMajor) + device_attribute(cudaDevAttrComputeCapabilityMinor);
  const int lanes = capability == 60 || (capability >= 70 && capability <= 80) ? 64 : 128;
  return 2.0 * lanes * device_attribute(cudaDevAttrMultiProcessorCount) * device_attribute(cudaDevAttrClockRate) * 1000;
}

}  // namespace

TimerReport follow(const Plan& plan) {
  replace_blocks(plan.block);
  TimerReport report = time_calls(plan);
  report.peak_flops = peak_flops();
  report.upload_us = time_transfer(plan.upload_bytes, cudaMemcpyHostToDevice);
  report.download_us = time_transfer(plan.download_bytes, cudaMemcpyDeviceToHost);
  return report;
}

}  // namespace lab
