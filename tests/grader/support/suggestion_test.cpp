#include "grader/support/suggestion.h"

#include "tests/grader/commands.h"

namespace lab {
namespace {

std::string meant_by(const std::string& typed) {
  return suggestion(typed,
                    {"cube", "scan", "greyscale", "matrix_add", "fft", "fft2d", "clavicle_edges", "clavicle_removal"});
}

TEST(Suggestion, FindsSlipsAndParts) {
  for (const char* typed :
       {"grayscale", "Greyscale", "gryescale", "grey-scale", "04_grayscale", "4_greyscale", "grey"}) {
    EXPECT_EQ(meant_by(typed), " Did you mean \"greyscale\"?") << typed;
  }
  EXPECT_EQ(meant_by("cbue"), " Did you mean \"cube\"?");
  EXPECT_EQ(meant_by("fft_2d"), " Did you mean \"fft2d\"?");
  EXPECT_EQ(meant_by("clavicle"), " Did you mean \"clavicle_edges\" or \"clavicle_removal\"?");
}

TEST(Suggestion, OffersNothingFarFetched) {
  for (const char* typed : {"", "99", "c", "banana", "sort", "\xFF\xFE"}) EXPECT_EQ(meant_by(typed), "") << typed;
  EXPECT_EQ(meant_by(std::string(1'000'000, 'x')), "");
}

TEST_F(Commands, AMistypedNameGetsASuggestionWhereverOneIsTaken) {
  fs::create_directory(here / "class");
  for (const std::string command : {"grade", "run", "profile", "watch", "hint", "reset", "bench", "sweep",
                                    "grade --slurm", "class class -o out --only"}) {
    expect_refusal(command + " grayscale", "Did you mean \"greyscale\"?");
  }
  expect_refusal("grade problem_sets/04_grayscale/", "Did you mean \"greyscale\"?");
  expect_refusal("grade cube --solution --case on", "Did you mean \"one\"?");
  test.write("course.toml", "format = 1\n[[exercise]]\nname = 'grayscale'\ncorrectness = 1\n");
  expect_refusal("list", "Did you mean \"greyscale\"?");
  test.write("course.toml", "format = 1\n[[exercise]]\nname = 'greyscale'\ncorectness = 1\n");
  expect_refusal("list", "Did you mean \"correctness\"?");
}

TEST_F(Commands, AMistypedCommandGetsASuggestion) {
  expect_refusal("grde square", "Did you mean \"grade\"?");
  expect_refusal("hints", "Did you mean \"hint\"?");
  expect_refusal("help", "Did you mean \"--help\"?");
  expect_refusal("square", "Try: grade square");
  expect_refusal("xyzzy", "There is no command \"xyzzy\". --help lists");
}

}  // namespace
}  // namespace lab
