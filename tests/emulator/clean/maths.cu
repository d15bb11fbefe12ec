// The maths library, the intrinsics and half precision, as CUDA C++ reaches them.
#include <cuda_fp16.h>

#include "../cases.h"

constexpr int kValues = 12;

// M(expression of x and y, error in ulps from the CUDA programming guide). x is in (0.1, 0.9), y in (1.5, 9).
// clang-format off
#define LIBRARY(M) \
  M(sqrt(y), 0) M(x / y, 0) M(fma(x, y, -x), 0) M(fmod(y, x), 0) M(remainder(y, x), 0) M(floor(-y), 0) M(ceil(-y), 0) \
  M(trunc(-y), 0) M(round(y), 0) M(rint(y), 0) M(lround(-y), 0) M(llrint(y * 1000), 0) M(fdim(y, x), 0) \
  M(fmin(x, y), 0) M(ldexp(x, 70), 0) M(logb(x), 0) M(ilogb(y), 0) M(nextafter(x, y), 0) M(copysign(x, -y), 0) \
  M(isfinite(y / (x - x)), 0) M(rsqrt(y), 2) M(cbrt(y), 1) M(rcbrt(y), 1) M(hypot(x, y), 3) M(exp(y), 2) \
  M(exp(-9 * y), 2) M(exp2(y), 2) M(exp10(y), 2) M(expm1(x), 1) M(log(y), 1) M(log2(x), 1) M(log10(y), 2) \
  M(log1p(x), 1) M(pow(y, x), 4) M(pow(-y, 3 + 0 * x), 4) M(sin(y), 2) M(cos(y), 2) M(tan(y), 4) \
  M(sin(ldexp(y, 70)), 2) M(cos(ldexp(y, 20)), 2) M(sinpi(y), 2) M(cospi(y), 2) M(asin(x), 2) M(acos(x), 2) \
  M(atan(y), 2) M(atan2(-x, -y), 3) M(sinh(y), 3) M(cosh(y), 2) M(tanh(x), 2) M(asinh(y), 3) M(acosh(y), 4) \
  M(atanh(x), 3) M(erf(x), 2) M(erfc(y), 5) M(erfinv(x), 5) M(normcdf(x), 5) M(lgamma(y + 2), 6) M(tgamma(y), 10) \
  M(log(x - x), 0) M(log(-x), 0) M(sqrt(-x), 0) M(exp(1000 * y), 0) M(pow(x - x, x - x), 0)
// clang-format on

// The guide bounds some of these absolutely; their operands keep the results near 1.
// clang-format off
#define FAST(M) \
  M(__expf(x), 3) M(__exp10f(x), 4) M(__logf(y + 2), 3) M(__log2f(y + 2), 2) M(__log10f(y + 9), 3) \
  M(__sinf(x + 1), 8) M(__cosf(x), 8) M(__tanf(x + 0.4f), 32) M(__powf(y, x), 8) M(__fdividef(x, y), 2) \
  M(__frsqrt_rn(y), 0) M(__saturatef(y - 4), 0) M(__fadd_rd(x, y), 0) M(__fmul_ru(x, y), 0) M(__fmaf_rz(x, y, x), 0) \
  M(__fdiv_rz(x, y), 0) M(__frcp_ru(y), 0) M(__fsqrt_rd(y), 0) M(norm3df(x, y, x), 3) M(rhypotf(x, y), 2)
// clang-format on

struct Function {
  const char* name;
  int ulps;
};
#define DESCRIBE(expression, ulps) {#expression, ulps},
#define EVALUATE(expression, ulps) *out = (expression), out += kValues;

template <class T>
__global__ void library(const T* xs, const T* ys, T* out) {
  const T x = xs[threadIdx.x], y = ys[threadIdx.x];
  out += threadIdx.x;
  LIBRARY(EVALUATE)
}

