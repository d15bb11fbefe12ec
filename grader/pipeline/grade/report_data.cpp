#include "grader/pipeline/grade/report_data.h"

#include <algorithm>
#include <tuple>

#include "grader/pipeline/judge/cost.h"

namespace lab {
namespace {

/// The eye finds a mistake soonest in a real picture. Among random cases it wants a large one, but not so large that
/// single cells are lost.
auto rank_of(const Trial& trial) {
  constexpr size_t kLargestLegible = 20'000;
  const size_t size = trial.test->size();
  return std::tuple(trial.has_output(), !trial.test->is_enlarged(), trial.verdict == Verdict::kWrong,
                    trial.test->name == kReferenceCase, trial.test->group != group::kExtremes, size <= kLargestLegible,
                    size);
}

}  // namespace

void add_to_report_data(ReportData& report_data, const std::vector<Trial>& trials, const Workspace& workspace) {
  for (const Trial& trial : trials) {
    if (trial.execution.mode == Mode::kCounted && trial.has_output())
      report_data.profile = profile_of(locate_launches(trial.execution.launches, workspace));
  }
  const auto best = std::ranges::max_element(trials, {}, rank_of);
  if (best == trials.end() || !best->has_output() || best->test->is_enlarged()) return;
  if (report_data.trial && rank_of(*best) <= rank_of(*report_data.trial)) return;
  report_data.trial = *best;
  report_data.write_sites.clear();
  for (const emu::WriteSite& site : best->execution.writers.sites)
    report_data.write_sites.push_back(workspace.locate(site.place.file, site.place.line));
}

}  // namespace lab
