#include "grader/pipeline/grade/pictures.h"

#include <fmt/format.h>

#include <utility>

#include "grader/pipeline/grade/answer.h"
#include "grader/pipeline/judge/views.h"
#include "grader/support/errors.h"
#include "grader/support/picture/picture.h"
#include "grader/support/progress_bar.h"
#include "grader/support/text.h"

namespace lab {
namespace {

using TryCase = std::function<Trial(const Case&)>;

/// Ends a showing at a call that did not come back.
struct NoOutput : std::exception {};

fs::path file_for(const fs::path& folder, const std::string& name) { return folder / (name + ".png"); }

Array zoomed(const Case& test, const Array& picture) {
  const size_t zoom = test.canvas.zoom;
  return zoom == 1 ? picture : resized(picture, zoom * picture.shape.rows, zoom * picture.shape.cols);
}

Array drawn_input(const Exercise& exercise, const Case& test) {
  return zoomed(test, exercise.draw_input ? exercise.draw_input(test) : exercise.draw(test, test.array(0)));
}

std::string remarks_on(const Exercise& exercise, const Trial& trial) {
  const bool was_timed = trial.verdict == Verdict::kPass && trial.execution.mode == Mode::kNative;
  return exercise.remarks && was_timed && trial.timing.seconds > 0 ? exercise.remarks(*trial.test, trial.timing) : "";
}

void add_one_call(const Exercise& exercise, const PictureInput& input, const TryCase& attempt, Display& display,
                  ExerciseResult& result) {
  const Case test = picture_case(exercise, input);
  Trial trial = attempt(test);
  begin_step("Drawing the difference", 80);
  if (trial.has_output()) {
    display.output = zoomed(test, exercise.draw(test, trial.output));
    display.difference = zoomed(test, difference_picture(trial.evidence()));
  }
  display.text = remarks_on(exercise, trial);
  conclude_alone(exercise, std::move(trial), result);
}

void add_showing(const Exercise& exercise, const PictureInput& input, const TryCase& attempt, Display& display,
                 ExerciseResult& result) {
  bool has_failed = false;
  Case last;
  Trial last_right;
  const auto compute = [&](const Case& test) {
    last = test;
    Trial trial = attempt(last);
    const bool came_back = trial.has_output();
    Array output = trial.output;
    if (trial.verdict == Verdict::kPass) {
      last_right = std::move(trial);
    } else if (!std::exchange(has_failed, true)) {
      conclude_alone(exercise, std::move(trial), result);
    }
    if (!came_back) throw NoOutput();
    return output;
  };
  try {
    Showing showing = exercise.show(input, compute);
    display.output = std::move(showing.picture);
    display.extras = std::move(showing.extras);
    display.text = std::move(showing.text);
  } catch (const NoOutput&) {
    return;
  }
  // What follows a right call may magnify its rounding, and that is no mistake.
  display.difference = difference_picture(has_failed ? display.reference : display.output, display.output);
  if (has_failed) return;
  display.text += remarks_on(exercise, last_right);
  conclude_alone(exercise, std::move(last_right), result);
}

void protect(const std::vector<fs::path>& sources, const std::vector<Captioned>& pictures, const fs::path& folder) {
  for (const fs::path& source : sources) {
    for (const Captioned& picture : pictures) {
      std::error_code missing;
      if (!fs::equivalent(source, file_for(folder, picture.caption), missing)) continue;
      throw UsageError(
          fmt::format("This run would overwrite {}, which it reads. Choose another folder.", shown(source)));
    }
  }
}

}  // namespace

std::vector<Captioned> Display::pictures() const {
  std::vector<Captioned> all = {
      {"input", input}, {"reference", reference}, {"output", output}, {"difference", difference}};
  all.insert(all.end(), extras.begin(), extras.end());
  return all;
}

Display reference_display(const Exercise& exercise, const PictureInput& input) {
  if (!exercise.show) {
    const Case test = picture_case(exercise, input);
    return {drawn_input(exercise, test), zoomed(test, exercise.draw(test, exercise.reference(test).best))};
  }
  Showing showing = exercise.show(input, [&](const Case& test) { return exercise.reference(test).best; });
  if (showing.input.bytes.empty()) showing.input = drawn_input(exercise, picture_case(exercise, input));
  for (Captioned& extra : showing.extras) extra.picture = {};
  return {
      .input = std::move(showing.input), .reference = std::move(showing.picture), .extras = std::move(showing.extras)};
}

void add_answer(const Exercise& exercise, const PictureInput& input, const TryCase& attempt, Display& display,
                ExerciseResult& result) {
  (exercise.show ? add_showing : add_one_call)(exercise, input, attempt, display, result);
}

std::string save_display(const Display& display, const fs::path& folder, const std::vector<fs::path>& sources) {
  const std::vector<Captioned> pictures = display.pictures();
  protect(sources, pictures, folder);
  // An earlier run's output must not pass for this one's.
  for (const Captioned& each : pictures) fs::remove(file_for(folder, each.caption));
  std::vector<std::string> names;
  begin_step("Saving", 100);
  for (const auto& [name, picture] : pictures) {
    if (picture.bytes.empty()) continue;
    advance_step(static_cast<double>(names.size()) / static_cast<double>(pictures.size()), name + ".png");
    save_png(picture, file_for(folder, name));
    names.push_back(name + ".png");
  }
  const Shape& shape = display.reference.shape;
  return printable(
      fmt::format("Wrote {} ({} x {}) in {}\n", joined(names, ", "), shape.cols, shape.rows, shown(folder)));
}

void protect_from_run(const std::vector<fs::path>& sources, const fs::path& folder) {
  protect(sources, Display().pictures(), folder);
}

}  // namespace lab
