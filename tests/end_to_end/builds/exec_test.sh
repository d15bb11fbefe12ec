# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# `lab exec` builds what plain nvcc builds, and explains what nvcc no longer builds.

export CUDA_VISIBLE_DEVICES=-1 LAB_COURSE=$repository

test_a_quoted_include_looks_beside_its_own_source_first() {
  mkdir a b other
  for folder in a b other; do echo "#define WHICH \"$folder\"" >$folder/which.h; done
  printf '#include "which.h"\nconst char* a() { return WHICH; }\n' >a/a.cu
  printf '#include "which.h"\nconst char* b() { return WHICH; }\n' >b/b.cpp
  printf '#include <which.h>\n#include <cstdio>\nconst char *a(), *b();
    int main() { printf("%%s %%s %%s", a(), b(), WHICH); }\n' >a/main.cpp
  expect_status 0 "$LAB" exec -Iother,b a/a.cu b/b.cpp a/main.cpp
  expect_equal "$(<stdout)" "a b other"
}

# expect_advice CODE ADVICE
expect_advice() {
  echo "$1" >old.cu
  expect_status 1 "$LAB" exec old.cu --json findings.json
  expect_in findings.json "$2"
}

test_a_texture_reference_gets_advice() { expect_advice 'texture<float, 2> table;' "Make a texture object"; }

test_slow_what_cuda_12_removed_gets_advice() {
  expect_advice 'surface<void, 2> canvas;' "Make a surface object"
  expect_advice 'void f(float* p) { cudaBindTexture(0, p, p, 4); }' "Make a texture object"
  expect_advice '#include <cutil.h>' "NVIDIA's samples"
  expect_advice '__global__ void f() { cudaDeviceSynchronize(); }' cudaStreamTailLaunch
  expect_advice '__global__ void f(int* p) { *p = __shfl_down(*p, 1); }' "Add _sync"
  expect_advice '__global__ void f(int* p) { *p = __ballot(*p); } int main() { return 1; }' "Add _sync"
  expect_advice 'int f() { return texture; }' "Check its spelling"
}

test_slow_what_cuda_13_removed_gets_advice() {
  ((CUDA_MAJOR >= 13)) || skip "this toolkit still has them"
  expect_advice 'int f(cudaDeviceProp p) { return p.memoryClockRate; }' cudaDevAttrMemoryClockRate
  expect_advice 'void f() { cudaThreadSynchronize(); }' "in place of cudaThread"
  expect_advice 'void f(void* p) { cudaMemPrefetchAsync(p, 4, 0); }' "takes a cudaMemLocation"
  expect_advice 'void f(cudaGraph_t g, cudaGraphNode_t* n) { cudaGraphAddDependencies(g, n, n, 1); }' "Pass nullptr"
  expect_advice $'#include <thrust/functional.h>\nstruct F : thrust::unary_function<int, int> {};' "needs no base class"
  expect_advice $'#include <cub/thread/thread_operators.cuh>\nauto add = cub::Sum();' cuda::std::plus
}

test_slow_a_mistake_in_cpp20_is_the_only_error() {
  printf '%s\n' '#include <concepts>' 'int twice(std::integral auto x) { return 2 * x; }' 'int main() { return twice(ZERO); }' >new.cu
  expect_status 1 "$LAB" exec new.cu
  expect_in stderr 'identifier "ZERO" is undefined'
  expect_not_in stderr new.cu:2
  expect_status 0 "$LAB" exec new.cu -D ZERO=0
}

test_a_courses_compile_line() {
  mkdir lib
  echo 'int answer() { return 42; }' | "$CXX" -shared -fPIC -x c++ - -o lib/libanswer.so
  echo '#define EARLY 5' >early.h
  cat >main.cpp <<'END'
#include <omp.h>
#include <cstdio>
int answer();
__global__ void show(float tiny) {
#ifdef __CUDA_ARCH__
  printf("%d %d ", __CUDA_ARCH__, tiny * 0.5f == 0);
#endif
}
int main() {
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads = 1;
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  show<<<1, 1>>>(1e-39f);
  cudaDeviceSynchronize();
  printf("%d.%d %d %d %ld %d", device.major, device.minor, threads, answer(), __cplusplus, EARLY + __OPTIMIZE__);
}
END
  expect_status 0 "$LAB" exec -O3 -gencode arch=compute_52,code=sm_52 --std=c++14 -x cu main.cpp -o ignored -m64 -lineinfo \
    --use_fast_math -Xcompiler -fopenmp,-Wall -Xptxas -v -include early.h -Llib -lanswer,m -lcudart -rdc=true
  expect_equal "$(<stdout)" "750 1 7.5 2 42 201402 6"
}

test_a_bad_flag_is_refused() {
  echo 'int main() {}' >a.cu
  refused() { expect_status 2 "$LAB" exec a.cu "${@:2}" && expect_in stderr "$1"; }
  refused "takes no -c" -c
  refused "needs a value" -arch
  refused "names no architecture" -arch=fast
  refused "-std takes" -std=c++9
  refused --fastest --fastest
  refused "With these flags" -Xcompiler --no-such-flag
}

