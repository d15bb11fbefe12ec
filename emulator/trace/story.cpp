#include "emulator/trace/story.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "emulator/checks/phrases.h"
#include "emulator/checks/variables.h"
#include "emulator/trace/flow.h"
#include "emulator/trace/thread_lines.h"
#include "emulator/trace/wording.h"

namespace emu {
namespace {

/// Lines of the source: for one thread, for the first of several, and in all.
constexpr size_t kLinesOfOne = 10;
constexpr size_t kLinesOfFirst = 7;
constexpr size_t kMostLines = 13;

/// A store, and where it went.
struct Store {
  NodeId id = kNoValue;
  TracedThread who;
  LineId line = kNoLine;
  const MemoryTouch* touch = nullptr;
  unsigned lane = 0;

  uint64_t address() const { return touch->region->address + touch->offsets[lane]; }
};

class Teller {
 public:
  Teller(Recording& recording, const RecordedBuffer& buffer, const TraceRequest& request, AddressSpace& memory)
      : all_(recording), request_(request), memory_(memory), buffer_(buffer), cell_(request.element.index) {}

  Story tell_fault() && {
    tell_launch(all_.faulty.launch);
    say(capitalised(thread_text(all_, all_.faulty)) + " came to the first bad access through these lines:");
    tell_lines(all_.faulty, all_.faulty_step, {}, kLinesOfFirst);
    return std::move(story_);
  }

  Story tell() && {
    const uint64_t start = address();
    story_.store = all_.holder(start);
    if (all_.nodes[story_.store].kind != ValueNode::kStore) story_.store = kNoValue;
    const bool is_filled = follow_copies();
    if (story_.store != kNoValue) {
      tell_store(store_at(story_.store), true);
      tell_host_table();
      tell_unread_store();
      tell_later_launch();
      tell_host_change(start);
    } else if (!is_filled && !short_copy_.empty() && stores_into_buffer().empty()) {
      say(short_copy_);
    } else if (!is_filled) {
      tell_gap();
    }
    return std::move(story_);
  }

 private:
  uint64_t address() const { return buffer_.address + cell_ * buffer_.element_bytes + request_.value_offset; }
  std::string name_of(uint64_t cell) const {
    // The buffer's elements may be parts of a larger struct there.
    const Region* region = memory_.nearest(buffer_.address);
    const uint64_t offset = region != nullptr ? buffer_.address - region->address + cell * buffer_.element_bytes : 0;
    const bool has_structs = region != nullptr && region->type != nullptr &&
                             region->type->kind == ptx::DebugType::kStruct &&
                             region->type->bytes > buffer_.element_bytes;
    return has_structs && offset < region->size
               ? cell_text(*region, offset, static_cast<unsigned>(buffer_.element_bytes))
               : fmt::format("{}[{}]", buffer_.name, cell);
  }
  void say(std::string sentence) { story_.lines.push_back({std::move(sentence)}); }

  Store store_at(NodeId id) const {
    const ValueNode& node = all_.nodes[id];
    const LineStep& step = all_.steps[node.step];
    return {id, step.thread(node.lane), step.line, &step.touches[node.touch], node.lane};
  }

  static std::string call_phrase(const HostCopy& copy) {
    const LineId line = copy.called_at.line();
    return line == kNoLine ? copy.function : fmt::format("{} at {}", copy.function, line_phrase(line, line));
  }

