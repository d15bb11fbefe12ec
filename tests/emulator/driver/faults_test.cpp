// Each mistake gets one finding, of the right kind, on the right line, and its corrected twin gets none.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>

#include "emulator/report/options.h"
#include "tests/emulator/driver/expectations.h"

namespace proof {
namespace {

Outcome run_as_marked(const Case& test, const std::string& argument = "") {
  std::vector<std::string> environment;
  for (const Mark& mark : marks(test, "environment")) environment.push_back(mark.text);
  return run(test, environment, argument);
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(letter));
  return text;
}

void expect_status(const Case& test, const Outcome& outcome) {
  const std::vector<Mark> status = marks(test, "status");
  if (status.empty()) {
    EXPECT_EQ(outcome.status, 0) << outcome.error_output;
  } else if (status[0].text == "stopped") {
    EXPECT_EQ(outcome.status, emu::option::kStoppedStatus);
  } else {
    EXPECT_NE(outcome.status, 0);
  }
}

void expect_place(const Case& test, const emu::Finding& finding, int line) {
  EXPECT_EQ(std::filesystem::path(finding.place.file).filename(), test.source.filename());
  const std::vector<Mark> other = marks(test, "other");
  if (other.empty()) {
    EXPECT_EQ(finding.place.line, line);
  } else {
    EXPECT_EQ(std::minmax(finding.place.line, finding.other.line), std::minmax(line, other[0].line));
  }
}

using Fault = testing::TestWithParam<Case>;

TEST_P(Fault, IsNamed) {
  const Case& test = GetParam();
  const std::vector<Mark> errors = marks(test, "error"), warnings = marks(test, "warning");
  ASSERT_EQ(errors.size() + warnings.size(), 1U) << "A case makes one mistake.";
  const Mark& expected = errors.empty() ? warnings[0] : errors[0];
  const std::vector<std::string> words = words_of(expected);

  const Outcome outcome = run_as_marked(test);
  SCOPED_TRACE(describe(outcome.report.findings));
  expect_status(test, outcome);
  ASSERT_EQ(outcome.report.findings.size(), 1U);
  const emu::Finding& finding = outcome.report.findings[0];
  EXPECT_EQ(finding.kind, words.at(0));
  EXPECT_EQ(finding.severity, errors.empty() ? emu::Severity::kWarning : emu::Severity::kError);
  expect_place(test, finding, expected.line);
  const std::string text = lower_case(finding.message + ' ' + finding.advice);
  for (size_t i = 1; i < words.size(); ++i)
    EXPECT_NE(text.find(lower_case(words[i])), std::string::npos) << "No " << words[i];
  for (const Mark& count : marks(test, "count")) EXPECT_EQ(std::to_string(finding.count), count.text);
}

TEST_P(Fault, IsNamedTheSameWayTwice) {
  EXPECT_EQ(describe(run_as_marked(GetParam()).report.findings), describe(run_as_marked(GetParam()).report.findings));
}

TEST_P(Fault, HasACleanTwin) {
  const Outcome outcome = run_as_marked(GetParam(), "fixed");
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(outcome.output) << outcome.error_output;
  EXPECT_TRUE(outcome.report.findings.empty()) << describe(outcome.report.findings);
}

INSTANTIATE_TEST_SUITE_P(faults, Fault, testing::ValuesIn(cases_in("faults")), testing::PrintToStringParamName());

}  // namespace
}  // namespace proof
