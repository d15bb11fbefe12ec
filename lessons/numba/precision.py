"""Two kernels that apply one formula 100 times to 32-bit floats. The lesson asks you which takes longer."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def with_python_number(values):
    value = values[cuda.grid(1)]
    for _ in range(100):
        value = value * 0.99 + 0.5
    values[cuda.grid(1)] = value


@cuda.jit
def with_float32(values):
    value = values[cuda.grid(1)]
    for _ in range(100):
        value = value * float32(0.99) + float32(0.5)
    values[cuda.grid(1)] = value


for kernel in (with_python_number, with_float32):
    d_values = cuda.to_device(np.ones(1 << 20, np.float32))
    kernel[d_values.size // 256, 256](d_values)
    print(f"{kernel.__name__}: {d_values.copy_to_host()[0]:.3f}")
