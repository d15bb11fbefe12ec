"""PyCUDA with many mistakes, and with right code that looks like them. python_test.sh explains the comments."""

import numpy as np
import pycuda.autoinit  # noqa: F401
import pycuda.driver as cuda
from pycuda import gpuarray
from pycuda.compiler import SourceModule
from pycuda.elementwise import ElementwiseKernel
from pycuda.scan import InclusiveScanKernel

HEADER = """
#include <stdint.h>
struct Row { int32_t length; float* values; };
"""
TILE = 64
TWIN = """
__global__ void mirror(float* values) {
  __shared__ float tile[64];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[63 - threadIdx.x];
}
"""
module = SourceModule(
    HEADER
    + f"""
__global__ void mirror(float* values) {{
  __shared__ float tile[{TILE}];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[{TILE} - threadIdx.x];  // finds: shared-out-of-bounds
}}

__global__ void scale(float* values, float factor) {{ values[threadIdx.x] *= factor; }}
__global__ void clear(float2* values) {{ values[threadIdx.x] = make_float2(0, 0); }}
__global__ void look(Row* rows) {{ rows[0].length = 0; }}
"""
)
mirror, scale, clear, look = map(module.get_function, ("mirror", "scale", "clear", "look"))
floats, doubles, two, block = np.ones(TILE, np.float32), np.ones(TILE), np.float32(2), (4, 1, 1)

scale(cuda.InOut(floats), two, block=block)
clear(cuda.InOut(floats), block=block)
clear(gpuarray.zeros(4, np.complex64), block=block)
clear(cuda.InOut(doubles.view(np.float32)), block=block)
HALVES = '#include <cuda_fp16.h>\nextern "C" __global__ void copy(__half* a, uchar4* b) { a[0] = b[0].x; }'
copy = SourceModule(HALVES, no_extern_c=True).get_function("copy")
copy(cuda.InOut(np.ones(1, np.float16)), cuda.In(np.ones(1, np.uint32)), block=(1, 1, 1))
ones = gpuarray.to_gpu(np.ones(3000, np.int32))
print(gpuarray.sum(InclusiveScanKernel(np.int32, "a + b")(ones)).get())

scale(cuda.InOut(doubles), two, block=block)  # finds: argument-type
scale(cuda.to_device(doubles), two, block=block)  # finds: argument-type
scale(cuda.In(floats), np.int32(2), block=block)  # finds: argument-type
scale(gpuarray.to_gpu(floats.reshape(8, 8).T), two, block=block)  # finds: array-order
look(cuda.In(np.zeros(2, [("length", np.int32), ("values", np.uintp)])), block=block)  # finds: argument-type
d_result = cuda.mem_alloc(doubles.nbytes)
clear(d_result, block=(TILE, 1, 1))
cuda.memcpy_dtoh(doubles, d_result)  # finds: argument-type
mirror(cuda.InOut(floats), block=(TILE, 1, 1))
shift = ElementwiseKernel(
    "int* out, const int* in",
    "out[i] = in[i + 1]",  # finds: out-of-bounds
)
shift(gpuarray.empty_like(ones), ones)
scale(cuda.In(floats), block=block)  # finds: bad-launch
