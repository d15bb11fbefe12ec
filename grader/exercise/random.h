// Seeded sizes and values. A seed gives the same cases on every machine, so that a mark can be replayed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "grader/support/array.h"

namespace lab {

/// SplitMix64. The distributions of <random> differ from one standard library to the next, so they would not do.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  /// Both ends included.
  size_t between(size_t low, size_t high);
  double real(double low, double high);
  /// The first prime at or after a number in the range: a size that no block divides.
  size_t prime_from(size_t low, size_t high);

 private:
  uint64_t next();

  uint64_t state_;
};

/// Values spread evenly over [low, high); whole-number types round down.
Array random_array(Random& random, Scalar scalar, Shape shape, double low, double high);

/// A list that goes through `values`, and then through their negatives.
Array with_both_signs(const std::vector<double>& values);

struct Size {
  std::string name;
  std::string_view group;
  size_t rows = 1;
  size_t cols = 1;
};

/// The usual sizes for an exercise on lists of any length, and for one on pictures of any shape.
std::vector<Size> list_sizes(Random& random);
std::vector<Size> grid_sizes(Random& random);

}  // namespace lab
