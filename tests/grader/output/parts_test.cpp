#include "grader/output/report/base64.h"
#include "grader/output/report/report_page.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

TEST(Base64, MatchesTheStandardsExamples) {
  EXPECT_EQ(base64("").str(), "");
  EXPECT_EQ(base64("foob").str(), "Zm9vYg==");
  EXPECT_EQ(base64("fooba").str(), "Zm9vYmE=");
  EXPECT_EQ(base64("foobar").str(), "Zm9vYmFy");
}

TEST(WritersFile, ComesBackWholeOrNotAtAll) {
  const emu::Writers writers{{{"scale<\"a b\", 2>", {"my file.cu", 12}, {3, 2, 1}, {16, 8, 1}, true}, {"cudaMemcpy"}},
                             {{700, 1, 2}, {}}};
  const std::string bytes = emu::encode_writers(writers);
  const emu::Writers read = emu::decode_writers(bytes, 2);
  EXPECT_EQ(read.sites, writers.sites);
  EXPECT_EQ(read.elements.at(0).thread, 700U);
  EXPECT_FALSE(read.elements.at(1).exists());
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(emu::decode_writers(bytes.substr(0, size), 2).elements.empty()) << size;
  EXPECT_TRUE(emu::decode_writers(emu::encode_writers({{}, {{0, 1, 0}}}), 1).elements.empty());
}

/// As if an answer had given the reference's output; or else had left the second half of it unwritten.
ExercisePart part_of(const Answer& answer, const Case& test, Verdict verdict) {
  Trial trial{.test = &test, .verdict = verdict, .expected = answer.exercise().reference(test)};
  trial.output = trial.expected.best;
  const auto half = static_cast<ptrdiff_t>(trial.output.size() / 2 * size_of(trial.output.scalar));
  const std::vector<std::byte>& poison = test.output().array.bytes;
  if (verdict == Verdict::kWrong) std::copy(poison.begin() + half, poison.end(), trial.output.bytes.begin() + half);
  trial.wrong = answer.exercise().compare(test, trial.expected, trial.output);
  ExerciseResult result = blank_result(answer);
  result.verdict = verdict;
  return exercise_part(answer, {test}, result, {trial}, "");
}

TEST(SlowReport, ShowsEveryCaseOfEveryExerciseAndStaysSmall) {
  const TestCourse test;
  std::vector<ShownPart> parts;
  for (const Assignment& assignment : test.course().assignments) {
    const Exercise& exercise = *assignment.exercise;
    const Answer answer{test.course(), assignment, {"answer.cu", test.solution(exercise.name())}};
    for (const Case& each : make_cases(test.course(), exercise, 1)) {
      if (each.is_enlarged()) continue;
      const ExercisePart part = part_of(answer, each, Verdict::kWrong);
      EXPECT_TRUE(contains(part.values.kept.str(), "data-role=\"output\"")) << exercise.name() << " " << each.name;
      EXPECT_LT(part.body.str().size() + part.values.kept.str().size(), 400 * kKilobyte)
          << exercise.name() << " " << each.name;
      if (each.name == kReferenceCase) parts.push_back({&exercise, part_of(answer, each, Verdict::kPass)});
    }
  }
  EXPECT_LT(report_page({}, parts).size(), 7 * kMegabyte);
}

}  // namespace
}  // namespace lab
