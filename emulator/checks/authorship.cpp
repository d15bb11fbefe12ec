#include "emulator/checks/authorship.h"

#include <algorithm>
#include <fstream>

#include "emulator/common/settings.h"

namespace emu {
namespace {

constexpr size_t kMostPages = 4096;  // 16 MB of the program's, and 128 MB of ours.
constexpr size_t kMostSites = 4096;

}  // namespace

class Authorship::Stores : public Observer {
 public:
  Stores(Authorship& authorship, const Grid& grid) : authorship_(authorship), grid_(grid) {}

  void access(const Access& access) override {
    if (!access.writes() || !access.region->is_global() || authorship_.gave_up_) return;
    const LineId line = access.warp.line(access.instruction);
    uint16_t& site = sites_[{line, access.reads()}];
    if (site == 0)
      site = authorship_.number_of({grid_.kernel.name, place_of(line), grid_.size, grid_.block_size, access.reads()});
    const uint64_t first = access.warp.block->index * grid_.threads_per_block();
    for_each_lane(access.mask, [&](unsigned lane) {
      authorship_.set(access.region->address + access.offsets[lane], access.bytes,
                      {static_cast<uint32_t>(first + access.warp.thread(lane)), site});
    });
  }

 private:
  Authorship& authorship_;
  const Grid& grid_;
  std::map<std::pair<LineId, bool>, uint16_t> sites_;
};

bool Authorship::is_on() const { return !gave_up_ && !settings().writers_file.empty(); }

std::unique_ptr<Observer> Authorship::make_observer(const Grid& grid) {
  gave_up_ |= grid.blocks() * grid.threads_per_block() > UINT32_MAX;
  return is_on() ? std::make_unique<Stores>(*this, grid) : nullptr;
}

Writer* Authorship::at(uint64_t address) {
  if (last_page_ == nullptr || address / kPageBytes != last_number_) {
    last_number_ = address / kPageBytes;
    last_page_ = &pages_[last_number_];
    gave_up_ |= pages_.size() > kMostPages;
  }
  return last_page_->data() + address % kPageBytes;
}

void Authorship::set(uint64_t start, size_t bytes, Writer writer) {
  for (const uint64_t end = start + bytes; start < end && !gave_up_;) {
    const size_t count = std::min(end - start, kPageBytes - start % kPageBytes);
    std::fill_n(at(start), count, writer);
    start += count;
  }
}

uint16_t Authorship::number_of(const WriteSite& site) {
  gave_up_ |= sites_.size() >= kMostSites;
  return sites_.try_emplace(site, static_cast<uint16_t>(sites_.size() + 1)).first->second;
}

void Authorship::copied(uint64_t to, uint64_t from, size_t bytes, const char* function) {
  if (!is_on()) return;
  const uint16_t site = function != nullptr ? number_of({function}) : 0;
  for (size_t count = 0; bytes > 0 && !gave_up_; to += count, from += count, bytes -= count) {
    count = std::min({bytes, kPageBytes - to % kPageBytes, kPageBytes - from % kPageBytes});
    if (!pages_.contains(from / kPageBytes)) {
      if (site != 0 || pages_.contains(to / kPageBytes)) set(to, count, {.copy = site});
      continue;
    }
    const Writer* source = at(from);
    std::transform(source, source + count, at(to), [&](Writer writer) {
      if (site != 0) writer.copy = site;
      return writer;
    });
  }
}

void Authorship::filled(uint64_t to, size_t bytes, const char* function) {
  if (is_on()) set(to, bytes, {.copy = number_of({function})});
}

void Authorship::forget(uint64_t start, size_t bytes) {
  if (is_on()) set(start, bytes, {});
}

void Authorship::save(uint64_t start, size_t bytes, size_t element_bytes) {
  if (!is_on() || element_bytes == 0) return;
  Writers writers{std::vector<WriteSite>(sites_.size()), std::vector<Writer>(bytes / element_bytes)};
  for (const auto& [site, number] : sites_) writers.sites[number - 1] = site;
  for (Writer& writer : writers.elements) {
    for (size_t byte = 0; byte < element_bytes && !writer.exists() && !gave_up_; ++byte) writer = *at(start + byte);
    start += element_bytes;
  }
  if (!gave_up_) std::ofstream(settings().writers_file, std::ios::binary) << encode_writers(writers);
}

}  // namespace emu
