// Which inputs an element of the output should depend on, and which it does depend on. Both are found by experiment: an
// input is changed, and the reference and the answer run again. So no sentence is a guess, and none needs the solution.
#pragma once

#include "grader/pipeline/grade/answer.h"

namespace lab {

/// A change to one value of an input, and what it does to the right value of the element.
struct Probe {
  size_t buffer = 0;
  size_t index = 0;
  double value = 0;
  double effect = 0;
  double slack = 0;  ///< The tolerances before and after, together.
};

/// A probe for each input value that the output value `index` depends on, as far as half a second finds them.
std::vector<Probe> needed_inputs(const Exercise& exercise, const Case& test, size_t index);

emu::BufferCell cell_of(const Case& test, const Probe& probe);

/// `uses` are from the answer's trace. They only choose which inputs are tried.
std::vector<std::string> dependence_sentences(const Answer& answer, const Build& build, const Case& test, size_t index,
                                              const std::vector<Probe>& needed, const std::vector<emu::InputUse>& uses);

/// "d_in[7]", and in a picture "d_in[7] (row 1, column 2)".
std::string element_text(const Buffer& buffer, size_t cell);

}  // namespace lab
