#include "emulator/checks/history.h"

#include <algorithm>
#include <utility>

#include "emulator/common/limits.h"
#include "emulator/common/unsupported.h"
#include "emulator/machine/vectorised.h"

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

/// For lanes that are all in one page.
template <bool kWrites>
Mask History::record_in_page(const Access& access, Mask mask, Stamp stamp, Epoch epoch) {
  const unsigned access_bits = std::countr_zero(access.bytes);
  Page& found = page(access.offsets[first_lane(mask)], access_bits);
  if (found.cell_bits != access_bits || !found.rows[kJointWrite].empty()) return mask;
  const auto row = [&](Row which) { return found.rows[which].empty() ? nullptr : found.rows[which].data(); };
  Stamp* const own = &at(found, kWrites ? kWrite : kRead, 0);
  const Stamp* const opposite = row(kWrites ? kRead : kWrite);
  Stamp* const other_reads = row(kOtherRead);
  Mask contested = 0;
  for_each_lane(mask, [&](unsigned lane) {
    const size_t cell = (access.offsets[lane] & ((1U << kPageBits) - 1)) >> access_bits;
    const Stamp now = stamp.for_lane(lane);
    Stamp* slot = epoch.is_past(own[cell], now) ? own : (kWrites ? nullptr : other_reads);
    if (opposite != nullptr && !epoch.is_past(opposite[cell], now)) slot = nullptr;
    if (kWrites && other_reads != nullptr && !epoch.is_past(other_reads[cell], now)) slot = nullptr;
    if (slot != nullptr) {
      slot[cell] = now;
    } else {
      contested |= 1U << lane;
    }
  });
  return contested;
}

Mask History::record_uncontested(const Access& access, Stamp stamp, const Epoch& epoch) {
  Mask contested = 0;
  for (Mask rest = access.mask; rest != 0;) {
    const uint32_t page_number = access.offsets[first_lane(rest)] >> kPageBits;
    const Mask same =
        rest & lanes_where([&](unsigned lane) { return access.offsets[lane] >> kPageBits == page_number; });
    contested |= access.writes() ? record_in_page<true>(access, same, stamp, epoch)
                                 : record_in_page<false>(access, same, stamp, epoch);
    rest &= ~same;
  }
  return contested;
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