__global__ void fast(const float* xs, const float* ys, float* out) {
  const float x = xs[threadIdx.x], y = ys[threadIdx.x];
  out += threadIdx.x;
  FAST(EVALUATE)
}

// Two results that each keep the bound may be twice as far apart.
template <class T, size_t Count>
void print_functions(void (*kernel)(const T*, const T*, T*), const Function (&functions)[Count]) {
  Buffer<T> xs(kValues, [](int i) { return Random(i).between(0.1f, 0.9f); });
  Buffer<T> ys(kValues, [](int i) { return Random(i + 100).between(1.5f, 9); });
  Buffer<T> out(kValues * Count);
  kernel<<<1, kValues>>>(xs, ys, out);
  const T* result = out.download();
  const double ulp = sizeof(T) == 4 ? 0x1p-23 : 0x1p-52;
  for (const Function& function : functions) {
    printf("%s =", function.name);
    for (int i = 0; i < kValues; ++i, ++result)
      print_near(*result, 2 * function.ulps * ulp * fabs(*result), sizeof(T) == 4 ? 9 : 17);
    printf("\n");
  }
}

CASE(float_library) { print_functions(library<float>, {LIBRARY(DESCRIBE)}); }
CASE(double_library) { print_functions(library<double>, {LIBRARY(DESCRIBE)}); }
CASE(fast_intrinsics) { print_functions(fast, {FAST(DESCRIBE)}); }

__global__ void through_pointers(double* out) {
  const float x = 2.25f + threadIdx.x;
  float whole, sine, cosine;
  double wide_sine, wide_cosine;
  int exponent, quotient;
  out += 6 * threadIdx.x;
  out[0] = modff(x, &whole);
  out[1] = frexpf(x, &exponent);
  out[2] = remquof(x, 0.5f, &quotient);
  out[3] = whole + 100 * exponent + 1000 * (quotient & 7);
  sincosf(x, &sine, &cosine);
  sincos(static_cast<double>(x), &wide_sine, &wide_cosine);
  out[4] = rintf(1000 * sine) + rintf(1000 * cosine) / 1024;
  out[5] = rint(1e6 * wide_sine) + rint(1e6 * wide_cosine) / 1024;
}

CASE(results_through_pointers) {
  Buffer<double> out(6 * 3);
  through_pointers<<<1, 3>>>(out);
  out.print("parts");
}

// clang-format off
#define INTEGERS(M) \
  M(__brev(a)) M(__brevll(wide)) M(__clz(a)) M(__clzll(wide)) M(__ffs(a)) M(__ffsll(wide)) M(__popc(a)) \
  M(__popcll(wide)) M(__fns(a, b % 32, 2)) M(__byte_perm(a, b, b >> 7)) M(__funnelshift_l(a, b, b)) \
  M(__funnelshift_rc(a, b, b % 40)) M(__hadd(int(a), int(b))) M(__rhadd(a, b)) M(__uhadd(a, b)) M(__mul24(a, b)) \
  M(__umul24(a, b)) M(__mulhi(a, b)) M(__umulhi(a, b)) M(__mul64hi(wide, ~wide)) M(__umul64hi(wide, ~wide)) \
  M(__sad(a, b, 7)) M(__usad(a, b, 7)) M(__dp4a(a, b, 7u)) M(__dp2a_lo(int(a), int(b), 7)) M(__vabs2(a)) \
  M(__vabsss4(a)) M(__vneg4(a)) M(__vadd2(a, b)) M(__vadd4(a, b)) M(__vaddus4(a, b)) M(__vaddss2(a, b)) \
  M(__vsub4(a, b)) M(__vsubus4(a, b)) M(__vsubss4(a, b)) M(__vavgu4(a, b)) M(__vavgs2(a, b)) M(__vhaddu4(a, b)) \
  M(__vabsdiffu4(a, b)) M(__vabsdiffs2(a, b)) M(__vsadu4(a, b)) M(__vsads2(a, b)) M(__vmaxu4(a, b)) M(__vmins2(a, b)) \
  M(__vcmpgtu4(a, b)) M(__vcmplts2(a, b)) M(__vcmpeq4(a, a & b)) M(__vsetgeu4(a, b)) M(__vimax3_s32(a, b, 0)) \
  M(__viaddmin_u16x2(a, b, ~a)) M(wide / (b | 1)) M(int(a) % 7) M(a / 255) \
  M(uint64_t(static_cast<__uint128_t>(wide) * wide / (b | 1) >> 20)) M(__float_as_uint(__uint2float_rz(a))) \
  M(__float2int_rd(int(a) / 64.0f)) M(__double2hiint(__ll2double_ru(wide))) \
  M(__double2ll_rn(__hiloint2double(0x43000000 | (a & 0xfffff), b)))
