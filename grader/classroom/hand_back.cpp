#include "grader/classroom/hand_back.h"

#include <fmt/format.h>

#include "grader/base/errors.h"
#include "grader/process/zip.h"

namespace lab {
namespace {

/// Moodle splits the name at underscores, matches the second part to a participant, and keeps what follows the fourth.
std::string moodle_name(const Student& student) {
  return fmt::format("participant_{}_assignsubmission_file_feedback.html", student.id);
}

}  // namespace

void write_feedback_zip(const RunFolder& folder, const Run& run, Collected& collected) {
  // An earlier run's must not be uploaded by mistake.
  fs::remove(folder.feedback_zip());
  if (run.layout != DownloadLayout::kMoodle) return;
  try {
    const ScratchFolder pages;
    for (size_t i = 0; i < run.students.size(); ++i) {
      const Student& student = run.students[i];
      if (student.id.empty() || !total_of(collected.marks[i])) continue;
      write_file(pages.path() / moodle_name(student), read_file(folder.path / page_of(student), 1024 * kMegabyte));
    }
    if (!fs::is_empty(pages.path())) write_zip(pages.path(), folder.feedback_zip());
  } catch (const LabError& error) {
    collected.cautions.push_back(fmt::format("The feedback was not packed for Moodle. {}", error.what()));
  }
}

}  // namespace lab
