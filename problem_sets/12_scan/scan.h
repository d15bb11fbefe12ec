// The contract of exercise 12. The grader calls this function; you write it in student_func.cu.
#pragma once

#include <cstddef>

/// The exclusive prefix sum: d_out[i] = d_in[0] + ... + d_in[i - 1], so d_out[0] is 0.
///
/// d_in   n values in device memory, of any size. Leave them as they are.
/// d_out  n values in device memory, for you to fill.
/// n      From 1 to 67,108,864.
///
/// The arrays do not overlap, and are aligned as cudaMalloc aligns. Each sum must be exact, and wraps round at 2^32 as
/// unsigned int does by itself. The function may be called many times, one call after another. Thrust and CUB may not
/// be included.
/// Every result must be exact.
void your_scan(const unsigned int* d_in, unsigned int* d_out, size_t n);
