// DICOM files are written byte by byte here. Only compressing them is left to GDCM.
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmImageWriter.h>

#include <array>
#include <sstream>

#include "tests/grader/support/loader/files.h"

namespace lab {
namespace {

using namespace std::string_literals;
using Syntax = gdcm::TransferSyntax;

constexpr const char* kPatient = "Patient^Name";
constexpr const char* kCtImage = "1.2.840.10008.5.1.4.1.1.2";

/// One row of 16-bit grey, unless a test says otherwise.
struct Dicom {
  Values pixels;
  int rows = 1;
  int cols = 0;  ///< 0 to fit the pixels.
  int samples = 1;
  int bits = 16;
  int bits_stored = 0;  ///< 0 for all.
  bool is_signed = false;
  std::string colours = "MONOCHROME2";
  bool has_planes = false;
  std::string slope = "1";
  int frames = 1;
  Syntax::TSType syntax = Syntax::ExplicitVRLittleEndian;
  std::string preamble = std::string(128, '\0');
  Values palette;  ///< Of red. Green and blue are 0.
};

std::string element(Syntax::TSType syntax, int group, int number, const std::string& type, std::string value) {
  const Order order = syntax == Syntax::ExplicitVRBigEndian ? Order::kBig : Order::kLittle;
  if (value.size() % 2 != 0) value += type == "UI" ? '\0' : ' ';
  const std::string tag = packed({group, number}, 2, order);
  if (syntax == Syntax::ImplicitVRLittleEndian) return tag + length_of(value, 4) + value;
  return tag + type + (type[0] == 'O' ? "\0\0"s + length_of(value, 4, order) : length_of(value, 2, order)) + value;
}

std::string data_set_of(const Dicom& file) {
  const Order order = file.syntax == Syntax::ExplicitVRBigEndian ? Order::kBig : Order::kLittle;
  std::string bytes;
  const auto add = [&](int group, int number, const char* type, const std::string& value) {
    bytes += element(file.syntax, group, number, type, value);
  };
  const auto describe = [&](int number, int value) { add(0x28, number, "US", packed({value}, 2, order)); };
  const int stored = file.bits_stored > 0 ? file.bits_stored : file.bits;
  const auto count = static_cast<int>(file.pixels.size());

  add(0x08, 0x16, "UI", file.frames > 1 ? "1.2.840.10008.5.1.4.1.1.7.3" : kCtImage);
  add(0x08, 0x18, "UI", "1.2.3");
  add(0x10, 0x10, "PN", kPatient);
  if (count == 0) return bytes;
  describe(0x02, file.samples);
  add(0x28, 0x04, "CS", file.colours);
  if (file.samples > 1) describe(0x06, file.has_planes ? 1 : 0);
  if (file.frames > 1) add(0x28, 0x08, "IS", std::to_string(file.frames));
  describe(0x10, file.rows);
  describe(0x11, file.cols > 0 ? file.cols : count / file.rows / file.samples / file.frames);
  describe(0x100, file.bits);
  describe(0x101, stored);
  describe(0x102, stored - 1);
  describe(0x103, file.is_signed ? 1 : 0);
  if (file.samples == 1) {
    add(0x28, 0x1052, "DS", "-1024");
    add(0x28, 0x1053, "DS", file.slope);
  }
  if (const auto entries = static_cast<int>(file.palette.size()); entries > 0) {
    for (int colour = 1; colour <= 3; ++colour) add(0x28, 0x1100 + colour, "US", packed({entries, 0, 8}, 2));
    for (int colour = 1; colour <= 3; ++colour)
      add(0x28, 0x1200 + colour, "OW", packed(colour == 1 ? file.palette : Values(entries), 1));
  }
  add(0x7FE0, 0x10, file.bits == 8 ? "OB" : "OW", packed(file.pixels, file.bits / 8, order));
  return bytes;
}

std::string bytes_of(const Dicom& file) {
  const std::string meta = element(Syntax::ExplicitVRLittleEndian, 2, 0x02, "UI", kCtImage) +
                           element(Syntax::ExplicitVRLittleEndian, 2, 0x10, "UI", Syntax::GetTSString(file.syntax));
  return file.preamble + "DICM" + element(Syntax::ExplicitVRLittleEndian, 2, 0, "UL", length_of(meta, 4)) + meta +
         data_set_of(file);
}

std::string compressed(const Dicom& file, Syntax::TSType syntax) {
  std::istringstream raw(bytes_of(file));
  gdcm::ImageReader reader;
  reader.SetStream(raw);
  EXPECT_TRUE(reader.Read());
  gdcm::ImageChangeTransferSyntax change;
  change.SetTransferSyntax(syntax);
  change.SetInput(reader.GetImage());
  EXPECT_TRUE(change.Change());
  std::ostringstream bytes;
  {
    gdcm::ImageWriter writer;
    writer.SetStream(bytes);
    writer.SetFile(reader.GetFile());
    writer.SetImage(change.GetOutput());
    EXPECT_TRUE(writer.Write());
  }
  return bytes.str();
}

/// 64 x 64, with levels from -1000 to 3095 that spread to about 16 times their index.
Dicom ramp() {
  Dicom file{.pixels = Values(4096), .rows = 64, .is_signed = true};
  for (int i = 0; i < 4096; ++i) file.pixels[i] = i - 1000;
  return file;
}

constexpr std::array kCompressions = {Syntax::RLELossless, Syntax::JPEGLosslessProcess14_1, Syntax::JPEGLSLossless,
                                      Syntax::JPEG2000Lossless, Syntax::DeflatedExplicitVRLittleEndian};

TEST(Dicom, GreyIsSpreadOverSixteenBitsInEverySyntax) {
  const Values spread = {0, 13107, 65535};
  for (const auto syntax :
       {Syntax::ExplicitVRLittleEndian, Syntax::ImplicitVRLittleEndian, Syntax::ExplicitVRBigEndian}) {
    EXPECT_EQ(values_in(bytes_of({.pixels = {100, 300, 1100}, .syntax = syntax})), spread);
    EXPECT_EQ(values_in(bytes_of({.pixels = {-300, -100, 700}, .is_signed = true, .syntax = syntax})), spread);
  }
  EXPECT_EQ(values_in(bytes_of({.pixels = {10, 30, 110}, .cols = 3, .bits = 8})), spread);
  EXPECT_EQ(values_in(bytes_of({.pixels = {0, 100'000, 500'000}, .bits = 32})), spread);
  EXPECT_EQ(values_in(bytes_of({.pixels = {0xF000, 200, 1000}, .bits_stored = 12})), spread);
  EXPECT_EQ(values_in(bytes_of({.pixels = {4096 - 300, 4096 - 100, 700}, .bits_stored = 12, .is_signed = true})),
            spread);
  EXPECT_EQ(values_in(bytes_of({.pixels = {0, 1, 5, 9, 9, 9}, .frames = 2})), spread);
  EXPECT_EQ(values_in(bytes_of({.pixels = {7, 7}})), (Values{0, 0}));
}

TEST(Dicom, Monochrome1AndANegativeSlopeEachInvert) {
  EXPECT_EQ(values_in(bytes_of({.pixels = {1, 9}, .colours = "MONOCHROME1", .slope = "0.684"})), (Values{65535, 0}));
  EXPECT_EQ(values_in(bytes_of({.pixels = {1, 9}, .slope = "-2"})), (Values{65535, 0}));
  EXPECT_EQ(values_in(bytes_of({.pixels = {1, 9}, .colours = "MONOCHROME1", .slope = "-2"})), (Values{0, 65535}));
}

TEST(Dicom, ThePreambleMayBeTiffOrMissing) {
  EXPECT_EQ(values_in(bytes_of({.pixels = {1, 9}, .preamble = "II*\0"s + std::string(124, '\0')})), (Values{0, 65535}));
  EXPECT_EQ(values_in(data_set_of({.pixels = {1, 9}, .syntax = Syntax::ImplicitVRLittleEndian})), (Values{0, 65535}));
}

TEST(Dicom, AFileThatNamesTheWrongSyntaxIsRead) {
  const Dicom claimed{.pixels = {1, 9}};
  std::string file = bytes_of(claimed);
  file.resize(file.size() - data_set_of(claimed).size());
  EXPECT_EQ(values_in(file + data_set_of({.pixels = {1, 9}, .syntax = Syntax::ImplicitVRLittleEndian})),
            (Values{0, 65535}));
}

TEST(Dicom, ColourBecomesRgb) {
  const Values rgb = {255, 0, 0, 0, 0, 255};
  EXPECT_EQ(values_in(bytes_of({.pixels = rgb, .samples = 3, .bits = 8, .colours = "RGB"})), rgb);
  EXPECT_EQ(values_in(bytes_of(
                {.pixels = {1, 2, 3, 4, 5, 6}, .samples = 3, .bits = 8, .colours = "RGB", .has_planes = true})),
            (Values{1, 3, 5, 2, 4, 6}));
  EXPECT_TRUE(is_near(
      values_in(bytes_of({.pixels = {76, 85, 255, 29, 255, 107}, .samples = 3, .bits = 8, .colours = "YBR_FULL"})), rgb,
      1));
  Values palette(256);
  palette[5] = 200;
  EXPECT_EQ(values_in(bytes_of({.pixels = {5, 0}, .bits = 8, .colours = "PALETTE COLOR", .palette = palette})),
            (Values{200, 0, 0, 0, 0, 0}));
}

TEST(Dicom, CompressionLosesNothing) {
  const Values raw = values_in(bytes_of(ramp()));
  EXPECT_EQ(raw[2048], 32776);
  for (const auto syntax : kCompressions)
    EXPECT_TRUE(values_in(compressed(ramp(), syntax)) == raw) << Syntax::GetTSString(syntax);
}

TEST(Dicom, EachRefusalNamesItsCause) {
  EXPECT_TRUE(is_refused(bytes_of({.pixels = {1, 9}, .rows = 9000, .cols = 9000}), "too large"));
  EXPECT_TRUE(is_refused(bytes_of({.pixels = {1, 9}, .cols = 40'000}), "too large"));
  EXPECT_TRUE(is_refused(bytes_of({.pixels = {1, 9}, .rows = 1000, .cols = 1000, .frames = 100}), "too large"));
  EXPECT_TRUE(is_refused(bytes_of({.pixels = {1, 9}, .rows = 100, .cols = 100}), "truncated"));
  EXPECT_TRUE(is_refused(bytes_of({}), "no picture"));
  EXPECT_TRUE(
      is_refused(bytes_of({.pixels = {1, 9}, .bits = 32, .syntax = Syntax::ExplicitVRBigEndian}), "kind of pixel"));
  EXPECT_TRUE(
      is_refused(compressed({.pixels = Values(48, 9), .rows = 4, .samples = 3, .colours = "RGB"}, Syntax::RLELossless),
                 "kind of pixel"));
}

TEST(Dicom, AFileCutAnywhereIsRefused) {
  std::vector<std::string> files = {bytes_of(ramp())};
  for (const auto syntax : kCompressions) files.push_back(compressed(ramp(), syntax));
  for (const std::string& file : files) {
    EXPECT_NE(refusal_of(file.substr(0, 200)), "");
    EXPECT_TRUE(is_refused(file.substr(0, file.size() - 40), "truncated"));
  }
}

TEST(Dicom, DamageNeitherAbortsNorLeaksTheHeader) {
  const std::string whole = bytes_of({.pixels = {1, 9}});
  size_t refusals = 0;
  testing::internal::CaptureStderr();
  for (size_t at = 132; at < whole.size(); at += 11) {
    std::string file = whole;
    file[at] = '\xEE';
    const std::string message = refusal_of(file);
    refusals += message.empty() ? 0 : 1;
    EXPECT_FALSE(contains(message, kPatient));
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GT(refusals, 3U);
}

}  // namespace
}  // namespace lab
