// Integer arithmetic, the carry chain, and the SIMD video instructions.
#include "forms.h"

#define ARITHMETIC(type, T)        \
  OP2("add." type, T, T, T);       \
  OP2("sub." type, T, T, T);       \
  OP2("mul.lo." type, T, T, T);    \
  OP2("mul.hi." type, T, T, T);    \
  OP3("mad.lo." type, T, T, T, T); \
  OP3("mad.hi." type, T, T, T, T); \
  OP3("sad." type, T, T, T, T);    \
  OP2("min." type, T, T, T);       \
  OP2("max." type, T, T, T)
#define WIDE(type, T, Wide)          \
  OP2("mul.wide." type, Wide, T, T); \
  OP3("mad.wide." type, Wide, T, T, Wide)
#define SIGNED(type, T)   \
  OP1("abs." type, T, T); \
  OP1("neg." type, T, T)
#define DIVISION(bits, T)     \
  OP2("div.u" bits, T, T, T); \
  OP2("div.s" bits, T, T, T); \
  OP2("rem.u" bits, T, T, T); \
  OP2("rem.s" bits, T, T, T)

TABLE(arithmetic16, kI16, kI16, kI32, kI32) {
  ARITHMETIC("u16", B16);
  ARITHMETIC("s16", B16);
  WIDE("u16", B16, B32);
  WIDE("s16", B16, B32);
  SIGNED("s16", B16);
  TEXT("add.s16 %0, %1, -3;", B16);
  if (B16(b) == 0) b = 3;
  DIVISION("16", B16);
}

#define MULTIPLY24(type)                     \
  OP2("mul24.lo." type, B32, B32, B32);      \
  OP2("mul24.hi." type, B32, B32, B32);      \
  OP3("mad24.lo." type, B32, B32, B32, B32); \
  OP3("mad24.hi." type, B32, B32, B32, B32)
#define DOT(types)                           \
  OP3("dp4a." types, B32, B32, B32, B32);    \
  OP3("dp2a.lo." types, B32, B32, B32, B32); \
  OP3("dp2a.hi." types, B32, B32, B32, B32)

TABLE(arithmetic32, kI32, kI32, kI32, kI32) {
  ARITHMETIC("u32", B32);
  ARITHMETIC("s32", B32);
  WIDE("u32", B32, B64);
  WIDE("s32", B32, B64);
  SIGNED("s32", B32);
  OP2("add.sat.s32", B32, B32, B32);
  OP2("sub.sat.s32", B32, B32, B32);
  OP3("mad.hi.sat.s32", B32, B32, B32, B32);
  MULTIPLY24("u32");
  MULTIPLY24("s32");
  OP3("mad24.hi.sat.s32", B32, B32, B32, B32);
  DOT("u32.u32");
  DOT("u32.s32");
  DOT("s32.u32");
  DOT("s32.s32");
  TEXT("sub.s32 %0, 5, %1;", B32);
  TEXT("mul.hi.s32 %0, %1, -1840700269;", B32);
  TEXT("max.u32 %0, %1, 0x80000000U;", B32);
  FORM("mul.wide.s32 by -4", "mul.wide.s32 %0, %1, -4;", B64, B32, B32, B32, B32);
  FORM("mul.wide.u32 by -4", "mul.wide.u32 %0, %1, -4;", B64, B32, B32, B32, B32);
  if (B32(b) == 0) b = 3;
  DIVISION("32", B32);
}

TABLE(arithmetic64, kI64, kI64, kI64, kI64) {
  ARITHMETIC("u64", B64);
  ARITHMETIC("s64", B64);
  SIGNED("s64", B64);
  TEXT("add.s64 %0, %1, -9223372036854775807;", B64);
  TEXT("mul.hi.u64 %0, %1, -3689348814741910323;", B64);
  if (b == 0) b = 3;
  DIVISION("64", B64);
}

// The manual leaves these results to the machine, but a GPU does not trap, and a student's kernel may well get here.
TABLE(division_by_zero, kI64, kI64, kI64, kI64) {
  b = c & 1;
  DIVISION("16", B16);
  DIVISION("32", B32);
  DIVISION("64", B64);
}

