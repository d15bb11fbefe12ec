// A whole program of this folder, built for estimates.
#pragma once

#include "grader/pipeline/estimate/gpu_file.h"
#include "grader/pipeline/estimate/resources.h"
#include "grader/pipeline/grade/answer.h"
#include "grader/support/installation.h"

namespace lab {

class EstimatedProgram {
 public:
  EstimatedProgram(const std::string& file, const std::string& gpu)
      : built(build({.sources = {load_source(course_.folder / "tests/grader/pipeline/estimate" / file)},
                     .own_headers_first = true,
                     .limits = compile_limits(course_)})),
        request(estimate_request(built, load_gpu(course_, gpu), compile_limits(course_))) {}

  [[nodiscard]] Execution run(std::vector<std::string> arguments = {}) const {
    Command command{.words = std::move(arguments), .limits = run_limits(course_, course_.limits.program_seconds)};
    ask_for_estimate(request, built, command);
    return execute(built, Mode::kOptimised, command);
  }

 private:
  Course course_{installation().course};

 public:
  Build built;
  emu::EstimateRequest request;
};

}  // namespace lab
