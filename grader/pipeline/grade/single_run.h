// An answer on one back end, for no marks: what `lab run` and `lab profile` do.
#pragma once

#include <optional>

#include "grader/pipeline/grade/answer.h"
#include "grader/pipeline/grade/pictures.h"

namespace lab {

struct PictureRun {
  ExerciseResult result;
  Display display;
};

/// On the GPU if there is one. A mistake in the options is thrown before anything is compiled.
PictureRun run_picture(const Answer& answer, const PictureInput& input, const std::optional<Gpu>& gpu);

struct ProfileRun {
  ExerciseResult result;
  std::optional<Profile> profile;  ///< Only if the call came back, right or wrong.
};

ProfileRun run_counted(const Answer& answer, const Case& test, const std::string& gpu);

}  // namespace lab
