#include "grader/grading/pictures.h"

#include <fmt/format.h>

#include <array>

#include "grader/base/errors.h"
#include "grader/base/text.h"
#include "grader/judge/views.h"
#include "grader/picture/picture.h"

namespace lab {
namespace {

constexpr std::array kNames = {"input", "reference", "output", "difference"};

fs::path file_for(const fs::path& folder, const std::string& name) { return folder / (name + ".png"); }

Array zoomed(const Case& test, const Array& picture) {
  const size_t zoom = test.canvas.zoom;
  return zoom == 1 ? picture : resized(picture, zoom * picture.shape.rows, zoom * picture.shape.cols);
}

}  // namespace

Array drawn(const Exercise& exercise, const Case& test, const Array& array) {
  return zoomed(test, exercise.draw(test, array));
}

std::vector<Captioned> draw_run(const Exercise& exercise, const Case& test, const Trial& trial) {
  std::vector<Captioned> pictures;
  pictures.push_back({"input", drawn(exercise, test, test.array(0))});
  if (!trial.has_output()) {
    pictures.push_back({"reference", drawn(exercise, test, exercise.reference(test).best)});
    return pictures;
  }
  pictures.push_back({"reference", drawn(exercise, test, trial.expected.best)});
  pictures.push_back({"output", drawn(exercise, test, trial.output)});
  pictures.push_back({"difference", zoomed(test, difference_picture(trial.evidence()))});
  return pictures;
}

std::string save_run(const std::vector<Captioned>& pictures, const fs::path& folder) {
  // An earlier run's output must not pass for this one's.
  for (const char* name : kNames) fs::remove(file_for(folder, name));
  std::vector<std::string> names;
  for (const auto& [name, picture] : pictures) {
    save_png(picture, file_for(folder, name));
    names.push_back(name + ".png");
  }
  const Shape& shape = pictures.front().picture.shape;
  return printable(
      fmt::format("Wrote {} ({} x {}) in {}\n", joined(names, ", "), shape.cols, shape.rows, shown(folder)));
}

void protect_from_run(const fs::path& file, const fs::path& folder) {
  for (const char* name : kNames) {
    std::error_code missing;
    if (!fs::equivalent(file, file_for(folder, name), missing)) continue;
    throw UsageError(fmt::format("This run would overwrite {}, which it reads. Choose another folder.", shown(file)));
  }
}

}  // namespace lab
