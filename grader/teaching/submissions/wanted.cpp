#include "grader/teaching/submissions/wanted.h"

#include "grader/pipeline/compile/source.h"

namespace lab {

std::vector<WantedAnswer> wanted_answers(const Course& course) {
  std::vector<WantedAnswer> wanted;
  for (const Assignment& assignment : course.assignments) {
    const Exercise& exercise = *assignment.exercise;
    std::vector<std::string> starters = {load_source(starter_file(exercise)).text};
    for (const fs::path& file : earlier_starters(course, exercise)) starters.push_back(load_source(file).text);
    wanted.push_back({exercise.name(), exercise.folder, exercise.entry_point, starters});
  }
  return wanted;
}

}  // namespace lab
