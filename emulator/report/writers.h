// Who last wrote each element of a buffer, and the file that carries it out of the emulated process.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "emulator/report/report.h"

namespace emu {

/// A store in a kernel that was launched with these sizes; or, with a name alone, a function that copies or fills.
struct WriteSite {
  std::string name;
  Place place;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  bool is_atomic = false;

  auto operator<=>(const WriteSite&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

/// Sites count from 1, and 0 is none.
struct Writer {
  uint32_t thread = 0;  ///< Its block's linear index times the threads of a block, plus its own.
  uint16_t store = 0;   ///< Where that thread stored the value.
  uint16_t copy = 0;    ///< The last function that moved or set the value after that.

  [[nodiscard]] bool exists() const { return store != 0 || copy != 0; }
};

struct Writers {
  std::vector<WriteSite> sites;
  std::vector<Writer> elements;
};

std::string encode_writers(const Writers& writers);

/// The bytes come from the emulated process: empty unless they are whole, and about that many elements.
Writers decode_writers(const std::string& bytes, size_t elements);

}  // namespace emu
