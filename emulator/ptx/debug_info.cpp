#include "emulator/ptx/debug_info.h"

#include <algorithm>

#include "emulator/ptx/lexer.h"

namespace emu::ptx {
namespace {

// The numbers are those of the DWARF standard.
enum class Tag : uint16_t {
  kNone = 0x00,
  kArray = 0x01,
  kClass = 0x02,
  kEnumeration = 0x04,
  kParameter = 0x05,
  kMember = 0x0d,
  kPointer = 0x0f,
  kReference = 0x10,
  kStruct = 0x13,
  kTypedef = 0x16,
  kSubrange = 0x21,
  kBase = 0x24,
  kConst = 0x26,
  kFunction = 0x2e,
  kVariable = 0x34,
  kVolatile = 0x35,
  kRestrict = 0x37,
};
enum class Attribute : uint16_t {
  kLocation = 0x02,
  kName = 0x03,
  kBytes = 0x0b,
  kLowPc = 0x11,
  kHighPc = 0x12,
  kUpperBound = 0x2f,
  kOrigin = 0x31,
  kCount = 0x37,
  kMemberOffset = 0x38,
  kFile = 0x3a,
  kLine = 0x3b,
  kEncoding = 0x3e,
  kType = 0x49,
};
constexpr uint64_t kOpAddress = 0x03, kOpPlus = 0x23, kOpRegister = 0x90;

/// A section, assembled. A label or a symbol in it becomes zeros plus its offset, and is noted beside them.
class Section {
 public:
  Section(const Module& module, std::string_view name) {
    const auto found = module.sections.find(name);
    if (found == module.sections.end()) return;
    for (Lexer in(found->second); !in.at_end();) {
      const std::string_view directive = in.next();
      if (in.accept(":")) continue;
      const size_t width = type_named(directive.substr(1)).value_or(Type()).bytes();
      do {
        const bool is_number = in.at_number();
        if (!is_number) symbols_[bytes_.size()] = in.next();
        const uint64_t value = is_number || in.accept("+") ? in.integer() : 0;
        for (size_t byte = 0; byte < width; ++byte) bytes_.push_back(static_cast<uint8_t>(value >> 8 * byte));
      } while (in.accept(","));
    }
  }

  size_t at = 0;

  bool at_end() const { return at >= bytes_.size(); }
  std::string_view symbol() const { return symbols_.contains(at) ? symbols_.at(at) : ""; }

  uint64_t fixed(size_t width) {
    uint64_t value = 0;
    for (size_t byte = 0; byte < width; ++byte) value |= uint64_t{bytes_.at(at++)} << 8 * byte;
    return value;
  }

  uint64_t leb128() {
    for (uint64_t value = 0, shift = 0;; shift += 7) {
      const uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift % 64;
      if (byte < 0x80) return value;
    }
  }

  std::string text() {
    std::string read;
    while (const uint64_t c = fixed(1)) read += static_cast<char>(c);
    return read;
  }

  /// The symbol stays empty for an expression that is neither a register nor an address.
  DebugHome expression(size_t bytes) {
    const size_t end = at + bytes;
    DebugHome home;
    while (at < end) {
      const uint64_t operation = fixed(1);
      if (operation == kOpAddress) {
        home.symbol = symbol();
        home.offset = fixed(8);
      } else if (operation == kOpPlus) {
        home.offset += leb128();
      } else if (operation == kOpRegister) {  // Its number spells the register's name.
        for (uint64_t name = leb128(); name != 0; name >>= 8) home.symbol.insert(0, 1, static_cast<char>(name));
      } else {
        home = {};
        at = end;
      }
    }
    return home;
  }

