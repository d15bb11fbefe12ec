// What an exercise's call.cpp sees of the harness.
#pragma once

#include <vector>

#include "grader/support/array.h"

namespace lab {

/// One of the job's buffers, in the memory that the job asked for.
struct Argument {
  void* pointer = nullptr;
  Shape shape;

  template <typename T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(pointer);
  }
};

/// Calls the student's entry point. Each exercise defines this in its call.cpp.
void call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters);

/// For a call.cpp that times parts of its call. They reach the exercise's `remarks`.
void record_lap(double seconds);

}  // namespace lab
