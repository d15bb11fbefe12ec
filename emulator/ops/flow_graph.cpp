#include "emulator/ops/flow_graph.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "emulator/common/settings.h"

namespace emu {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

struct BasicBlock {
  uint32_t first = 0;
  uint32_t last = 0;
  std::vector<uint32_t> successors;
  std::vector<uint32_t> predecessors;
};

using Graph = std::vector<BasicBlock>;

/// The return is a block of its own, and the last. An exit or a trap counts as falling through, which keeps a failed
/// assertion's branch from postponing every join to the end of the function.
Graph basic_blocks(const std::vector<Instruction>& instructions) {
  const auto count = static_cast<uint32_t>(instructions.size());
  std::vector<bool> starts(count);
  starts.front() = starts.back() = true;
  for (uint32_t i = 0; i < count; ++i) {
    if (instructions[i].control == Control::kBranch) starts[instructions[i].target] = starts[i + 1] = true;
  }
  Graph graph;
  std::vector<uint32_t> block_of(count);
  for (uint32_t i = 0; i < count; ++i) {
    if (starts[i]) graph.push_back({i});
    graph.back().last = i;
    block_of[i] = static_cast<uint32_t>(graph.size() - 1);
  }
  for (uint32_t block = 0; block + 1 < graph.size(); ++block) {
    const Instruction& last = instructions[graph[block].last];
    if (last.control == Control::kBranch) graph[block].successors.push_back(block_of[last.target]);
    if (last.control != Control::kBranch || last.guarded) graph[block].successors.push_back(block + 1);
    for (const uint32_t next : graph[block].successors) graph[next].predecessors.push_back(block);
  }
  return graph;
}

/// The blocks from which the return can be reached, in post-order of a search backwards from it.
std::vector<uint32_t> backward_post_order(const Graph& graph) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::pair<uint32_t, size_t>> stack = {{graph.size() - 1, 0}};
  while (!stack.empty()) {
    auto& [block, visited] = stack.back();
    if (visited == graph[block].predecessors.size()) {
      order.push_back(block);
      stack.pop_back();
    } else if (const uint32_t next = graph[block].predecessors[visited++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  return order;
}

/// The iterative dominator algorithm of Cooper, Harvey and Kennedy, on the reversed graph.
void set_joins(const Graph& graph, std::vector<Instruction>& instructions) {
  const std::vector<uint32_t> order = backward_post_order(graph);
  std::vector<uint32_t> rank(graph.size());
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<uint32_t> dominator(graph.size(), kNone);
  dominator.back() = order.back();
  const auto common = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = dominator[lower];
    }
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t i = order.size() - 1; i-- > 0;) {
      uint32_t nearest = kNone;
      for (const uint32_t next : graph[order[i]].successors) {
        if (dominator[next] != kNone) nearest = nearest == kNone ? next : common(nearest, next);
      }
      changed |= std::exchange(dominator[order[i]], nearest) != nearest;
    }
  }
  for (size_t block = 0; block < graph.size(); ++block) {
    instructions[graph[block].last].join = (dominator[block] == kNone ? graph.back() : graph[dominator[block]]).first;
  }
}

struct Lifetime {
  uint32_t start = kNone;
  uint32_t end = 0;
  uint32_t writes = 0;
  bool maybe_unset = false;
  std::vector<uint32_t> read_first_in;  ///< Blocks that read it before they write it.
  std::vector<uint32_t> written_in;

  void cover(uint32_t instruction) {
    start = std::min(start, instruction);
    end = std::max(end, instruction);
  }
};

std::vector<Lifetime> uses_of(const Graph& graph, const Code& code, const std::vector<VirtualRegister>& registers) {
  std::vector<Lifetime> lives(registers.size());
  for (uint32_t block = 0; block < graph.size(); ++block) {
    for (uint32_t i = graph[block].first; i <= graph[block].last; ++i) {
      const Instruction& instruction = code.instructions[i];
      const auto read = [&](Operand operand) {
        if (!operand.is_register()) return;
        Lifetime& life = lives[operand.slot];
        life.cover(i);
        if (life.written_in.empty() || life.written_in.back() != block) life.read_first_in.push_back(block);
      };
      if (instruction.guarded) read(instruction.guard);
      std::ranges::for_each(instruction.in, read);
      for (const Operand operand : instruction.out) {
        lives[operand.slot].cover(i);
        ++lives[operand.slot].writes;
        // A guarded write leaves the old value in the other lanes.
        if (!instruction.guarded || registers[operand.slot].temporary) lives[operand.slot].written_in.push_back(block);
      }
    }
  }
  return lives;
}

/// Stretches a lifetime back from each read to the writes that reach it. Returns whether the entry reaches one too.
/// `visited` and `writes` hold, for each block, the last register that marked it.
bool stretch(const Graph& graph, Lifetime& life, uint32_t id, std::vector<uint32_t>& visited,
             std::vector<uint32_t>& writes) {
  for (const uint32_t block : life.written_in) writes[block] = id;
  std::vector<uint32_t> live_in = life.read_first_in;
  while (!live_in.empty()) {
    const uint32_t block = live_in.back();
    live_in.pop_back();
    if (std::exchange(visited[block], id) == id) continue;
    life.cover(graph[block].first);
    for (const uint32_t previous : graph[block].predecessors) {
      life.cover(graph[previous].last);
      if (writes[previous] != id) live_in.push_back(previous);
    }
  }
  return visited.front() == id;
}

