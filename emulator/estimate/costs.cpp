#include "emulator/estimate/costs.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <utility>

namespace emu {
namespace {

/// Machine instructions, by the unit that runs them.
struct Recipe {
  double any = 0;  ///< Those that need only an issue slot: several units can add integers.
  double float32 = 0;
  double integer = 0;
  double multiply = 0;
  double float64 = 0;
  double special = 0;
  double tensor = 0;
  double shuffle = 0;
};

class Opcode {
 public:
  explicit Opcode(std::string_view text) : text_(text) {}

  bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::count(names, text_.substr(0, text_.find('.'))) != 0;
  }
  bool has(std::string_view words) const { return text_.find(words) != std::string_view::npos; }
  bool ends_with(std::string_view words) const { return text_.ends_with(words); }
  bool is_float() const { return has(".f16") || has(".f32") || has(".f64") || has(".bf16"); }
  /// How many 32-bit halves its operands have.
  double halves() const { return has("64") ? 2 : 1; }

  /// Of a product on the tensor cores, in units of 16 x 16 x 16 halves.
  double tiles() const {
    unsigned m = 0, n = 0, k = 0;
    for (size_t at = text_.find(".m"); at != std::string_view::npos && k == 0; at = text_.find(".m", at + 1))
      (void)std::sscanf(std::string(text_.substr(at)).c_str(), ".m%un%uk%u", &m, &n, &k);  // NOLINT(cert-err34-c)
    const double weight = has(".f64") ? 16 : has(".tf32") ? 2 : is_float() ? 1 : 0.5;
    return weight * m * n * k / (16 * 16 * 16);
  }

