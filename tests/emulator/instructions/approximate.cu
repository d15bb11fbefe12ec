// The instructions that the PTX manual defines only to within an error. Each result is printed with that bound as
// its tolerance, plus one unit in the last place for the emulator's own rounding. Zeros, infinities and NaNs as
// operands must give exactly the recorded results.
#include <cuda_fp16.h>

#include "../cases.h"

constexpr int kSpecials = 5;
constexpr int kValues = 48;
constexpr double kUlp = 0x1p-23;

struct Domain {
  double low, high;
  bool exponential;  ///< The operand is 2 to the power of a number in the range.
};
constexpr Domain kAngles = {-3.14159, 3.14159, false};
constexpr Domain kPositive = {-120, 120, true};
constexpr Domain kModerate = {-9, 9, false};
constexpr Domain kExponents = {-120, 120, false};

struct Bound {
  double relative, absolute;
};

double operand(int i, Domain domain) {
  const double chosen[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1, -1, 2, 0.5, 0x1p-130, -0x1p-130};
  if (i < 11) return chosen[i];
  Random random(i);
  const double value = random.between(domain.low, domain.high);
  return domain.exponential ? ldexp(random.between(1, 2), static_cast<int>(value)) : value;
}

template <class T>
void run(const char* name, void (*kernel)(T*, const T*), Domain domain, Bound bound) {
  Buffer<T> values(kValues, [&](int i) { return T(operand(i, domain)); });
  // Small divisors keep the quotients finite. The last few are special values.
  Buffer<T> divisors(
      kValues, [&](int i) { return T(i < kValues - kSpecials ? 1.5 + i % 7 : operand(kValues - 1 - i, domain)); });
  kernel<<<1, kValues>>>(values, divisors);
  const T* results = values.download();
  for (int i = 0; i < kValues; ++i) {
    if (i % 8 == 0) printf("%s%s [%d]", i == 0 ? "" : "\n", name, i);
    const auto result = static_cast<double>(results[i]);
    const double subnormal_step = sizeof(T) == 4 && result != 0 ? 0x1p-148 : 0;
    print_near(result, i < kSpecials ? 0 : bound.relative * fabs(result) + bound.absolute + subnormal_step,
               sizeof(T) == 8 ? 17 : 9);
  }
  printf("\n");
}

#define APPROXIMATE(name, op, operands, T, Bits, letter, domain, ...)                            \
  __global__ void run_##name(T* values, const T* divisors) {                                     \
    Bits& value = reinterpret_cast<Bits*>(values)[threadIdx.x];                                  \
    asm volatile(op " %0, " operands ";"                                                         \
                 : "=" letter(value)                                                             \
                 : letter(value), letter(reinterpret_cast<const Bits*>(divisors)[threadIdx.x])); \
  }                                                                                              \
  void check_##name() { run(op, run_##name, domain, {__VA_ARGS__}); }
#define F32(name, op, operands, ...)                                                      \
  APPROXIMATE(name##_kept, op ".f32", operands, float, uint32_t, "r", __VA_ARGS__)        \
  APPROXIMATE(name##_flushed, op ".ftz.f32", operands, float, uint32_t, "r", __VA_ARGS__) \
  void check_##name() { check_##name##_kept(), check_##name##_flushed(); }

F32(sin, "sin.approx", "%1", kAngles, kUlp, 6.8e-7);  // 2^-20.5
F32(cos, "cos.approx", "%1", kAngles, kUlp, 6.8e-7);
F32(ex2, "ex2.approx", "%1", kExponents, 3 * kUlp, 0);
F32(lg2, "lg2.approx", "%1", kPositive, 3 * kUlp, 0x1p-22);
F32(rcp, "rcp.approx", "%1", kPositive, 2 * kUlp, 0);
F32(sqrt, "sqrt.approx", "%1", kPositive, 2 * kUlp, 0);
F32(rsqrt, "rsqrt.approx", "%1", kPositive, 2.1 * kUlp, 0);
F32(div, "div.approx", "%1, %2", kPositive, 3 * kUlp, 0);
F32(div_full, "div.full", "%1, %2", kPositive, 3 * kUlp, 0);
APPROXIMATE(tanh, "tanh.approx.f32", "%1", float, uint32_t, "r", kModerate, 0x1p-11 + kUlp, 0);

CASE(f32) {
  check_sin();
  check_cos();
  check_ex2();
  check_lg2();
  check_rcp();
  check_sqrt();
  check_rsqrt();
  check_div();
  check_div_full();
  check_tanh();
}

// The two .ftz forms look only at the operand's upper 32 bits, 20 of them fraction.
APPROXIMATE(rcp64, "rcp.approx.ftz.f64", "%1", double, uint64_t, "l", kPositive, 0x1p-19, 0);
APPROXIMATE(rsqrt64_flushed, "rsqrt.approx.ftz.f64", "%1", double, uint64_t, "l", kPositive, 0x1p-19, 0);
APPROXIMATE(rsqrt64, "rsqrt.approx.f64", "%1", double, uint64_t, "l", kPositive, 0x1p-51, 0);

CASE(f64) {
  check_rcp64();
  check_rsqrt64_flushed();
  check_rsqrt64();
}

APPROXIMATE(ex2_half, "ex2.approx.f16", "%1", __half, uint16_t, "h", kModerate, 0x1p-9, 0);
APPROXIMATE(tanh_half, "tanh.approx.f16", "%1", __half, uint16_t, "h", kModerate, 0x1p-10, 0x1p-11);

CASE(f16) {
  check_ex2_half();
  check_tanh_half();
}
