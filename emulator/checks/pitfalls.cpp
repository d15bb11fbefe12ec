// Warns of code that runs without a fault, but rarely does what its author meant.
#include <fmt/format.h>

#include "emulator/checks/checks.h"
#include "emulator/checks/phrases.h"
#include "emulator/checks/variables.h"
#include "emulator/common/findings.h"

namespace emu {
namespace {

class PitfallChecker : public Observer {
 public:
  void access(const Access& access) override {
    const Instruction& instruction = access.instruction;
    if (instruction.row_bytes == 0) return;
    for_each_lane(access.mask, [&](unsigned lane) {
      const auto within = offset_in_row(access.warp, instruction, *access.region, access.offsets[lane], lane);
      if (!within || (*within >= 0 && *within < instruction.row_bytes)) return;
      report("row-overrun", Severity::kWarning, instruction.line, [&]() -> Explanation {
        return {fmt::format("{} {} {}, but a row has {} elements. So it used {}.{}",
                            capitalised(thread_phrase(access.warp, lane)), access.writes() ? "wrote" : "read",
                            element_at(access.warp, instruction, *access.region, access.offsets[lane], lane).phrase,
                            access.region->type->lengths.back(),
                            element_at(*access.region, access.offsets[lane], access.bytes, instruction.line).phrase,
                            variables_sentence(access.warp, instruction, lane)),
                "Compare each index with the size of its dimension, where the array is declared."};
      });
    });
  }

  void shuffle(Warp& warp, const Instruction& instruction, Mask mask, Mask /*present*/,
               const Lanes<uint8_t>& /*sources*/) override {
    const auto distance = static_cast<uint32_t>(warp.get(instruction.in[1], first_lane(mask)));
    bool is_uniform = true;
    for_each_lane(mask, [&](unsigned lane) { is_uniform &= warp.get(instruction.in[1], lane) == distance; });
    if (distance == 0 || distance % kWarpSize != 0 || !is_uniform ||
        instruction.opcode.find(".idx") != std::string_view::npos || warp.in_library(instruction))
      return;
    report("shuffle-distance", Severity::kWarning, warp.line(instruction), [&]() -> Explanation {
      return {fmt::format("{} shuffled over a distance of {} threads. A shuffle stays within one warp of 32 threads, "
                          "so each thread got its own value back.",
                          capitalised(thread_phrase(warp, first_lane(mask))), distance),
              "Use distances up to 16 within each warp. Values go from one warp to another through shared memory."};
    });
  }
};

}  // namespace

std::unique_ptr<Observer> make_pitfall_checker(const Grid& grid) {
  if (!grid.kernel.overlapping_arrays.empty()) {
    report("shared-overlap", Severity::kWarning, grid.launched_at.line(), [&]() -> Explanation {
      return {fmt::format(
                  "{} declares {} as extern __shared__. All such arrays start at the same address, so they overlap.",
                  grid.kernel.name, list_phrase(grid.kernel.overlapping_arrays)),
              "Declare one extern __shared__ array, and make the others pointers to later parts of it."};
    });
  }
  return std::make_unique<PitfallChecker>();
}

}  // namespace emu
