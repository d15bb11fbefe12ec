#include "grader/exercise/job.h"
#include "grader/pipeline/compile/source.h"
#include "grader/support/encoding.h"
#include "tests/grader/support.h"

namespace lab {
namespace {

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

TEST(Text, Utf16IsConvertedInEitherOrderWithOrWithoutItsMark) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decode_text(utf16(u"\uFEFF// \u00E9\u4E2D\U0001F600\r\nint x;", big_endian)), "// é中😀\nint x;");
    EXPECT_EQ(decode_text(utf16(u"int x;", big_endian)), "int x;");
  }
}

TEST(Text, AFileThatIsNotUnicodeIsReadAsExcelWritesIt) {
  EXPECT_EQ(decode_text("caf\xE9 \x80"), "café €");
  EXPECT_EQ(decode_text("the one and only café in the town, and the best of them"),
            "the one and only café in the town, and the best of them");
}

TEST(Text, NamesAreComparedWithoutCaseOrComposition) {
  EXPECT_EQ(normalised("JOSE\u0301 Stra\u00DFe"), normalised("jos\u00E9 STRASSE"));
  EXPECT_NE(normalised("jose"), normalised("jos\u00E9"));
}

TEST(Text, EveryLineEndingBecomesOneLineFeed) { EXPECT_EQ(decode_text("\xEF\xBB\xBFx\r\ny\rz\n"), "x\ny\nz\n"); }

TEST(Text, PrintableDropsEscapesAndKeepsWords) {
  EXPECT_EQ(printable("\x1B[1;32mPASS\x1B[0m\r\b\tdéjà\n"), "PASS\tdéjà\n");
  EXPECT_EQ(printable("\x1B]0;title\aok"), "ok");
  EXPECT_EQ(printable("caf\xE9"), "caf\uFFFD");
}

TEST(Text, NoBytesGetAControlCharacterThrough) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(random.between(0, 30), '\0');
    for (char& c : bytes) c = random.between(0, 3) == 0 ? '\x1B' : static_cast<char>(random.between(0, 255));
    const std::string safe = printable(decode_text(bytes));
    for (const unsigned char c : safe) ASSERT_TRUE(c >= ' ' || c == '\n' || c == '\t');
    ASSERT_FALSE(contains(safe, "\xC2\x9B"));
    ASSERT_EQ(printable(safe), safe);
  }
}

TEST(Text, NumbersAndShellWords) {
  EXPECT_EQ(counted(1, "pixel"), "1 pixel");
  EXPECT_EQ(counted(174341, "pixel"), "174,341 pixels");
  EXPECT_EQ(shell_word("../a/b-1.cu"), "../a/b-1.cu");
  EXPECT_EQ(shell_word("it's $HOME"), "'it'\\''s $HOME'");
}

TEST(SameCode, IgnoresCommentsAndSpaceButNotStrings) {
  EXPECT_TRUE(is_same_code("int  x; // one\n", "/* two */ int x\n;"));
  EXPECT_FALSE(is_same_code("int x;", "int y;"));
  EXPECT_FALSE(is_same_code("f(\"// a\");", "f(\"// b\");"));
  EXPECT_FALSE(is_same_code("int x;", "int x; /* never closed"));
}

TEST(JobFile, ComesBackWholeOrNotAtAll) {
  Random random(2);
  const Job job{{{"in", Role::kInput, Memory::kHost, random_array(random, Scalar::kU16, {3, 5, 2}, 0, 65536)},
                 output_buffer("out", Memory::kDevice, Scalar::kF32, {1, 7})},
                {0.5, -3}};
  const std::string bytes = encode_job(job);
  EXPECT_TRUE(decode_job(bytes) == job);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(decode_job(bytes.substr(0, size)), std::runtime_error);
}

}  // namespace
}  // namespace lab