  /// Moves on to the buffer that the element was copied from. Returns whether its value came from the host in the end.
  bool follow_copies() {
    for (auto copy = all_.copies.rbegin(); copy != all_.copies.rend() && copy->time > story_.store; ++copy) {
      if (address() - copy->to >= copy->bytes ||
          address() - copy->to + buffer_.element_bytes - request_.value_offset > copy->bytes) {
        if (address() - copy->to < copy->bytes) story_.store = kNoValue;
        note_short_copy(*copy);
        continue;
      }

      if (copy->function != nullptr) short_copy_.clear();
      const NodeId horizon = std::exchange(horizon_, copy->time);
      const uint64_t source = copy->from + address() - copy->to;
      const Region* region = copy->from != 0 ? memory_.nearest(source) : nullptr;
      const auto named = std::ranges::find_if(
          all_.buffers, [&](const RecordedBuffer& each) { return source - each.address < each.bytes; });
      const std::string target = name_of(cell_);
      if (copy->from == 0 ||
          (region == nullptr && named == all_.buffers.end() && copy->function != nullptr && story_.store == kNoValue)) {
        say(fmt::format("{} was the last to write {}{}.", call_phrase(*copy), target,
                        copy->from == 0 ? "" : ", from the host's memory"));
        horizon_ = horizon;
        if (copy->time == all_.nodes.size() || request_.must_stay) return true;
        tell_gap();
        return true;
      }
      if (copy->function != nullptr && story_.store == kNoValue && named != all_.buffers.end() &&
          all_.nodes[all_.holder(source)].kind == ValueNode::kInput) {
        say(fmt::format("{} copied {} from {}[{}].", call_phrase(*copy), target, named->name,
                        (source - named->address) / named->element_bytes));
        horizon_ = horizon;
        tell_gap();
        return true;
      }
      if (named != all_.buffers.end()) {
        buffer_ = {named->name, named->address, named->bytes, buffer_.element_bytes};
      } else if (region != nullptr) {
        buffer_ = {distinct_name(*region, memory_), region->address, region->size, buffer_.element_bytes};
      } else {
        buffer_ = {copy->function == nullptr ? buffer_.name : "a host array", source - address() + buffer_.address,
                   buffer_.bytes, buffer_.element_bytes};
      }
      // Rows with a pitch put an element at any byte.
      buffer_.address += (source - request_.value_offset - buffer_.address) % buffer_.element_bytes;
      cell_ = (source - buffer_.address) / buffer_.element_bytes;
      if (copy->function != nullptr)
        say(fmt::format("{} copied {} from {}.", call_phrase(*copy), target, name_of(cell_)));
    }
    return false;
  }

  /// Of the copies into the buffer that miss the element, the nearest is kept.
  void note_short_copy(const HostCopy& copy) {
    const uint64_t first = copy.to - buffer_.address;
    const uint64_t distance =
        copy.to > address() ? copy.to - address() : address() - std::min(address(), copy.to + copy.bytes);
    if (copy.function == nullptr || first >= buffer_.bytes || copy.bytes == 0 ||
        (!short_copy_.empty() && distance >= short_copy_distance_))
      return;
    short_copy_distance_ = distance;
    short_copy_ = fmt::format(
        "No copy or kernel wrote {}{}. The nearest copy, {}, wrote {} bytes, starting at {}. An element has {} bytes.",
        distance == 0 && !request_.is_unwritten ? "all of " : "", name_of(cell_), call_phrase(copy), copy.bytes,
        name_of(first / buffer_.element_bytes), buffer_.element_bytes);
  }

  /// The first value that the result took from a table that the host made.
  void tell_host_table() {
    const std::vector<uint8_t> paths = paths_into(all_, story_.store);
    for (NodeId id = kConstant + 1; id < story_.store; ++id) {
      const ValueNode& node = all_.nodes[id];
      if (paths[id] == 0 || node.kind != ValueNode::kLoad || node.first > kConstant ||
          node.touch == ValueNode::kNoTouch || !request_.block.empty())
        continue;
      const Store load = store_at(id);
      const auto copy = std::find_if(all_.copies.rbegin(), all_.copies.rend(), [&](const HostCopy& each) {
        return each.time <= id && load.address() - each.to < each.bytes;
      });
      if (copy == all_.copies.rend() || copy->from == 0 || copy->function == nullptr ||
          copy->called_at.line() == kNoLine)
        continue;
      say(fmt::format("{} = {} came from your host code, through {}.", cell_text(*load.touch, load.lane),
                      touched_value(*load.touch, load.lane, memory_), call_phrase(*copy)));
      return;
    }
  }