test_slow_optimised_host_code_keeps_its_lines() {
  printf '%s\n' 'void release(void* p) { cudaFree(p); }' 'int main() { void* p; cudaMalloc(&p, 4); cudaFree(p);' \
    'void (*volatile again)(void*) = release; again(p); }' >twice.cu
  expect_status 1 "$LAB" exec -O3 twice.cu
  expect_in stderr "twice.cu:1  use-after-free"
}

test_slow_each_device_is_consistent_with_itself() {
  cat >device.cu <<'END'
#include <cstdio>
__global__ void fill(int last) { extern __shared__ char bytes[]; bytes[last] = 1; }
int main() {
  cudaDeviceProp p;
  cudaFuncAttributes kernel;
  int major, small, large, crowded;
  cudaGetDeviceProperties(&p, 0);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  cudaFuncGetAttributes(&kernel, fill);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&small, fill, 32, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&large, fill, 1024, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&crowded, fill, 32, 8192);
  const int most = p.sharedMemPerBlockOptin;
  const int refused = cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1);
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  fill<<<1, 1, most>>>(most - 1);
  printf("%d %d %d %d %d %d %d %d", major, kernel.binaryVersion, p.maxThreadsPerMultiProcessor, small, large, crowded, most, refused);
  return cudaDeviceSynchronize();
}
END
  expect_status 0 "$LAB" exec device.cu
  expect_equal "$(<stdout)" "8 80 2048 32 2 18 166912 1"
  expect_status 0 "$LAB" exec device.cu -arch=sm_75
  expect_equal "$(<stdout)" "7 75 1024 16 1 8 65536 1"
}

test_slow_a_feature_of_a_newer_gpu() {
  echo '__global__ void k(int* p) { *p = __reduce_add_sync(~0u, 1); } int main() {}' >ampere.cu
  expect_status 0 "$LAB" exec ampere.cu -arch=sm_89
  expect_status 1 "$LAB" exec ampere.cu -arch=sm_75
  echo '__global__ void k(float2* p) { atomicAdd(p, *p); } int main() {}' >hopper.cu
  expect_status 3 "$LAB" exec hopper.cu
  expect_in stderr "newer than the emulated one"
}

test_slow_a_launch_from_a_kernel_builds_with_no_flags() {
  echo '__global__ void child() {} __global__ void parent() { child<<<1, 1>>>(); } int main() {}' >nested.cu
  expect_status 0 "$LAB" exec nested.cu
}

test_slow_a_function_that_we_lack_matters_only_when_called() {
  printf '%s\n' '#include <cstdio>' 'extern "C" int cusparseCreate(void*);' \
    'int main(int count, char**) { puts("started"); if (count > 1) cusparseCreate(nullptr); }' >sparse.cu
  expect_status 0 "$LAB" exec sparse.cu -lcusparse
  expect_status 3 "$LAB" exec sparse.cu -- call
  expect_in stdout started
  expect_in stderr "sparse.cu:3  unsupported"
  expect_in stderr cuSPARSE
}

test_several_devices_on_request() {
  printf '%s\n' '#include <cstdio>' 'int main() { int n; cudaGetDeviceCount(&n); printf("%d", n); }' >count.cu
  expect_status 0 "$LAB" exec count.cu --devices 2
  expect_equal "$(<stdout)" 2
  expect_status 2 "$LAB" exec count.cu --devices 9
  expect_status 2 "$LAB" exec count.cu --devices 2 --backend gpu
}

test_more_memory_on_request() {
  cat >three.cu <<'END'
int main(int count, char**) {
  void* part;
  for (int i = 0; i < 3; ++i) {
    if (cudaMalloc(&part, size_t(count + 2) << 30) != cudaSuccess) return 10 + i;
  }
  return cudaDeviceReset();
}
END
  expect_status 11 "$LAB" exec three.cu
  expect_in stderr "--memory"
  expect_status 0 "$LAB" exec three.cu --memory 9
  expect_status 10 "$LAB" exec three.cu --memory 9 -- larger
  expect_in stderr "under 4 GiB"
  expect_status 2 "$LAB" exec three.cu --memory 0
}

test_a_default_stream_for_each_thread() {
  cat >own.cu <<'END'
#include <cstdio>
__global__ void set(int* p, int value) { *p = value; }
int main(int count, char**) {
  int *p, result = 0;
  cudaStream_t other;
  cudaMalloc(&p, sizeof(int));
  cudaStreamCreate(&other);
  set<<<1, 1, 0, other>>>(p, 7);
  if (count > 1) cudaStreamSynchronize(other);
  cudaMemcpy(&result, p, sizeof(int), cudaMemcpyDeviceToHost);
  cudaGraph_t graph;
  size_t nodes = 0;
  cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);
  set<<<1, 1>>>(p, 8);
  cudaStreamEndCapture(nullptr, &graph);
  cudaGraphGetNodes(graph, nullptr, &nodes);
  printf("%d %zu", result, nodes);
  return cudaFree(p);
}
END
  expect_status 0 "$LAB" nvcc --default-stream per-thread own.cu -o own
  expect_status 0 ./own wait
  expect_equal "$(<stdout)" "7 1"
  expect_status 1 ./own
  expect_in stderr "own.cu:10: error: unsynchronized"
}
