// The pictures that show what an answer makes of a picture, beside what it should.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "grader/pipeline/judge/judge.h"

namespace lab {

/// A picture that was not made is an empty Array.
struct Display {
  Array input;
  Array reference;
  Array output;
  Array difference;
  std::vector<Captioned> extras;
  std::string text;

  [[nodiscard]] std::vector<Captioned> pictures() const;
};

/// The input and the reference, and the names of the extras.
Display reference_display(const Exercise& exercise, const PictureInput& input);

/// Runs the answer through `attempt` as often as the exercise asks. The verdict is that of the first call that fails.
void add_answer(const Exercise& exercise, const PictureInput& input, const std::function<Trial(const Case&)>& attempt,
                Display& display, ExerciseResult& result);

/// Saves each picture as CAPTION.png, and returns a line that says so. Throws UsageError, and writes nothing, if that
/// would overwrite one of `sources`.
std::string save_display(const Display& display, const std::filesystem::path& folder,
                         const std::vector<std::filesystem::path>& sources);

/// The same refusal, for the pictures that every run makes, before the work begins.
void protect_from_run(const std::vector<std::filesystem::path>& sources, const std::filesystem::path& folder);

}  // namespace lab
