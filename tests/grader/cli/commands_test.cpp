// The program as its users meet it: arguments, streams, files and exit statuses.
#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "grader/support/installation.h"
#include "grader/support/picture/picture.h"
#include "tests/grader/commands.h"

namespace lab {
namespace {

using nlohmann::json;

TEST_F(Commands, BadUsageIsStatus2WithItsCause) {
  expect_refusal("grde", "grde");
  expect_refusal("grade grayscale", "It has: square");
  expect_refusal("grade --source a.cu", "exactly one exercise");
  expect_refusal("grade cube --source a.cu", "a.cu does not exist");
  expect_refusal("grade cube --solution --tuned", "excludes");
  expect_refusal("grade cube --seed -1", "--seed takes");
  expect_refusal("grade cube --solution --case huge", "It has: one");
  expect_refusal("run cube nothing.png", "nothing.png does not exist");
  expect_refusal("run cube --with a.png", "cube takes no --with");
  expect_refusal("exec nothing.cu", "nothing.cu does not exist");
}

TEST_F(Commands, RunShowsItsProgressOnATerminalOnly) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  ASSERT_TRUE(terminal >= 0 && unlockpt(terminal) == 0);
  std::string shown;
  const auto watch = [&] {
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = read(terminal, chunk.data(), chunk.size())) > 0;)
      shown.append(chunk.data(), count);
  };
  const std::string command =
      shell_word(LAB_PROGRAM) + " run greyscale --solution --backend emulator 2> " + ptsname(terminal);
  const ProcessResult result = run_process({.words = {"/bin/sh", "-c", command},
                                            .folder = here,
                                            .environment = {{"LAB_COURSE", test.folder().string()}, {"TERM", "xterm"}},
                                            .while_waiting = watch});
  close(terminal);
  EXPECT_TRUE(result.succeeded());
  EXPECT_TRUE(says(shown, "\r[#####....................]  20%  Compiling"));
  EXPECT_TRUE(says(shown, "Running rgba_to_greyscale, "));
  EXPECT_TRUE(shown.ends_with("\r\x1B[K")) << "The bar must be wiped.";
  EXPECT_FALSE(says(result.output, "Compiling"));
  EXPECT_FALSE(says(lab("run greyscale").err, "\r"));
}

TEST_F(Commands, AGpuThatIsNotThereIsStatus3) {
  const Outcome outcome = lab("grade square --solution --backend gpu");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_TRUE(says(outcome.err, "NVIDIA driver"));
}

TEST_F(Commands, ProgressFollowsTheStudentsOwnFile) {
  EXPECT_TRUE(says(lab("list").out, "04  greyscale"));
  EXPECT_TRUE(says(lab("").out, "Next: square"));
  test.write("problem_sets/01_square/student_func.cu", test.solution("square"));
  EXPECT_TRUE(says(lab("").out, "not graded yet"));
  EXPECT_EQ(lab("grade square").status, 0);
  EXPECT_TRUE(says(lab("").out, "10/10  pass"));
  EXPECT_TRUE(says(lab("").out, "Next: cube"));
  test.write("problem_sets/01_square/student_func.cu", test.solution("square") + "int edit;");
  EXPECT_TRUE(says(lab("").out, "edited since"));
}

TEST_F(Commands, JsonNamesTheUsersFileHoweverItIsCalledOrEncoded) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : replaced(test.solution("square"), "<<<1, n>>>", "<<<1, n + 1>>>")) utf16 += {c, '\0'};
  const std::string name = "é $(touch x), 'v2'.CU";
  write_file(here / name, utf16);
  const Outcome outcome = lab("grade square --format json --seed 7 --source " + shell_word(name));
  EXPECT_EQ(outcome.status, 1);

  const json result = json::parse(outcome.out);
  EXPECT_EQ(result["schema"], 1);
  EXPECT_EQ(result["backend"], "emulator");
  EXPECT_EQ(result["seed"], 7);
  const json& exercise = result["exercises"][0];
  EXPECT_EQ(exercise["verdict"], "fault");
  EXPECT_EQ(exercise["findings"][0]["file"], name);
  EXPECT_EQ(exercise["findings"][0]["line"], 10);
  EXPECT_FALSE(fs::exists(test.folder() / ".lab"));
}

