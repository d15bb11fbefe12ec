"""Numba with many mistakes, and with right code that looks like them. python_test.sh explains the comments."""

import numpy as np
from numba import cuda, float32, vectorize


@cuda.jit(device=True)
def at(picture, row, col):
    return picture[row, col]  # finds: out-of-bounds


@cuda.jit
def shift_up(picture, out):
    col, row = cuda.grid(2)
    out[row, col] = at(picture, row + 1, col)


@cuda.jit
def transpose(picture):
    tile = cuda.shared.array((4, 4), float32)
    col, row = cuda.grid(2)
    tile[row, col] = picture[row, col]
    picture[row, col] = tile[col, row]  # finds: shared-race


@cuda.jit
def add_one(total):
    cuda.atomic.add(total, 0, 1)  # finds: uninitialized


@cuda.jit
def pass_on(first, second):
    i = cuda.grid(1)
    first[i] = 3 + 1 // (i - i)  # As on a GPU, this raises nothing, and gives 0.
    cuda.cg.this_grid().sync()
    second[i] = first[(i + 1) % first.size]


@vectorize(["float64(float64, float64)"], target="cuda")
def add(a, b):
    return a + b


@cuda.jit
def in_half_precision(values):
    values[0] = cuda.fp16.hadd(values[0], values[0])


in_half_precision[1, 1](np.ones(1, np.float16))
print(add(np.ones(5), 0.5))
result = np.zeros(4, np.int32)
pass_on[4, 1](np.zeros_like(result), result)
print("grid.sync:", result)

d_picture = cuda.to_device(np.arange(32, dtype=np.float32).reshape(4, 8))
shift_up[1, (8, 4)](d_picture, cuda.device_array_like(d_picture))
transpose[1, (4, 4)](d_picture)
d_total = cuda.device_array(1, np.int32)
add_one[1, 8](d_total)
print(d_total.copy_to_host())
