// What `lab doctor` looks at. Each check tries the thing itself, changes nothing, and reports in place of throwing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "grader/pipeline/compile/driver.h"

namespace lab {

enum class Health : uint8_t {
  kGood,
  kAbsent,   ///< Not here, and not needed.
  kSkipped,  ///< Not tried.
  kWarning,  ///< A student's own grading works, but something else does not.
  kFailed,   ///< Grading does not work, or not on the GPU that is there or was asked for.
};

struct Check {
  Health health = Health::kGood;
  std::string found;
  std::string cure;
};

Check check_course(const std::filesystem::path& folder);
Check check_disk(const std::filesystem::path& course);
Check check_sandbox();
Check check_slurm(const std::filesystem::path& course);

Check check_toolkit();
Check check_emulator();
Check check_driver(const Driver& driver);
Check check_gpu(const Driver& driver, bool is_required);

}  // namespace lab
