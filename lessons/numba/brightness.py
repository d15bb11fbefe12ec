"""Turns a colour picture grey, and adds up the greys. brightness.cu does the same in CUDA C++."""

import numpy as np
from numba import config, cuda, int32

config.CUDA_LOW_OCCUPANCY_WARNINGS = False  # The picture is small on purpose.
THREADS = 256


@cuda.jit
def to_grey(picture, grey):
    col, row = cuda.grid(2)
    if row < grey.shape[0] and col < grey.shape[1]:
        grey[row, col] = (77 * picture[row, col, 0] + 150 * picture[row, col, 1] + 29 * picture[row, col, 2]) // 256


@cuda.jit
def add_up(values, total):
    sums = cuda.shared.array(THREADS, int32)
    thread = cuda.threadIdx.x
    i = cuda.grid(1)
    sums[thread] = values[i] if i < values.size else 0
    stride = THREADS // 2
    while stride > 0:
        cuda.syncthreads()  # The sums of the last step are written before they are read.
        if thread < stride:
            sums[thread] += sums[thread + stride]
        stride //= 2
    if thread == 0:
        cuda.atomic.add(total, 0, sums[0])


rows, cols = 90, 125
picture = (np.arange(rows * cols * 3) % 251).astype(np.uint8).reshape(rows, cols, 3)

d_picture = cuda.to_device(picture)
d_grey = cuda.device_array((rows, cols), np.uint8)
d_total = cuda.to_device(np.zeros(1, np.int32))
to_grey[((cols + 15) // 16, (rows + 15) // 16), (16, 16)](d_picture, d_grey)
add_up[(rows * cols + THREADS - 1) // THREADS, THREADS](d_grey.ravel(), d_total)

print("first greys:", *d_grey.copy_to_host()[0, :4])
print("sum of all greys:", d_total.copy_to_host()[0])
