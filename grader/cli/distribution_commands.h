// The commands that take the course to students.
#pragma once

#include <string>
#include <vector>

namespace lab {

struct InitArguments {
  std::string folder;
};

struct HandoutArguments {
  std::string folder;
  std::vector<std::string> only;
};

struct GradescopeArguments {
  std::string zip = "autograder.zip";
  std::vector<std::string> only;
  unsigned minutes = 10;
};

struct AutogradeArguments {
  std::string submission;
  std::string results;
  unsigned seconds = 540;
};

int init_command(const InitArguments& arguments);
int handout_command(const HandoutArguments& arguments);
int gradescope_command(const GradescopeArguments& arguments);
int autograde_command(const AutogradeArguments& arguments);

}  // namespace lab
