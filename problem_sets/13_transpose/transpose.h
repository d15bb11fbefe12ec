// The contract of exercise 13. The grader calls this function; you write it in student_func.cu.
#pragma once

#include <cstddef>

/// Turns rows into columns: the element at (row, col) of d_in goes to (col, row) of d_out.
///
/// d_in              numRows rows of numCols finite floats, row after row, in device memory. Leave it as it is.
/// d_out             numCols rows of numRows floats, row after row, in device memory, for you to fill.
/// numRows, numCols  From 1 to 32,768 each. Their product is at most 67,108,864, so an int can hold any index.
///
/// The matrices do not overlap, and start aligned as cudaMalloc aligns. Each value must arrive unchanged.
/// Every result must be exact.
void your_transpose(const float* d_in, float* d_out, size_t numRows, size_t numCols);
