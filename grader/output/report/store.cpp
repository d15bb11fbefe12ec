#include "grader/output/report/store.h"

#include <fmt/format.h>

#include <sstream>

#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// Raise it when the script or the style could no longer show an older part.
constexpr int kPartFormat = 1;
constexpr size_t kLargestPart = 32 * kMegabyte;

fs::path file_of(const Course& course, const Exercise& exercise) {
  return course.folder / ".lab" / "report" / (exercise.name() + ".part");
}

/// The format, and then the fields, each ended by a zero byte, which no Html holds.
struct Stored {
  int format = 0;
  std::vector<std::string> fields;
};

Stored read(const fs::path& file) {
  std::istringstream stream(read_untrusted(file, kLargestPart));
  Stored stored;
  (stream >> stored.format).ignore();
  for (std::string field; std::getline(stream, field, '\0') && !stream.eof();)
    stored.fields.push_back(std::move(field));
  return stored;
}

}  // namespace

std::optional<ExercisePart> load_part(const Course& course, const Exercise& exercise) {
  const auto [format, fields] = read(file_of(course, exercise));
  if (format != kPartFormat || fields.size() != 5) return std::nullopt;
  return ExercisePart{
      fields[0], verbatim(fields[1]), verbatim(fields[2]), verbatim(fields[3]), {.kept = verbatim(fields[4])}};
}

void save_part(const Course& course, const Exercise& exercise, const ExercisePart& part) {
  const fs::path file = file_of(course, exercise);
  if (read(file).format > kPartFormat) throw LabError(shown(file) + " is from a newer version of the lab.");
  std::string bytes = fmt::format("{}\n", kPartFormat);
  for (const std::string* field :
       {&part.source_hash, &part.badge.str(), &part.marks.str(), &part.body.str(), &part.values.kept.str()})
    (bytes += *field) += '\0';
  write_file(file, bytes);
}

}  // namespace lab
