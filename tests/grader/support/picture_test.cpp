#include "grader/support/picture/picture.h"

#include "grader/output/preview.h"
#include "grader/support/picture/format.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

using namespace std::string_literals;

Array load_bytes(std::string_view bytes, Alpha alpha = Alpha::kDrop) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "my photo.JPG", bytes);
  return load_picture(scratch.path() / "my photo.JPG", alpha);
}

std::string refusal_of(std::string_view bytes) {
  return usage_error_of([&] { load_bytes(bytes); });
}

std::string png_of(const Array& picture) {
  const ScratchFolder scratch;
  save_png(picture, scratch.path() / "a.png");
  return contents_of(scratch.path() / "a.png");
}

TEST(Picture, RedComesFirstWhateverTheFileIsCalled) {
  const Array picture = to_8_bit(load_bytes("P6 1 1 255\n\x0A\x14\x1E"), 4);
  EXPECT_EQ((std::vector{picture.get(0), picture.get(1), picture.get(2), picture.get(3)}),
            (std::vector<double>{10, 20, 30, 255}));
}

TEST(Picture, SurvivesSavingInEveryDepth) {
  Random random(3);
  for (const Array& picture : {random_array(random, Scalar::kU8, {5, 7, 3}, 0, 256),
                               random_array(random, Scalar::kU16, {7, 5, 1}, 0, 65536)}) {
    EXPECT_TRUE(load_bytes(png_of(picture)) == picture);
  }
}

TEST(Picture, KeepsAlphaOnlyWhenAsked) {
  Random random(5);
  const Array rgba = random_array(random, Scalar::kU8, {5, 7, 4}, 0, 256);
  EXPECT_TRUE(load_bytes(png_of(rgba), Alpha::kKeep) == rgba);
  EXPECT_TRUE(load_bytes(png_of(rgba)) == to_8_bit(rgba, 3));
  EXPECT_TRUE(load_bytes(png_of(to_8_bit(rgba, 3)), Alpha::kKeep) == to_8_bit(rgba, 3));
}

TEST(Picture, AlphaIsTurnedUprightToo) {
  constexpr size_t kAfterHeader = 33;
  const std::string quarter_turn =
      "\0\0\0\x1A"s + "eXIf" +
      "\x4D\x4D\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xD6\x67\x4B\x69"s;
  Random random(6);
  const Array rgba = random_array(random, Scalar::kU8, {1, 3, 4}, 0, 256);
  const Array upright = load_bytes(png_of(rgba).insert(kAfterHeader, quarter_turn), Alpha::kKeep);
  EXPECT_TRUE(upright.shape == (Shape{3, 1, 4}));
  EXPECT_TRUE(upright.bytes == rgba.bytes);
}

TEST(Picture, EachRefusalNamesItsCause) {
  EXPECT_TRUE(says(usage_error_of([] { load_picture("/no/such.png"); }), "does not exist"));
  EXPECT_TRUE(says(usage_error_of([] { load_picture("/"); }), "is a folder"));
  EXPECT_TRUE(says(usage_error_of([] { load_picture("/dev/zero"); }), "not an ordinary file"));
  EXPECT_TRUE(says(refusal_of(""), "is empty"));
  EXPECT_TRUE(says(refusal_of("<html>Not found</html>"), "not a picture"));
  EXPECT_TRUE(says(refusal_of("\0\0\0\x18"s + "ftypheic"), "HEIC"));
  EXPECT_TRUE(says(refusal_of("P5 4 4 255\nabc"), "truncated"));
  EXPECT_TRUE(says(refusal_of("P5 20000 20000 255\n"), "too large"));
  EXPECT_TRUE(says(refusal_of("P5 40000 1 255\n"), "too large"));
}

TEST(Picture, APngCutAnywhereIsRefused) {
  Random random(4);
  const std::string png = png_of(random_array(random, Scalar::kU8, {4, 4, 3}, 0, 256));
  for (size_t size = 4; size < png.size(); ++size) ASSERT_TRUE(says(refusal_of(png.substr(0, size)), "truncated"));
}

TEST(Picture, AThumbnailsEndIsNotTheJpegsEnd) {
  const std::string jpeg = "\xFF\xD8\xFF\xE1\x00\x06\xFF\xD8\xFF\xD9\xFF\xDA\x00\x02scan\xFF\x00\xFF\xD0more\xFF\xD9"s;
  EXPECT_FALSE(is_cut_short(jpeg));
  EXPECT_FALSE(is_cut_short(jpeg + "a phone's trailer"));
  for (size_t size = 3; size < jpeg.size(); ++size) EXPECT_TRUE(is_cut_short(jpeg.substr(0, size))) << size;
}

TEST(Picture, ShrinkingKeepsWithinTheLimitForAnyShape) {
  for (const Shape shape : {Shape{313, 557}, Shape{1, 30000}, Shape{30000, 2}}) {
    const size_t pixels = shrunk_to(Array(Scalar::kU8, shape), 1024).shape.cells();
    EXPECT_LE(pixels, 1024U);
    EXPECT_GT(pixels, 900U);
  }
}

TEST(Preview, DrawsInColourOnlyAndFitsTheTerminal) {
  Array red(Scalar::kU8, {30, 90, 3});
  for (size_t i = 0; i < red.size(); i += 3) red.set(i, 255);
  const std::vector<Captioned> pictures = {{"output", red}, {"difference", Array(Scalar::kU8, {30, 90})}};
  EXPECT_EQ(preview(pictures, {}), "");
  EXPECT_TRUE(says(preview(pictures, {true, false, 80}), "38;5;196;48;5;196m"));

  const std::string text = preview(pictures, {true, true, 80});
  EXPECT_TRUE(says(text, "38;2;255;0;0;48;2;255;0;0m"));
  const std::string plain = printable(text);
  for (const std::string_view line : split_lines(plain)) {
    EXPECT_LT(std::count_if(line.begin(), line.end(), [](char c) { return (c & 0xC0) != 0x80; }), 80);
  }
}

}  // namespace
}  // namespace lab
