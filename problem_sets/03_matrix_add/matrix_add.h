// The contract of exercise 03. The grader calls this function; you write it in student_func.cu.
#pragma once

#include <cstddef>

/// Sets each element of d_sum to the sum of the same element of d_a and of d_b.
///
/// d_a, d_b, d_sum   Matrices of floats in device memory, stored row after row. Leave d_a and d_b as they are.
/// numRows, numCols  From 1 to 32,768 each. Their product is at most 67,108,864, so an int can hold any index.
///
/// Every result must be the exact value, give or take 0.00000012 times its size.
void your_matrix_add(const float* d_a, const float* d_b, float* d_sum, size_t numRows, size_t numCols);
