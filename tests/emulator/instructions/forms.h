// Tables of instruction forms. A table is compiled twice: for the device each form is a piece of inline PTX whose
// result is stored, and for the host it only gives its name. Operands come from memory and each result goes straight
// back, so that ptxas has nothing to fold or fuse.
//
// A case prints a hash per form. With DUMP_VALUES set it prints every operand and result instead.
#pragma once

#include "operands.h"

// The types of results and operands. AnyNan32 and AnyNan64 are floats whose NaNs all count as one value.
using B16 = uint16_t;
using B32 = uint32_t;
using B64 = uint64_t;
using AnyNan32 = uint32_t;
using AnyNan64 = uint64_t;
#define LETTER_B16 "h"
#define LETTER_B32 "r"
#define LETTER_B64 "l"
#define LETTER_AnyNan32 "r"
#define LETTER_AnyNan64 "l"

/// Generic addresses of 32 bytes that belong to one thread.
struct Scratch {
  uint64_t global, shared, local, read_only;
};

struct FormName {
  const char* name;
  const char* result_type;
};
inline FormName form_names[1024];
inline int form_count = 0;

// In `text`, %0 is the result and %1 to %4 are the operands a to d.
#ifdef __CUDA_ARCH__
#define FORM(name, text, R, A, B, C, D)                                                   \
  {                                                                                       \
    R result;                                                                             \
    asm volatile("{" text "}"                                                             \
                 : "=" LETTER_##R(result)                                                 \
                 : LETTER_##A((A)a), LETTER_##B((B)b), LETTER_##C((C)c), LETTER_##D((D)d) \
                 : "memory");                                                             \
    *out = result;                                                                        \
    out += kRows;                                                                         \
  }
#else
#define FORM(name, text, R, A, B, C, D) form_names[form_count++] = {name, #R};
#endif

#define OP1(op, R, A) FORM(op, op " %0, %1;", R, A, B64, B64, B64)
#define OP2(op, R, A, B) FORM(op, op " %0, %1, %2;", R, A, B, B64, B64)
#define OP3(op, R, A, B, C) FORM(op, op " %0, %1, %2, %3;", R, A, B, C, B64)
/// A form that is named by its own text, with everything of one type.
#define TEXT(text, T) FORM(text, text, T, T, T, T, T)

constexpr int kThreads = 128;

inline uint64_t canonical(uint64_t value, const char* type) {
  if (strcmp(type, "AnyNan64") == 0 && std::isnan(bit_cast<double>(value))) return 0x7ff8000000000000;
  if (strcmp(type, "AnyNan32") == 0 && std::isnan(bit_cast<float>(static_cast<uint32_t>(value)))) return 0x7fffffff;
  return value;
}

inline void run_table(void (*kernel)(const Row*, Row*, uint64_t*), Kind a, Kind b, Kind c, Kind d) {
  Buffer<Row> rows(kRows, [&](int i) { return make_row(i, a, b, c, d); });
  Buffer<Row> scratch(kRows);
  Buffer<uint64_t> results(size_t{kRows} * form_count);
  kernel<<<kRows / kThreads, kThreads>>>(rows, scratch, results);
  const uint64_t* raw = results.download();

  const bool dump = getenv("DUMP_VALUES") != nullptr;
  for (int i = 0; dump && i < kRows; ++i) {
    const Row row = make_row(i, a, b, c, d);
    printf("row %d: %lx %lx %lx %lx\n", i, row.a, row.b, row.c, row.d);
  }
  for (int form = 0; form < form_count; ++form) {
    uint64_t values[kRows];
    for (int i = 0; i < kRows; ++i) values[i] = canonical(raw[form * kRows + i], form_names[form].result_type);
    if (!dump) {
      print_hash(form_names[form].name, values, sizeof values);
      continue;
    }
    printf("%s =", form_names[form].name);
    for (const uint64_t value : values) printf(" %lx", value);
    printf("\n");
  }
}

#define TABLE_PARAMETERS                                                                          \
  [[maybe_unused]] B64 a, [[maybe_unused]] B64 b, [[maybe_unused]] B64 c, [[maybe_unused]] B64 d, \
      [[maybe_unused]] Scratch scratch, [[maybe_unused]] B64 *out

/// A case that runs the forms in its body on operands of the four kinds.
#define TABLE(name, A, B, C, D)                                                                               \
  __host__ __device__ void table_##name(TABLE_PARAMETERS);                                                    \
  __global__ void run_##name(const Row* rows, Row* global, uint64_t* results) {                               \
    __shared__ __align__(16) Row shared[kThreads];                                                            \
    __align__(16) Row local;                                                                                  \
    const int i = blockIdx.x * kThreads + threadIdx.x;                                                        \
    const Scratch scratch = {(B64)(global + i), (B64)(shared + threadIdx.x), (B64)(&local), (B64)(rows + i)}; \
    table_##name(rows[i].a, rows[i].b, rows[i].c, rows[i].d, scratch, results + i);                           \
  }                                                                                                           \
  CASE(name) {                                                                                                \
    table_##name(0, 0, 0, 0, {}, nullptr);                                                                    \
    run_table(run_##name, A, B, C, D);                                                                        \
  }                                                                                                           \
  __host__ __device__ void table_##name(TABLE_PARAMETERS)
