#include "grader/pipeline/explain/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "grader/pipeline/explain/dependence.h"
#include "grader/pipeline/judge/region.h"
#include "grader/pipeline/judge/views.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// The block whose thread wrote the cell, or else the nearest cell before it.
std::vector<unsigned> block_of(const emu::Writers& writers, size_t cell) {
  for (size_t i = std::min(cell + 1, writers.elements.size()); i-- > 0;) {
    const emu::Writer& writer = writers.elements[i];
    if (writer.store == 0) continue;
    const auto& size = writers.sites[writer.store - 1].block;
    return {writer.thread / std::max(size[0] * size[1] * size[2], 1U)};
  }
  return {0};
}

CellView whole_output(const Evidence& evidence, const CellMask& gaps) {
  const Shape& shape = evidence.output.shape;
  CellView view{.is_list = shape.rows == 1,
                .tables = {{evidence.test.output().name, {shape.rows, std::vector<std::string>()}}},
                .wrong = {shape.rows, std::vector<bool>()}};
  for (size_t cell = 0; cell < shape.cells(); ++cell) {
    view.tables[0].rows[cell / shape.cols].push_back(gaps[cell] ? "unwritten" : cell_text(evidence.output, cell));
    view.wrong[cell / shape.cols].push_back(evidence.wrong[cell]);
  }
  return view;
}

}  // namespace

LocatedTrace locate_trace(emu::Trace trace, const Workspace& workspace) {
  constexpr size_t kMostLines = 40;
  constexpr size_t kLongestText = 600;
  LocatedTrace located;
  for (const emu::Place& place : std::exchange(trace.places, {}))
    located.places.push_back(workspace.locate(place.file, place.line));
  for (const emu::StoryLine& line : std::exchange(trace.story, {})) {
    if (located.story.size() < kMostLines)
      located.story.push_back(
          {printable(line.text.substr(0, kLongestText)), workspace.locate(line.place.file, line.place.line)});
  }
  located.trace = std::move(trace);
  return located;
}

LocatedTrace explain_fault(const Answer& answer, const Build& build, const Trial& trial,
                           const emu::TraceRequest& request) {
  if (trial.findings.empty() || !trial.findings.front().kind.ends_with("out-of-bounds") ||
      trial.test->size() > kLargestSmallCase)
    return {};
  return locate_trace(
      try_case(answer, build, *trial.test, Mode::kChecked, answer.course.limits.case_seconds, {.trace = &request})
          .execution.trace,
      *build.workspace);
}

LocatedTrace explain_element(const Answer& answer, const Build& build, const Trial& trial, size_t cell,
                             emu::TraceRequest request) {
  const Evidence evidence = trial.evidence();
  const Case& test = evidence.test;
  const Shape& shape = evidence.output.shape;
  size_t index = cell * shape.channels;
  for (size_t i = index + shape.channels; i-- > cell * shape.channels;) {
    if (!evidence.expected.accepts(i, evidence.output.get(i))) index = i;
  }
  const CellMask gaps = gaps_of(evidence);
  request.element = {test.output().name, cell};
  request.columns = shape.cols;
  request.value_offset = index % shape.channels * size_of(evidence.output.scalar);
  request.is_unwritten = gaps[cell];
  request.must_stay = is_padding(evidence.expected.best, cell);
  // A reference that knows the truth need not look at the inputs.
  const bool follows_inputs = evidence.wrong[cell] && !gaps[cell] && !request.must_stay &&
                              test.size() <= kLargestSmallCase && test.truth.bytes.empty();
  const std::vector<Probe> needed =
      follows_inputs ? needed_inputs(answer.exercise(), test, index) : std::vector<Probe>();
  for (const Probe& probe : needed) request.needed.push_back(cell_of(test, probe));

  const auto run = [&](Mode mode, const RunOptions& options) {
    return try_case(answer, build, test, mode, answer.course.limits.case_seconds, options);
  };
  Trial traced = test.size() <= kLargestSmallCase ? run(Mode::kChecked, {.trace = &request}) : Trial();
  if (traced.execution.trace.story.empty()) {
    request.block = block_of(run(Mode::kOptimised, {.with_writers = true}).execution.writers, cell);
    request.with_next_block = true;
    traced = run(Mode::kChecked, {.trace = &request});
  }
  LocatedTrace located = locate_trace(std::move(traced.execution.trace), *build.workspace);
  if (located.trace.writers.size() == shape.cells()) located.output = whole_output(evidence, gaps);
  if (!traced.has_output() || (evidence.wrong[cell] && !traced.wrong[cell])) located.story.clear();
  if (located.story.empty()) return located;

  const std::string should = !evidence.wrong[cell] ? ", which is right"
                             : request.must_stay   ? ", and should have been left as it was"
                                                   : ", and should be " + cell_text(evidence.expected.best, cell);
  located.story.insert(located.story.begin(),
                       {fmt::format("{} is {}{}.", element_text(test.output(), cell),
                                    gaps[cell] ? "unwritten" : cell_text(evidence.output, cell), should)});
  if (std::ranges::any_of(located.story, [](const StoryLine& line) { return line.location.line != 0; }))
    located.story.front().text += " Each line shows its values after it ran.";
  if (!follows_inputs || !located.trace.is_stored) return located;
  for (const std::string& sentence : dependence_sentences(answer, build, test, index, needed, located.trace.inputs))
    located.story.push_back({printable(sentence)});
  return located;
}

}  // namespace lab
