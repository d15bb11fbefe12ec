#include "grader/judge/rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/base/text.h"
#include "grader/judge/cost.h"
#include "grader/judge/region.h"

namespace lab {
namespace {

/// Kernels may skip a part of the input, such as alpha, which is a quarter; not one input of two.
constexpr double kLeastShareRead = 0.6;

double needed_bytes(const Case& test) {
  double bytes = 0;
  for (const Buffer& buffer : test.job.buffers) bytes += buffer.role == Role::kInput ? buffer.array.bytes.size() : 0;
  return kLeastShareRead * bytes;
}

/// What the emulator could follow from the inputs, through any copies by CUDA, into kernels.
double traced_bytes(const Case& test, const Execution& counted) {
  double bytes = 0;
  for (const emu::BufferUse& use : counted.buffers) {
    if (use.name != test.output().name) bytes += std::min(use.loaded_bytes, use.bytes);
  }
  return bytes;
}

/// The emulator loses sight of an input that host code copies about. It may still have reached the kernels that way.
bool may_be_staged(const Case& test, const WorkDone& work) {
  const emu::Counters total = total_of(work.counted.launches);
  const bool reads_elsewhere = total.texture_fetches > 0 || total.constant_requests > 0;
  return work.kernels_do_arithmetic && (reads_elsewhere || total.load_bytes >= needed_bytes(test));
}

Finding host_computed(const std::string& evidence) {
  return {"host-computed", "The output is right, but " + evidence + ".",
          "The exercise is to have a kernel compute it from the input. Host code only allocates, copies and launches."};
}

}  // namespace

std::optional<Finding> changed_input(const Case& test, const std::vector<Array>& arrays) {
  for (size_t i = 0; i < arrays.size(); ++i) {
    const Buffer& before = test.job.buffers[i];
    if (before.role == Role::kOutput || before.array == arrays[i]) continue;
    const auto& bytes = before.array.bytes;
    const size_t at = std::mismatch(bytes.begin(), bytes.end(), arrays[i].bytes.begin()).first - bytes.begin();
    const size_t cell = at / (size_of(before.array.scalar) * before.array.shape.channels);
    return Finding{
        "input-changed",
        fmt::format("{} is an input, but it was changed: at {} it held {} and now holds {}.", before.name,
                    place_text(cell, before.array.shape), cell_text(before.array, cell), cell_text(arrays[i], cell)),
        fmt::format("The caller still needs it. Write to {} only.", test.output().name)};
  }
  return std::nullopt;
}

std::optional<Finding> computed_on_host(const Case& test, const WorkDone& work) {
  if (work.counted.launches.empty()) return host_computed("no kernel was launched");
  if (work.right_without_kernels) return host_computed("it stays right when your kernels are made to do nothing");
  if (traced_bytes(test, work.counted) >= needed_bytes(test) || may_be_staged(test, work)) return std::nullopt;

  std::vector<std::string> inputs;
  for (const Buffer& buffer : test.job.buffers) {
    if (buffer.role == Role::kInput) inputs.push_back(buffer.name);
  }
  return host_computed(
      fmt::format("your kernels did not read enough of {} to have computed it", joined(inputs, " and ")));
}

}  // namespace lab
