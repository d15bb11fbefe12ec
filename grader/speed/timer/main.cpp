// Takes the place of the harness's main function. It follows each plan that is named, and writes a report. Any other
// file is a job of `lab sweep`, whose last two parameters are a block: that is served as the harness would.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "grader/exercise/harness/serve.h"
#include "grader/speed/timer/hooks.h"
#include "grader/speed/timer/sampler.h"

namespace lab {
namespace {

void serve_plan(const std::string& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  try {
    const std::string report = encode_report(follow(decode_plan(bytes.str())));
    std::ofstream(file + kReportSuffix, std::ios::binary) << report;
  } catch (const DeviceError& error) {
    std::ofstream(file + (error.is_setup ? reply::kSetupError : reply::kCallError)) << error.what();
    std::exit(EXIT_FAILURE);
  }
}

void call_with_block(const Job& job, const std::vector<Argument>& arguments) {
  const auto block = job.parameters.end() - 2;
  replace_blocks({static_cast<unsigned>(block[0]), static_cast<unsigned>(block[1])});
  call_entry_point(arguments, {job.parameters.begin(), block});
}

}  // namespace
}  // namespace lab

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string file = argv[i];
    if (file.ends_with(lab::kPlanSuffix)) {
      lab::serve_plan(file);
    } else {
      lab::serve(file, lab::call_with_block);
    }
  }
}