  /// A later launch that wrote other elements of the buffer may have been meant to write this one too.
  void tell_later_launch() {
    std::vector<Store> later = stores_into_buffer();
    std::erase_if(later, [&](const Store& store) { return store.who.launch <= store_at(story_.store).who.launch; });
    if (later.empty() || !request_.block.empty()) return;
    const Store& neighbour = nearest_of(later);
    if (cell_of(neighbour) == cell_) return;
    tell_launch(neighbour.who.launch);
    say(fmt::format("That launch came later, and wrote {}, but not {}.", name_of(cell_of(neighbour)), name_of(cell_)));
    if (const auto [who, values] = thread_for_cell(neighbour); who != TracedThread()) {
      say(fmt::format("{} had {}, and ran these lines:", capitalised(thread_text(all_, who)), values));
      tell_lines(who, all_.steps.size(), {}, 4);
    }
  }

  const Store& nearest_of(const std::vector<Store>& stores) const {
    return *std::ranges::min_element(stores, {}, [&](const Store& store) {
      return std::pair(cell_of(store) > cell_ ? cell_of(store) - cell_ : cell_ - cell_of(store), -int64_t{store.id});
    });
  }

  /// An earlier result that was made from a needed input and never read, beside one of the same thread that was.
  void tell_unread_store() {
    const std::vector<uint8_t> paths = paths_into(all_, story_.store);
    const std::vector<bool> carries = made_from(all_, request_.needed);
    std::vector<bool> is_read(all_.nodes.size());
    std::vector<Store> used;
    for (NodeId id = 0; id < story_.store; ++id) {
      if (paths[id] != 0 && all_.nodes[id].kind == ValueNode::kStore) used.push_back(store_at(id));
    }
    for (const ValueNode& node : all_.nodes) is_read[node.first] = is_read[node.second] = true;
    for (NodeId id = 0; id < story_.store; ++id) {
      if (!carries[id] || is_read[id] || all_.nodes[id].kind != ValueNode::kStore) continue;
      const Store store = store_at(id);
      const Region& region = *store.touch->region;
      const auto is_beside = [&](const Store& other) {
        return other.touch->region == &region && other.who == store.who;
      };
      if (!region.is_global() || std::ranges::none_of(used, is_beside) || region.contains(address(), 1) ||
          all_.holder(store.address()) != id)
        continue;
      say(fmt::format("Launch {} also wrote {} = {}, at {}, and no thread read that.", store.who.launch + 1,
                      cell_text(*store.touch, store.lane), touched_value(*store.touch, store.lane, memory_),
                      line_phrase(store.line, store.line)));
      return;
    }
  }

  /// The emulator does not see what host code writes.
  void tell_host_change(uint64_t start) {
    const Store store = store_at(story_.store);
    const size_t within = address() - store.address();
    if (memory_.nearest(start) != nullptr || store.touch->flow == Flow::kUpdates || within >= store.touch->bytes)
      return;
    const size_t bytes = std::min(store.touch->bytes - within, buffer_.element_bytes - request_.value_offset);
    if (std::memcmp(reinterpret_cast<const void*>(start),
                    &store.touch->values[size_t{store.lane} * store.touch->bytes + within], bytes) != 0)
      say("Host code changed the value after that.");
  }

  void tell_launch(uint32_t launch) {
    if (!launches_told_.insert(launch).second) return;
    const LineId line = all_.launches[launch].launched_at.line();
    const std::string number =
        all_.launches.size() > 1 ? fmt::format("Launch {} of {}", launch + 1, all_.launches.size()) : "The launch";
    say(fmt::format("{}{}: {}", number, line == kNoLine ? "" : ", at " + line_phrase(line, line),
                    all_.launches[launch].shape.call));
  }

