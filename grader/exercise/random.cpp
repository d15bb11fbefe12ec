#include "grader/exercise/random.h"

#include <cmath>

#include "grader/exercise/case.h"

namespace lab {
namespace {

bool is_prime(size_t number) {
  for (size_t factor = 2; factor * factor <= number; ++factor) {
    if (number % factor == 0) return false;
  }
  return number > 1;
}

}  // namespace

uint64_t Random::next() {
  uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
  mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
  return mixed ^ (mixed >> 31);
}

size_t Random::between(size_t low, size_t high) { return low + next() % (high - low + 1); }

double Random::real(double low, double high) {
  return low + (high - low) * (static_cast<double>(next() >> 32) * 0x1p-32);
}

size_t Random::prime_from(size_t low, size_t high) {
  size_t number = between(low, high);
  while (!is_prime(number)) ++number;
  return number;
}

Array random_array(Random& random, Scalar scalar, Shape shape, double low, double high) {
  Array array(scalar, shape);
  for (size_t i = 0; i < array.size(); ++i) {
    const double value = random.real(low, high);
    array.set(i, array.is_float() ? value : std::floor(value));
  }
  return array;
}

Array with_both_signs(const std::vector<double>& values) {
  Array array(Scalar::kF32, {1, 2 * values.size()});
  for (size_t i = 0; i < values.size(); ++i) {
    array.set(i, values[i]);
    array.set(values.size() + i, -values[i]);
  }
  return array;
}

std::vector<Size> list_sizes(Random& random) {
  return {
      {"one", group::kUneven, 1, 1},
      {"few", group::kUneven, 1, random.prime_from(5, 7)},
      {"hundreds", group::kUneven, 1, random.prime_from(300, 900)},
      {"even", group::kEven, 1, 1024 * random.between(2, 4)},
      {"thousands", group::kUneven, 1, random.prime_from(4200, 5000)},
      {"large", group::kLarge, 1, random.prime_from(300'001, 330'000)},
  };
}

std::vector<Size> grid_sizes(Random& random) {
  return {
      {"one", group::kUneven, 1, 1},
      {"tiny-wide", group::kUneven, 3, 5},
      {"tiny-tall", group::kUneven, 5, 3},
      {"row", group::kUneven, 1, random.prime_from(1025, 1200)},  // Longer than a block can be.
      {"column", group::kUneven, random.prime_from(1025, 1200), 1},
      {"wide", group::kUneven, random.prime_from(33, 47), random.prime_from(67, 97)},
      {"tall", group::kUneven, random.prime_from(67, 97), random.prime_from(33, 47)},
      {"even", group::kEven, 32, 128},
      {"large", group::kLarge, random.prime_from(601, 640), random.prime_from(503, 530)},
  };
}

}  // namespace lab