// clang-format on
#define NAME(expression) #expression,
#define STORE(expression) *out = (expression), out += blockDim.x;

__global__ void integers(const uint64_t* in, uint64_t* out) {
  const uint64_t wide = in[threadIdx.x];
  const unsigned a = wide, b = wide >> 32;
  out += threadIdx.x;
  INTEGERS(STORE)
}

template <size_t Count>
void print_hashes(void (*kernel)(const uint64_t*, uint64_t*), const char* const (&names)[Count]) {
  constexpr int kThreads = 256;
  Buffer<uint64_t> in(kThreads,
                      [](int i) { return i < 4 ? uint64_t(i) - 2 : Random(i).bits() >> (i % 4 == 0 ? i / 4 : 0); });
  Buffer<uint64_t> out(kThreads * Count);
  kernel<<<1, kThreads>>>(in, out);
  const uint64_t* results = out.download();
  for (size_t i = 0; i < Count; ++i) print_hash(names[i], results + i * kThreads, kThreads * sizeof(uint64_t));
}

CASE(integer_intrinsics) { print_hashes(integers, {INTEGERS(NAME)}); }

__device__ unsigned bits(__half value) { return __half_as_ushort(value); }
__device__ unsigned bits(__half2 value) { return bits(__low2half(value)) | bits(__high2half(value)) << 16; }

// clang-format off
#define HALVES(M) \
  M(bits(x + y)) M(bits(x - y)) M(bits(x * y)) M(bits(-x)) M(bits(__habs(x))) M(bits(__hfma(x, y, x))) \
  M(bits(__hadd_sat(x, y))) M(bits(__hmax(x, y))) M(bits(hfloor(x))) M(bits(hrint(x))) M(x < y) M(__hgeu(x, y)) \
  M(__hisinf(x * y * y * y)) M(__half2int_rz(x)) M(__half2ushort_rn(x)) M(bits(__int2half_rd(int(wide) >> 12))) \
  M(bits(__double2half(int(wide) / 3e6))) M(__float_as_uint(__half2float(x))) M(bits(pair + swapped)) \
  M(bits(__hfma2(pair, swapped, pair))) M(bits(__hmul2_sat(pair, swapped))) M(bits(__hlt2(pair, swapped))) \
  M(__hbgt2(pair, swapped)) M(bits(__hneg2(pair))) M(bits(__floats2half2_rn(wide % 999, 0.1f))) \
  M(bits(__shfl_xor_sync(~0u, pair, 1))) M(bits(x / y)) M(bits(hsqrt(__habs(x)))) M(bits(hexp(x / __half(16)))) \
  M(bits(hlog(__habs(x))))
// clang-format on

__global__ void halves(const uint64_t* in, uint64_t* out) {
  const uint64_t wide = in[threadIdx.x];
  const __half x = __float2half(int16_t(wide) / 256.0f), y = __float2half(int16_t(wide >> 16 | 1) / 1024.0f);
  const __half2 pair = __halves2half2(x, y), swapped = __lowhigh2highlow(pair);
  out += threadIdx.x;
  HALVES(STORE)
}

CASE(half_precision) { print_hashes(halves, {HALVES(NAME)}); }
