#include "emulator/report/writers.h"

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <sstream>

namespace emu {

// The sites as text, and then the elements as they lie in memory.
std::string encode_writers(const Writers& writers) {
  std::ostringstream text;
  text << writers.sites.size() << '\n';
  for (const WriteSite& site : writers.sites) {
    text << std::quoted(site.name) << ' ' << std::quoted(site.place.file) << ' ' << site.place.line;
    for (size_t axis = 0; axis < 3; ++axis) text << ' ' << site.grid[axis] << ' ' << site.block[axis];
    text << ' ' << site.is_atomic << '\n';
  }
  return text.str().append(reinterpret_cast<const char*>(writers.elements.data()),
                           writers.elements.size() * sizeof(Writer));
}

Writers decode_writers(const std::string& bytes, size_t elements) {
  if (elements == 0 || bytes.size() < elements * sizeof(Writer)) return {};
  const size_t text_bytes = bytes.size() - elements * sizeof(Writer);
  std::istringstream text(bytes.substr(0, text_bytes));
  uint16_t count = 0;
  text >> count;
  Writers writers{std::vector<WriteSite>(count), std::vector<Writer>(elements)};
  for (WriteSite& site : writers.sites) {
    text >> std::quoted(site.name) >> std::quoted(site.place.file) >> site.place.line;
    for (size_t axis = 0; axis < 3; ++axis) text >> site.grid[axis] >> site.block[axis];
    text >> site.is_atomic;
  }
  if (text.get() != '\n' || text.get() != std::istringstream::traits_type::eof()) return {};
  std::memcpy(writers.elements.data(), bytes.data() + text_bytes, elements * sizeof(Writer));
  const auto is_known = [&](const Writer& writer) { return writer.store <= count && writer.copy <= count; };
  if (!std::ranges::all_of(writers.elements, is_known)) return {};
  return writers;
}

}  // namespace emu