 private:
  std::vector<uint8_t> bytes_;
  std::map<size_t, std::string_view> symbols_;
};

struct Value {
  uint64_t number = 0;
  std::string_view label;
  std::string text;
  std::optional<DebugHome> home;
};

Value read_value(Section& in, uint64_t form) {
  Value value{.label = in.symbol()};
  switch (form) {
    case 0x01:
    case 0x07:
    case 0x14: value.number = in.fixed(8); break;
    case 0x06:
    case 0x0e:
    case 0x10:
    case 0x13:
    case 0x17: value.number = in.fixed(4); break;
    case 0x05:
    case 0x12: value.number = in.fixed(2); break;
    case 0x0b:
    case 0x0c:
    case 0x11: value.number = in.fixed(1); break;
    case 0x0d:
    case 0x0f:
    case 0x15: value.number = in.leb128(); break;
    case 0x03: value.home = in.expression(in.fixed(2)); break;
    case 0x04: value.home = in.expression(in.fixed(4)); break;
    case 0x0a: value.home = in.expression(in.fixed(1)); break;
    case 0x09:
    case 0x18: value.home = in.expression(in.leb128()); break;
    case 0x08: value.text = in.text(); break;
    case 0x19: break;
    default: throw SyntaxError("an unknown DWARF form");
  }
  return value;
}

struct Entry {
  Tag tag{};
  std::map<Attribute, Value> values;
  std::vector<size_t> children;  ///< By offset.
};

std::map<size_t, Entry> read_entries(const Module& module) {
  struct Abbreviation {
    Tag tag{};
    bool has_children = false;
    std::vector<std::pair<Attribute, uint64_t>> forms;
  };
  std::map<uint64_t, Abbreviation> abbreviations;
  Section table(module, ".debug_abbrev");
  while (const uint64_t code = table.leb128()) {
    Abbreviation& known = abbreviations[code] = {static_cast<Tag>(table.leb128()), table.fixed(1) != 0};
    while (const uint64_t attribute = table.leb128())
      known.forms.emplace_back(static_cast<Attribute>(attribute), table.leb128());
    table.leb128();
  }

  constexpr size_t kHeaderBytes = 11;
  std::map<size_t, Entry> entries;
  std::vector<Entry*> parents;
  Section in(module, ".debug_info");
  in.at = kHeaderBytes;
  do {
    const size_t offset = in.at;
    const uint64_t code = in.leb128();
    if (code == 0) {
      if (!parents.empty()) parents.pop_back();
      continue;
    }
    const Abbreviation& known = abbreviations.at(code);
    Entry& entry = entries[offset] = {known.tag};
    for (const auto& [attribute, form] : known.forms) entry.values[attribute] = read_value(in, form);
    if (!parents.empty()) parents.back()->children.push_back(offset);
    if (known.has_children) parents.push_back(&entry);
  } while (!parents.empty() && !in.at_end());
  return entries;
}

class DebugReader {
 public:
  explicit DebugReader(const Module& module) : entries_(read_entries(module)), lists_(module, ".debug_loc") {}

  DebugInfo read() && {
    for (const auto& [offset, entry] : entries_) {
      const std::string_view begin = value(entry, Attribute::kLowPc).label;
      if (entry.tag == Tag::kFunction && !begin.empty()) add_variables(entry, {}, info_.functions[begin]);
      if (const auto& home = value(entry, Attribute::kLocation).home; home && entry.tag == Tag::kVariable)
        info_.symbols[home->symbol] = type_of(entry);
    }
    return std::move(info_);
  }

 private:
  /// An inlined function's variables take most of their attributes from the original.
  const Value& value(const Entry& entry, Attribute attribute) const {
    static const auto& none = *new Value;
    if (entry.values.contains(attribute)) return entry.values.at(attribute);
    if (!entry.values.contains(Attribute::kOrigin)) return none;
    const Entry& origin = entries_.at(entry.values.at(Attribute::kOrigin).number);
    return origin.values.contains(attribute) ? origin.values.at(attribute) : none;
  }

