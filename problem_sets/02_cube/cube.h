// The contract of exercise 02. The grader calls this function; you write it in student_func.cu.
#pragma once

#include <cstddef>

/// Sets h_out[i] to the cube of h_in[i], for every i below n. A kernel must do the arithmetic.
///
/// h_in, h_out  n floats each, in HOST memory: allocating, copying and freeing are your job. Leave h_in as it is.
/// n            From 1 to 67,108,864, so an int can hold any index.
///
/// Every result must be the exact value, give or take 0.000001 times its size.
/// All must be in h_out when the function returns.
void your_cube(const float* h_in, float* h_out, size_t n);
