// Logic, shifts, bit fields, permutations, packing and comparisons.
#include "forms.h"

#define LOGIC(type, T)       \
  OP2("and." type, T, T, T); \
  OP2("or." type, T, T, T);  \
  OP2("xor." type, T, T, T); \
  OP1("not." type, T, T);    \
  OP1("cnot." type, T, T);   \
  OP1("mov." type, T, T)
#define FIND(type, T)         \
  OP1("bfind." type, B32, T); \
  OP1("bfind.shiftamt." type, B32, T)
#define COUNT(bits, T)        \
  OP1("popc.b" bits, B32, T); \
  OP1("clz.b" bits, B32, T);  \
  OP1("brev.b" bits, T, T);   \
  FIND("u" bits, T);          \
  FIND("s" bits, T)
#define LOP3(table) TEXT("lop3.b32 %0, %1, %2, %3, " table ";", B32)
#define PRMT(mode) OP3("prmt.b32" mode, B32, B32, B32, B32)

TABLE(logic32, kI32, kI32, kI32, kI32) {
  LOGIC("b16", B16);
  LOGIC("b32", B32);
  COUNT("32", B32);
  LOP3("0x00");
  LOP3("0x1a");
  LOP3("0x80");
  LOP3("0x96");
  LOP3("0xca");
  LOP3("0xe8");
  LOP3("0xfe");
  LOP3("0xff");
  PRMT("");
  PRMT(".f4e");
  PRMT(".b4e");
  PRMT(".rc8");
  PRMT(".ecl");
  PRMT(".ecr");
  PRMT(".rc16");
  TEXT("prmt.b32 %0, %1, %2, 0xba98;", B32);
}

TABLE(logic64, kI64, kI64, kI64, kI64) {
  LOGIC("b64", B64);
  COUNT("64", B64);
}

#define SHIFTS(bits, T)         \
  OP2("shl.b" bits, T, T, B32); \
  OP2("shr.b" bits, T, T, B32); \
  OP2("shr.u" bits, T, T, B32); \
  OP2("shr.s" bits, T, T, B32)
#define FUNNEL(op) FORM(op, op " %0, %1, %3, %2;", B32, B32, B32, B32, B32)

TABLE(shifts, kI64, kShift, kI32, kShift) {
  SHIFTS("16", B16);
  SHIFTS("32", B32);
  SHIFTS("64", B64);
  FUNNEL("shf.l.wrap.b32");
  FUNNEL("shf.l.clamp.b32");
  FUNNEL("shf.r.wrap.b32");
  FUNNEL("shf.r.clamp.b32");
  OP2("szext.wrap.u32", B32, B32, B32);
  OP2("szext.wrap.s32", B32, B32, B32);
  OP2("szext.clamp.u32", B32, B32, B32);
  OP2("szext.clamp.s32", B32, B32, B32);
  TEXT("bmsk.wrap.b32 %0, %2, %4;", B32);
  TEXT("bmsk.clamp.b32 %0, %2, %4;", B32);
}

TABLE(fields, kPosition, kPosition, kI64, kI64) {
  TEXT("bfe.u32 %0, %3, %1, %2;", B32);
  TEXT("bfe.s32 %0, %3, %1, %2;", B32);
  TEXT("bfi.b32 %0, %3, %4, %1, %2;", B32);
  FORM("bfe.u64", "bfe.u64 %0, %3, %1, %2;", B64, B32, B32, B64, B64);
  FORM("bfe.s64", "bfe.s64 %0, %3, %1, %2;", B64, B32, B32, B64, B64);
  FORM("bfi.b64", "bfi.b64 %0, %3, %4, %1, %2;", B64, B32, B32, B64, B64);
  a %= 32;
  b = b % 33 - 16;
  TEXT("fns.b32 %0, %3, %1, %2;", B32);
}

TABLE(packing, kI64, kI64, kI64, kI64) {
  FORM("pack 2 x 16", "mov.b32 %0, {%1, %2};", B32, B16, B16, B16, B16);
  FORM("pack 4 x 16", "mov.b64 %0, {%1, %2, %3, %4};", B64, B16, B16, B16, B16);
  FORM("pack 2 x 32", "mov.b64 %0, {%1, %2};", B64, B32, B32, B32, B32);
  FORM("unpack low 16", "mov.b32 {%0, _}, %1;", B16, B32, B32, B32, B32);
  FORM("unpack high 16", ".reg .b16 t; mov.b32 {t, %0}, %1;", B16, B32, B32, B32, B32);
  FORM("unpack third 16", ".reg .b16 t<3>; mov.b64 {t0, t1, %0, t2}, %1;", B16, B64, B64, B64, B64);
  FORM("unpack low 32", ".reg .b32 t; mov.b64 {%0, t}, %1;", B32, B64, B64, B64, B64);
  FORM("unpack high 32", "mov.b64 {_, %0}, %1;", B32, B64, B64, B64, B64);
  FORM("reverse 4 x 8", ".reg .b8 t<4>; mov.b32 {t0, t1, t2, t3}, %1; mov.b32 %0, {t3, t2, t1, t0};", B32, B32, B32,
       B32, B32);
}

// Predicates p and q become bits 0 and 1 of the result. Predicate r is the lowest bit of operand c.
#define PREDICATES(name, text, T)                                                                           \
  FORM(name,                                                                                                \
       ".reg .pred p, q, r; .reg .b32 t; and.b32 t, %3, 1; setp.ne.u32 r, t, 0; setp.eq.u32 q, t, 2; " text \
       " selp.u32 t, 2, 0, q; selp.u32 %0, 1, 0, p; or.b32 %0, %0, t;",                                     \
       B32, T, T, B32, B32)
