// Every function of the driver API exists, so that a program which only mentions one still loads. These weak
// definitions serve where no other file has a real one. cuda.h is not included, since its types do not match.
extern "C" bool cudaEmulatorEnterDriver(const char* function);
extern "C" void cudaEmulatorUnsupported(const char* feature);

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
#define EMULATOR_FUNCTION(name)                                              \
  extern "C" [[gnu::weak]] void name() {                                     \
    cudaEmulatorEnterDriver(#name);                                          \
    cudaEmulatorUnsupported(#name ", which belongs to the CUDA driver API"); \
  }
// NOLINTEND(readability-identifier-naming)

#include "driver_functions.inc"

EMULATOR_FUNCTION(cuProfilerInitialize)  // PyCUDA mentions it. It has a header of its own.
