// How an exercise is judged: its folder under rubrics/. Reading one is quick; its C++ is compiled when first needed.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "grader/exercise/signature.h"
#include "grader/exercise/tolerance.h"
#include "grader/support/files.h"

namespace lab {

/// A command of `lab` that comes with an exercise. Its code defines run_course_command (cli/course_command.h).
struct CourseCommand {
  std::string name;
  std::string help;
  std::string folder;  ///< Of its code.
  std::string output_help;
  std::string pictures_help;  ///< Empty if it takes none.
};

/// The numbers of a rubric that course.toml may change.
struct Adjustable {
  Tolerance tolerance;
  std::vector<std::pair<std::string, double>> limits;           ///< By the name of the measure.
  std::vector<std::pair<std::string, std::string>> parameters;  ///< Each with its value, as C++ spells it.
};

struct RubricPlace {
  fs::path course;  ///< The course that has it. That is the lab's own where the user's course has no such rubric.
  fs::path folder;  ///< From the top of that course.
};

/// What rubric.toml and private.toml say.
struct RubricFile {
  Exercise exercise;  ///< With no functions.
  Signature signature;
  Adjustable adjustable;
  std::vector<ListedCase> private_cases;
  std::vector<std::string> uses;       ///< Code and pictures outside its folder, from the top of the course.
  std::vector<std::string> hands_out;  ///< Other files and folders that students get with it.
  std::optional<CourseCommand> command;
  std::string settings;  ///< Both files, without comments and layout.
};

/// Throws UsageError, with the line, for any mistake.
RubricFile read_rubric_file(const RubricPlace& place);

class Rubric : public RubricFile {
 public:
  /// One that has no rubric.toml is all C++, and is loaded at once.
  explicit Rubric(RubricPlace where);
  Rubric(const Rubric&) = delete;
  Rubric& operator=(const Rubric&) = delete;
  ~Rubric() = default;

  /// Fills in the functions and the thresholds of `exercise`. Making a case or a picture's input calls this.
  void load_code() const;
  [[nodiscard]] const std::list<Benchmark>& benchmarks() const;
  /// The part of the student's process that calls the entry point. `source` is used if the folder has it.
  [[nodiscard]] fs::path call_object(const std::string& source = "call.cpp") const;
  /// The compiled code of its command.
  [[nodiscard]] fs::path command_library() const;
  /// A SHA-256 of all in it that can change a mark. Code counts as compiled, so its comments do not.
  [[nodiscard]] std::string digest() const;

  [[nodiscard]] fs::path path(const std::string& name) const { return place.course / place.folder / name; }
  /// From the top of the course.
  [[nodiscard]] fs::path header() const;
  /// Whether `tolerance` is the whole of what counts as right. If not, it widens what the rubric's C++ accepts.
  [[nodiscard]] bool has_plain_reference() const { return fs::exists(path("reference.cpp")); }

  RubricPlace place;

 private:
  void load();

  mutable std::mutex loading_;
  bool is_loaded_ = false;
  std::list<Benchmark> benchmarks_;
  std::vector<fs::path> libraries_;
};

/// By name. Those of `course`, and for other names those of the lab's own course.
std::map<std::string, RubricPlace> find_rubrics(const fs::path& course);

/// With its rubric's own numbers, whether course.toml lists it or not. Throws UsageError if there is none.
const Exercise& exercise_in(const fs::path& course, const std::string& name);

/// `header` with the lines that state the rubric's parameters and its tolerance brought up to date.
std::string with_current_numbers(const Rubric& rubric, const std::string& header);

}  // namespace lab
