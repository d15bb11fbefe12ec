// `lab sweep`, on a small picture.
#include "grader/speed/sweep.h"

#include <nlohmann/json.hpp>

#include "grader/speed/contenders.h"
#include "grader/support/picture/picture.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

class Sweeps : public testing::Test {
 protected:
  Sweeps() {
    fs::remove(course_.folder() / "reference_images/input");
    fs::create_directory(course_.course().pictures());
    Random random(1);
    for (const char* name : {"still_life.png", "thermal.png"}) {
      save_png(random_array(random, Scalar::kU8, {32, 64, 3}, 0, 256), course_.course().pictures() / name);
    }
  }

  [[nodiscard]] Answer answer(const std::string& exercise, const std::string& source) const {
    return {course_.course(), course_.course().find(exercise), {course_.write("answer.cu", source), source}};
  }

  static const SweptBlock& at(const Sweep& sweep, Block block) {
    for (const SweptBlock& swept : sweep.blocks) {
      if (swept.block == block) return swept;
    }
    throw std::runtime_error("not among the blocks: " + sweep.problem);
  }

  TestCourse course_;
  std::string greyscale_ = course_.solution("greyscale");
};

TEST_F(Sweeps, CountsEachBlockWhateverTheGridWasWorkedOutFrom) {
  const std::string source =
      replaced(greyscale_, "<<<grid, block>>>", "<<<dim3(numCols / 16, numRows / 16), {16, 16}>>>");
  const Sweep result = sweep(answer("greyscale", source), {}, {});
  EXPECT_EQ(result.problem, "");
  EXPECT_TRUE(at(result, {16, 16}).is_own);
  EXPECT_DOUBLE_EQ(at(result, {1, 1}).counters.value()[0], 100 * 31 / 32.0);
  EXPECT_DOUBLE_EQ(at(result, {4, 4}).counters.value()[0], 50);
  EXPECT_DOUBLE_EQ(at(result, {1, 256}).counters.value()[1], 32);
  EXPECT_DOUBLE_EQ(at(result, {32, 8}).counters.value()[2], 5);  // Four sectors in, and one out.
  EXPECT_EQ(at(result, {32, 32}).status, "pass");
  EXPECT_EQ(at(result, {33, 33}).status, "refused");

  EXPECT_TRUE(says(sweep_text(result), "\n* 16 x 16"));
  EXPECT_TRUE(says(sweep_text(result), "97% ###############"));
  EXPECT_TRUE(says(sweep_svg(result), ">refused: "));
  const auto first = nlohmann::json::parse(sweep_json(result))["blocks"][0];
  EXPECT_EQ(first["sectors_per_32_cells"], 64);
  EXPECT_TRUE(first.at("us").is_null());
}

TEST_F(Sweeps, SaysWhenAKernelIsTiedToItsBlock) {
  const std::string source = replaced(greyscale_, "blockIdx.x * blockDim.x", "blockIdx.x * 16");
  const Sweep result = sweep(answer("greyscale", source), {{8, 8}, {32, 8}}, {});
  EXPECT_EQ(at(result, {8, 8}).status, "wrong");
  EXPECT_TRUE(says(at(result, {8, 8}).reason, " of 2,048 results are wrong."));
  EXPECT_TRUE(says(result.problem, "cannot be swept"));
}

TEST_F(Sweeps, WantsARightAnswerFirst) {
  const Sweep result = sweep(answer("greyscale", replaced(greyscale_, "course::kBlue", "0.1f")), {}, {});
  EXPECT_EQ(result.verdict, Verdict::kWrong);
  EXPECT_TRUE(result.blocks.empty());
}

TEST_F(Sweeps, GivesAListKernelFlatBlocks) {
  const Sweep result = sweep(answer("window", course_.solution("window")), {}, {});
  EXPECT_EQ(at(result, {48, 1}).status, "pass");
  EXPECT_EQ(at(result, {1025, 1}).status, "refused");
}

// The emulator stands in for the GPU. This kernel is wrong with blocks of 8 x 8, which shows that they reach it.
TEST_F(Sweeps, TimesEachBlockThatPassedAndChecksItAgain) {
  const Answer given =
      answer("greyscale", replaced(greyscale_, "course::kRed", "(blockDim.x == 8 ? 0 : course::kRed)"));
  const Build built =
      build(with_timer(build_request(given, true, std::nullopt, "timer"), given.exercise().rubric->call_object()));
  const Case test = picture_case(given.exercise(), picture_input(given.course, given.exercise()));
  Benchmark benchmark = *select_benchmarks(given.course, {"greyscale"}).front();
  benchmark.large = {9, 40};
  for (const Benchmark* row : std::array<const Benchmark*, 2>{&benchmark, nullptr}) {
    Sweep result{.blocks = {{{4, 4}, false, "pass"}, {{8, 8}, false, "pass"}, {{33, 33}, false, "refused"}}};
    result.blocks[0].counters = result.blocks[1].counters = {{0, 0, 0}};
    time_blocks(given, built, Mode::kOptimised, row, test, result);
    EXPECT_TRUE(result.blocks[0].time) << result.blocks[0].reason;
    EXPECT_EQ(result.blocks[1].status, "wrong");
    EXPECT_FALSE(result.blocks[1].time || result.blocks[2].time);
    EXPECT_TRUE(says(sweep_text(result), "microseconds"));
  }
}

TEST_F(Sweeps, FailsIfItsOwnBlockIsWrongOnlyWhenItIsTimed) {
  const Answer given = answer("greyscale", replaced(greyscale_, "course::kRed", "0"));
  const Build built =
      build(with_timer(build_request(given, true, std::nullopt, "timer"), given.exercise().rubric->call_object()));
  Sweep result{.blocks = {{{16, 16}, true, "pass", "", {{0, 0, 0}}}}};
  time_blocks(given, built, Mode::kOptimised, nullptr,
              picture_case(given.exercise(), picture_input(given.course, given.exercise())), result);
  EXPECT_EQ(result.verdict, Verdict::kWrong);
  EXPECT_TRUE(says(result.problem, "With its own block"));
}

TEST_F(Sweeps, KeepsTheCountersOfABlockThatHadNoRoomToBeTimed) {
  const Sweep result{.blocks = {{{16, 16}, true, "pass", "No room.", {{37, 0, 0}}}}};
  EXPECT_TRUE(says(sweep_text(result), "37%"));
  EXPECT_TRUE(says(sweep_text(result), "No room."));
  EXPECT_TRUE(says(sweep_svg(result), "37%"));
}

TEST(Blocks, AreReadAsTyped) {
  EXPECT_EQ(parse_block("32x8"), (Block{32, 8}));
  EXPECT_EQ(parse_block("256"), (Block{256, 1}));
  for (const char* bad : {"", "0", "x8", "8x", "8x0", "-1", "4x4x4", "99999999999", "4097"}) {
    EXPECT_TRUE(says(usage_error_of([&] { parse_block(bad); }), "such as 32x8")) << bad;
  }
}

}  // namespace
}  // namespace lab
