// cuBLAS against plain loops. The values are small integers, so every result is exact in any order of summation.
#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <complex>

#include "support.h"

namespace {

using Complex = std::complex<double>;
using Floats = std::vector<float>;

cublasHandle_t handle;

template <class T>
std::vector<T> numbers(size_t count) {
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(static_cast<float>(std::rand() % 5 - 2));
    if constexpr (std::is_same_v<T, Complex>) value.imag(std::rand() % 5 - 2);
  }
  return values;
}

template <class T>
T element(const T* matrix, int leading, cublasOperation_t operation, int row, int column) {
  if (operation == CUBLAS_OP_N) return matrix[row + column * leading];
  if constexpr (std::is_same_v<T, Complex>) {
    if (operation == CUBLAS_OP_C) return std::conj(matrix[column + row * leading]);
  }
  return matrix[column + row * leading];
}

struct Product {
  cublasOperation_t op_a, op_b;
  int m, n, k;

  int lda() const { return (op_a == CUBLAS_OP_N ? m : k) + 1; }
  int ldb() const { return (op_b == CUBLAS_OP_N ? k : n) + 2; }
  int ldc() const { return m + 3; }
  int room() const { return (std::max({m, n, k}) + 3) * std::max({m, n, k}); }

  template <class T>
  void compute(T alpha, const T* a, const T* b, T beta, T* c) const {
    for (int column = 0; column < n; ++column) {
      for (int row = 0; row < m; ++row) {
        T sum = 0;
        for (int i = 0; i < k; ++i) sum += element(a, lda(), op_a, row, i) * element(b, ldb(), op_b, i, column);
        c[row + column * ldc()] = alpha * sum + beta * c[row + column * ldc()];
      }
    }
  }
};

template <class T, class Their, class Gemm>
void check_gemm(const Product& p, Gemm gemm) {
  const std::vector<T> a = numbers<T>(p.room()), b = numbers<T>(p.room()), factors = numbers<T>(2);
  std::vector<T> c = numbers<T>(p.room());
  const DeviceArray<T> d_a(a), d_b(b), d_c(c);
  alignas(16) const T alpha = factors[0] + T(3), beta = factors[1];
  SUCCEEDS(gemm(handle, p.op_a, p.op_b, p.m, p.n, p.k, reinterpret_cast<const Their*>(&alpha),
                d_a.template get<Their>(), p.lda(), d_b.template get<Their>(), p.ldb(),
                reinterpret_cast<const Their*>(&beta), d_c.template get<Their>(), p.ldc()));
  p.compute(alpha, a.data(), b.data(), beta, c.data());
  CHECK(d_c.values() == c);
}

/// The last product is kept. It may serve again, but not after one element of either factor has changed.
void repeated_products() {
  const Product p{CUBLAS_OP_N, CUBLAS_OP_N, 70, 5, 9};
  Floats a = numbers<float>(p.room()), b = numbers<float>(p.room()), c = numbers<float>(p.room());
  float unused = 0;
  const DeviceArray<float> d_c(c);
  for (float* changed : {&unused, &unused, &a[69], &b[8], &unused}) {
    *changed += 7;
    const DeviceArray<float> d_a(a), d_b(b);
    const float alpha = unused, beta = 1;
    SUCCEEDS(cublasSgemm(handle, p.op_a, p.op_b, p.m, p.n, p.k, &alpha, d_a.get(), p.lda(), d_b.get(), p.ldb(), &beta,
                         d_c.get(), p.ldc()));
    p.compute(alpha, a.data(), b.data(), beta, c.data());
    CHECK(d_c.values() == c);
  }
}

void products() {
  for (const cublasOperation_t op_a : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
    for (const cublasOperation_t op_b : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
      check_gemm<float, float>({op_a, op_b, 131, 7, 19}, cublasSgemm);
      check_gemm<double, double>({op_a, op_b, 1, 5, 1}, cublasDgemm);
      check_gemm<double, double>({op_a, op_b, 3, 4, 0}, cublasDgemm);
      check_gemm<Complex, cuDoubleComplex>({op_a, op_b, 66, 3, 5}, cublasZgemm);
    }
  }
  check_gemm<Complex, cuDoubleComplex>({CUBLAS_OP_N, CUBLAS_OP_C, 101, 102, 103}, cublasZgemm);
}

