// Makes the mistake that its argument names, and none with no argument. Each line that makes one ends with the finding.
// It needs two devices.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include <string>

#include "support.h"

namespace {

std::string mistake;
cublasHandle_t blas;
const float kOne = 1, kZero = 0;

template <class T>
T pick(const char* name, T wrong, T right) {
  return mistake == name ? wrong : right;
}

#define PRODUCT(a, lda, beta, c) \
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &kOne, a, lda, ones, 4, beta, c, 4)

// clang-format off
void arguments(float* ones, float* out) {
  float host[16] = {};
  float* gone = DeviceArray<float>(16).get();
  auto* odd = reinterpret_cast<float*>(reinterpret_cast<char*>(ones) + 2);
  PRODUCT(ones, pick("long", 5, 4), &kZero, out);  // long: out-of-bounds: The argument A of cublasSgemm spans 19 elements
  PRODUCT(ones, pick("lda", 3, 4), &kZero, out);  // lda: bad-call: cublasSgemm was given 3 as lda
  PRODUCT(pick("host", +host, ones), 4, &kZero, out);  // host: host-pointer: The argument A
  PRODUCT(ones, 4, &kZero, pick<float*>("null", nullptr, out));  // null: out-of-bounds: The argument C
  PRODUCT(pick("freed", gone, ones), 4, &kZero, out);  // freed: use-after-free: The argument A
  PRODUCT(ones, 4, pick<const float*>("factor", ones, &kZero), out);  // factor: host-pointer: cublasSgemm uses beta on the host
  cublasSscal(blas, 2, &kOne, pick("odd", odd, ones), 1);  // odd: misaligned: The argument x
  cublasSscal(pick<cublasHandle_t>("handle", nullptr, blas), 2, &kOne, ones, 1);  // handle: bad-call: cublasSscal was given a handle
  cublasSetVector(pick("copy", 5, 4), 4, host, 1, out + 12, 1);  // copy: bad-copy: cublasSetVector was asked to write 20 bytes
  const cudaDataType type = pick("types", CUDA_R_16F, CUDA_R_32F), f32 = CUDA_R_32F;
  cublasSgemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &kOne, ones, type, 1, ones, f32, 1, &kZero, out, f32, 1);  // types: bad-call: cublasSgemmEx was given types
  cublasSgeam(blas, pick("turn", CUBLAS_OP_T, CUBLAS_OP_N), CUBLAS_OP_N, 4, 4, &kOne, out, 4, &kOne, ones, 4, out, 4);  // turn: bad-call: cublasSgeam was given C as an input
  const DeviceArray<float*> list({ones, out});
  float** inputs = pick("list", &ones, list.get());
  cublasSgemmBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &kOne, inputs, 1, inputs, 1, &kZero, list.get() + 1, 1, 1);  // list: host-pointer: The argument Aarray
  if (mistake == "lacking") cublasSrotg(blas, host, host, host, host);  // lacking: unsupported: The emulator cannot run cublasSrotg
}

void unset_values(float* ones) {
  const DeviceArray<float> c(16), gaps(16);
  PRODUCT(ones, 4, pick("beta", &kOne, &kZero), c.get());  // beta: uninitialized: cublasSgemm reads element 0
  cublasSscal(blas, 16, &kOne, c.get(), 1);
  c.values();
  float sum = 0;
  cublasScopy(blas, 8, ones, 1, gaps.get(), 2);
  cublasSasum(blas, 8, gaps.get(), pick("gaps", 1, 2), &sum);  // gaps: uninitialized: cublasSasum reads element 1
  if (mistake != "warm_up") return;
  cublasSscal(blas, 16, &kOne, gaps.get(), 1);  // warm_up: uninitialized: cublasSscal reads element 1
  PRODUCT(ones, 4, &kZero, gaps.get());
  gaps.values();
}

void order(float* ones, float* out) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  cudaMemsetAsync(out, 0, 16 * sizeof(float), stream);
  cublasSetStream(blas, pick<cudaStream_t>("stream", nullptr, stream));
  PRODUCT(ones, 4, &kZero, out);  // stream: unsynchronized: The cublasSgemm writes
  cudaDeviceSynchronize();

  float* managed = nullptr;
  cudaMallocManaged(&managed, 16 * sizeof(float));
  PRODUCT(ones, 4, &kZero, managed);
  if (mistake != "early") cudaDeviceSynchronize();
  const float first = managed[0];  // early: unsynchronized: The host uses managed while the cublasSgemm
  CHECK(first == 4);
  cudaFree(managed);
}

void second_device(float* ones) {
  cublasHandle_t other = nullptr;
  SUCCEEDS(cudaSetDevice(1));
  cublasCreate(&other);
  if (mistake != "peer") cudaDeviceEnablePeerAccess(0, 0);
  cublasSscal(other, 2, &kOne, ones, 1);  // peer: peer-access: The argument x
  cublasDestroy(other);
  cudaSetDevice(0);
}

void transforms(float* ones, float* out) {
  cufftHandle plan = 0, other = 0;
  auto* spectrum = reinterpret_cast<cufftComplex*>(out);
  cufftPlan1d(&other, pick("size", 0, 4), CUFFT_C2C, 1);  // size: bad-call: cufftPlan1d was given a size
  cufftPlan1d(&plan, pick("half", 16, 14), CUFFT_R2C, 1);
  cufftExecR2C(plan, ones, spectrum);  // half: out-of-bounds: The argument odata of cufftExecR2C spans 9 elements
  if (mistake == "plan") cufftExecR2C(other, ones, spectrum);  // plan: bad-call: cufftExecR2C was given a plan for CUFFT_C2C
  cufftDestroy(plan);
  cufftDestroy(other);
}

void random_numbers(float* out) {
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, pick("sobol", CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_PSEUDO_DEFAULT));  // sobol: unsupported: The emulator cannot run this generator
  curandGenerateUniform(generator, out, pick("bytes", 64, 16));  // bytes: out-of-bounds: The argument outputPtr
  curandGenerateNormal(generator, out, pick("pairs", 15, 16), 0, 1);  // pairs: bad-call: curandGenerateNormal was asked for 15
  curandDestroyGenerator(generator);
}
// clang-format on

}  // namespace

int main(int count, char** words) {
  mistake = count > 1 ? words[1] : "";
  const DeviceArray<float> ones(std::vector<float>(16, 1)), out(std::vector<float>(16, 0));
  cublasCreate(&blas);
  arguments(ones.get(), out.get());
  unset_values(ones.get());
  order(ones.get(), out.get());
  second_device(ones.get());
  transforms(ones.get(), out.get());
  random_numbers(out.get());
  cublasDestroy(blas);
  std::puts("right");
}
