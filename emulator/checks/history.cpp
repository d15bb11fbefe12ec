#include "emulator/checks/history.h"

#include <algorithm>
#include <utility>

#include "emulator/common/limits.h"
#include "emulator/common/unsupported.h"

namespace emu {

History::History(size_t region_bytes, size_t& bytes_used)
    : pages_((region_bytes >> kPageBits) + 1),
      page_bytes_(std::min(region_bytes, size_t{1} << kPageBits)),
      bytes_used_(bytes_used) {}

void History::add_row(Page& page, Row row) {
  bytes_used_ += cells(page.cell_bits) * sizeof(Stamp);
  if (bytes_used_ > limit::kRaceHistoryBytes) {
    throw Unsupported("a launch that touches so much memory that checking it for races would take more than 1.25 GiB");
  }
  page.rows[row].resize(cells(page.cell_bits));
}

void History::split(Page& page, unsigned cell_bits) {
  const unsigned finer_by = std::exchange(page.cell_bits, cell_bits) - cell_bits;
  for (size_t row = 0; row < kRows; ++row) {
    const std::vector<Stamp> coarse = std::exchange(page.rows[row], {});
    if (coarse.empty()) continue;
    bytes_used_ -= coarse.size() * sizeof(Stamp);
    add_row(page, static_cast<Row>(row));
    for (size_t cell = 0; cell < page.rows[row].size(); ++cell) page.rows[row][cell] = coarse[cell >> finer_by];
  }
}

}  // namespace emu
