#include "grader/exercise/benchmark.h"

#include <algorithm>

namespace lab {

std::vector<Benchmark>& new_benchmarks() {
  static std::vector<Benchmark> benchmarks;
  return benchmarks;
}

BenchmarkRegistration::BenchmarkRegistration(Benchmark benchmark) { new_benchmarks().push_back(std::move(benchmark)); }

Operand noise_input(Random& random, Scalar scalar, Shape shape, double low, double high) {
  // Rows that keep a fast copy's alignment. Their number is prime, so that no stride of a kernel's meets its own data.
  constexpr size_t kRow = 64;
  constexpr size_t kLongestRun = 4093;
  constexpr size_t kLeastChoices = 256;
  const size_t run = std::min(kLongestRun, shape.cells() / kRow + 1);
  const Shape stock{run + std::max(run, kLeastChoices), kRow, shape.channels};
  return {.shape = shape, .stock = random_array(random, scalar, stock, low, high), .run = run};
}

Operand fixed_input(Array values, Memory memory) {
  const Shape shape = values.shape;
  return {Role::kInput, memory, shape, std::move(values), shape.rows};
}

Operand output_operand(Scalar scalar, Shape shape, Memory memory) {
  return {Role::kOutput, memory, shape, Array(scalar, {})};
}

std::function<double(const HostArguments&)> flops_per_cell(double flops) {
  return [flops](const HostArguments& arguments) { return flops * static_cast<double>(arguments[0].shape.cells()); };
}

std::string sized(Shape shape, const std::string& what) {
  return std::to_string(shape.cols) + " x " + std::to_string(shape.rows) + " " + what;
}

}  // namespace lab
