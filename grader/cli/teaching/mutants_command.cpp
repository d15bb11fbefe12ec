#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "grader/cli/common.h"
#include "grader/support/errors.h"
#include "grader/support/text.h"
#include "grader/teaching/authoring/survey.h"

namespace lab {
namespace {

std::vector<Subject> chosen_subjects(const Course& course, const MutantsArguments& arguments, uint32_t seed) {
  std::vector<Subject> subjects;
  for (const Assignment* named : named_assignments(course, arguments.exercises)) {
    const Assignment& assignment = *named;
    load_answer(course, assignment, {.solution = true});  // Says why, where there is none.
    for (Subject& subject : subjects_of(course, assignment)) subjects.push_back(std::move(subject));
  }
  Random random(seed);
  while (subjects.size() > arguments.sample)
    subjects.erase(subjects.begin() + static_cast<ptrdiff_t>(random.between(0, subjects.size() - 1)));
  if (subjects.empty()) throw UsageError("There are no mutants. They are made between // TODO and // END TODO.");
  return subjects;
}

std::string fate_text(Fate fate, const ExerciseResult& result) {
  const std::string kind = result.findings.empty() ? "" : result.findings.front().kind;
  switch (fate) {
    case Fate::kCaught: return "caught: " + kind;
    case Fate::kEquivalent: return "listed as equivalent";
    case Fate::kInvalid: return "does not compile";
    case Fate::kSurvived: return "SURVIVED";
    case Fate::kListedButCaught: return "LISTED, BUT FAILS: " + kind;
    case Fate::kFailsOnlyOnGpu: return fmt::format("FAILS ONLY ON THE GPU: {} on {}", kind, result.context);
    case Fate::kUnjudged: break;
  }
  return "NOT JUDGED: " + result.findings.front().message;
}

}  // namespace

int mutants_command(const MutantsArguments& arguments) {
  const Course course = load_course(course_folder());
  const uint32_t seed = arguments.seed.value_or(fresh_seed());
  const std::vector<Subject> subjects = chosen_subjects(course, arguments, seed);
  const std::optional<Gpu> gpu = choose_gpu(arguments.backend);

  std::map<Fate, size_t> tally;
  std::string survivors;
  survey(course, subjects, seed, gpu, [&](const Subject& subject, Fate fate, const ExerciseResult& result) {
    ++tally[fate];
    if (fate == Fate::kSurvived) survivors += "  '''" + subject.mutant.name + "''',\n";
    print(printable(fmt::format("{}:{}  {}  {}\n    {}\n", result.name, subject.mutant.line, subject.mutant.kind,
                                fate_text(fate, result), subject.mutant.name)));
  });

  const size_t problems = subjects.size() - tally[Fate::kCaught] - tally[Fate::kEquivalent] - tally[Fate::kInvalid];
  print(fmt::format("\n{}, on the {} with seed {}: {} caught, {} equivalent, {} did not compile, and {}.\n",
                    counted(subjects.size(), "mutant"), gpu ? "emulator and the " + gpu->name : "emulator", seed,
                    tally[Fate::kCaught], tally[Fate::kEquivalent], tally[Fate::kInvalid],
                    counted(problems, "problem")));
  if (tally[Fate::kSurvived] > 0) {
    print(
        printable("For each survivor, add a case that it fails. If it is still right, list it in "
                  "equivalent_mutants.toml, beside\n"
                  "its solution, like this:\n\n[[equivalent]]\nreason = \"Why these are still right.\"\nmutants = [\n" +
                  survivors + "]\n"));
  }
  if (tally[Fate::kUnjudged] > 0) return kLabFailed;
  return problems == 0 ? kAllPassed : kNotPassed;
}

}  // namespace lab