  void tell_lines(const TracedThread& who, size_t last, const std::map<uint32_t, Relevance>& relevant,
                  size_t most = kLinesOfOne) {
    for (StoryLine& line :
         thread_lines(all_, who, last, relevant,
                      std::min(most, std::max<size_t>(kMostLines, lines_told_ + 3) - lines_told_), memory_)) {
      ++lines_told_;
      places_told_.insert(line.place);
      story_.lines.push_back(std::move(line));
    }
    if (story_.thread == TracedThread()) story_.thread = who;
  }

  /// Then goes on to the thread that wrote what this one read, as long as that brings in other lines.
  void tell_store(const Store& store, bool with_sources) {
    const std::vector<bool> slice = slice_of(all_, {store.id});
    std::vector<NodeId> decisions;
    std::ranges::copy_if(all_.decisions, std::back_inserter(decisions), [&](NodeId id) {
      return id < store.id && all_.nodes[id].kind != ValueNode::kInput &&
             all_.steps[all_.nodes[id].step].thread(all_.nodes[id].lane) == store.who;
    });
    const std::vector<bool> steering = slice_of(all_, decisions);
    const std::vector<uint8_t> paths = paths_into(all_, store.id);
    std::map<uint32_t, Relevance> relevant;
    std::set<uint32_t> launches;
    size_t updates = 0;
    for (NodeId id = kConstant + 1; id <= store.id; ++id) {
      const ValueNode& node = all_.nodes[id];
      if ((!slice[id] && !steering[id]) || node.kind == ValueNode::kInput) continue;
      if (all_.steps[node.step].thread(node.lane) == store.who)
        relevant[node.step] = std::max(relevant[node.step], paths[id] != 0 ? Relevance::kValue
                                                            : slice[id]    ? Relevance::kAddress
                                                                           : Relevance::kDecision);
      if (node.kind != ValueNode::kStore || paths[id] == 0) continue;
      launches.insert(all_.steps[node.step].launch);
      updates += store_at(id).address() == store.address() && store_at(id).touch->flow == Flow::kUpdates ? 1 : 0;
    }
    tell_launch(store.who.launch);
    const std::string cell = cell_text(*store.touch, store.lane);
    say(updates > 1 && store.touch->flow == Flow::kUpdates
            ? fmt::format("{} atomics updated {}. The last was that of {}:", updates, cell,
                          thread_text(all_, store.who))
            : fmt::format("{} wrote {}:", capitalised(thread_text(all_, store.who)), cell));
    std::set<LineId> own_lines;
    for (const auto& [step, relevance] : relevant) own_lines.insert(all_.steps[step].line);
    NodeId source = with_sources ? store.id - 1 : kConstant;
    const auto brings_in_lines = [&](const Store& other) {
      return other.who != store.who && other.line != kNoLine && !own_lines.contains(other.line) &&
             !places_told_.contains(place_of(other.line));
    };
    const auto is_source = [&](NodeId id) { return paths[id] != 0 && all_.nodes[id].kind == ValueNode::kStore; };
    const bool is_one_kernel = std::ranges::all_of(launches, [&](uint32_t launch) {
      return all_.launches[launch].kernel == all_.launches[store.who.launch].kernel;
    });
    // Within an earlier launch of the same kernel, other lines say little that its arguments do not.
    while (source > kConstant &&
           !(is_source(source) &&
             (brings_in_lines(store_at(source)) || (is_one_kernel && store_at(source).who.launch != store.who.launch))))
      --source;
    const bool goes_on = source > kConstant && brings_in_lines(store_at(source));
    tell_lines(store.who, all_.nodes[store.id].step, relevant, goes_on ? kLinesOfFirst : kLinesOfOne);
    if (goes_on && lines_told_ + 3 <= kMostLines) tell_store(store_at(source), true);
    constexpr size_t kMostLaunches = 4;
    for (auto launch = launches.rbegin();
         with_sources && launch != launches.rend() && launches_told_.size() < kMostLaunches; ++launch)
      tell_launch(*launch);
  }

