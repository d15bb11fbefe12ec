#include "grader/teaching/class/run.h"

#include <fmt/format.h>
#include <strings.h>

#include <array>
#include <ctime>

#include "grader/support/errors.h"
#include "grader/support/suggestion.h"
#include "grader/support/text.h"

namespace lab {

std::vector<std::string> Run::exercise_names() const {
  std::vector<std::string> names;
  names.reserve(exercises.size());
  for (const RunExercise& exercise : exercises) names.push_back(exercise.name);
  return names;
}

const RunExercise& Run::exercise(const std::string& name) const {
  for (const RunExercise& exercise : exercises) {
    if (exercise.name == name) return exercise;
  }
  throw UsageError(fmt::format("This run did not grade {}. It graded: {}.", name, joined(exercise_names(), ", ")));
}

const Student& Run::student(const std::string& name) const {
  const auto fits = [&](const std::string& text) {
    return !text.empty() && strcasecmp(text.c_str(), name.c_str()) == 0;
  };
  const Student* found = nullptr;
  std::vector<std::string> labels;
  for (const Student& student : students) {
    if (student.label == name || "'" + student.label == name) return student;
    if (!fits(student.label) && !fits(student.name) && !fits(student.key) && !fits(student.id)) continue;
    found = &student;
    labels.push_back(student.label);
  }
  if (labels.size() == 1) return *found;
  if (labels.empty()) {
    for (const Student& student : students) labels.push_back(student.label);
    throw UsageError(fmt::format(
        "No student is named \"{}\" among the submissions.{} Write the name as grades.csv has it, or the LMS's id.",
        name, suggestion(name, labels)));
  }
  throw UsageError(fmt::format("\"{}\" could be any of: {}.", name, joined(labels, "; ")));
}

std::string sha256_of(const HandedAnswer& answer) { return answer.file.stem().string(); }

std::string page_of(const Student& student) { return "feedback/" + student.key + ".html"; }

std::vector<Grading> share_of(const Run& run, size_t task, size_t tasks) {
  const auto edge = [&](size_t index) {
    return run.pending.begin() + static_cast<std::ptrdiff_t>(index * run.pending.size() / tasks);
  };
  return {edge(task), edge(task + 1)};
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

}  // namespace lab