TEST_F(SlowCommands, TheReplayCommandFailsTheSameWay) {
  write_file(here / "a b.cu", replaced(test.solution("greyscale"), "(grey);", "(grey + 0.5f);"));
  const std::string first = lab("grade greyscale --source 'a b.cu'").out;
  const size_t table = first.find("The smallest case");
  const size_t command = first.find(" grade greyscale --seed");
  ASSERT_NE(command, std::string::npos) << first;
  const Outcome again = lab(first.substr(command, first.find('\n', command) - command));
  EXPECT_EQ(again.status, 1);
  EXPECT_TRUE(says(again.out, first.substr(table, command - table)));
}

TEST_F(SlowCommands, ACrashDoesNotStopTheOtherExercises) {
  test.write("problem_sets/01_square/student_func.cu",
             replaced(test.solution("square"), "square<<<", "abort(); square<<<"));
  test.write("problem_sets/02_cube/student_func.cu", test.solution("cube"));
  const json exercises = json::parse(lab("grade --format json").out)["exercises"];
  EXPECT_EQ(exercises[0]["verdict"], "crash");
  EXPECT_EQ(exercises[1]["verdict"], "pass");
  EXPECT_EQ(exercises[2]["verdict"], "todo");
}

TEST_F(Commands, ABrokenCompilerIsNoMarkAndStatus3) {
  const ProcessResult result =
      run_process({.words = {LAB_PROGRAM, "grade", "square", "--solution", "--format", "json", "--backend", "emulator"},
                   .environment = {{"LAB_COURSE", test.folder().string()}, {"NVCC_PREPEND_FLAGS", "--no-such-flag"}}});
  EXPECT_EQ(result.code, 3);
  const json exercise = json::parse(result.output.substr(0, result.output.rfind("Report:")))["exercises"][0];
  EXPECT_EQ(exercise["verdict"], "error");
  EXPECT_TRUE(exercise["score"].is_null());
}

TEST_F(Commands, RunWritesItsPicturesAndSparesItsInput) {
  Random random(1);
  save_png(random_array(random, Scalar::kU8, {21, 34, 3}, 0, 256), here / "mine.png");
  ASSERT_EQ(lab("run matrix_add mine.png --with mine.png --solution -o out").status, 0);
  EXPECT_TRUE(load_picture(here / "out/output.png") == load_picture(here / "mine.png"));
  EXPECT_TRUE(load_picture(here / "out/reference.png") == load_picture(here / "mine.png"));
  EXPECT_TRUE(load_picture(here / "out/difference.png") == Array(Scalar::kU8, {21, 34, 3}));
  ASSERT_EQ(lab("run greyscale mine.png --solution -o grey").status, 0);
  EXPECT_EQ(load_picture(here / "grey/output.png").shape.cells(), 21U * 34);

  expect_refusal("run cube out/output.png -o out", "would overwrite");
  EXPECT_EQ(lab("run cube mine.png -o out").status, 1);
  EXPECT_FALSE(fs::exists(here / "out/output.png"));
}

TEST_F(Commands, ProfileBlamesTheLine) {
  write_file(here / "a.cu", replaced(test.solution("matrix_add"), "row * numCols + col", "col * numRows + row"));
  const Outcome outcome = lab("profile matrix_add --source a.cu");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(says(outcome.out, "13 | sum[i] = a[i] + b[i];"));
  EXPECT_TRUE(says(outcome.out, "The change most worth making"));
  EXPECT_TRUE(says(outcome.out, "a.cu:13  warning: scattered-access"));
}

TEST_F(Commands, ExecBuildsSeveralFilesAndPassesEverythingThrough) {
  write_file(here / "my headers/twice.h", "__device__ int twice(int x);\nint launch(int x);\n");
  write_file(here / "twice.cu", "__device__ int twice(int x) { return FACTOR * x; }\n");
  write_file(here / "kernel.cu", R"(#include "twice.h"
    __device__ int result;
    __global__ void kernel(int x) { result = twice(x); }
    int launch(int x) { kernel<<<1, 1>>>(x); cudaMemcpyFromSymbol(&x, result, sizeof x); return x; })");
  write_file(here / "main.cpp", R"(#include <cstdio>
    int launch(int x);
    int main(int, char** argv) { printf("%s %d\n", argv[1], launch(getchar())); return 5; })");
  write_file(here / "input", "A");
  const Outcome outcome = lab("exec -I 'my headers' main.cpp -D FACTOR=2 kernel.cu twice.cu -- '--a b' < input");
  EXPECT_EQ(outcome.out, "--a b 130\n") << outcome.err;
  EXPECT_EQ(outcome.status, 5);
}

