// A class's files, for a course of two exercises.
#pragma once

#include "grader/teaching/submissions/intake.h"
#include "tests/grader/support.h"

namespace lab {

/// `tag` tells one answer from another.
inline std::string answer(const std::string& tag, const std::string& exercise = "fft") {
  return "void your_" + exercise + "(int n) {\n  " + tag + "(n);\n}\n";
}

class HandedIn : public testing::Test {
 protected:
  fs::path write(const std::string& name, std::string_view contents) {
    write_file(source() / name, contents);
    return source() / name;
  }
  [[nodiscard]] fs::path source() const { return scratch_.path() / "in"; }
  [[nodiscard]] fs::path output() const { return scratch_.path() / "out"; }
  [[nodiscard]] Intake take(const fs::path& from) const { return take_in(from, wanted_, output(), limits_); }

  /// Each student as "LABEL=TAG", with "late", "starter", "withheld" or "none" as it applies to fft.
  static std::string outline(const Intake& intake) {
    std::vector<std::string> parts;
    for (const Student& student : intake.students) {
      std::string state = student.withheld.contains("fft") ? "withheld" : "none";
      if (const auto found = student.answers.find("fft"); found != student.answers.end()) {
        const std::string text = contents_of(found->second.file);
        const size_t end = text.find("(n);");
        const size_t start = text.rfind(' ', end) + 1;
        state = found->second.is_starter ? "starter" : text.substr(start, end - start);
        state += found->second.is_late ? " late" : "";
      }
      parts.push_back(student.label + "=" + state);
    }
    return joined(parts, ", ");
  }

  ScratchFolder scratch_;
  IntakeLimits limits_;
  std::vector<WantedAnswer> wanted_ = {{"fft", "18_fft", "your_fft", {answer("todo")}},
                                       {"fft2d", "19_fft2d", "your_fft2d", {answer("todo", "fft2d")}}};
};

}  // namespace lab