void batches() {
  const Product p{CUBLAS_OP_T, CUBLAS_OP_N, 5, 4, 6};
  const int step = p.room();
  const Floats a = numbers<float>(3 * step), b = numbers<float>(step);
  Floats c = numbers<float>(3 * step);
  const DeviceArray<float> d_a(a), d_b(b), d_c(c);
  const float alpha = 2, beta = -1;
  SUCCEEDS(cublasSgemmStridedBatched(handle, p.op_a, p.op_b, p.m, p.n, p.k, &alpha, d_a.get(), p.lda(), step, d_b.get(),
                                     p.ldb(), 0, &beta, d_c.get(), p.ldc(), step, 3));
  for (int i = 0; i < 3; ++i) p.compute(alpha, &a[i * step], b.data(), beta, &c[i * step]);
  CHECK(d_c.values() == c);

  const DeviceArray<float*> lists({d_a.get() + step, d_a.get(), d_b.get(), d_b.get(), d_c.get(), d_c.get() + step});
  SUCCEEDS(cublasSgemmBatched(handle, p.op_a, p.op_b, p.m, p.n, p.k, &alpha, lists.get(), p.lda(), lists.get() + 2,
                              p.ldb(), &beta, lists.get() + 4, p.ldc(), 2));
  for (int i = 0; i < 2; ++i) p.compute(alpha, &a[(1 - i) * step], b.data(), beta, &c[i * step]);
  CHECK(d_c.values() == c);
}

/// `gemm` is given A, B and C, all 8 x 8, and must leave A^T B in C.
template <class Input, class Output, class Gemm>
void check_types(Gemm gemm) {
  const std::vector<Input> a = numbers<Input>(64), b = numbers<Input>(64);
  const DeviceArray<Input> d_a(a), d_b(b);
  const DeviceArray<Output> d_c(64);
  SUCCEEDS(gemm(d_a.get(), d_b.get(), d_c.get()));
  const std::vector<Output> c = d_c.values();
  for (int i = 0; i < 64; ++i) {
    float sum = 0;
    for (int k = 0; k < 8; ++k) sum += static_cast<float>(a[i % 8 * 8 + k]) * static_cast<float>(b[i / 8 * 8 + k]);
    CHECK(static_cast<float>(c[i]) == sum);
  }
}

template <class Input, class Output, class Factor>
void check_ex(cudaDataType input, cudaDataType output, cublasComputeType_t compute) {
  const auto one = static_cast<Factor>(1.0F), zero = static_cast<Factor>(0.0F);
  check_types<Input, Output>([&](void* a, void* b, void* c) {
    return cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 8, 8, 8, &one, a, input, 8, b, input, 8, &zero, c, output, 8,
                        compute, CUBLAS_GEMM_DEFAULT);
  });
  check_types<Input, Output>([&](void* a, void* b, void* c) {
    return cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 8, 4, 8, &one, a, input, 8, 0, b, input, 8, 32,
                                      &zero, c, output, 8, 32, 2, compute, CUBLAS_GEMM_DEFAULT);
  });
  check_types<Input, Output>([&](void* a, void* b, void* c) {
    const DeviceArray<void*> lists({a, b, c});
    return cublasGemmBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 8, 8, 8, &one, lists.get(), input, 8, lists.get() + 1,
                               input, 8, &zero, lists.get() + 2, output, 8, 1, compute, CUBLAS_GEMM_DEFAULT);
  });
}

void mixed_types() {
  check_ex<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  check_ex<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  check_ex<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  check_ex<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  check_ex<int8_t, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  check_types<__half, __half>([](__half* a, __half* b, __half* c) {
    const __half one = 1.0F, zero = 0.0F;
    return cublasHgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 8, 8, 8, &one, a, 8, b, 8, &zero, c, 8);
  });
  check_types<__half, float>([](void* a, void* b, void* c) {
    const float one = 1, zero = 0;
    return cublasSgemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 8, 8, 8, &one, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &zero, c,
                         CUDA_R_32F, 8);
  });
}

void level_2() {
  const DeviceArray<float> a(Floats{1, 2, 9, 3, 4, 9, 5, 6, 9});  // Two rows, with a leading dimension of 3.
  const DeviceArray<float> x(Floats{1, 0, -1}), y(Floats{10, 7, 20}), turned(6);
  const float one = 1, two = 2, zero = 0;
  SUCCEEDS(cublasSgemv(handle, CUBLAS_OP_N, 2, 3, &two, a.get(), 3, x.get(), 1, &one, y.get(), 2));
  CHECK(y.values() == Floats({2, 7, 12}));
  SUCCEEDS(cublasSgemv(handle, CUBLAS_OP_T, 2, 3, &one, a.get(), 3, x.get(), -1, &zero, y.get(), 1));
  CHECK(y.values() == Floats({2, 4, 6}));
  SUCCEEDS(cublasSger(handle, 2, 3, &two, y.get(), 1, x.get(), 1, a.get(), 3));
  CHECK(a.values() == Floats({5, 10, 9, 3, 4, 9, 1, -2, 9}));
  SUCCEEDS(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, &one, a.get(), 3, &zero, nullptr, 3, turned.get(), 3));
  CHECK(turned.values() == Floats({5, 3, 1, 10, 4, -2}));
  SUCCEEDS(
      cublasSgeam(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 2, &two, turned.get(), 3, &one, a.get(), 3, turned.get(), 3));
  CHECK(turned.values() == Floats({15, 9, 3, 30, 12, -6}));
}

