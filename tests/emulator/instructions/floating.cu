// Floating-point arithmetic and conversions whose results are defined to the bit.
#include "forms.h"

#define UNARY(op, R, T) OP1(op, R, T)
#define BINARY(op, R, T) OP2(op, R, T, T)
#define TERNARY(op, R, T) OP3(op, R, T, T, T)
#define ROUNDED(M, op, rest, R, T) \
  M(op ".rn" rest, R, T);          \
  M(op ".rz" rest, R, T);          \
  M(op ".rm" rest, R, T);          \
  M(op ".rp" rest, R, T)
#define TO_INTEGER(rest, R, T) \
  OP1("cvt.rni" rest, R, T);   \
  OP1("cvt.rzi" rest, R, T);   \
  OP1("cvt.rmi" rest, R, T);   \
  OP1("cvt.rpi" rest, R, T)

#define SUMS_AND_PRODUCTS(rest, R, T)  \
  BINARY("add" rest, R, T);            \
  BINARY("sub" rest, R, T);            \
  BINARY("mul" rest, R, T);            \
  ROUNDED(BINARY, "add", rest, R, T);  \
  ROUNDED(BINARY, "sub", rest, R, T);  \
  ROUNDED(BINARY, "mul", rest, R, T);  \
  ROUNDED(TERNARY, "fma", rest, R, T); \
  ROUNDED(TERNARY, "mad", rest, R, T)
#define QUOTIENTS_AND_EXTREMES(rest, R, T) \
  ROUNDED(BINARY, "div", rest, R, T);      \
  ROUNDED(UNARY, "rcp", rest, R, T);       \
  ROUNDED(UNARY, "sqrt", rest, R, T);      \
  BINARY("min" rest, R, T);                \
  BINARY("max" rest, R, T)

TABLE(f32, kF32, kF32, kF32, kF32) {
  SUMS_AND_PRODUCTS(".f32", B32, B32);
  SUMS_AND_PRODUCTS(".sat.f32", B32, B32);
  QUOTIENTS_AND_EXTREMES(".f32", B32, B32);
  // The manual does not say which NaN abs and neg return.
  OP1("abs.f32", AnyNan32, B32);
  OP1("neg.f32", AnyNan32, B32);
  OP2("copysign.f32", B32, B32, B32);
  TEXT("fma.rn.f32 %0, %1, 0f3E99999A, 0fBF800000;", B32);
  TEXT("mul.rn.f32 %0, %1, 0.1;", B32);
}

TABLE(f32_flushed, kF32, kF32, kF32, kF32) {
  SUMS_AND_PRODUCTS(".ftz.f32", B32, B32);
  SUMS_AND_PRODUCTS(".ftz.sat.f32", B32, B32);
  QUOTIENTS_AND_EXTREMES(".ftz.f32", B32, B32);
  OP1("abs.ftz.f32", AnyNan32, B32);
  OP1("neg.ftz.f32", AnyNan32, B32);
}

TABLE(f64, kF64, kF64, kF64, kF64) {
  SUMS_AND_PRODUCTS(".f64", AnyNan64, B64);
  QUOTIENTS_AND_EXTREMES(".f64", AnyNan64, B64);
  OP1("abs.f64", AnyNan64, B64);
  OP1("neg.f64", AnyNan64, B64);
  OP2("copysign.f64", AnyNan64, B64, B64);
  FORM("mul.rn.f64 by a constant", "mul.rn.f64 %0, %1, 0dBFD3333333333333;", AnyNan64, B64, B64, B64, B64);
}

#define HALF_MODE(rest, T)     \
  BINARY("add" rest, T, T);    \
  BINARY("sub" rest, T, T);    \
  BINARY("mul" rest, T, T);    \
  BINARY("add.rn" rest, T, T); \
  BINARY("sub.rn" rest, T, T); \
  BINARY("mul.rn" rest, T, T); \
  TERNARY("fma.rn" rest, T, T)
#define HALF(type, T)            \
  HALF_MODE(type, T);            \
  HALF_MODE(".ftz" type, T);     \
  HALF_MODE(".sat" type, T);     \
  HALF_MODE(".ftz.sat" type, T); \
  OP1("abs" type, T, T);         \
  OP1("neg" type, T, T);         \
  OP1("abs.ftz" type, T, T);     \
  OP1("neg.ftz" type, T, T)

TABLE(f16, kF16x2, kF16x2, kF16x2, kF16x2) {
  HALF(".f16", B16);
  HALF(".f16x2", B32);
}

#define TO_EVERY_INTEGER(M, from, T) \
  M(".u8" from, B16, T);             \
  M(".s8" from, B16, T);             \
  M(".u16" from, B16, T);            \
  M(".s16" from, B16, T);            \
  M(".u32" from, B32, T);            \
  M(".s32" from, B32, T);            \
  M(".u64" from, B64, T);            \
  M(".s64" from, B64, T)
#define CVT(rest, R, T) OP1("cvt" rest, R, T)
#define CVT_SAT(rest, R, T) OP1("cvt.sat" rest, R, T)
#define FROM_INTEGER(from, T)                 \
  TO_EVERY_INTEGER(CVT, from, T);             \
  ROUNDED(UNARY, "cvt", ".f16" from, B16, T); \
  ROUNDED(UNARY, "cvt", ".f32" from, B32, T); \
  ROUNDED(UNARY, "cvt", ".f64" from, B64, T); \
  OP1("cvt.rn.sat.f32" from, B32, T)

