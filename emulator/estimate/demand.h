// What a launch asks of each part of a GPU, in cycles.
#pragma once

#include <array>
#include <vector>

#include "emulator/common/lines.h"
#include "emulator/report/estimate.h"

namespace emu {

namespace part {
enum Part : uint8_t {
  // Each multiprocessor has its own.
  kIssue,
  kFloat32,
  kInteger,
  kMultiply,
  kFloat64,
  kSpecial,
  kTensor,
  kL1,  ///< It also serves shared memory and shuffles.
  kTexture,
  kConstant,
  kL2Port,
  // They all share these.
  kL2,
  kMemory,
  kAtomics,
  // The cycles of the warps themselves, waiting included.
  kPath,
  kCount,
};
}  // namespace part

/// The four schedulers of a multiprocessor each issue one instruction in a cycle, and each has a quarter of every unit.
inline constexpr double kSchedulers = 4;

inline constexpr size_t kLineCauses = static_cast<size_t>(Cause::kFewBlocks);

struct Demand : std::array<double, part::kCount> {
  void add(const Demand& other, double times = 1) {
    for (size_t i = 0; i < size(); ++i) (*this)[i] += times * other[i];
  }
};

/// A demand for each line and cause.
class Charges {
 public:
  Demand& at(LineId line, Cause cause) {
    if (line >= lines_.size()) lines_.resize(line + 1);
    return lines_[line][static_cast<size_t>(cause)];
  }

  /// `visit` takes the line, the cause and the demand.
  template <class Visit>
  void for_each(const Visit& visit) {
    for (LineId line = 0; line < lines_.size(); ++line) {
      for (size_t cause = 0; cause < kLineCauses; ++cause) visit(line, static_cast<Cause>(cause), lines_[line][cause]);
    }
  }

 private:
  std::vector<std::array<Demand, kLineCauses>> lines_;
};

}  // namespace emu
