// The variants of cuMemcpy and cuMemset.
#include "emulator/driver/calls.h"

namespace emu::driver {
namespace {

/// Either end of a copy of a box. An array's position is in elements.
void locate(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, size_t pitch, size_t rows,
            cudaPitchedPtr& memory, cudaArray_t& texels, cudaPos& position, size_t& element_bytes) {
  if (type != CU_MEMORYTYPE_ARRAY) {
    memory = {type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer_to(device), pitch, pitch, rows};
    return;
  }
  texels = as_array(array);
  cudaChannelFormatDesc format{};
  if (cudaGetChannelDesc(&format, texels) == cudaSuccess)
    element_bytes = (format.x + format.y + format.z + format.w) / 8;
  position.x /= element_bytes;
}

int copy_box(const CUDA_MEMCPY3D* box, const CUstream* stream) {
  if (box == nullptr) return CUDA_ERROR_INVALID_VALUE;
  cudaMemcpy3DParms copy{.srcPos = {box->srcXInBytes, box->srcY, box->srcZ},
                         .dstPos = {box->dstXInBytes, box->dstY, box->dstZ},
                         .kind = cudaMemcpyDefault};
  size_t element_bytes = 1;
  // A single row needs no pitch.
  const auto pitch = [&](size_t given) { return given == 0 && box->Height == 1 ? box->WidthInBytes : given; };
  locate(box->srcMemoryType, box->srcHost, box->srcDevice, box->srcArray, pitch(box->srcPitch), box->srcHeight,
         copy.srcPtr, copy.srcArray, copy.srcPos, element_bytes);
  locate(box->dstMemoryType, box->dstHost, box->dstDevice, box->dstArray, pitch(box->dstPitch), box->dstHeight,
         copy.dstPtr, copy.dstArray, copy.dstPos, element_bytes);
  copy.extent = {box->WidthInBytes / element_bytes, box->Height, box->Depth};
  return stream != nullptr ? cudaMemcpy3DAsync(&copy, *stream) : cudaMemcpy3D(&copy);
}

int copy_rows(const CUDA_MEMCPY2D* rows, const CUstream* stream) {
  if (rows == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_MEMCPY3D box{.srcXInBytes = rows->srcXInBytes,
                          .srcY = rows->srcY,
                          .srcMemoryType = rows->srcMemoryType,
                          .srcHost = rows->srcHost,
                          .srcDevice = rows->srcDevice,
                          .srcArray = rows->srcArray,
                          .srcPitch = rows->srcPitch,
                          .dstXInBytes = rows->dstXInBytes,
                          .dstY = rows->dstY,
                          .dstMemoryType = rows->dstMemoryType,
                          .dstHost = rows->dstHost,
                          .dstDevice = rows->dstDevice,
                          .dstArray = rows->dstArray,
                          .dstPitch = rows->dstPitch,
                          .WidthInBytes = rows->WidthInBytes,
                          .Height = rows->Height,
                          .Depth = 1};
  return copy_box(&box, stream);
}

template <class Element>
int set(CUdeviceptr to, size_t pitch, Element value, size_t width, size_t rows, const CUstream* stream = nullptr) {
  return cudaEmulatorFill(pointer_to(to), pitch, value, sizeof value, width, rows, stream);
}

}  // namespace
}  // namespace emu::driver

using namespace emu::driver;

extern "C" {

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return in_context([&] { return cudaMemcpy(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return in_context(
      [&] { return cudaMemcpyAsync(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault, stream); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return in_context([&] { return cudaMemcpy(pointer_to(to), from, bytes, cudaMemcpyHostToDevice); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return in_context([&] { return cudaMemcpyAsync(pointer_to(to), from, bytes, cudaMemcpyHostToDevice, stream); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return in_context([&] { return cudaMemcpy(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return in_context([&] { return cudaMemcpyAsync(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost, stream); });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return in_context([&] { return cudaMemcpy(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return in_context(
      [&] { return cudaMemcpyAsync(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice, stream); });
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from, CUcontext /*from_context*/,
                      size_t bytes) {
  return in_context([&] { return cudaMemcpy(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return in_context([&] { return cudaMemcpyToArray(as_array(to), offset, 0, from, bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return in_context([&] { return cudaMemcpyFromArray(to, as_array(from), offset, 0, bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  return in_context([&] { return copy_rows(copy, nullptr); });
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) {
  return in_context([&] { return copy_rows(copy, nullptr); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return in_context([&] { return copy_rows(copy, &stream); });
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  return in_context([&] { return copy_box(copy, nullptr); });
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return in_context([&] { return copy_box(copy, &stream); });
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return in_context([&] { return set(to, count * sizeof value, value, count, 1); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return in_context([&] { return set(to, count * sizeof value, value, count, 1, &stream); });
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t rows) {
  return in_context([&] { return set(to, pitch, value, width, rows); });
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return in_context([&] { return set(to, count * sizeof value, value, count, 1); });
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return in_context([&] { return set(to, count * sizeof value, value, count, 1, &stream); });
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t rows) {
  return in_context([&] { return set(to, pitch, value, width, rows); });
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return in_context([&] { return set(to, count * sizeof value, value, count, 1); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return in_context([&] { return set(to, count * sizeof value, value, count, 1, &stream); });
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t rows) {
  return in_context([&] { return set(to, pitch, value, width, rows); });
}

}  // extern "C"
