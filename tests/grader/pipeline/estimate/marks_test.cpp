// The marks for estimated time, on answers to greyscale.
#include "grader/output/text.h"
#include "grader/pipeline/grade/estimator.h"
#include "grader/pipeline/grade/grade.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

class Marks : public testing::Test {
 protected:
  /// `kernel` is the body of one, which has the pointers `in` and `out`, the size `n`, and the function `grey`.
  ExerciseResult graded(const std::string& kernel, const std::string& launch, const std::string& bounds = "") {
    const std::string source =
        "#include \"greyscale.h\"\n"
        "__device__ unsigned char grey(uchar4 p) { return course::kRed * p.x + course::kGreen * p.y + course::kBlue * "
        "p.z; }\n"
        "__global__ void busy(float x) { for (int i = 0; i < 999; ++i) x = x * x + 1; if (x == 3) __trap(); }\n"
        "__global__ void " +
        bounds + " convert(const uchar4* in, unsigned char* out, size_t n) {\n" + kernel +
        "\n}\n"
        "void your_rgba_to_greyscale(const uchar4*, uchar4* in, unsigned char* out, size_t rows, size_t cols) {\n"
        "const size_t n = rows * cols;\n" +
        launch + "\n}\n";
    const Course& course = test_.course();
    const Answer answer{course, course.find("greyscale"), load_source(test_.write("answer.cu", source))};
    return grade(answer, {picture_case(answer.exercise(), picture_input(course, answer.exercise()))});
  }

  static constexpr const char* kGridStride =
      "for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = "
      "grey(in[i]);";
  TestCourse test_;
};

TEST(TimeMarks, SlideFromAllToNone) {
  EXPECT_EQ(share_for_time(0.3), 1);
  EXPECT_EQ(share_for_time(1.5), 1);
  EXPECT_EQ(share_for_time(1.51), 0.875);
  EXPECT_EQ(share_for_time(3), 0.5);
  EXPECT_EQ(share_for_time(6), 0);
  EXPECT_EQ(share_for_time(1e9), 0);
}

TEST_F(Marks, AGridForALargeGpuEarnsAllAndDummyWorkOnlyCosts) {
  const ExerciseResult plain = graded(kGridStride, "convert<<<1024, 256>>>(in, out, n);");
  EXPECT_EQ(plain.score, 10) << exercise_text(plain, {});
  const ExerciseResult padded = graded(kGridStride, "convert<<<1024, 256>>>(in, out, n); busy<<<n / 512, 256>>>(1);");
  EXPECT_LT(padded.score, 10);
  EXPECT_GT(padded.speed.value().us, plain.speed.value().us);
}

TEST_F(Marks, ABlockTooLongToFinishIsScaledUp) {
  const ExerciseResult result = graded(kGridStride, "convert<<<1, 32>>>(in, out, n);");
  EXPECT_EQ(result.score, 6);
  EXPECT_EQ(result.findings.at(0).kind, "too-few-blocks");
  // Each of the warp's rounds waits once for the memory.
  const Speed speed = result.speed.value();
  EXPECT_NEAR(speed.us / (8192.0 * 8192 / 32 * speed.gpu.latency.memory / speed.gpu.clock_mhz), 1, 0.3);
}

TEST_F(Marks, WorkThatTheSampleMissesIsFoundOnTheReferencePicture) {
  const ExerciseResult result =
      graded("if (blockIdx.x == 12345) for (size_t i = threadIdx.x; i < n; i += 32) out[i] = grey(in[i]);",
             "convert<<<30000, 32>>>(in, out, n);");
  EXPECT_EQ(result.score, 6) << exercise_text(result, {});
  EXPECT_TRUE(says(result.speed.value().work, "557 x 313"));
}

TEST_F(Marks, SlowArithmeticCannotHideInALoopThatSeemsToWait) {
  const ExerciseResult result = graded(
      "size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return;\n"
      "float x = in[i].x;\n"
      "for (int k = 0; k < 20; ++k) x = 7 / (sqrtf(x) + 1 + *(volatile const unsigned char*)in);\n"
      "out[i] = x < 0 ? 0 : grey(in[i]);",
      "convert<<<n / 256 + 1, 256>>>(in, out, n);");
  EXPECT_EQ(result.score, 6) << exercise_text(result, {});
}

TEST_F(Marks, CopiesAndAllocationsCount) {
  const ExerciseResult result = graded(kGridStride,
                                       "auto* host = new uchar4[n];\n"
                                       "cudaMemcpy(host, in, 4 * n, cudaMemcpyDeviceToHost);\n"
                                       "delete[] host;\n"
                                       "convert<<<1024, 256>>>(in, out, n);");
  EXPECT_EQ(result.score, 6);
  EXPECT_EQ(result.findings.at(0).kind, "copies");
  EXPECT_TRUE(says(result.findings.at(0).location.text, "cudaMemcpy"));
}

TEST_F(Marks, ABlockThatNeedsTooManyRegistersFailsAsOnAGpu) {
  const std::string kernel = std::string(kGridStride) +
                             "\nif (n != 0) return;\n"
                             "float kept[100];\n"
                             "#pragma unroll\nfor (int i = 0; i < 100; ++i) kept[i] = ((volatile float*)in)[i];\n"
                             "#pragma unroll\nfor (int i = 0; i < 100; ++i) ((volatile float*)out)[i] = kept[i];";
  const ExerciseResult result = graded(kernel, "convert<<<256, 1024>>>(in, out, n);");
  EXPECT_EQ(result.verdict, Verdict::kFault);
  EXPECT_EQ(result.score, 0);
  EXPECT_EQ(result.findings.at(0).kind, "too-many-registers");
  EXPECT_FALSE(result.speed);
  EXPECT_EQ(graded(kernel, "convert<<<256, 1024>>>(in, out, n);", "__launch_bounds__(1024)").verdict, Verdict::kPass);
}

TEST_F(Marks, ACourseWithNoFigureForTheSolutionTakesNoMarks) {
  test_.write("reference_images/04_greyscale/estimates.toml", "format = 1\n");
  const ExerciseResult result = graded(kGridStride, "convert<<<8, 256>>>(in, out, n);");
  EXPECT_EQ(result.score, 10);
  EXPECT_EQ(result.findings.at(0).kind, "not-estimated");
}

}  // namespace
}  // namespace lab
