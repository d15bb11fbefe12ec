// What the feedback pages and the class page are given to show.
#pragma once

#include <string>
#include <vector>

#include "grader/teaching/class/collect.h"

namespace lab {

/// Reads one student's results, writes their page, and returns the little that the rest of the run needs.
std::vector<Mark> write_feedback(const Course& course, const RunFolder& folder, const Run& run, const Student& student,
                                 const Overrides& overrides);

/// So that nobody is sent a page from an earlier download.
void remove_stale_feedback(const RunFolder& folder, const Run& run);

void write_class_page(const RunFolder& folder, const Run& run, const Collected& collected);

}  // namespace lab
