// `lab bench --estimate`, and the recording of the figures that it compares an answer with.
#pragma once

#include <string>
#include <vector>

#include "grader/pipeline/grade/estimator.h"

namespace lab {

/// Estimates the solution and the tuned kernel on the reference case and on each benchmark, for each of the GPUs.
/// Throws LabError if one of them cannot be estimated.
Baselines estimate_baselines(const Course& course, const Assignment& assignment, const std::vector<std::string>& gpus);

struct EstimatedAnswer {
  std::string name;
  double us = 0;
  std::string reason;  ///< Why it has no estimate.
  bool has_failed = false;
};

struct EstimatedRow {
  std::string name;
  std::string work;
  Baseline baseline;
  std::vector<EstimatedAnswer> answers;
};

struct EstimateTable {
  std::string device;
  std::vector<EstimatedRow> rows;
};

EstimateTable estimate_benchmarks(const Course& course, const std::vector<const Benchmark*>& benchmarks,
                                  const std::string& gpu);

std::string estimates_text(const EstimateTable& table);
std::string estimates_json(const EstimateTable& table);

}  // namespace lab
