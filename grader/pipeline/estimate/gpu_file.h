// The files of gpus/: one for each GPU whose times can be estimated.
#pragma once

#include <string>

#include "emulator/report/gpu.h"
#include "grader/course/course.h"

namespace lab {

/// Marks follow the estimate for this one, so that they are the same everywhere.
inline constexpr const char* kMarkedGpu = "h100";

/// Those of the course, and of the lab.
std::vector<std::string> gpu_names(const Course& course);

/// gpus/NAME.toml, of the course or else of the lab. These two throw UsageError.
std::filesystem::path gpu_file(const Course& course, const std::string& name);
emu::GpuFigures load_gpu(const Course& course, const std::string& name);

}  // namespace lab
