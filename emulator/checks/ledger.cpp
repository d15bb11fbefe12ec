#include "emulator/checks/ledger.h"

#include <algorithm>
#include <cstring>

namespace emu {

const NamedBuffer* Ledger::buffer_at(uint64_t address) const {
  const auto found =
      std::ranges::find_if(buffers_, [&](const NamedBuffer& buffer) { return buffer.contains(address); });
  return found != buffers_.end() ? &*found : nullptr;
}

const std::string* Ledger::stand_in_at(uint64_t address) const {
  const auto found = stand_ins_.upper_bound(address);
  return found != stand_ins_.end() && found->second.first <= address ? &found->second.second : nullptr;
}

/// The host may have staged an input with a plain memcpy, which only the bytes themselves can reveal.
void Ledger::match_by_content(const uint8_t* data, size_t bytes, Provenance& provenance) const {
  constexpr size_t kSampleBytes = 32;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const NamedBuffer& input = buffers_[i];
    if (input.is_output || (input.region != nullptr && input.region->freed)) continue;
    const void* content = input.region != nullptr ? input.region->data + (input.address - input.region->address)
                                                  : reinterpret_cast<const void*>(input.address);
    if (memmem(content, input.use.bytes, data, std::min({bytes, input.use.bytes, kSampleBytes})) != nullptr)
      provenance.copy_of.insert(i);
  }
}

void Ledger::copied(const Region* to, const Region* from, const uint8_t* first_row, size_t row_bytes) {
  if (buffers_.empty() || to == nullptr) return;
  const Provenance source = from != nullptr ? regions_[from->address] : Provenance{};
  Provenance& target = regions_[to->address];
  target.copy_of.insert(source.copy_of.begin(), source.copy_of.end());
  target.written_by_kernel |= source.written_by_kernel;
  if (!source.written_by_kernel) match_by_content(first_row, row_bytes, target);
}

void Ledger::about_to_use(const Region& region) {
  if (!buffers_.empty() && region.is_host_visible())
    match_by_content(region.data, region.size, regions_[region.address]);
}

void Ledger::used(const Region& region, uint64_t loaded_bytes, uint64_t stored_bytes) {
  if (buffers_.empty()) return;
  Provenance& provenance = regions_[region.address];
  provenance.written_by_kernel |= stored_bytes != 0;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const bool is_it = region.contains(buffers_[i].address, 1);
    if (is_it || provenance.copy_of.contains(i)) buffers_[i].use.loaded_bytes += loaded_bytes;
  }
}

}  // namespace emu