TEST_F(SlowCommands, ExecLinksOpenCvAndTheLessonsProgramSolarises) {
  Array picture(Scalar::kU8, {2, 2, 3});
  Array solarised = picture;
  for (size_t i = 0; i < picture.size(); ++i) {
    const bool is_left = i % 6 < 3;
    picture.set(i, i < 6 ? 100 : 200);
    solarised.set(i, is_left ? picture.get(i) : i < 6 ? 200 : 110);
  }
  save_png(picture, here / "in.png");
  const fs::path program = installation().course / "solutions/05_invert/solarise.cu";
  const Outcome outcome = lab("exec " + shell_word(program.string()) + " -- in.png out.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(load_picture(here / "out.png") == solarised);
}

constexpr const char* kFill = R"(__global__ void fill(float* a) {
  a[threadIdx.x * STRIDE] = 1;
}
int main() { float* a; cudaMalloc(&a, 256); fill<<<1, 32>>>(a); cudaDeviceSynchronize(); cudaFree(a); })";

TEST_F(Commands, ExecTurnsAFindingIntoStatus1) {
  write_file(here / "fill.cu", kFill);
  const Outcome outcome = lab("exec fill.cu -D STRIDE=3 --json report.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(says(outcome.err, "fill.cu:2  out-of-bounds\n    2 |   a[threadIdx.x * STRIDE] = 1;"));
  EXPECT_EQ(json::parse(contents_of(here / "report.json"))["findings"][0]["line"], 2);
}

TEST_F(SlowCommands, TheReplayOfARepeatedCallKeepsTheOtherCalls) {
  write_file(here / "once.cu", R"(#include "square.h"
__global__ void square(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x]; }
void your_square(const float* d_in, float* d_out, int n) {
  static int first = n;
  square<<<1, first>>>(d_in, d_out);
})");
  const std::string out = lab("grade square --source once.cu --seed 1").out;
  EXPECT_TRUE(says(out, "repeated-call"));
  EXPECT_TRUE(says(out, "grade square --seed 1 --source"));
  EXPECT_EQ(lab("grade cube --solution --case series-3").status, 0);
}

TEST_F(SlowCommands, ExecRunsBlocksInTheOrderAskedFor) {
  write_file(here / "order.cu", R"(#include <cstdio>
__global__ void say() { printf("%d", blockIdx.x); }
int main() { say<<<7, 1>>>(); cudaDeviceSynchronize(); })");
  EXPECT_EQ(lab("exec order.cu --order descending").out, "6543210");
  const std::string shuffled = lab("exec order.cu --order 5").out;
  EXPECT_TRUE(std::ranges::is_permutation(shuffled, std::string("0123456"))) << shuffled;
  EXPECT_FALSE(std::ranges::is_sorted(shuffled));
  EXPECT_EQ(lab("exec order.cu --order 5").out, shuffled);
  expect_refusal("exec order.cu --order sideways", "--order");
  expect_refusal("exec order.cu --order 5 --backend gpu", "A GPU chooses its own order");
}

TEST_F(SlowCommands, ExecCounts) {
  write_file(here / "fill.cu", kFill);
  EXPECT_EQ(lab("exec fill.cu -DSTRIDE=2 --counters --json report.json").status, 0);
  const json launch = json::parse(contents_of(here / "report.json"))["launches"][0];
  EXPECT_EQ(launch["kernel"], "fill");
  EXPECT_EQ(launch["store_requests"], 1);
  EXPECT_EQ(launch["store_sectors"], 8);
}

// In a file that exports nothing but main, the two builds give such a kernel names of different lengths.
TEST_F(SlowCommands, ExecCountsTheOptimisedBuildOfAKernelInAnUnnamedNamespace) {
  const auto instructions = [&](const std::string& source) {
    write_file(here / "fill.cu", source);
    EXPECT_EQ(lab("exec fill.cu -DSTRIDE=2 --counters --json report.json").status, 0);
    return json::parse(contents_of(here / "report.json"))["launches"][0]["instructions"].get<int>();
  };
  EXPECT_EQ(instructions("namespace {\n" + replaced(kFill, "int main", "}\nint main")), instructions(kFill));
}

}  // namespace
}  // namespace lab
