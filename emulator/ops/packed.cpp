// Arithmetic on the bytes or halves of a register: dot products, and the video instructions behind __vadd4 and its kin.
#include <algorithm>

#include "emulator/ops/lanewise.h"

namespace emu {
namespace {

using ptx::Type;

S64 element(U64 packed, unsigned index, Type type, unsigned bits) {
  return as_integer(packed >> index * bits, {type.kind, bits});
}

void decode_dot_product(Decoder& decoder) {
  const unsigned terms = decoder.name() == "dp4a" ? 4 : 2;
  const unsigned first_byte = decoder.choice({"lo", "hi"}) == 1 ? 2 : 0;
  const Type left = decoder.type();
  const Type right = decoder.type();
  emit_scalar(decoder, decoder.destination(0, kBits32), sources(decoder, 3, kBits32), [=](const Inputs& v) {
    U64 sum = v[2];
    for (unsigned i = 0; i < terms; ++i)
      sum += element(v[0], i, left, 32 / terms) * element(v[1], first_byte + i, right, 8);
    return sum;
  });
}

using Pairwise = S64 (*)(S64, S64);

Pairwise video_operation(Decoder& decoder, std::string_view name) {
  if (name == "vadd") return [](S64 a, S64 b) { return a + b; };
  if (name == "vsub") return [](S64 a, S64 b) { return a - b; };
  if (name == "vavrg") return [](S64 a, S64 b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; };
  if (name == "vabsdiff") return [](S64 a, S64 b) { return std::abs(a - b); };
  if (name == "vmin") return [](S64 a, S64 b) { return std::min(a, b); };
  if (name == "vmax") return [](S64 a, S64 b) { return std::max(a, b); };
  static constexpr std::array<Pairwise, 6> kComparisons = {
      [](S64 a, S64 b) -> S64 { return a == b; }, [](S64 a, S64 b) -> S64 { return a != b; },
      [](S64 a, S64 b) -> S64 { return a < b; },  [](S64 a, S64 b) -> S64 { return a <= b; },
      [](S64 a, S64 b) -> S64 { return a > b; },  [](S64 a, S64 b) -> S64 { return a >= b; }};
  const int comparison = decoder.choice({"eq", "ne", "lt", "le", "gt", "ge"});
  decoder.require(comparison >= 0);
  return kComparisons[comparison];
}

void decode_video(Decoder& decoder) {
  const std::string_view name = decoder.name().substr(0, decoder.name().size() - 1);
  const unsigned count = decoder.name().back() - '0';
  const unsigned bits = 32 / count;
  const Pairwise operation = video_operation(decoder, name);
  const Type result{name == "vset" ? Type::kUnsigned : decoder.type().kind, bits};
  const Type left = decoder.type();
  const Type right = decoder.type();
  const bool saturates = decoder.flag("sat");
  const bool sums = decoder.flag("add");
  emit_scalar(decoder, decoder.destination(0, kBits32), sources(decoder, 3, kBits32), [=](const Inputs& v) {
    U64 combined = sums ? v[2] : 0;
    for (unsigned i = 0; i < count; ++i) {
      const S64 exact = operation(element(v[0], i, left, bits), element(v[1], i, right, bits));
      const U64 value = saturates ? saturated(exact, result) : static_cast<U64>(exact);
      combined += sums ? value : (value & low_bits(bits)) << i * bits;
    }
    return combined;
  });
}

}  // namespace

void add_packed_opcodes(OpcodeTable& table) {
  for (const char* name : {"dp2a", "dp4a"}) table[name] = decode_dot_product;
  for (const char* name : {"vadd2", "vadd4", "vsub2", "vsub4", "vavrg2", "vavrg4", "vabsdiff2", "vabsdiff4", "vmin2",
                           "vmin4", "vmax2", "vmax4", "vset2", "vset4"}) {
    table[name] = decode_video;
  }
}

}  // namespace emu
