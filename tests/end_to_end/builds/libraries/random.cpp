// Generators on the device against NVIDIA's own on the host, which need no GPU. The first argument is NVIDIA's
// library. With a second, the generators that are slow to start there are compared too.
#include <curand.h>
#include <dlfcn.h>

#include <cmath>

#include "support.h"

#define NVIDIAS(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

namespace {

void* library;
curandGenerator_t ours, theirs;

template <class T, class... Parameters>
void compare(curandStatus_t (*our_function)(curandGenerator_t, T*, size_t, Parameters...),
             curandStatus_t (*their_function)(curandGenerator_t, T*, size_t, Parameters...), size_t count,
             double tolerance, Parameters... parameters) {
  const DeviceArray<T> made(count);
  std::vector<T> expected(count);
  SUCCEEDS(our_function(ours, made.get(), count, parameters...));
  SUCCEEDS(their_function(theirs, expected.data(), count, parameters...));
  const std::vector<T> found = made.values();
  for (size_t i = 0; i < count; ++i)
    CHECK(std::abs(1.0 * found[i] - expected[i]) <= tolerance * (1 + std::abs(1.0 * expected[i])));
}

#define COMPARE(function, ...) compare(function, NVIDIAS(function), __VA_ARGS__)
#define ON_BOTH(function, value) CHECK(function(ours, value) == 0 && NVIDIAS(function)(theirs, value) == 0)

void compare_every_distribution(size_t count) {
  const size_t even = count + count % 2;
  COMPARE(curandGenerate, count, 0);
  COMPARE(curandGenerateNormal, even, 1e-4, 1.0F, 2.0F);
  COMPARE(curandGenerateUniform, count, 0);
  COMPARE(curandGenerateUniformDouble, count, 0);
  COMPARE(curandGenerateNormalDouble, even, 1e-12, -1.0, 0.5);
  COMPARE(curandGenerateLogNormal, even, 1e-4, 0.5F, 0.25F);
  COMPARE(curandGenerateLogNormalDouble, even, 1e-12, 0.5, 0.25);
}

}  // namespace

int main(int count, char** words) {
  CHECK(count > 1);
  library = dlopen(words[1], RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  CHECK(library != nullptr);
  for (const auto type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A}) {
    if (count == 2 && type != CURAND_RNG_PSEUDO_DEFAULT) continue;
    SUCCEEDS(curandCreateGenerator(&ours, type));
    SUCCEEDS(NVIDIAS(curandCreateGeneratorHost)(&theirs, type));
    compare_every_distribution(5);
    ON_BOTH(curandSetPseudoRandomGeneratorSeed, 0x123456789abcULL);
    compare_every_distribution(100'003);  // Enough for every subsequence to have several turns.
    ON_BOTH(curandSetPseudoRandomGeneratorSeed, 0x123456789abcULL);
    compare_every_distribution(3);
    ON_BOTH(curandSetGeneratorOffset, 1'000'003);
    compare_every_distribution(4097);
    ON_BOTH(curandSetGeneratorOrdering, CURAND_ORDERING_PSEUDO_LEGACY);
    compare_every_distribution(9001);
    SUCCEEDS(curandDestroyGenerator(ours));
    SUCCEEDS(NVIDIAS(curandDestroyGenerator)(theirs));
  }
  std::puts("right");
}