/// Linear scan. Wide and narrow registers never share slots, so a slot's number identifies its width.
std::vector<uint32_t> assign_slots(const std::vector<Lifetime>& lives, const std::vector<VirtualRegister>& registers,
                                   uint32_t& slot_count) {
  std::vector<std::pair<uint32_t, uint32_t>> by_start;
  for (uint32_t id = 0; id < lives.size(); ++id) {
    if (lives[id].start != kNone) by_start.emplace_back(lives[id].start, id);
  }
  std::ranges::sort(by_start);

  using Ending = std::pair<uint32_t, uint32_t>;
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> in_use;
  std::array<std::vector<uint32_t>, 2> unused;
  std::vector<uint32_t> slots(lives.size());
  for (const auto& [start, id] : by_start) {
    for (; !in_use.empty() && in_use.top().first < start; in_use.pop()) {
      unused[registers[in_use.top().second].wide ? 1 : 0].push_back(slots[in_use.top().second]);
    }
    std::vector<uint32_t>& pool = unused[registers[id].wide ? 1 : 0];
    if (pool.empty()) pool.push_back(std::exchange(slot_count, slot_count + (registers[id].wide ? 2 : 1)));
    slots[id] = pool.back();
    pool.pop_back();
    in_use.emplace(lives[id].end, id);
  }
  return slots;
}

std::vector<Lifetime> lifetimes(const Graph& graph, const Code& code, const std::vector<VirtualRegister>& registers) {
  std::vector<Lifetime> lives = uses_of(graph, code, registers);
  std::vector<uint32_t> visited(graph.size(), kNone);
  std::vector<uint32_t> writes(graph.size(), kNone);
  for (uint32_t id = 0; id < lives.size(); ++id) lives[id].maybe_unset = stretch(graph, lives[id], id, visited, writes);
  for (const Operand parameter : code.parameters) {
    lives[parameter.slot].cover(0);
    lives[parameter.slot].maybe_unset = false;
    ++lives[parameter.slot].writes;
  }
  return lives;
}

template <class Visit>
void for_each_register(Code& code, const Visit& visit, bool with_outputs = true) {
  const auto visit_all = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) {
      if (operand.is_register()) visit(operand);
    }
  };
  for (Instruction& instruction : code.instructions) {
    if (instruction.guarded && instruction.guard.is_register()) visit(instruction.guard);
    visit_all(instruction.in);
    if (with_outputs) visit_all(instruction.out);
  }
  for (auto* operands : {&code.parameters, &code.results, &code.maybe_unset}) visit_all(*operands);
}

/// The registers that are read only to tell the user about them.
template <class Visit>
void for_each_shown_register(Code& code, const Visit& visit) {
  for (Variable& variable : code.variables) {
    for (Variable::Home& home : variable.homes) {
      if (home.kind == Variable::Home::kRegister && home.value.is_register()) visit(home.value);
    }
  }
  for (Instruction& instruction : code.instructions) {
    if (instruction.row_bytes != 0 && instruction.row.is_register()) visit(instruction.row);
  }
}

template <class Test>
void drop_instructions(Code& code, const Test& is_needless) {
  std::vector<Instruction> kept;
  std::vector<uint32_t> new_index;
  for (Instruction& instruction : code.instructions) {
    new_index.push_back(static_cast<uint32_t>(kept.size()));
    if (!is_needless(instruction)) kept.push_back(std::move(instruction));
  }
  code.instructions = std::move(kept);
  for (Instruction& instruction : code.instructions) instruction.target = new_index[instruction.target];
}

/// Drops the steps of addresses and of multiply-adds whose results have no use since they were fused.
void drop_fused_steps(Code& code, size_t registers) {
  std::vector<bool> is_read(registers);
  for_each_shown_register(code, [&](Operand shown) { is_read[shown.slot] = true; });
  for (const Instruction& instruction : code.instructions) {
    for (const Operand in : instruction.in) {
      if (in.is_register()) is_read[in.slot] = true;
    }
  }
  drop_instructions(code, [&](const Instruction& instruction) {
    return (instruction.indexing != Indexing::kNone || instruction.fusing == Fusing::kProduct) &&
           !instruction.guarded && !is_read[instruction.out[0].slot];
  });
}

