// What the grader's tests share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "grader/course/course.h"
#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/text.h"

namespace lab {

/// A copy of the course as it is handed out, so that no test sees a student's answers or an instructor's settings.
/// Every exercise is in it, for 6 + 4 marks.
class TestCourse {
 public:
  TestCourse();

  [[nodiscard]] const Course& course() const { return course_; }
  [[nodiscard]] const fs::path& folder() const { return scratch_.path(); }
  [[nodiscard]] std::string solution(const std::string& exercise) const;
  /// Writes a file in the course folder, and returns its path.
  fs::path write(const std::string& name, std::string_view contents) const;

 private:
  ScratchFolder scratch_;
  Course course_;
};

/// Of the lab's own course, with its code loaded.
const Exercise& exercise_named(const std::string& name);
std::vector<std::string> exercise_names();

/// Throws unless `from` is in `text`, so that an edit cannot lapse unnoticed.
std::string replaced(std::string text, const std::string& from, const std::string& to);

std::string contents_of(const fs::path& file);

/// The message of the UsageError that `action` throws.
std::string usage_error_of(const std::function<void()>& action);

testing::AssertionResult says(std::string_view text, std::string_view part);

inline void PrintTo(Verdict verdict, std::ostream* stream) { *stream << name_of(verdict); }

}  // namespace lab
