#include "grader/course/progress.h"
#include "grader/support/installation.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

constexpr const char* kSquare = "[[exercise]]\nname = 'square'\ncorrectness = 8\n";

Course course_of(const std::string& settings) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "course.toml", settings);
  return load_course(scratch.path());
}

/// `rest` starts at line 2.
std::string mistake_in(const std::string& rest) {
  return usage_error_of([&] { course_of("format = 1\n" + rest); });
}

TEST(CourseFile, TheOneInTheRepositoryLoads) { EXPECT_FALSE(load_course(installation().course).assignments.empty()); }

TEST(CourseFile, ReadsMarksAndLimits) {
  const Course course = course_of(std::string("format = 1\n[limits]\ncase_seconds = 9\n") + kSquare +
                                  "efficiency = 1.5\npartial_credit = { even = 2 }\n");
  EXPECT_EQ(course.limits.case_seconds, 9U);
  EXPECT_EQ(course.limits.compile_seconds, CourseLimits{}.compile_seconds);
  EXPECT_EQ(course.assignments.at(0).max_score(), 9.5);
  EXPECT_EQ(course.assignments.at(0).partial_credit.at("even"), 2);
}

TEST(CourseFile, EachMistakeIsNamedWithItsLine) {
  const std::string square = kSquare;
  EXPECT_TRUE(says(mistake_in("\n[[exercise]\n"), "course.toml:3:"));
  EXPECT_TRUE(says(mistake_in(square + "eficiency = 2\n"), ":5: [[exercise]] has no setting \"eficiency\""));
  EXPECT_TRUE(says(mistake_in(replaced(square, "square", "sqare")), ":3: name must be one of"));
  EXPECT_TRUE(says(mistake_in(replaced(square, "8", "'8'")), ":4: correctness must be a number"));
  EXPECT_TRUE(says(mistake_in(replaced(square, "8", "nan")), ":4: correctness must be a number"));
  EXPECT_TRUE(says(mistake_in(replaced(square, "correctness = 8", "")), ":2: \"correctness\" is missing"));
  EXPECT_TRUE(says(mistake_in(square + square), ":5: square is listed twice"));
  EXPECT_TRUE(says(mistake_in("[limits]\ncase_seconds = 0\n" + square), ":3: case_seconds must be"));
  EXPECT_TRUE(says(mistake_in(square + "partial_credit = { even = 5, large = 4 }"), ":5: partial_credit adds up to 9"));
  EXPECT_TRUE(
      says(usage_error_of([&] { course_of("format = 2\nnew_setting = 1\n"); }), ":1: this lab reads format = 1"));
}

TEST(CourseFile, ASlipOfTypingIsShownWithItsLineAndACure) {
  const std::string square = kSquare;
  EXPECT_TRUE(says(mistake_in(replaced(square, "8", "7,5")), "\n  correctness = 7,5\nWrite settings as"));
  EXPECT_TRUE(says(mistake_in(replaced(square, "'square'", "“square”")), "course.toml:3: "));
  EXPECT_TRUE(says(mistake_in(replaced(square, "'square'", "“square”")), "straight quotes"));
  EXPECT_TRUE(says(mistake_in(replaced(square, " = 8", "\u00A0= 8")), "no-break space"));
  EXPECT_TRUE(says(mistake_in(square + "name = 'cube'\n"), "\n  name = 'cube'\nEach exercise starts with"));
  EXPECT_TRUE(says(mistake_in(replaced(square, "square", "Square")), "It is \"Square\""));
  EXPECT_TRUE(says(mistake_in(square + "efficiency = [\n"), "course.toml:5: "));
}

TEST(CourseFile, ALatin1CommentAndMarksThatAddUpExactlyAreNoMistakes) {
  const Course course = course_of("format = 1 # R\xE9glages\n" + replaced(kSquare, "8", "0.3") +
                                  "partial_credit = { even = 0.1, uneven = 0.2 }\n");
  EXPECT_EQ(course.assignments.at(0).partial_credit.size(), 2U);
}

TEST(Course, FindsAnExerciseByNameNumberOrFolder) {
  const TestCourse test;
  for (const char* name : {"cube", "2", "02", "02_cube", "problem_sets/02_cube/"}) {
    EXPECT_EQ(test.course().find(name).exercise->name(), "cube");
  }
  EXPECT_TRUE(says(usage_error_of([&] { (void)test.course().find("cub"); }), "It has: square, cube"));
}

TEST(Progress, KeepsEachExerciseAndSurvivesDamage) {
  const ScratchFolder course;
  write_file(course.path() / ".lab/progress.json", "{\"format\": 1, \"exer");
  EXPECT_TRUE(load_progress(course.path()).empty());
  record_attempt(course.path(), "square", {"pass", 10, "aa"});
  record_attempt(course.path(), "cube", {"wrong", 0, "bb"});
  EXPECT_EQ(load_progress(course.path()).at("square").score, 10);
  EXPECT_EQ(load_progress(course.path()).at("cube").verdict, "wrong");
}

TEST(Progress, ANewerFormatIsLeftAlone) {
  const ScratchFolder course;
  write_file(course.path() / ".lab/progress.json", "{\"format\": 2}");
  EXPECT_THROW(record_attempt(course.path(), "square", {}), LabError);
  EXPECT_EQ(contents_of(course.path() / ".lab/progress.json"), "{\"format\": 2}");
}

}  // namespace
}  // namespace lab
