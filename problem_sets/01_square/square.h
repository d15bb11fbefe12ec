// The contract of exercise 01. The grader calls this function; you write it in student_func.cu.
#pragma once

/// Sets d_out[i] to the square of d_in[i], for every i below n.
///
/// d_in, d_out  n floats each, already in device memory. Leave d_in as it is.
/// n            From 1 to 1024, so one block can hold a thread for each element.
///
/// Every result must be the exact value, give or take 0.000001 times its size.
void your_square(const float* d_in, float* d_out, int n);
