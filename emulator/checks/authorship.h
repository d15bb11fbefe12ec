#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "emulator/machine/observer.h"
#include "emulator/report/writers.h"

namespace emu {

/// Remembers which thread last wrote each byte of global memory, and carries that along with copies, to the host too.
/// It gives up on a program that writes more than a few megabytes, rather than slow it down or fill its memory.
class Authorship {
 public:
  /// Only where the file was asked for. Otherwise the functions below do nothing.
  bool is_on() const;

  /// For one launch. Null unless is_on().
  std::unique_ptr<Observer> make_observer(const Grid& grid);

  /// `function` is null for a copy that is no part of the story.
  void copied(uint64_t to, uint64_t from, size_t bytes, const char* function);
  void filled(uint64_t to, size_t bytes, const char* function);
  void forget(uint64_t start, size_t bytes);

  /// Writes the file. An element's writer is that of its first byte that has one.
  void save(uint64_t start, size_t bytes, size_t element_bytes);

 private:
  class Stores;
  static constexpr size_t kPageBytes = 4096;
  using Page = std::array<Writer, kPageBytes>;

  /// As far as the end of the page.
  Writer* at(uint64_t address);
  void set(uint64_t start, size_t bytes, Writer writer);
  uint16_t number_of(const WriteSite& site);

  std::unordered_map<uint64_t, Page> pages_;
  std::map<WriteSite, uint16_t> sites_;
  uint64_t last_number_ = 0;
  Page* last_page_ = nullptr;
  bool gave_up_ = false;
};

}  // namespace emu
