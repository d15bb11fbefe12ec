// The contract of exercise 04. The grader calls this function; you write it in student_func.cu.
#pragma once

#include <vector_types.h>

#include <cstddef>

namespace course {  // `./lab update` writes these from the rubric and course.toml.
constexpr float kRed = 0.299f;
constexpr float kGreen = 0.587f;
constexpr float kBlue = 0.114f;
}  // namespace course

/// Turns a colour picture grey: grey = kRed R + kGreen G + kBlue B, with the fraction dropped. Alpha plays no part.
///
/// h_rgbaImage       The picture in host memory. You do not need it.
/// d_rgbaImage       The picture in device memory, row after row. Leave it as it is.
///                   In each pixel x is red, y green, z blue and w alpha.
/// d_greyImage       One byte for each pixel, in device memory, for you to fill.
/// numRows, numCols  From 1 to 32,768 each. Their product is at most 67,108,864, so an int can hold any index.
///
/// Every result must be the whole part of some number within 0.001 of the exact value.
void your_rgba_to_greyscale(const uchar4* h_rgbaImage, uchar4* d_rgbaImage, unsigned char* d_greyImage, size_t numRows,
                            size_t numCols);