void level_1() {
  const DeviceArray<float> x(Floats{3, -4, 0, 4}), y(Floats{1, 2, 3, 4});
  const float two = 2, one = 1, zero = 0;
  float result = 0;
  int place = 0;
  CHECK(cublasSdot(handle, 4, x.get(), 1, y.get(), -1, &result) == 0 && result == 4);
  CHECK(cublasSnrm2(handle, 3, x.get(), 1, &result) == 0 && std::abs(result - 5) < 1e-6F);
  CHECK(cublasSasum(handle, 2, x.get() + 1, 2, &result) == 0 && result == 8);
  CHECK(cublasSasum(handle, 0, x.get(), 1, &result) == 0 && result == 0);
  CHECK(cublasIsamax(handle, 4, x.get(), 1, &place) == 0 && place == 2);
  CHECK(cublasIsamin(handle, 4, x.get(), 1, &place) == 0 && place == 3);
  CHECK(cublasSaxpy(handle, 2, &two, x.get(), 1, y.get(), 2) == 0 && y.values() == Floats({7, 2, -5, 4}));
  CHECK(cublasSscal(handle, 2, &two, y.get() + 1, 2) == 0 && y.values() == Floats({7, 4, -5, 8}));
  CHECK(cublasSswap(handle, 2, x.get(), 1, y.get(), 1) == 0 && x.values() == Floats({7, 4, 0, 4}));
  CHECK(cublasSrot(handle, 1, x.get(), 1, y.get(), 1, &zero, &one) == 0 && y.values() == Floats({-7, -4, -5, 8}));
  CHECK(cublasScopy(handle, 2, x.get(), 2, y.get(), 1) == 0 && y.values() == Floats({3, 0, -5, 8}));
  CHECK(cublasScopy(handle, 4, x.get(), -1, y.get(), 1) == 0 && y.values() == Floats({4, 0, 4, 3}));
  CHECK(cublasScopy(handle, 4, x.get(), 1, y.get(), 1) == 0 && y.values() == x.values());

  const DeviceArray<cuComplex> z(std::vector<cuComplex>{{1, 2}, {0, -2.5}});
  cuComplex sum{};
  CHECK(cublasCdotu(handle, 1, z.get(), 1, z.get(), 1, &sum) == 0 && sum.x == -3 && sum.y == 4);
  CHECK(cublasCdotc(handle, 1, z.get(), 1, z.get() + 1, 1, &sum) == 0 && sum.x == -5 && sum.y == -2.5);
  CHECK(cublasIcamax(handle, 2, z.get(), 1, &place) == 0 && place == 1);
  CHECK(cublasCsscal(handle, 2, &two, z.get(), 1) == 0 && z.values()[1].y == -5);
  CHECK(cublasScasum(handle, 2, z.get(), 1, &result) == 0 && result == 11);
}

void in_a_graph() {
  const DeviceArray<float> x(Floats{1, 2});
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  float factor = 3;
  cudaStreamCreate(&stream);
  SUCCEEDS(cublasSetStream(handle, stream));
  SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SUCCEEDS(cublasSscal(handle, 2, &factor, x.get(), 1));
  SUCCEEDS(cudaStreamEndCapture(stream, &graph));
  factor = 0;  // The graph has its own copy.
  CHECK(x.values() == Floats({1, 2}));
  SUCCEEDS(cudaGraphInstantiate(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) SUCCEEDS(cudaGraphLaunch(executable, stream));
  CHECK(x.values() == Floats({9, 18}));
  SUCCEEDS(cublasSetStream(handle, nullptr));
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}

void settings_and_copies() {
  const Floats values = {1, 2, 3, 4, 5, 6};
  Floats back(6);
  const DeviceArray<float> x(4), norm(1);
  cudaStream_t stream = nullptr, found = nullptr;
  cudaStreamCreate(&stream);
  SUCCEEDS(cublasSetStream(handle, stream));
  CHECK(cublasGetStream(handle, &found) == 0 && found == stream);
  SUCCEEDS(cublasSetMatrixAsync(2, 2, sizeof(float), values.data(), 3, x.get(), 2, stream));
  SUCCEEDS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  SUCCEEDS(cublasSasum(handle, 4, x.get(), 1, norm.get()));
  SUCCEEDS(cublasSscal(handle, 4, norm.get(), x.get(), 1));
  SUCCEEDS(cublasGetVector(2, sizeof(float), x.get() + 1, 2, back.data(), 3));
  CHECK(back == Floats({24, 0, 0, 60, 0, 0}));
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  SUCCEEDS(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  CHECK(cublasGetMathMode(handle, &mode) == 0 && mode == CUBLAS_TF32_TENSOR_OP_MATH);
  cudaStreamDestroy(stream);
}

}  // namespace

int main() {
  SUCCEEDS(cublasCreate(&handle));
  products();
  repeated_products();
  batches();
  mixed_types();
  level_2();
  level_1();
  in_a_graph();
  settings_and_copies();
  SUCCEEDS(cublasDestroy(handle));
  std::puts("right");
}
