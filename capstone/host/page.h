// The page that shows each stage of the pipeline, with its time.
#pragma once

#include <string>

#include "capstone/host/pipeline.h"

namespace lab {

/// The page expects the stages' pictures beside it, numbered in order from 0.
std::string stage_picture_file(size_t index);

/// `gpu` is its name, or empty for the emulator.
std::string pipeline_page(const Removal& removal, const std::string& title, const std::string& gpu);

/// Three figures or so, in s, ms or microseconds.
std::string seconds_text(double seconds);

}  // namespace lab