  std::vector<Store> stores_into_buffer() const {
    std::vector<Store> stores;
    for (NodeId id = 0; id < std::min<size_t>(horizon_, all_.nodes.size()); ++id) {
      if (all_.nodes[id].kind == ValueNode::kStore && store_at(id).address() - buffer_.address < buffer_.bytes)
        stores.push_back(store_at(id));
    }
    return stores;
  }

  uint64_t cell_of(const Store& store) const { return (store.address() - buffer_.address) / buffer_.element_bytes; }

  /// Calls `visit` with each whole number that a thread of the launch has computed.
  template <class Visit>
  void for_each_index(uint32_t launch, const Visit& visit) const {
    for (const LineStep& step : all_.steps) {
      for (const Snapshot& snapshot : step.variables) {
        const Variable& variable = *snapshot.variable;
        if (step.launch != launch || !variable.type->is_integer() || variable.is_parameter ||
            variable.name.find("Dim.") != std::string::npos)
          continue;
        for_each_lane(snapshot.known, [&](unsigned lane) {
          visit(step.thread(lane), variable, integer_of(*variable.type, snapshot.of(lane)));
        });
      }
    }
  }

  /// The variables that held the index, the row or the column of the neighbour's element are taken to do so in all
  /// threads. Returns the thread in which they name our element, with their values there.
  std::pair<TracedThread, std::string> thread_for_cell(const Store& neighbour) const {
    const auto coordinates = [&](uint64_t cell) {
      const uint64_t columns = std::max<uint64_t>(request_.columns, 1);
      return std::array{static_cast<int64_t>(cell), static_cast<int64_t>(cell / columns),
                        static_cast<int64_t>(cell % columns)};
    };
    const bool is_list = request_.columns * buffer_.element_bytes >= buffer_.bytes;
    std::array<std::set<const Variable*>, 3> roles;
    for_each_index(neighbour.who.launch, [&](const TracedThread& who, const Variable& variable, int64_t value) {
      for (size_t role = 0; who == neighbour.who && role < (is_list ? 1 : roles.size()); ++role) {
        if (value == coordinates(cell_of(neighbour))[role]) roles[role].insert(&variable);
      }
    });
    for (auto& variables : roles) {
      const auto is_built_in = [](const Variable* variable) { return variable->declared == kNoLine; };
      if (!std::ranges::all_of(variables, is_built_in) ||
          all_.launches[neighbour.who.launch].shape.grid != Extent{1, 1, 1})
        std::erase_if(variables, is_built_in);
    }
    // In the first row, a column looks like an index.
    if (!roles[1].empty() && roles[1] != roles[2])
      std::erase_if(roles[0], [&](const Variable* variable) { return roles[2].contains(variable); });
    std::map<std::pair<uint64_t, uint32_t>, std::array<std::string, 3>> matches;
    for_each_index(neighbour.who.launch, [&](const TracedThread& who, const Variable& variable, int64_t value) {
      for (size_t role = 0; role < roles.size(); ++role) {
        if (value == coordinates(cell_)[role] && roles[role].contains(&variable))
          matches[{who.block, who.thread}][role] = fmt::format("{} = {}", variable.name, value);
      }
    });
    for (const bool by_index : {true, false}) {
      for (const auto& [who, texts] : matches) {
        if (by_index ? texts[0].empty() : texts[1].empty() || texts[2].empty() || texts[1] == texts[2]) continue;
        return {{neighbour.who.launch, who.first, who.second}, by_index ? texts[0] : texts[1] + " and " + texts[2]};
      }
    }
    return {};
  }

