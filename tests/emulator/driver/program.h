// Runs one case of a test program on the emulator.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "emulator/report/report.h"

namespace proof {

struct Case {
  std::filesystem::path source;
  std::string name;
  int first_line = 0;  ///< The line after the previous case, so that the kernels above a case belong to it.
  int last_line = 0;

  std::string program() const { return source.stem().string(); }
};

std::ostream& operator<<(std::ostream& stream, const Case& test);

/// The cases of every program in a folder of tests/emulator, found by reading the sources.
std::vector<Case> cases_in(const std::string& folder);

std::vector<std::string> read_lines(const std::filesystem::path& file);

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::vector<std::string> output;
  std::string error_output;
  emu::Report report;
};

/// `environment` holds NAME=VALUE settings. The caller's own settings for the emulator are not passed on.
Outcome run(const Case& test, const std::vector<std::string>& environment = {}, const std::string& argument = "");

/// The setting that runs the program's optimised PTX in place of its -G code.
std::string optimised(const Case& test);

/// One line for each finding, with all that it holds.
std::string describe(const std::vector<emu::Finding>& findings);

}  // namespace proof