// Each form is run for its value and for the carry that it leaves. PTX does not say what an addition makes of a
// subtraction's borrow, so each chain keeps to one of the two.
#define CARRIES(name, text, next, type, T)                                              \
  FORM(name "." type, ".reg ." type " t; " text " mov." type " %0, t;", T, T, T, T, T); \
  FORM(name "." type " carry", ".reg ." type " t; " text " " next "." type " %0, 0, 0;", T, T, T, T, T)
#define ADD_IN(type) "add.cc." type " t, %3, %4; "
#define SUB_IN(type) "sub.cc." type " t, %3, %4; "
#define CARRY_CHAIN(type, T)                                                                 \
  CARRIES("add.cc", "add.cc." type " t, %1, %2;", "addc", type, T);                          \
  CARRIES("addc", ADD_IN(type) "addc." type " t, %1, %2;", "addc", type, T);                 \
  CARRIES("addc.cc", ADD_IN(type) "addc.cc." type " t, %1, %2;", "addc", type, T);           \
  CARRIES("sub.cc", "sub.cc." type " t, %1, %2;", "subc", type, T);                          \
  CARRIES("subc", SUB_IN(type) "subc." type " t, %1, %2;", "subc", type, T);                 \
  CARRIES("subc.cc", SUB_IN(type) "subc.cc." type " t, %1, %2;", "subc", type, T);           \
  CARRIES("mad.lo.cc", "mad.lo.cc." type " t, %1, %2, %3;", "addc", type, T);                \
  CARRIES("mad.hi.cc", "mad.hi.cc." type " t, %1, %2, %3;", "addc", type, T);                \
  CARRIES("madc.lo", ADD_IN(type) "madc.lo." type " t, %1, %2, %3;", "addc", type, T);       \
  CARRIES("madc.hi", ADD_IN(type) "madc.hi." type " t, %1, %2, %3;", "addc", type, T);       \
  CARRIES("madc.lo.cc", ADD_IN(type) "madc.lo.cc." type " t, %1, %2, %3;", "addc", type, T); \
  CARRIES("madc.hi.cc", ADD_IN(type) "madc.hi.cc." type " t, %1, %2, %3;", "addc", type, T)

TABLE(carry32, kI32, kI32, kI32, kI32) {
  CARRY_CHAIN("u32", B32);
  CARRY_CHAIN("s32", B32);
}

TABLE(carry64, kI64, kI64, kI64, kI64) {
  CARRY_CHAIN("u64", B64);
  CARRY_CHAIN("s64", B64);
}

#define VIDEO_MODES(op)               \
  OP3(op, B32, B32, B32, B32);        \
  OP3(op ".sat", B32, B32, B32, B32); \
  OP3(op ".add", B32, B32, B32, B32)
#define VIDEO(op)                 \
  VIDEO_MODES(op ".u32.u32.u32"); \
  VIDEO_MODES(op ".s32.s32.s32"); \
  VIDEO_MODES(op ".u32.s32.s32")
#define VIDEO_SET(op, comparison)                     \
  OP3(op ".u32.u32." comparison, B32, B32, B32, B32); \
  OP3(op ".s32.s32." comparison, B32, B32, B32, B32); \
  OP3(op ".u32.u32." comparison ".add", B32, B32, B32, B32)
#define ALL_VIDEO(ways)         \
  VIDEO("vadd" ways);           \
  VIDEO("vsub" ways);           \
  VIDEO("vavrg" ways);          \
  VIDEO("vabsdiff" ways);       \
  VIDEO("vmin" ways);           \
  VIDEO("vmax" ways);           \
  VIDEO_SET("vset" ways, "eq"); \
  VIDEO_SET("vset" ways, "ne"); \
  VIDEO_SET("vset" ways, "lt"); \
  VIDEO_SET("vset" ways, "le"); \
  VIDEO_SET("vset" ways, "gt"); \
  VIDEO_SET("vset" ways, "ge")

TABLE(video2, kI32, kI32, kI32, kI32) { ALL_VIDEO("2"); }

TABLE(video4, kI32, kI32, kI32, kI32) { ALL_VIDEO("4"); }
