#include <algorithm>
#include <string>

#include "emulator/include/cuda_emulator.h"
#include "grader/exercise/harness/harness.h"
#include "problem_sets/08_ragged/ragged.h"
#include "rubrics/08_ragged/table.h"

namespace lab::ragged {
namespace {

/// The emulator searches all names at each copy, and a fault nearly always shows in the first rows.
constexpr size_t kNamedRows = 16;

template <typename T>
void name_for_findings(const std::vector<T>& array, const std::string& name, bool is_output) {
  if (cudaEmulatorNameBuffer == nullptr || array.empty()) return;
  cudaEmulatorNameBuffer(array.data(), array.size() * sizeof(T), sizeof(T), name.c_str(), is_output);
}

/// h_in or h_out, in both forms.
class Rows {
 public:
  Rows(const Argument& table, const int* lengths) : table_(table), arrays_(table.shape.rows) {
    for (size_t r = 0; r < arrays_.size(); ++r) arrays_[r].assign(line(r), line(r) + lengths[r]);
  }

  FixedRow* as_fixed(const std::string& name, bool is_output) {
    fixed_.resize(arrays_.size());
    for (size_t r = 0; r < arrays_.size(); ++r) {
      fixed_[r].length = static_cast<int>(arrays_[r].size());
      std::copy(arrays_[r].begin(), arrays_[r].end(), fixed_[r].values);
    }
    name_for_findings(fixed_, name, is_output);
    return fixed_.data();
  }

  Row* as_ragged(const std::string& name, bool is_output) {
    for (size_t r = 0; r < arrays_.size(); ++r) {
      ragged_.push_back({static_cast<int>(arrays_[r].size()), pointer(r)});
      if (r < kNamedRows) name_for_findings(arrays_[r], name + "[" + std::to_string(r) + "].values", is_output);
    }
    name_for_findings(ragged_, name, is_output);
    return ragged_.data();
  }

  bool was_repointed() {
    for (size_t r = 0; r < ragged_.size(); ++r) {
      if (!arrays_[r].empty() && ragged_[r].values != pointer(r)) return true;
    }
    return false;
  }

  void write_back() {
    for (size_t r = 0; r < arrays_.size(); ++r) {
      std::fill_n(line(r), table_.shape.cols, 0.0F);
      const float* values = fixed_.empty() ? arrays_[r].data() : fixed_[r].values;
      std::copy_n(values, arrays_[r].size(), line(r));
      if (cudaEmulatorMoveWriters != nullptr)
        cudaEmulatorMoveWriters(line(r), values, arrays_[r].size() * sizeof(float));
    }
  }

  void fill(float value) { std::fill_n(line(0), table_.shape.cells(), value); }

 private:
  [[nodiscard]] float* line(size_t row) const { return table_.as<float>() + row * table_.shape.cols; }
  float* pointer(size_t row) { return arrays_[row].empty() ? nullptr : arrays_[row].data(); }

  Argument table_;
  std::vector<std::vector<float>> arrays_;  ///< Each is an allocation of its own, as the contract warns.
  std::vector<FixedRow> fixed_;
  std::vector<Row> ragged_;
};

void call(const std::vector<Argument>& arguments, double part) {
  const int* lengths = arguments[kLengths].as<int>();
  const auto count = static_cast<int>(arguments[kInput].shape.rows);
  Rows in(arguments[kInput], lengths);
  Rows out(arguments[kOutput], lengths);
  if (part == kFixedPart) {
    your_double_fixed(in.as_fixed("h_in", false), out.as_fixed("h_out", true), count);
  } else {
    your_double_ragged(in.as_ragged("h_in", false), out.as_ragged("h_out", true), count);
  }
  in.write_back();
  out.write_back();
  if (out.was_repointed()) out.fill(kOutputRepointed);
  if (in.was_repointed()) out.fill(kInputRepointed);
}

}  // namespace
}  // namespace lab::ragged

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  ragged::call(arguments, parameters.at(0));
}
