#include "emulator/common/names.h"

#include <gtest/gtest.h>

#include "emulator/common/lines.h"

namespace emu {
namespace {

TEST(Names, AreThoseThatTheUserWrote) {
  EXPECT_EQ(plain_name("_Z4greyPK6uchar4Phii"), "grey");
  EXPECT_EQ(plain_name("_ZZ4convPKfPfiiE4tile"), "tile");
  EXPECT_EQ(plain_name("_Z5juliaIfEvPiPT_i"), "julia");
  EXPECT_EQ(plain_name("_ZN12_GLOBAL__N_14blurEPf"), "blur");
  EXPECT_EQ(plain_name("__nv_static_25__cdaf3389_4_k_cu__Z3runPi__Z4fillPi"), "fill");
  EXPECT_EQ(plain_name("my_Zero"), "my_Zero");
}

TEST(Names, GiveTheSizesOfPointees) {
  EXPECT_EQ(pointee_sizes("_Z4greyPK6uchar4Phii"), (std::vector<size_t>{4, 1, 0, 0}));
  EXPECT_EQ(pointee_sizes("_Z1kPVdP5ImagePPfP6float3"), (std::vector<size_t>{8, 0, 8, 12}));
  EXPECT_TRUE(pointee_sizes("plain_c_kernel").empty());
}

TEST(Names, ComeFromTheAllocatingLineOnlyWhereItIsClear) {
  EXPECT_EQ(allocated_name("  check(cudaMalloc((void**)&d_grey, n));"), "d_grey");
  EXPECT_EQ(allocated_name("cudaMalloc(& (scene.layers), 3);"), "scene.layers");
  EXPECT_EQ(allocated_name("cudaMalloc(&a, n); cudaMalloc(&b, n);"), "");
  EXPECT_EQ(allocated_name("cudaMalloc(result, n);"), "");
  EXPECT_EQ(allocated_name("cudaMalloc(result, n & ~3);"), "");
}

TEST(Authors, AreToldByWhereAFileIsInstalled) {
  EXPECT_EQ(author_of("/home/student/thrust/student_func.cu"), Author::kUser);
  EXPECT_EQ(author_of("/usr/include/c++/12/cmath"), Author::kSystem);
  EXPECT_EQ(author_of("/usr/include/cub/block/block_scan.cuh"), Author::kLibrary);
}

}  // namespace
}  // namespace emu
