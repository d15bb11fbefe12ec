#include "grader/teaching/class/marker.h"

#include <fmt/format.h>

#include "grader/speed/speed_mark.h"
#include "grader/support/errors.h"
#include "grader/support/installation.h"

namespace lab {
namespace {

constexpr const char* kAnswerName = "student_func.cu";

/// A student reads the result, and has no use for the instructor's paths.
void hide_paths(const Course& course, ExerciseResult& result) {
  for (Finding& finding : result.findings) {
    for (Location* place : {&finding.location, &finding.other}) {
      if (place->file.empty()) continue;
      const fs::path file = fs::absolute(place->file).lexically_normal();
      const fs::path plain = is_within(file, course.folder) ? file.lexically_relative(course.folder) : file.filename();
      place->file = place->file == result.source ? kAnswerName : plain.string();
    }
    const size_t at = finding.message.find(result.source);
    if (at != std::string::npos) finding.message.replace(at, result.source.size(), kAnswerName);
  }
  result.source = kAnswerName;
}

GradeRecord record_of(const RunExercise& exercise, const std::string& source_sha256, ExerciseResult result) {
  result.source_hash = source_sha256;
  if (result.smallest_failure) {
    result.smallest_failure->replay = student_replay(exercise) + result.smallest_failure->case_option();
  }
  return {.setup = exercise.setup,
          .lab_version = installation().version,
          .graded_at = time_now(),
          .result = std::move(result)};
}

}  // namespace

Marker::Marker(const Course& course, const RunFolder& folder, const RunExercise& exercise, std::optional<Gpu> gpu)
    : course_(course),
      folder_(folder),
      graded_(exercise),
      gpu_(std::move(gpu)),
      assignment_(course.find(exercise.name)) {
  assignment_.rubric->load_code();
  exercise_ = *assignment_.exercise;
  assignment_.exercise = &exercise_;
}

void Marker::make_cases_once() {
  const std::lock_guard lock(making_);
  if (!cases_.empty()) return;
  const Exercise& original = *course_.find(graded_.name).exercise;
  std::vector<Case> cases = make_cases(course_, original, graded_.setup.choices.seed);
  references_.clear();
  for (const Case& test : cases) references_.push_back(original.reference(test));
  exercise_.reference = [this, &original](const Case& test) {
    for (size_t i = 0; i < cases_.size(); ++i) {
      if (&cases_[i] == &test) return references_[i];
    }
    return original.reference(test);
  };
  cases_ = std::move(cases);
}

GradeRecord Marker::grade_answer(const std::string& source_sha256) {
  try {
    // Not under its stored name: with no sandbox, a source may include what lies beside it.
    const Answer answer{course_, assignment_, {course_.student_file(exercise_), read_answer(folder_, source_sha256)}};
    if (!is_unattempted(answer)) make_cases_once();
    ExerciseResult result =
        grade_with_speed(answer, cases_, {.gpu = gpu_, .sandboxed = graded_.setup.choices.sandboxed});
    hide_paths(course_, result);
    GradeRecord record = record_of(graded_, source_sha256, std::move(result));
    record.device = gpu_ ? gpu_->name : "emulator";
    return record;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::bad_alloc&) {
    return failure_record(graded_, source_sha256, "The grader ran out of memory.");
  } catch (const std::exception& error) {
    return failure_record(graded_, source_sha256, error.what());
  }
}

GradeRecord failure_record(const RunExercise& exercise, const std::string& source_sha256, const std::string& reason) {
  return record_of(exercise, source_sha256,
                   {.name = exercise.name,
                    .source = kAnswerName,
                    .verdict = Verdict::kError,
                    .max_score = exercise.max_score,
                    .findings = {{"error", reason}}});
}

std::string student_replay(const RunExercise& exercise) {
  const Choices& choices = exercise.setup.choices;
  return fmt::format("./lab grade {} --seed {} --backend {}", exercise.name, choices.seed, choices.backend);
}

}  // namespace lab