/// Much of unoptimised PTX copies one register to another. Where each of the two is written only once, before
/// every read, they always hold the same value, and the copy can go.
void drop_copies(Code& code, const std::vector<Lifetime>& lives) {
  const auto never_changes = [&](Operand operand) {
    return !operand.is_register() || (lives[operand.slot].writes == 1 && !lives[operand.slot].maybe_unset);
  };
  std::vector<std::optional<Operand>> original(lives.size());
  // A trace must show a line such as `int t = threadIdx.x;`, so its copy stays, with no reader.
  std::vector<bool> stays(lives.size());
  if (settings().trace) for_each_shown_register(code, [&](Operand shown) { stays[shown.slot] = true; });
  drop_instructions(code, [&](const Instruction& instruction) {
    if (!instruction.is_plain_copy || instruction.guarded || !never_changes(instruction.in[0]) ||
        !never_changes(instruction.out[0]))
      return false;
    Operand source = instruction.in[0];
    while (source.is_register() && original[source.slot]) source = *original[source.slot];
    // Only in code that is never reached can copies form a circle.
    if (!source.is_register() || source.slot != instruction.out[0].slot) original[instruction.out[0].slot] = source;
    return !stays[instruction.out[0].slot];
  });
  const auto replace = [&](Operand& operand) {
    while (operand.is_register() && original[operand.slot]) operand = *original[operand.slot];
  };
  for_each_register(code, replace, false);
  if (!settings().trace) for_each_shown_register(code, replace);
}

bool reads(const Instruction& instruction, Operand operand) {
  return (instruction.guarded && instruction.guard == operand) || std::ranges::count(instruction.in, operand) != 0;
}

bool writes(const Instruction& instruction, Operand operand) {
  return std::ranges::count(instruction.out, operand) != 0;
}

/// Makes the instruction that computes the source of the copy at the end of `run` write the copy's destination.
bool bypass_copy(std::span<Instruction> run) {
  const Operand from = run.back().in[0];
  const Operand to = run.back().out[0];
  for (size_t i = run.size() - 1; i-- > 0;) {
    Instruction& earlier = run[i];
    if (reads(earlier, to) || writes(earlier, to) || earlier.control != Control::kNone) return false;
    if (!writes(earlier, from)) continue;
    if (earlier.guarded) return false;
    std::ranges::replace(earlier.out, from, to);
    return true;
  }
  return false;
}

/// Unoptimised PTX computes a loop's variables in fresh registers and copies them back, and negates each condition
/// before it branches. Both steps can go where nothing else uses the register in between.
void drop_detours(Code& code, size_t registers) {
  std::vector<uint32_t> uses(registers);
  for_each_register(code, [&](Operand operand) { ++uses[operand.slot]; });
  const auto only_passes = [&](Operand operand) { return operand.is_register() && uses[operand.slot] == 2; };
  const std::span all(code.instructions);
  std::vector<bool> is_needless(all.size());
  for (const BasicBlock& block : basic_blocks(code.instructions)) {
    for (uint32_t i = block.first + 1; i <= block.last; ++i) {
      Instruction& instruction = all[i];
      const Instruction& before = all[i - 1];
      if (instruction.is_plain_copy && !instruction.guarded && only_passes(instruction.in[0])) {
        is_needless[i] = bypass_copy(all.subspan(block.first, i - block.first + 1));
        if (is_needless[i]) instruction = {};
      } else if (instruction.control == Control::kBranch && instruction.guarded && only_passes(instruction.guard) &&
                 before.negates_predicate && !before.guarded && writes(before, instruction.guard)) {
        instruction.guard = before.in[0];
        instruction.guard_negated = !instruction.guard_negated;
        is_needless[i - 1] = true;
      }
    }
  }
  drop_instructions(code, [&](const Instruction& instruction) { return is_needless[&instruction - all.data()]; });
}

}  // namespace

void finish_code(Code& code, const std::vector<VirtualRegister>& registers, bool is_optimised) {
  const bool is_shortened = !is_optimised && !settings().trace;
  drop_copies(code, lifetimes(basic_blocks(code.instructions), code, registers));
  for (const BasicBlock& block : basic_blocks(code.instructions)) {
    const std::span run(&code.instructions[block.first], block.last - block.first + 1);
    fuse_multiply_adds(run);
    if (is_shortened) fuse_indexing(code, run);
  }
  if (is_shortened) {
    drop_copies(code, lifetimes(basic_blocks(code.instructions), code, registers));
    drop_fused_steps(code, registers.size());  // The shifts,
    drop_fused_steps(code, registers.size());  // and then the widenings that only they used.
    drop_detours(code, registers.size());
  }

  const Graph graph = basic_blocks(code.instructions);
  set_joins(graph, code.instructions);
  std::vector<Lifetime> lives = lifetimes(graph, code, registers);
  for (Variable& variable : code.variables) {
    std::erase_if(variable.homes, [&](const Variable::Home& home) {
      return home.kind == Variable::Home::kRegister && home.value.is_register() && lives[home.value.slot].writes == 0;
    });
  }
  for_each_shown_register(code, [&](Operand shown) {
    lives[shown.slot].cover(0);
    lives[shown.slot].cover(static_cast<uint32_t>(code.instructions.size()));
  });
  for (uint32_t id = 0; id < lives.size(); ++id) {
    if (lives[id].maybe_unset) code.maybe_unset.push_back({id, Bank::kFrame, registers[id].wide});
  }
  const std::vector<uint32_t> slots = assign_slots(lives, registers, code.frame_slots);
  const auto place = [&](Operand& operand) { operand.slot = slots[operand.slot]; };
  for_each_register(code, place);
  for_each_shown_register(code, place);
}

}  // namespace emu
