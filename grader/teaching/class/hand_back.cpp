#include "grader/teaching/class/hand_back.h"

#include <fmt/format.h>

#include "grader/support/errors.h"
#include "grader/teaching/handout/zip.h"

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
    Bundle pages;
    for (size_t i = 0; i < run.students.size(); ++i) {
      const Student& student = run.students[i];
      if (student.id.empty() || !total_of(collected.marks[i])) continue;
      pages[moodle_name(student)] = {read_file(folder.path / page_of(student), 1024 * kMegabyte)};
    }
    if (!pages.empty()) write_zip(pages, folder.feedback_zip());
  } catch (const LabError& error) {
    collected.warnings.push_back(fmt::format("The feedback was not packed for Moodle. {}", error.what()));
  }
}

}  // namespace lab