 private:
  std::string_view text_;
};

Recipe conversion(const Opcode& op) {
  if (!op.is_float()) return {.any = op.has(".s64.s32") || op.halves() == 1 ? 0.5 : 0};
  const bool is_quick = op.ends_with(".f32.s32") || op.ends_with(".f32.u32") || op.has(".sat.f32.f32") ||
                        (op.has("f16") && op.has(".f32"));
  return is_quick ? Recipe{.integer = 1} : Recipe{.special = 1};
}

Recipe float_operation(const Opcode& op, const Instruction& instruction) {
  if (op.is({"neg", "abs"})) return {};
  if (op.is({"selp"})) return {.integer = op.halves()};
  const bool is_slow = op.is({"div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"});
  if (op.has(".f64")) {
    if (op.has(".approx") && op.has(".ftz")) return {.special = 1};
    // A double constant does not fit into an instruction, and is loaded in two halves.
    const double constants = std::ranges::count(instruction.in, Bank::kConstants, &Operand::bank);
    return is_slow ? Recipe{.any = 10, .float64 = 8, .special = 1} : Recipe{.any = 2 * constants, .float64 = 1};
  }
  if (!is_slow) return op.is({"add", "sub", "mul", "fma", "mad"}) ? Recipe{.float32 = 1} : Recipe{.integer = 1};
  // Without ftz, a very small argument is scaled up first, and the result is scaled back.
  if (op.has(".approx") || op.has(".full"))
    return {.float32 = op.is({"sin", "cos"}) ? 1.0 : op.has(".ftz") ? 0 : 3, .special = 1};
  return {.any = 4, .float32 = 5, .special = op.is({"div"}) ? 2.0 : 1};
}

Recipe integer_operation(const Opcode& op, const Instruction& instruction) {
  const double halves = op.halves();
  if (op.is({"div", "rem"})) {
    if (instruction.in.back().bank == Bank::kConstants) return {.integer = 2 * halves, .multiply = 2 * halves * halves};
    if (halves == 2) return {.any = 20, .integer = 20, .multiply = 30, .special = 3};
    return {.any = 6, .integer = op.has(".s") ? 8.0 : 4, .multiply = 5, .special = 3};
  }
  if (op.is({"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"})) return {.multiply = halves == 2 ? 3.0 : 1};
  if (op.is({"add", "sub", "neg", "addc", "subc"})) return {.any = halves};
  if (op.is({"popc", "clz", "brev", "bfind"})) return {.special = halves};
  return {.integer = halves};
}

Recipe recipe_of(const Instruction& instruction) {
  const Opcode op(instruction.opcode);
  const Flow flow = instruction.flow;
  if (flow == Flow::kLoads || flow == Flow::kStores || flow == Flow::kUpdates || flow == Flow::kSamples)
    return {.any = instruction.memory.space == ptx::Space::kConstant && !instruction.in[0].is_register() ? 0 : 1.0};
  if (!instruction.counted || op.is({"mov", "cvta", "ld", "st"}) || op.has(".pred")) return {};
  if (op.is({"shfl", "redux", "match"})) return {.shuffle = op.is({"shfl"}) ? 1.0 : 2};
  if (op.is({"mma"}) || op.has(".mma")) return {.tensor = op.tiles()};
  if (instruction.control != Control::kNone) return {.any = 1};
  if (op.is({"cvt"})) return conversion(op);
  return op.is_float() ? float_operation(op, instruction) : integer_operation(op, instruction);
}

Cost cost_of(const Instruction& instruction, const GpuFigures& gpu) {
  const Opcode op(instruction.opcode);
  const Recipe r = recipe_of(instruction);
  const double simple = r.any + r.float32 + r.integer + r.multiply;
  Cost cost;
  Demand& demand = cost.demand;
  demand[part::kIssue] = (simple + r.float64 + r.special + 2 * r.tensor + r.shuffle) / kSchedulers;
  demand[part::kFloat32] = r.float32 * gpu.interval.float32;
  demand[part::kInteger] = r.integer * gpu.interval.integer;
  demand[part::kMultiply] = r.multiply * gpu.interval.multiply;
  demand[part::kFloat64] = r.float64 * gpu.interval.float64;
  demand[part::kSpecial] = r.special * gpu.interval.special;
  demand[part::kTensor] = r.tensor * gpu.interval.tensor;
  demand[part::kPath] = kSchedulers * std::ranges::max(demand);
  demand[part::kL1] = r.shuffle * gpu.interval.shuffle;
  cost.latency = simple * gpu.latency.arithmetic + r.float64 * gpu.latency.float64 + r.special * gpu.latency.special +
                 kSchedulers * demand[part::kTensor] + r.shuffle * gpu.latency.shared;

  if (op.is_float() && instruction.counted)
    cost.flops = op.is({"fma", "mad"}) ? 2 : op.is({"add", "sub", "mul", "div", "sqrt"}) ? 1 : 0;
  if (op.has(".f64") && r.float64 + r.special > 0) {
    cost.cause = Cause::kDouble;
  } else if (r.special > 0 && !op.is({"cvt"})) {
    cost.cause = Cause::kSlowArithmetic;
  }
  cost.jumps = instruction.control != Control::kNone && instruction.control != Control::kCollective;
  // An exact quotient or root ends in a branch to its rare cases, so nothing else can run in its shadow.
  if (op.is({"div", "sqrt", "rcp"}) && op.has(".rn")) {
    cost.jumps = true;
    demand[part::kPath] = cost.latency;
  }
  cost.is_read_only = op.has(".nc") || instruction.flow == Flow::kSamples;
  return cost;
}

/// Whether one machine instruction can do both: a * b + c, (a << b) + c, a + b + c, or any logic of three operands.
bool can_join(const Opcode& first, const Opcode& second) {
  if (first.is_float() || second.is_float()) return false;
  if (second.is({"add", "sub"})) return first.is({"add", "sub", "shl"}) || (first.is({"mul"}) && !first.has(".hi"));
  return first.is({"and", "or", "xor", "not"}) && second.is({"and", "or", "xor", "not"});
}

/// Makes the second of such a pair free, where nothing else uses the result of the first.
void join_pairs(const Code& code, std::vector<Cost>& costs) {
  struct Result {
    size_t writer = 0;
    size_t reader = 0;
    unsigned reads = 0;
  };
  std::map<uint32_t, Result> results;  // By register.
  std::vector<bool> is_joined(costs.size());
  const auto settle = [&](const Result& result) {
    const Opcode first(code.instructions[result.writer].opcode);
    if (result.reads != 1 || is_joined[result.writer] || is_joined[result.reader] ||
        !can_join(first, Opcode(code.instructions[result.reader].opcode)))
      return;
    is_joined[result.writer] = is_joined[result.reader] = true;
    costs[result.reader] = {};
  };
  for (size_t i = 0; i < costs.size(); ++i) {
    for (const Operand in : code.instructions[i].in) {
      const auto found = in.is_register() ? results.find(in.slot) : results.end();
      if (found != results.end()) found->second = {found->second.writer, i, found->second.reads + 1};
    }
    for (const Operand out : code.instructions[i].out) settle(std::exchange(results[out.slot], {i}));
  }
  for (const auto& [slot, result] : results) settle(result);
}

/// ptxas makes no jump of a short `if`. It runs the instructions under a predicate, and can move their loads forward.
void mark_short_branches(const Code& code, std::vector<Cost>& costs) {
  constexpr double kShort = 12 / kSchedulers;
  for (size_t i = costs.size(); i-- > 0;) {
    const Instruction& branch = code.instructions[i];
    if (branch.control != Control::kBranch || branch.target <= i) continue;
    double issue = 0;
    for (size_t at = i + 1; at < branch.target && issue <= kShort; ++at)
      issue += costs[at].jumps ? INFINITY : costs[at].demand[part::kIssue];
    costs[i].jumps = issue > kShort;
  }
}

void mark_wide_loads(const Code& code, std::vector<Cost>& costs) {
  std::map<std::tuple<Bank, uint32_t, uint64_t>, std::vector<size_t>> groups;  // By base, and offset / 16.
  for (size_t i = 0; i < costs.size(); ++i) {
    const Instruction& instruction = code.instructions[i];
    if (instruction.control != Control::kNone) groups.clear();
    const MemoryForm& form = instruction.memory;
    if (instruction.flow != Flow::kLoads || form.space != ptx::Space::kShared || form.is_volatile) continue;
    std::vector<size_t>& group = groups[{instruction.in[0].bank, instruction.in[0].slot, instruction.immediate / 16}];
    group.push_back(i);
    if (form.bytes() < 4 || form.bytes() == 16 || group.size() * form.bytes() < 16) continue;
    for (const size_t member : std::exchange(group, {})) costs[member].may_widen = true;
  }
}

}  // namespace

std::vector<Cost> costs_of(const Code& code, const GpuFigures& gpu) {
  std::vector<Cost> costs;
  costs.reserve(code.instructions.size());
  for (const Instruction& instruction : code.instructions) costs.push_back(cost_of(instruction, gpu));
  join_pairs(code, costs);
  mark_short_branches(code, costs);
  mark_wide_loads(code, costs);
  return costs;
}

}  // namespace emu
