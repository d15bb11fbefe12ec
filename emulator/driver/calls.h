// The frame that every function of the driver API runs in. Its work is done by the runtime's functions, whose error
// codes, handles and most enumerations have the same numbers.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <functional>

#include "emulator/include/driver_support.h"
#include "emulator/include/library_work.h"

namespace emu::driver {

enum class Needs : uint8_t { kNothing, kInit, kContext };

/// `body` returns a CUresult or a cudaError_t.
CUresult run(Needs needs, const std::function<int()>& body, const char* function = __builtin_FUNCTION());

inline CUresult in_context(const std::function<int()>& body, const char* function = __builtin_FUNCTION()) {
  return run(Needs::kContext, body, function);
}

/// Stores a result, if the caller has given room for one.
template <class T, class Value>
int give(T* result, Value value) {
  if (result == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *result = static_cast<T>(value);
  return CUDA_SUCCESS;
}

/// Reports the mistake, and returns `code`.
CUresult refuse(CUresult code, const char* kind, const std::string& message, const char* advice);

inline void* pointer_to(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline cudaArray_t as_array(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }
inline void** as_pointer(CUdeviceptr* address) { return reinterpret_cast<void**>(address); }

}  // namespace emu::driver
