#include "emulator/ptx/parser.h"

#include <gtest/gtest.h>

#include <bit>

#include "emulator/ptx/fatbin.h"

namespace emu::ptx {
namespace {

TEST(Parser, ReadsDefinitionsAndSkipsDeclarationsAndDebugSections) {
  const Module module = parse_module(R"(
    .version 8.4
    .target sm_75, debug
    .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
    .visible .entry blur(.param .u64 .ptr .global .align 1 in, .param .align 8 .b8 options[24])
    .maxntid 32, 4, 1
    { /* } */ ret; // }
    }
    .section .debug_info { .b8 1 }
    .file 1 "caf\303\251 \"1\".cu", 0, 0)");
  ASSERT_EQ(module.functions.size(), 1U);
  const Function& kernel = module.functions[0];
  EXPECT_EQ(kernel.name, "blur");
  EXPECT_EQ(kernel.max_threads, 128U);
  ASSERT_EQ(kernel.parameters.size(), 2U);
  EXPECT_EQ(kernel.parameters[0].space, Space::kParameter);
  EXPECT_EQ(kernel.parameters[0].alignment, 8U);
  EXPECT_EQ(kernel.parameters[1].bytes, 24U);
  EXPECT_EQ(parse_body(kernel.body).statements.size(), 1U);
  EXPECT_EQ(module.files.at(1), "caf\xc3\xa9 \"1\".cu");
  EXPECT_TRUE(module.is_debug);
}

TEST(Parser, ReadsInitialisers) {
  const Module module = parse_module(".global .u64 table[] = {{1, -2}, {generic(other)+8, 0xFF00(other)}};");
  const Variable& table = module.variables.at(0);
  EXPECT_EQ(table.bytes, 32U);
  ASSERT_EQ(table.initialiser.size(), 4U);
  EXPECT_EQ(table.initialiser[1].value, ~uint64_t{1});
  EXPECT_EQ(table.initialiser[2].name, "other");
  EXPECT_EQ(table.initialiser[2].value, 8U);
  EXPECT_EQ(table.initialiser[3].byte_mask, 0xff00U);
}

TEST(Parser, ReadsEveryFormOfOperand) {
  const Body body = parse_body("@!p op.a::b d|q, [%rd1+-4], {x, _}, -0f3F800000, 1.5e-1, 017, 0b11U, [t, {u, v}];");
  const Statement& statement = body.statements.at(0);
  EXPECT_EQ(statement.opcode, "op.a::b");
  EXPECT_TRUE(statement.guard && statement.guard->negated);
  const std::vector<Operand>& operands = statement.operands;
  ASSERT_EQ(operands.size(), 8U);
  EXPECT_EQ(operands[0].second, "q");
  EXPECT_EQ(static_cast<int64_t>(operands[1].value), -4);
  EXPECT_EQ(operands[2].items.size(), 2U);
  EXPECT_EQ(operands[3].value, std::bit_cast<uint32_t>(-1.0F));
  EXPECT_EQ(std::bit_cast<double>(operands[4].value), 0.15);
  EXPECT_EQ(operands[5].value, 15U);
  EXPECT_EQ(operands[6].value, 3U);
  EXPECT_EQ(operands[7].items.at(0).items.at(1).name, "v");
}

TEST(Parser, FollowsInliningAndKeepsTheLastRealLine) {
  const Body body = parse_body(R"(
    .loc 1 12 3
    .loc 2 40 1, function_name $L__name, inlined_at 1 12 3
    .loc 3 7 1, function_name $L__name+4, inlined_at 2 40 1
    .loc 1 0 0
    ret;)");
  std::vector<uint64_t> lines;
  for (auto at = body.statements.at(0).location; at; at = body.locations[*at].inlined_at) {
    lines.push_back(body.locations[*at].line);
  }
  EXPECT_EQ(lines, (std::vector<uint64_t>{7, 40, 12}));
}

TEST(Parser, RefusesWhatIsBrokenOrAbsurd) {
  for (const char* text : {".entry k() {", ".file 1 \"open", ".global .u32 a[99999999999][99999999999];",
                           ".global .align 3 .u32 a;", ".global a;", "ret;"}) {
    EXPECT_THROW(parse_module(text), SyntaxError) << text;
  }
  EXPECT_THROW(parse_body("mov a, " + std::string(100'000, '{')), SyntaxError);
  EXPECT_THROW(parse_body("{ ret;"), SyntaxError);
}

/// A fat binary of one entry, laid out as nvcc does it.
struct FatBinary {
  uint32_t magic = 0xba55ed50;
  uint16_t version = 1;
  uint16_t header_bytes = 16;
  uint64_t payload_bytes = 48;
  uint32_t kind = 1;
  uint32_t entry_header_bytes = 16;
  uint64_t entry_bytes = 32;
  std::array<char, 32> text{"\n.address_size 64"};

  std::string_view ptx() const {
    const std::array<uint64_t, 2> wrapper = {0x466243b1, reinterpret_cast<uint64_t>(this)};
    return embedded_ptx(wrapper.data());
  }
};

TEST(FatBinary, YieldsItsPtxOnlyIfEveryFieldFits) {
  EXPECT_EQ(FatBinary{}.ptx(), "\n.address_size 64");
  EXPECT_THROW(FatBinary{.magic = 1}.ptx(), SyntaxError);
  EXPECT_THROW(FatBinary{.kind = 2}.ptx(), SyntaxError);
  EXPECT_THROW(FatBinary{.entry_header_bytes = 0}.ptx(), SyntaxError);
  EXPECT_THROW(FatBinary{.entry_bytes = 33}.ptx(), SyntaxError);
  EXPECT_THROW(FatBinary{.text = {"\x28\xb5\x2f\xfd compressed"}}.ptx(), SyntaxError);
}

}  // namespace
}  // namespace emu::ptx
