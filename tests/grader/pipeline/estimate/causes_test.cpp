// What the estimate blames, and what it reads.
#include <fmt/format.h>

#include "grader/output/speed_text.h"
#include "grader/pipeline/estimate/advice.h"
#include "grader/speed/constant.h"
#include "tests/grader/pipeline/estimate/program.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

Speed speed_with(const EstimatedProgram& program, const std::string& flaw) {
  return speed_of(program.run({flaw}).launches, std::nullopt, program.request.gpu, {}, *program.built.workspace);
}

TEST(Causes, EachFlawIsNamedWithItsLineWhetherBlocksAreSkippedOrNot) {
  EstimatedProgram program("flaws.cu", "h100");
  for (const char* flaw : {"memory-bound", "scattered-access", "double-arithmetic", "slow-arithmetic", "idle-lanes",
                           "bank-conflicts", "global-atomics", "shared-atomics", "constant-addresses", "local-memory",
                           "too-few-blocks", "small-blocks", "low-occupancy"}) {
    program.request.coverage = emu::Coverage::kWatchSample;
    const Speed whole = speed_with(program, flaw);
    EXPECT_EQ(whole.change.kind, flaw) << speed_text(whole, {});
    EXPECT_TRUE(says(whole.change.location.text, fmt::format("// {}", flaw)));
    program.request.coverage = emu::Coverage::kRunSample;
    EXPECT_NEAR(speed_with(program, flaw).us / whole.us, 1, 0.01) << flaw;
  }

  const emu::LaunchEstimate copy = speed_with(program, "memory-bound").kernels.at(0).longest;
  EXPECT_NEAR(copy.memory_bytes / (2 * 16 * 256 * 8192), 1, 0.01);
  EXPECT_EQ(copy.occupancy, 1);
  const emu::LaunchEstimate crowded = speed_with(program, "low-occupancy").kernels.at(0).longest;
  EXPECT_EQ(crowded.occupancy, 256 / 2048.0);
  EXPECT_EQ(crowded.limiter, emu::Limiter::kSharedMemory);
  EXPECT_EQ(bound_name(speed_with(program, "too-few-blocks").kernels.at(0).longest), "too few blocks");
}

TEST(Resources, ComeFromTheLogOfPtxas) {
  const auto kernels = emu::parse_resources(
      "ptxas info    : Compiling entry function 'a' for 'sm_90'\n"
      "ptxas info    : Function properties for a\n"
      "    96 bytes stack frame, 40 bytes spill stores, 64 bytes spill loads\n"
      "ptxas info    : Used 32 registers, used 0 barriers, 96 bytes cumulative stack size\n"
      "ptxas info    : Function properties for b\n"
      "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
      "ptxas info    : Used 168 registers, 4096 bytes smem\n");
  EXPECT_EQ(kernels.at("a").spill_bytes, 104U);
  EXPECT_EQ(kernels.at("a").registers, 32U);
  EXPECT_EQ(kernels.at("b").registers, 168U);
}

TEST(GpuFiles, ACourseCanAddOneAndHearsOfItsMistakes) {
  const TestCourse test;
  const std::string h200 = contents_of(gpu_file(test.course(), "h200"));
  const auto error_in = [&](const std::string& text) {
    test.write("gpus/mine.toml", text);
    return usage_error_of([&] { load_gpu(test.course(), "mine"); });
  };
  EXPECT_TRUE(says(error_in(replaced(h200, "multiprocessors = 132", "multiprocessors = 0")),
                   "mine.toml:5: multiprocessors must"));
  EXPECT_TRUE(says(error_in(replaced(h200, "l2_loads", "l2_lods")), "l2_loads"));
  EXPECT_TRUE(says(error_in(replaced(h200, "format = 1", "format = 2")), "newer lab"));
  test.write("gpus/mine.toml", replaced(h200, "multiprocessors = 132", "multiprocessors = 40"));
  EXPECT_EQ(load_gpu(test.course(), "mine").multiprocessors, 40U);
  EXPECT_TRUE(says(usage_error_of([&] { load_gpu(test.course(), "../course"); }), "h100, h200, mine"));
}

TEST(SweptConstants, AreFoundInEachUsualForm) {
  const auto value_in = [](const std::string& source) {
    const Definition found = find_definition(source, "TILE");
    return source.substr(found.start, found.length);
  };
  EXPECT_EQ(value_in("// const TILE = 1\n#  define TILE 16  // wide\n#define TILE_2 (TILE * 2)\n"), "16");
  EXPECT_EQ(value_in("constexpr int BIG_TILE = 3, TILE=4 * 8;\nconst int n = TILE == 3;\nconst int m = TILE;"),
            "4 * 8");
  EXPECT_TRUE(says(usage_error_of([&] { value_in("int TILE = 16;"); }), "It has 0"));
  EXPECT_TRUE(says(usage_error_of([&] { value_in("const int TILE = 1;\nconst int TILE = 2;"); }), "It has 2"));
  for (const char* bad : {"TILE", "TILE=", "=8", "TILE=8,,9", "TILE=8;exit(0)", "A B=1"})
    EXPECT_TRUE(says(usage_error_of([&] { parse_constant(bad); }), "--constant takes")) << bad;
}

}  // namespace
}  // namespace lab
