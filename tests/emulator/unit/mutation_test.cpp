// Damaged PTX is refused or decoded, and never crashes the parser or the decoder.
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <sstream>

#include "emulator/common/unsupported.h"
#include "emulator/ops/decoder.h"
#include "emulator/ptx/parser.h"

namespace emu {
namespace {

constexpr int kMutantsPerFile = 1000;

std::string contents(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(std::string(REAL_PTX_FOLDER) + "/" + name + ".ptx").rdbuf();
  return text.str();
}

/// The module with the body of one function only, so that a mutation is likely to hit something that is decoded.
std::string excerpt(const std::string& text, const ptx::Module& module, size_t kept) {
  std::string shorter;
  const char* copied = text.data();
  for (size_t i = 0; i < module.functions.size(); ++i) {
    const std::string_view body = module.functions[i].body;
    shorter.append(copied, i == kept ? body.end() : body.begin());
    copied = body.end();
  }
  return shorter + copied;
}

void mutate(std::string& text, std::mt19937& random) {
  static constexpr std::array kPieces = {
      "{",       "}",   "(",    ")",   "[",      "]",     ";",          ",",
      "\"",      "/*",  "::",   ":",   "@",      "!",     "|",          "-",
      "_",       "0f",  ".v4",  ".b8", ".f16x2", ".pred", ".u64",       ".param",
      ".shared", "%r1", "%rd1", "{}",  "<0>",    "[]",    "4294967296", "99999999999999999999",
      "\xff"};
  const size_t at = random() % text.size();
  const size_t length = 1 + random() % 24;
  switch (random() % 5) {
    case 0: text[at] = static_cast<char>(random()); break;
    case 1: text.erase(at, length); break;
    case 2: text.insert(at, kPieces.at(random() % kPieces.size())); break;
    case 3: text.replace(at, length, text.substr(random() % text.size(), length)); break;
    default: {
      // Swaps an operand or a modifier, which mostly leaves the syntax whole and so reaches the decoder.
      const size_t start = std::min(text.find_first_of("%.", at), text.size());
      const size_t end = std::min(text.find_first_of(",;.] \t", start + 1), text.size());
      text.replace(start, end - start, kPieces.at(random() % kPieces.size()));
    }
  }
}

/// Returns whether the text was accepted.
bool load(const std::string& text) {
  AddressSpace memory;
  Program program(memory, decode);
  try {
    for (auto& [name, function] : program.add_module(text).functions) {
      program.kernel_of(function);
      EXPECT_EQ(program.code_of(function).instructions.back().control, Control::kReturn);
    }
    return true;
  } catch (const ptx::SyntaxError&) {
    return false;
  } catch (const Unsupported&) {
    return false;
  }
}

using Mutation = testing::TestWithParam<const char*>;

TEST_P(Mutation, NeverCrashes) {
  const std::string text = contents(GetParam());
  ASSERT_FALSE(text.empty());
  ASSERT_TRUE(load(text));
  const ptx::Module module = ptx::parse_module(text);
  // Another --gtest_random_seed explores other mutants.
  std::mt19937 random(testing::GTEST_FLAG(random_seed));
  int accepted = 0;
  for (int i = 0; i < kMutantsPerFile; ++i) {
    std::string mutant = excerpt(text, module, random() % module.functions.size());
    for (auto edits = 1 + random() % 3; edits > 0; --edits) mutate(mutant, random);
    accepted += load(mutant) ? 1 : 0;
  }
  // Both the refusals and the decoder were exercised.
  EXPECT_GT(accepted, kMutantsPerFile / 20);
  EXPECT_LT(accepted, kMutantsPerFile - kMutantsPerFile / 20);
}

INSTANTIATE_TEST_SUITE_P(RealPtx, Mutation, testing::Values("cooperation", "language", "textures"));

}  // namespace
}  // namespace emu