  const DebugType* type_of(const Entry& user) {
    const auto found = entries_.find(value(user, Attribute::kType).number);
    if (found == entries_.end()) return nullptr;
    const Entry& entry = found->second;
    const Tag tag = entry.tag;
    if (tag == Tag::kTypedef || tag == Tag::kConst || tag == Tag::kVolatile || tag == Tag::kRestrict)
      return type_of(entry);
    const auto [place, is_new] = info_.types.try_emplace(found->first);
    DebugType& type = place->second;
    if (!is_new) return &type;
    type.bytes = value(entry, Attribute::kBytes).number;
    if (tag == Tag::kPointer || tag == Tag::kReference) {
      type = {tag == Tag::kPointer ? DebugType::kPointer : DebugType::kReference, sizeof(uint64_t), type_of(entry)};
    } else if (tag == Tag::kBase || tag == Tag::kEnumeration) {
      const uint64_t encoding = value(entry, Attribute::kEncoding).number;
      type.kind = encoding == 2   ? DebugType::kBool
                  : encoding == 4 ? DebugType::kFloat
                  : encoding >= 7 ? DebugType::kUnsigned
                                  : DebugType::kSigned;
    } else if (tag == Tag::kArray) {
      read_array(entry, type);
    } else if (tag == Tag::kStruct || tag == Tag::kClass) {
      type.kind = DebugType::kStruct;
      for (const size_t child : entry.children) {
        const Entry& member = entries_.at(child);
        const auto& home = value(member, Attribute::kMemberOffset).home;
        if (member.tag != Tag::kMember || !home || type_of(member) == nullptr) continue;
        type.members.push_back({value(member, Attribute::kName).text, home->offset, type_of(member)});
      }
    }
    return &type;
  }

  void read_array(const Entry& entry, DebugType& type) {
    const DebugType* element = type_of(entry);
    if (element == nullptr) return;
    type = {DebugType::kArray, element->bytes, element};
    for (const size_t child : entry.children) {
      const Entry& range = entries_.at(child);
      const bool has_bound = range.values.contains(Attribute::kUpperBound);
      type.bytes *= type.lengths.emplace_back(has_bound ? value(range, Attribute::kUpperBound).number + 1
                                                        : value(range, Attribute::kCount).number);
    }
    if (element->kind != DebugType::kArray) return;
    type.lengths.insert(type.lengths.end(), element->lengths.begin(), element->lengths.end());
    type.element = element->element;
  }

  std::vector<DebugHome> homes_of(const Value& location, LabelRange scope) {
    if (location.home) return {{scope, location.home->symbol, location.home->offset}};
    std::vector<DebugHome> homes;
    for (lists_.at = location.number; !location.label.empty() && !lists_.symbol().empty();) {
      LabelRange range{lists_.symbol()};
      lists_.fixed(8);
      range.to = lists_.symbol();
      lists_.fixed(8);
      homes.emplace_back(lists_.expression(lists_.fixed(2))).range = range;
    }
    return homes;
  }

  void add_variables(const Entry& block, LabelRange scope, std::vector<DebugVariable>& variables) {
    if (block.values.contains(Attribute::kLowPc))
      scope = {value(block, Attribute::kLowPc).label, value(block, Attribute::kHighPc).label};
    for (const size_t child : block.children) {
      const Entry& entry = entries_.at(child);
      if ((entry.tag != Tag::kVariable && entry.tag != Tag::kParameter) || type_of(entry) == nullptr) continue;
      variables.push_back({value(entry, Attribute::kName).text, type_of(entry), value(entry, Attribute::kFile).number,
                           value(entry, Attribute::kLine).number, entry.tag == Tag::kParameter, scope,
                           homes_of(value(entry, Attribute::kLocation), scope)});
    }
    for (const size_t child : block.children) {
      if (entries_.at(child).tag != Tag::kFunction) add_variables(entries_.at(child), scope, variables);
    }
  }

  std::map<size_t, Entry> entries_;
  Section lists_;
  DebugInfo info_;
};

}  // namespace

DebugInfo read_debug_info(const Module& module) {
  try {
    return module.is_debug ? DebugReader(module).read() : DebugInfo();
  } catch (const SyntaxError&) {
    return {};
  } catch (const std::out_of_range&) {
    return {};
  }
}

}  // namespace emu::ptx
