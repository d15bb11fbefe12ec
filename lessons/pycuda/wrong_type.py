"""One thing is wrong here, and PyCUDA does not complain. The lesson asks you what it prints."""

import check_setup  # noqa: F401  Stops with advice if there is no PyCUDA or no GPU.

# isort: split
import numpy as np
import pycuda.autoinit  # noqa: F401  Starts the first GPU.
import pycuda.driver as cuda
from pycuda.compiler import SourceModule

twice = SourceModule("__global__ void twice(float* values) { values[threadIdx.x] *= 2.0f; }").get_function("twice")

values = np.array([1.0, 2.0, 3.0, 4.0])
twice(cuda.InOut(values), block=(4, 1, 1))
print(values)
