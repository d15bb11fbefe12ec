#include "emulator/ptx/fatbin.h"

#include <cstdint>
#include <cstring>

#include "emulator/ptx/syntax.h"

namespace emu::ptx {
namespace {

struct Wrapper {
  uint32_t magic;
  uint32_t version;
  const char* container;
};

struct ContainerHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_bytes;
  uint64_t payload_bytes;
};

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t header_bytes;
  uint64_t payload_bytes;
};

constexpr uint32_t kWrapperMagic = 0x466243b1;
constexpr uint32_t kContainerMagic = 0xba55ed50;
constexpr uint16_t kPtxEntry = 1;

template <class Header>
Header read(const void* bytes) {
  Header header;
  std::memcpy(&header, bytes, sizeof header);
  return header;
}

}  // namespace

std::string_view embedded_ptx(const void* image) {
  const char* start =
      read<uint32_t>(image) == kWrapperMagic ? read<Wrapper>(image).container : static_cast<const char*>(image);
  if (read<uint32_t>(start) != kContainerMagic) throw SyntaxError("the fat binary has an unknown layout");
  const auto container = read<ContainerHeader>(start);
  std::string_view entries(start + container.header_bytes, container.payload_bytes);
  while (entries.size() >= sizeof(EntryHeader)) {
    const auto entry = read<EntryHeader>(entries.data());
    if (entry.header_bytes < sizeof entry || entry.header_bytes > entries.size() ||
        entry.payload_bytes > entries.size() - entry.header_bytes) {
      throw SyntaxError("an entry of the fat binary overruns it");
    }
    std::string_view text = entries.substr(entry.header_bytes, entry.payload_bytes);
    entries.remove_prefix(entry.header_bytes + entry.payload_bytes);
    text = text.substr(0, text.find('\0'));
    if (entry.kind == kPtxEntry && text.find("\n.address_size 64") != std::string_view::npos) return text;
  }
  throw SyntaxError("the program holds no plain PTX; compile every file of it with `lab nvcc`");
}

}  // namespace emu::ptx
