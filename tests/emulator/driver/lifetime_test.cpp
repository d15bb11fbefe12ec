// The emulator still works, and still reports, while the process is being torn down.
#include <gtest/gtest.h>

#include "tests/emulator/driver/program.h"

namespace proof {
namespace {

Outcome run_at_exit(const std::string& name) { return run({"at_exit.cu", name}, {"MALLOC_PERTURB_=165"}); }

TEST(lifetime, StaticDestructorsMayLaunchAndFree) {
  const Outcome outcome = run_at_exit("launch_from_a_static_destructor");
  EXPECT_EQ(outcome.status, 0) << outcome.error_output;
  EXPECT_EQ(outcome.output, std::vector<std::string>{"7"});
  EXPECT_TRUE(outcome.report.findings.empty()) << describe(outcome.report.findings);
}

TEST(lifetime, LeaksAreReportedAfterOtherFindings) {
  const Outcome outcome = run_at_exit("leak_after_an_earlier_finding");
  EXPECT_EQ(outcome.status, 0) << outcome.error_output;
  ASSERT_EQ(outcome.report.findings.size(), 2U) << describe(outcome.report.findings);
  EXPECT_EQ(outcome.report.findings[0].kind, "out-of-memory");
  EXPECT_EQ(outcome.report.findings[1].kind, "leak");
  EXPECT_EQ(outcome.report.findings[1].severity, emu::Severity::kWarning);
}

}  // namespace
}  // namespace proof
