// The three floating-point formats as bits, the way a GPU treats them. Every half and float is exactly a double.
#pragma once

#include <cfenv>
#include <cstdint>

namespace emu {

class Decoder;

/// What a GPU's arithmetic returns for every NaN of a float, whatever went in.
inline constexpr uint32_t kFloatNan = 0x7fffffff;

/// The low `bits` bits of `pattern` as a number. With `flush`, a subnormal counts as zero.
double float_value(uint64_t pattern, unsigned bits, bool flush = false);

/// The inverse. A half is rounded as `rounding` says; a float, by the host's current mode.
uint64_t float_pattern(double value, unsigned bits, bool flush = false, int rounding = FE_TONEAREST);

/// Into [0, 1], with NaN to 0.
inline double unit_clamped(double value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

/// Claims .rn, .rz, .rm or .rp, and returns the host's name for it.
int decode_rounding(Decoder& decoder);

}  // namespace emu
