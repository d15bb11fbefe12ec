#pragma once

#include <array>
#include <vector>

#include "emulator/checks/ordering.h"

namespace emu {

/// The latest accesses to each cell of one region, within one launch. A cell is as wide as the narrowest access to
/// its page, and each row of stamps exists only once a page needs it: most pages are only read or only written.
class History {
 public:
  /// Reads and strong writes do not race among themselves, so two of each are kept: whichever thread comes next,
  /// one of the two is not its own.
  enum Row : uint8_t { kWrite, kRead, kOtherRead, kStrongWrite, kOtherStrongWrite, kRows };
  static constexpr unsigned kPageBits = 12;

  struct Page {
    unsigned cell_bits = kPageBits;
    std::array<std::vector<Stamp>, kRows> rows;

    Stamp get(Row row, size_t cell) const { return rows[row].empty() ? Stamp{} : rows[row][cell]; }
  };

  /// `bytes_used` is shared by all histories of a launch.
  History(size_t region_bytes, size_t& bytes_used);

  /// The page that holds `offset`, with cells of at most 2 to the power of `access_bits` bytes.
  Page& page(uint32_t offset, unsigned access_bits) {
    Page& found = pages_[offset >> kPageBits];
    if (found.cell_bits > access_bits) split(found, access_bits);
    return found;
  }

  Stamp& at(Page& page, Row row, size_t cell) {
    if (page.rows[row].empty()) add_row(page, row);
    return page.rows[row][cell];
  }

 private:
  size_t cells(unsigned cell_bits) const { return ((page_bytes_ - 1) >> cell_bits) + 1; }
  void split(Page& page, unsigned cell_bits);
  void add_row(Page& page, Row row);

  std::vector<Page> pages_;
  size_t page_bytes_;
  size_t& bytes_used_;
};

}  // namespace emu