  void tell_gap() {
    const bool is_whole = request_.block.empty();
    const std::vector<Store> stores = stores_into_buffer();
    if (stores.empty()) {
      if (is_whole)
        say(fmt::format("No kernel wrote to {}{}.", buffer_.name,
                        request_.is_unwritten || !story_.lines.empty() ? "" : ", so its value came from host code"));
      if (all_.steps.empty() || (!request_.is_unwritten && all_.copies.empty())) return;
      const TracedThread first{all_.steps.back().launch, is_whole ? 0 : all_.steps.back().block};
      tell_launch(first.launch);
      say(capitalised(thread_text(all_, first)) + " ran these lines:");
      tell_lines(first, all_.steps.size(), {});
      return;
    }
    const Store& neighbour = nearest_of(stores);
    if (cell_of(neighbour) == cell_) {
      say(fmt::format("No thread wrote byte {} of {}, only other parts of it.", request_.value_offset, name_of(cell_)));
      tell_store(neighbour, false);
      return;
    }
    const auto [who, values] = thread_for_cell(neighbour);
    // A thread index that writes in no block of a row may have another job, such as loading a halo.
    const bool is_writer =
        all_.launches[neighbour.who.launch].shape.grid[0] == 1 ||
        std::ranges::any_of(stores, [thread = who.thread](const Store& store) { return store.who.thread == thread; });
    if (who != TracedThread() && is_writer) {
      tell_launch(who.launch);
      say(fmt::format("No thread wrote {}. {} had {}, and ran these lines:", name_of(cell_),
                      capitalised(thread_text(all_, who)), values));
      tell_lines(who, all_.steps.size(), {});
      if (!places_told_.contains(place_of(neighbour.line)))
        say(fmt::format("It never came to {}, where other threads write to {}.",
                        line_phrase(neighbour.line, neighbour.line), buffer_.name));
    } else {
      say(fmt::format("No thread wrote {}. The nearest element that was written is {}.", name_of(cell_),
                      name_of(cell_of(neighbour))));
      // Where a later block starts after the gap, it is the one that has jumped too far.
      const Store* after = nullptr;
      for (const Store& store : stores) {
        if (cell_of(store) > cell_ && (after == nullptr || cell_of(store) < cell_of(*after))) after = &store;
      }
      tell_store(after != nullptr && after->who.block > neighbour.who.block ? *after : neighbour, false);
      const TracedThread next{neighbour.who.launch, neighbour.who.block + 1};
      const auto is_in_next = [&](const Store& store) {
        return store.who.launch == next.launch && store.who.block == next.block;
      };
      if (std::ranges::none_of(stores, is_in_next) &&
          std::ranges::any_of(all_.steps, [&](const LineStep& step) { return step.has(next); })) {
        say(fmt::format("The next block wrote nothing. {} ran these lines:", capitalised(thread_text(all_, next))));
        tell_lines(next, all_.steps.size(), {}, 4);
      }
    }
    tell_double_writes(stores);
  }

  void tell_double_writes(const std::vector<Store>& stores) {
    std::map<std::pair<uint32_t, uint64_t>, const Store*> earlier;
    for (const Store& store : stores) {
      const Store& first = *earlier.try_emplace({store.who.launch, store.address()}, &store).first->second;
      if (first.who == store.who || store.touch->flow == Flow::kUpdates) continue;
      say(fmt::format("Both {} and {} wrote {}.", thread_text(all_, first.who), thread_text(all_, store.who),
                      name_of(cell_of(store))));
      return;
    }
  }

  Recording& all_;
  const TraceRequest& request_;
  AddressSpace& memory_;
  RecordedBuffer buffer_;  ///< With `cell_`, the element that the story has come to.
  uint64_t cell_;
  Story story_;
  std::set<uint32_t> launches_told_;
  std::set<Place> places_told_;
  size_t lines_told_ = 0;
  NodeId horizon_ = UINT32_MAX;  ///< Later stores came after the buffer was copied.
  std::string short_copy_;
  uint64_t short_copy_distance_ = 0;
};

}  // namespace

Story story_of_fault(Recording& recording, const TraceRequest& request, AddressSpace& memory) {
  return Teller(recording, {}, request, memory).tell_fault();
}

Story story_of(Recording& recording, const RecordedBuffer& buffer, const TraceRequest& request, AddressSpace& memory) {
  return Teller(recording, buffer, request, memory).tell();
}

}  // namespace emu
