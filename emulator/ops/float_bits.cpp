#include "emulator/ops/float_bits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "emulator/ops/decoder.h"

namespace emu {
namespace {

constexpr uint64_t kHalfSign = 0x8000;
constexpr uint64_t kHalfInfinity = 0x7c00;
constexpr uint64_t kHalfNan = 0x7fff;
constexpr int kHalfFractionBits = 10;
constexpr int kHalfLeastExponent = -14;

uint64_t flushed(uint64_t pattern, unsigned bits) {
  const uint64_t exponent = bits == 16 ? kHalfInfinity : (bits == 32 ? 0x7f800000 : uint64_t{0x7ff} << 52);
  return (pattern & exponent) == 0 ? pattern & uint64_t{1} << (bits - 1) : pattern;
}

double half_value(uint64_t pattern) {
  const int exponent = static_cast<int>((pattern & kHalfInfinity) >> kHalfFractionBits);
  const auto fraction = static_cast<double>(pattern & 0x3ff);
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : fraction + 1024, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (pattern & kHalfSign) != 0 ? -magnitude : magnitude;
}

uint64_t half_pattern(double value, int rounding) {
  if (std::isnan(value)) return kHalfNan;
  const uint64_t sign = std::signbit(value) ? kHalfSign : 0;
  if (std::isinf(value)) return sign | kHalfInfinity;
  const bool away = rounding == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  const int exponent = std::max(value == 0 ? kHalfLeastExponent : std::ilogb(value), kHalfLeastExponent);
  const double steps = std::ldexp(std::abs(value), kHalfFractionBits - exponent);
  auto whole = static_cast<uint64_t>(steps);
  const double rest = steps - static_cast<double>(whole);
  if (rounding == FE_TONEAREST ? rest > 0.5 || (rest == 0.5 && whole % 2 == 1) : away && rest > 0) ++whole;
  // The leading bit of `whole` adds one to the exponent's field, and a carry out of it another.
  const uint64_t magnitude = (static_cast<uint64_t>(exponent - kHalfLeastExponent) << kHalfFractionBits) + whole;
  return sign | std::min(magnitude, rounding == FE_TONEAREST || away ? kHalfInfinity : kHalfInfinity - 1);
}

}  // namespace

double float_value(uint64_t pattern, unsigned bits, bool flush) {
  if (flush) pattern = flushed(pattern, bits);
  if (bits == 64) return std::bit_cast<double>(pattern);
  return bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(pattern)) : half_value(pattern);
}

uint64_t float_pattern(double value, unsigned bits, bool flush, int rounding) {
  // A result is flushed if it would be subnormal after rounding to full precision, which doubling it allows.
  const double least_normal = bits == 16 ? 0x1p-14 : 0x1p-126;
  if (flush && bits != 64 && std::abs(value) < least_normal &&
      std::abs(float_value(float_pattern(2 * value, bits, false, rounding), bits)) < 2 * least_normal) {
    value = std::copysign(0.0, value);
  }
  auto pattern = std::bit_cast<uint64_t>(value);
  if (bits == 32) pattern = std::isnan(value) ? kFloatNan : std::bit_cast<uint32_t>(static_cast<float>(value));
  if (bits == 16) pattern = half_pattern(value, rounding);
  return flush ? flushed(pattern, bits) : pattern;
}

int decode_rounding(Decoder& decoder) {
  constexpr std::array kModes = {FE_TONEAREST, FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  return kModes[decoder.choice({"rn", "rz", "rm", "rp"}) + 1];
}

}  // namespace emu