#define SETP(rest, T) PREDICATES("setp." rest, "setp." rest " p|q, %1, %2;", T)
#define SETP_ONE(rest, T) PREDICATES("setp." rest, "setp." rest " p, %1, %2;", T)
#define SETP_WITH(rest, r, T) PREDICATES("setp." rest " " r, "setp." rest " p|q, %1, %2, " r ";", T)
#define SET_WITH(rest, r, T) \
  FORM("set." rest " " r, ".reg .pred r; setp.lt.s32 r, %3, 0; set." rest " %0, %1, %2, " r ";", B32, T, T, B32, B32)
#define SET32(rest, T) OP2("set." rest, B32, T, T)
#define SET16(rest, T) OP2("set." rest, B16, T, T)
#define EQUALITY(M, type, T) \
  M("eq." type, T);          \
  M("ne." type, T)
#define ORDER(M, type, T) \
  EQUALITY(M, type, T);   \
  M("lt." type, T);       \
  M("le." type, T);       \
  M("gt." type, T);       \
  M("ge." type, T)
#define FLOAT_ORDER(M, type, T) \
  ORDER(M, type, T);            \
  M("equ." type, T);            \
  M("neu." type, T);            \
  M("ltu." type, T);            \
  M("leu." type, T);            \
  M("gtu." type, T);            \
  M("geu." type, T);            \
  M("num." type, T);            \
  M("nan." type, T)
#define COMBINED(type, T)                \
  SETP_WITH("lt.and." type, "r", T);     \
  SETP_WITH("ge.or." type, "!r", T);     \
  SETP_WITH("ne.xor." type, "r", T);     \
  SET_WITH("lt.and.u32." type, "!r", T); \
  SET_WITH("eq.or.f32." type, "r", T);   \
  SET_WITH("gt.xor.s32." type, "r", T)
#define SELECT(type, T)                                                                                      \
  FORM("selp." type, ".reg .pred r; setp.lt.s32 r, %3, 0; selp." type " %0, %1, %2, r;", T, T, T, B32, B32); \
  OP3("slct." type ".s32", T, T, T, B32)
#define COMPARE_INTEGERS(bits, T) \
  EQUALITY(SETP, "b" bits, T);    \
  ORDER(SETP, "u" bits, T);       \
  ORDER(SETP, "s" bits, T);       \
  SETP("lo.u" bits, T);           \
  SETP("ls.u" bits, T);           \
  SETP("hi.u" bits, T);           \
  SETP("hs.u" bits, T);           \
  ORDER(SET32, "u32.u" bits, T);  \
  ORDER(SET32, "f32.s" bits, T);  \
  COMBINED("s" bits, T);          \
  SELECT("b" bits, T);            \
  SELECT("u" bits, T);            \
  SELECT("s" bits, T)

TABLE(compare16, kI16, kI16, kI32, kI32) { COMPARE_INTEGERS("16", B16); }

TABLE(compare32, kI32, kI32, kI32, kI32) { COMPARE_INTEGERS("32", B32); }

TABLE(compare64, kI64, kI64, kI32, kI32) { COMPARE_INTEGERS("64", B64); }

#define PREDICATE_LOGIC(text) PREDICATES(text, "setp.lt.s32 p, %1, %2; " text, B32)

TABLE(predicates, kI32, kI32, kI32, kI32) {
  PREDICATE_LOGIC("and.pred q, p, r;");
  PREDICATE_LOGIC("or.pred q, p, r;");
  PREDICATE_LOGIC("xor.pred q, p, r;");
  PREDICATE_LOGIC("not.pred q, p;");
  PREDICATE_LOGIC("mov.pred q, r;");
  PREDICATE_LOGIC("mov.pred q, -1;");
  PREDICATE_LOGIC("@r not.pred p, p;");
  PREDICATE_LOGIC("@!p setp.gt.u32 p, %1, %2;");
}

#define TESTP(rest, T) PREDICATES("testp." rest, "testp." rest " p, %1;", T)
#define COMPARE_FLOATS(type, T)       \
  FLOAT_ORDER(SETP, type, T);         \
  FLOAT_ORDER(SET32, "u32." type, T); \
  ORDER(SET32, "f32." type, T);       \
  COMBINED(type, T);                  \
  TESTP("finite." type, T);           \
  TESTP("infinite." type, T);         \
  TESTP("number." type, T);           \
  TESTP("notanumber." type, T);       \
  TESTP("normal." type, T);           \
  TESTP("subnormal." type, T);        \
  SELECT(type, T)

TABLE(compare_f32, kF32, kF32, kI32, kF32) {
  COMPARE_FLOATS("f32", B32);
  FLOAT_ORDER(SETP, "ftz.f32", B32);
  ORDER(SET32, "ftz.s32.f32", B32);
  TEXT("slct.b32.f32 %0, %1, %2, %4;", B32);
  TEXT("slct.ftz.b32.f32 %0, %1, %2, %4;", B32);
}

TABLE(compare_f64, kF64, kF64, kI32, kI32) { COMPARE_FLOATS("f64", B64); }

TABLE(compare_f16, kF16x2, kF16x2, kI32, kI32) {
  FLOAT_ORDER(SETP_ONE, "f16", B16);
  ORDER(SETP_ONE, "ftz.f16", B16);
  FLOAT_ORDER(SETP, "f16x2", B32);
  FLOAT_ORDER(SET16, "f16.f16", B16);
  ORDER(SET32, "u32.f16", B16);
  FLOAT_ORDER(SET32, "f16x2.f16x2", B32);
  FLOAT_ORDER(SET32, "u32.f16x2", B32);
}
