// What a window makes of 16-bit values.
//
// A word 0xFFvvvvvv is held as its four bytes, lowest first, so that feedback reads "v,v,v,255".
#pragma once

#include "grader/exercise/exercise.h"

namespace lab::window {

inline constexpr size_t kWordBytes = 4;
inline constexpr size_t kAlpha = 3;

struct Window {
  double low = 0;
  double high = 0;
};

/// The words that count as right for `values`.
Expected expected_words(const Array& values, Window window);

/// Also marks a pixel whose three levels are each within the tolerance, but not the same.
CellMask wrong_words(const Case& test, const Expected& expected, const Array& output);

/// The colours in the words, without their alpha.
Array draw_words(const Case& test, const Array& words);

/// The file's own numbers, whatever its depth; colour becomes grey.
Array values_of(const Array& picture);

/// From the least of the values to the greatest.
Window window_round(const Array& values);

}  // namespace lab::window
