// A fixture for tests that start the program as its users do.
#pragma once

#include "grader/support/process/process.h"
#include "tests/grader/support.h"

namespace lab {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

class Commands : public testing::Test {
 protected:
  /// `arguments` are read by a shell, in a folder that is not the course's.
  Outcome lab(const std::string& arguments) {
    const ProcessResult result = run_process(
        {.words = {"/bin/sh", "-c", variables + " " + shell_word(LAB_PROGRAM) + " " + arguments + " 2> stderr.txt"},
         .folder = here,
         .environment = {{"LAB_COURSE", test.folder().string()}, {"CUDA_VISIBLE_DEVICES", "-1"}}});
    return {result.code, result.output, contents_of(here / "stderr.txt")};
  }

  void expect_refusal(const std::string& arguments, const std::string& message) {
    const Outcome outcome = lab(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_TRUE(says(outcome.err, message));
  }

  std::string variables;  ///< What the shell reads before the program's name.
  TestCourse test;
  ScratchFolder scratch;
  fs::path here = scratch.path();
};

using SlowCommands = Commands;

}  // namespace lab
