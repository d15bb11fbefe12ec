#include "emulator/common/findings.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <map>
#include <tuple>
#include <vector>

#include "emulator/common/settings.h"
#include "emulator/report/options.h"

namespace emu {
namespace {

struct Collected {
  std::map<std::tuple<LineId, Severity, std::string_view>, size_t> index;  // Kinds are string literals.
  std::vector<Finding> findings;                                           // A retracted one has no kind.
  size_t flushed = 0;
  bool any_error = false;
};

Collected& collected() {
  static auto& instance = *new Collected;
  return instance;
}

void print(const Finding& finding) {
  const std::string where =
      finding.place.file.empty() ? "emulator" : fmt::format("{}:{}", finding.place.file, finding.place.line);
  const std::string text =
      fmt::format("{}: {}: {}\n  {}\n{}", where, finding.severity == Severity::kError ? "error" : "warning",
                  finding.kind, finding.message, finding.advice.empty() ? "" : "  " + finding.advice + '\n');
  std::fputs(text.c_str(), stderr);
}

}  // namespace

void report(std::string_view kind, Severity severity, LineId line, const std::function<Explanation()>& explain,
            uint64_t count) {
  Collected& all = collected();
  const std::tuple key{line, severity, kind};
  if (const auto known = all.index.find(key); known != all.index.end()) {
    all.findings[known->second].count += count;
    return;
  }
  auto [message, advice, other] = explain();
  all.index.emplace(key, all.findings.size());
  all.findings.push_back(
      {std::string(kind), severity, place_of(line), std::move(message), std::move(advice), place_of(other), count});
  all.any_error |= severity == Severity::kError;
}

void retract(std::string_view kind, LineId line) {
  Collected& all = collected();
  for (const Severity severity : {Severity::kError, Severity::kWarning}) {
    const auto [entry, is_new] = all.index.try_emplace({line, severity, kind}, all.findings.size());
    if (is_new) all.findings.emplace_back();
    all.findings[entry->second].kind.clear();
  }
}

void flush_findings() {
  Collected& all = collected();
  while (all.flushed < all.findings.size()) {
    const Finding& finding = all.findings[all.flushed++];
    if (finding.kind.empty()) continue;
    if (settings().report_file.empty()) {
      print(finding);
    } else {
      append_record(settings().report_file, finding);
    }
  }
}

bool any_error_reported() { return collected().any_error; }

void stop_process() {
  std::cout.flush();
  std::fflush(stdout);
  flush_findings();
  _exit(option::kStoppedStatus);
}

}  // namespace emu
