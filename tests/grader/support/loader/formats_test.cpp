// Pictures as people save them.
#include <map>
#include <opencv2/imgcodecs.hpp>

#include "grader/support/picture/dicom.h"
#include "tests/grader/support/loader/files.h"

namespace lab {
namespace {

using namespace std::string_literals;

std::string encoded(const char* extension, const cv::Mat& picture, const Values& options = {}) {
  std::vector<unsigned char> bytes;
  cv::imencode(extension, picture, bytes, options);
  return {bytes.begin(), bytes.end()};
}

std::string png_chunk(const std::string& name, const std::string& data) {
  uint32_t crc = ~0U;
  for (const unsigned char byte : name + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (0xEDB88320 * (crc & 1));
  }
  return length_of(data, 4, Order::kBig) + name + data + packed({static_cast<int>(~crc)}, 4, Order::kBig);
}

/// One row, stored without compression.
std::string png(int cols, int bits, int colour_type, const std::string& pixels, const std::string& chunks = "") {
  const std::string row = '\0' + pixels;
  int sum = 1;
  int sum_of_sums = 0;
  for (const unsigned char byte : row) sum_of_sums += sum += byte;
  const auto size = static_cast<int>(row.size());
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR", packed({cols, 1}, 4, Order::kBig) + packed({bits, colour_type, 0, 0, 0}, 1)) + chunks +
         png_chunk("IDAT",
                   "\x78\x01\x01" + packed({size, ~size}, 2) + row + packed({sum_of_sums, sum}, 2, Order::kBig)) +
         png_chunk("IEND", "");
}

/// Its value is where its six numbers lie.
constexpr int kColourMap = 320;

/// One row. `tags` are added to those of 8-bit grey, or replace them.
std::string tiff(int cols, const std::string& pixels, std::map<int, int> tags, Order order = Order::kLittle) {
  const auto size = static_cast<int>(pixels.size());
  tags.insert({{256, cols}, {257, 1}, {258, 8}, {262, 1}, {273, 8}, {279, size}});
  std::string file = (order == Order::kBig ? "MM" : "II") + packed({42}, 2, order) + packed({8 + size}, 4, order) +
                     pixels + packed({static_cast<int>(tags.size())}, 2, order);
  for (const auto& [tag, value] : tags) {
    file += packed({tag, 3}, 2, order) + packed({tag == kColourMap ? 6 : 1}, 4, order) + packed({value, 0}, 2, order);
  }
  return file + packed({0}, 4);
}

std::string exif(int orientation) { return tiff(1, "", {{274, orientation}}, Order::kBig); }

std::string jpeg_segment(int marker, const std::string& data) {
  return packed({0xFF, marker}, 1) + length_of(data + "..", 2, Order::kBig) + data;
}

std::string webp(const cv::Mat& picture, int flags, const std::string& name, const std::string& data) {
  const std::string chunks = "WEBPVP8X" + packed({10, flags}, 4) + packed({picture.cols - 1, picture.rows - 1}, 3) +
                             encoded(".webp", picture).substr(12) + name + length_of(data, 4) + data;
  return "RIFF" + length_of(chunks, 4) + chunks;
}

cv::Mat orange() { return {16, 24, CV_8UC3, cv::Scalar(40, 140, 240)}; }

TEST(Formats, EachGivesItsSizeAndColour) {
  std::vector<std::string> files = {encoded(".jpg", orange(), {cv::IMWRITE_JPEG_PROGRESSIVE, 1}),
                                    encoded(".ppm", orange(), {cv::IMWRITE_PXM_BINARY, 0})};
  for (const char* name : {".png", ".jpg", ".tif", ".bmp", ".ppm", ".webp"}) files.push_back(encoded(name, orange()));
  for (const std::string& file : files) {
    SCOPED_TRACE(printable(file.substr(0, 12)));
    const Array picture = load_bytes(file);
    EXPECT_TRUE(picture.shape == (Shape{16, 24, 3}));
    EXPECT_TRUE(is_near(values_of(resized(picture, 1, 1)), {240, 140, 40}, 2));
    for (const size_t kept : {file.size() / 2, file.size() * 3 / 4})
      EXPECT_TRUE(is_refused(file.substr(0, kept), "truncated"));
  }
}

TEST(Formats, EveryOrientationIsTurnedUpright) {
  const cv::Mat grey = (cv::Mat_<uint8_t>(2, 3) << 0, 50, 100, 150, 200, 250);
  const std::vector<Values> upright = {{0, 50, 100, 150, 200, 250}, {100, 50, 0, 250, 200, 150},
                                       {250, 200, 150, 100, 50, 0}, {150, 200, 250, 0, 50, 100},
                                       {0, 150, 50, 200, 100, 250}, {150, 0, 200, 50, 250, 100},
                                       {250, 100, 200, 50, 150, 0}, {100, 250, 50, 200, 0, 150}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string data = exif(orientation);
    for (const std::string& file :
         {encoded(".jpg", grey, {cv::IMWRITE_JPEG_QUALITY, 100}).insert(2, jpeg_segment(0xE1, "Exif\0\0"s + data)),
          tiff(3, packed(upright[0], 1), {{257, 2}, {274, orientation}}), webp(grey, 8, "EXIF", data),
          webp(grey, 8, "EXIF", "Exif\0\0"s + data)}) {
      SCOPED_TRACE(printable(file.substr(0, 12)) + " " + std::to_string(orientation));
      const Array picture = to_8_bit(load_bytes(file, Alpha::kKeep), 1);
      EXPECT_EQ(picture.shape.cols, orientation > 4 ? 2U : 3U);
      EXPECT_TRUE(is_near(values_of(picture), upright[orientation - 1], 3));
    }
  }
}

TEST(Formats, PalettesAndSingleBitsBecomeLevels) {
  EXPECT_EQ(values_in(png(2, 4, 3, "\x10", png_chunk("PLTE", packed({1, 2, 3, 4, 5, 6}, 1)))),
            (Values{4, 5, 6, 1, 2, 3}));
  EXPECT_EQ(values_in(png(3, 1, 0, "\xA0")), (Values{255, 0, 255}));
  EXPECT_EQ(values_in(tiff(3, "\xA0", {{258, 1}, {262, 0}})), (Values{0, 255, 0}));
  const std::string green_and_red = packed({0, 0xFFFF, 0x8080, 0, 0, 0}, 2);
  EXPECT_EQ(values_in(tiff(2, "\x40 " + green_and_red, {{258, 1}, {262, 3}, {279, 1}, {kColourMap, 10}})),
            (Values{0, 128, 0, 255, 0, 0}));
  EXPECT_EQ(values_in("P4 3 1\n\xA0"), (Values{0, 255, 0}));
}

TEST(Formats, AlphaDoesNotDarkenTheColours) {
  const Values pixel = {200, 100, 50, 128};
  for (const std::string& file :
       {png(1, 8, 6, packed(pixel, 1)), tiff(1, packed(pixel, 1), {{262, 2}, {277, 4}, {338, 2}})}) {
    EXPECT_EQ(values_in(file), (Values{200, 100, 50}));
    EXPECT_EQ(values_of(load_bytes(file, Alpha::kKeep)), pixel);
  }
  EXPECT_EQ(values_of(to_8_bit(load_bytes(png(1, 8, 4, packed({200, 128}, 1))), 1)), Values{200});
}

TEST(Formats, TheSpareByteOfABmpIsNoAlpha) {
  const std::string masks = packed({0xFF0000, 0xFF00, 0xFF}, 4);
  const std::string file = "BM" + packed({70, 0, 66, 40, 1, 1}, 4) + packed({1, 32}, 2) +
                           packed({3, 4, 0, 0, 0, 0}, 4) + masks + packed({50, 100, 200, 0}, 1);
  EXPECT_EQ(values_of(to_8_bit(load_bytes(file, Alpha::kKeep), 4)), (Values{200, 100, 50, 255}));
}

TEST(Formats, CmykBecomesRgb) {
  EXPECT_EQ(values_in(tiff(1, packed({0, 255, 255, 0}, 1), {{262, 5}, {277, 4}})), (Values{255, 0, 0}));

  // One flat block for each ink, which Adobe's files store inverted. Each is three bits: the code for a step, its sign,
  // and the code for the block's end. With a step of 1016, that makes 128 + 127 or 128 - 127.
  const std::string one_code = packed({1}, 1) + std::string(15, '\0');
  const std::string jpeg = "\xFF\xD8" + jpeg_segment(0xEE, "Adobe" + packed({0, 100, 0, 0, 0, 0, 0}, 1)) +
                           jpeg_segment(0xDB, "\x10" + packed(Values(64, 1016), 2, Order::kBig)) +
                           jpeg_segment(0xC1, packed({8, 0, 1, 0, 1, 4, 1, 17, 0, 2, 17, 0, 3, 17, 0, 4, 17, 0}, 1)) +
                           jpeg_segment(0xC4, '\0' + one_code + '\x01' + '\x10' + one_code + '\0') +
                           jpeg_segment(0xDA, packed({4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0}, 1)) +
                           packed({0b010'000'00, 0b0'010'1111}, 1) + "\xFF\xD9";
  EXPECT_TRUE(is_near(values_in(jpeg), {255, 0, 0}, 3));
}

TEST(Formats, SixteenBitsSurviveInEitherByteOrder) {
  const Values levels = {291, 694, 65535};
  for (const Order order : {Order::kLittle, Order::kBig}) {
    EXPECT_EQ(values_in(tiff(3, packed(levels, 2, order), {{258, 16}}, order)), levels);
    EXPECT_EQ(values_in(tiff(1, packed(levels, 2, order), {{258, 16}, {262, 2}, {277, 3}}, order)), levels);
    EXPECT_EQ(values_in(tiff(3, packed(levels, 2, order), {{258, 16}, {262, 0}}, order)), (Values{65244, 64841, 0}));
  }
  EXPECT_EQ(values_in(png(3, 16, 0, packed(levels, 2, Order::kBig))), levels);
  EXPECT_EQ(values_in("P5 3 1 65535\n" + packed(levels, 2, Order::kBig)), levels);
}

TEST(Formats, ACamerasFewBitsAreNotCrushedToBlack) {
  const auto in_8_bits = [](const char* file) { return values_of(to_8_bit(load_bytes(file), 1)); };
  EXPECT_EQ(in_8_bits("P2 2 1 65535 291 694"), (Values{73, 173}));
  EXPECT_EQ(in_8_bits("P2 2 1 4095 0 4095"), (Values{0, 255}));
  EXPECT_EQ(in_8_bits("P2 2 1 65535 257 25700"), (Values{1, 100}));
}

TEST(Formats, PnmHasItsOwnWhiteAndItsOwnLineEnds) {
  EXPECT_EQ(values_in("P5\n# 99 levels?\n2 1 15\n\x0F\x05"), (Values{255, 85}));
  EXPECT_EQ(values_in("P2\r\n2 1\r\n15\r\n15 5"), (Values{255, 85}));
}

TEST(Formats, BigTiffIsRead) {
  std::string file = "II" + packed({43, 8, 0}, 2) + packed({18}, 8) + packed({1000}, 2) + packed({6}, 8);
  for (const auto& [tag, value] : std::map<int, int>{{256, 1}, {257, 1}, {258, 16}, {262, 0}, {273, 16}, {279, 2}}) {
    file += packed({tag, 3}, 2) + packed({1, value}, 8);
  }
  EXPECT_EQ(values_in(file + packed({0}, 8)), Values{64535});
}

TEST(Formats, WhatWouldBeMisreadIsRefusedByName) {
  const std::string pixels(12, 'x');
  EXPECT_TRUE(is_refused(tiff(1, pixels, {{258, 16}, {262, 2}, {277, 3}, {284, 2}}), "plane of its own"));
  EXPECT_TRUE(is_refused(tiff(1, pixels, {{258, 16}, {277, 2}, {338, 2}}), "grey with alpha"));
  EXPECT_TRUE(is_refused(tiff(1, pixels, {{258, 32}, {339, 3}}), "floating-point"));
  EXPECT_TRUE(is_refused(webp(orange(), 2, "ANIM", "......"), "animated"));
  EXPECT_TRUE(is_refused("GIF89a......", "GIF format"));
}

TEST(Formats, AHeaderCutAnywhereIsRefused) {
  for (const std::string& file : {tiff(1, "ab", {{258, 16}}), webp(orange(), 8, "EXIF", exif(6)), "P5 #\n1 1 15\n."s}) {
    // A TIFF ends with the place of its next page, which nobody misses.
    for (size_t size = 1; size + 4 < file.size(); ++size) EXPECT_NE(refusal_of(file.substr(0, size)), "") << size;
  }
}

TEST(Formats, ABuildWithoutGdcmSaysSo) {
  try {
    load_dicom("chest.dcm", "/no/such/reader");
    FAIL();
  } catch (const UsageError& error) {
    EXPECT_TRUE(contains(error.what(), "built without GDCM"));
  }
}

}  // namespace
}  // namespace lab