// PTX allows .sat only where the result's range does not cover the operand's.
TABLE(from_8_and_16_bits, kI16, kI16, kI16, kI16) {
  FROM_INTEGER(".u8", B16);
  FROM_INTEGER(".s8", B16);
  FROM_INTEGER(".u16", B16);
  FROM_INTEGER(".s16", B16);
  CVT_SAT(".s8.u8", B16, B16);
  CVT_SAT(".u8.s8", B16, B16);
  CVT_SAT(".u16.s8", B16, B16);
  CVT_SAT(".u32.s8", B32, B16);
  CVT_SAT(".u64.s8", B64, B16);
  CVT_SAT(".u8.u16", B16, B16);
  CVT_SAT(".s8.u16", B16, B16);
  CVT_SAT(".s16.u16", B16, B16);
  CVT_SAT(".u8.s16", B16, B16);
  CVT_SAT(".s8.s16", B16, B16);
  CVT_SAT(".u16.s16", B16, B16);
  CVT_SAT(".u32.s16", B32, B16);
  CVT_SAT(".u64.s16", B64, B16);
}

#define NARROWED(from, T)       \
  CVT_SAT(".u8" from, B16, T);  \
  CVT_SAT(".s8" from, B16, T);  \
  CVT_SAT(".u16" from, B16, T); \
  CVT_SAT(".s16" from, B16, T)

TABLE(from_32_bits, kI32, kI32, kI32, kI32) {
  FROM_INTEGER(".u32", B32);
  FROM_INTEGER(".s32", B32);
  NARROWED(".u32", B32);
  NARROWED(".s32", B32);
  CVT_SAT(".s32.u32", B32, B32);
  CVT_SAT(".u32.s32", B32, B32);
  CVT_SAT(".u64.s32", B64, B32);
  // Registers may be wider than the types: the operand is cut, and the result extended.
  FORM("cvt.s32.s8 from 32 bits", "cvt.s32.s8 %0, %1;", B32, B32, B32, B32, B32);
  FORM("cvt.s64.s16 from 64 bits", "cvt.s64.s16 %0, %1;", B64, B64, B32, B32, B32);
  FORM("cvt.s8.s32 into 32 bits", "cvt.s8.s32 %0, %1;", B32, B32, B32, B32, B32);
  FORM("cvt.u16.u32 into 32 bits", "cvt.u16.u32 %0, %1;", B32, B32, B32, B32, B32);
}

TABLE(from_64_bits, kI64, kI64, kI64, kI64) {
  FROM_INTEGER(".u64", B64);
  FROM_INTEGER(".s64", B64);
  NARROWED(".u64", B64);
  NARROWED(".s64", B64);
  CVT_SAT(".u32.u64", B32, B64);
  CVT_SAT(".s32.u64", B32, B64);
  CVT_SAT(".s64.u64", B64, B64);
  CVT_SAT(".u32.s64", B32, B64);
  CVT_SAT(".s32.s64", B32, B64);
  CVT_SAT(".u64.s64", B64, B64);
}

TABLE(from_f16, kF16, kF16, kF16, kF16) {
  TO_EVERY_INTEGER(TO_INTEGER, ".f16", B16);
  TO_INTEGER(".f16.f16", B16, B16);
  CVT(".f32.f16", B32, B16);
  CVT(".f64.f16", AnyNan64, B16);
  CVT_SAT(".f32.f16", B32, B16);
}

#define TO_INTEGER_FLUSHED(rest, R, T) TO_INTEGER(".ftz" rest, R, T)

TABLE(from_f32, kF32, kF32, kF32, kF32) {
  TO_EVERY_INTEGER(TO_INTEGER, ".f32", B32);
  TO_EVERY_INTEGER(TO_INTEGER_FLUSHED, ".f32", B32);
  TO_INTEGER(".sat.s32.f32", B32, B32);
  TO_INTEGER(".sat.u8.f32", B32, B32);
  TO_INTEGER(".f32.f32", B32, B32);
  TO_INTEGER(".ftz.f32.f32", B32, B32);
  TO_INTEGER(".sat.f32.f32", B32, B32);
  ROUNDED(UNARY, "cvt", ".f16.f32", B16, B32);
  ROUNDED(UNARY, "cvt", ".sat.f16.f32", B16, B32);
  CVT_SAT(".f32.f32", B32, B32);
  CVT(".ftz.f32.f32", B32, B32);
  CVT(".ftz.sat.f32.f32", B32, B32);
  CVT(".f64.f32", AnyNan64, B32);
  CVT(".ftz.f64.f32", AnyNan64, B32);
  CVT_SAT(".f64.f32", B64, B32);
}

// A narrowed NaN keeps part of the double's payload.
TABLE(from_f64, kF64, kF64, kF64, kF64) {
  TO_EVERY_INTEGER(TO_INTEGER, ".f64", B64);
  TO_INTEGER(".f64.f64", AnyNan64, B64);
  CVT_SAT(".f64.f64", B64, B64);
  ROUNDED(UNARY, "cvt", ".f32.f64", AnyNan32, B64);
  ROUNDED(UNARY, "cvt", ".ftz.f32.f64", AnyNan32, B64);
  ROUNDED(UNARY, "cvt", ".sat.f32.f64", B32, B64);
  ROUNDED(UNARY, "cvt", ".f16.f64", B16, B64);
}
