#include "emulator/trace/copies.h"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/checks/variables.h"

namespace emu {
namespace {

uint64_t distance_to(const HostCopy& copy, uint64_t address) {
  return copy.to > address ? copy.to - address : address - std::min(address, copy.to + copy.bytes);
}

std::string near_miss_text(const Teller& teller, const HostCopy& copy) {
  const RecordedBuffer& buffer = teller.buffer;
  return fmt::format(
      "No copy or kernel wrote {}{}. The nearest copy, {}, wrote {} bytes, starting at {}. An element has {} bytes.",
      distance_to(copy, teller.address()) == 0 && !teller.request.is_unwritten ? "all of " : "",
      teller.name_of(teller.cell), call_phrase(copy), copy.bytes,
      teller.name_of((copy.to - buffer.address) / buffer.element_bytes), buffer.element_bytes);
}

void move_to_source(Teller& teller, const HostCopy& copy, uint64_t source, const RecordedBuffer* named) {
  RecordedBuffer& buffer = teller.buffer;
  if (named != nullptr) {
    buffer = {named->name, named->address, named->bytes, buffer.element_bytes};
  } else if (const Region* region = teller.memory.nearest(source)) {
    buffer = {distinct_name(*region, teller.memory), region->address, region->size, buffer.element_bytes};
  } else {
    buffer = {copy.function == nullptr ? buffer.name : "a host array", source - teller.address() + buffer.address,
              buffer.bytes, buffer.element_bytes};
  }
  // Rows with a pitch put an element at any byte.
  buffer.address += (source - teller.request.value_offset - buffer.address) % buffer.element_bytes;
  teller.cell = (source - buffer.address) / buffer.element_bytes;
  teller.horizon = copy.time;
}

}  // namespace

CopiesFollowed follow_copies(Teller& teller) {
  Recording& all = teller.all;
  NodeId& store = teller.story.store;
  CopiesFollowed followed;
  uint64_t nearest_miss = UINT64_MAX;
  for (auto copy = all.copies.rbegin(); copy != all.copies.rend() && copy->time > store; ++copy) {
    const bool is_users = copy->function != nullptr;
    const uint64_t within = teller.address() - copy->to;
    if (within >= copy->bytes || within + teller.buffer.element_bytes - teller.request.value_offset > copy->bytes) {
      if (within < copy->bytes) store = kNoValue;
      if (is_users && copy->bytes != 0 && copy->to - teller.buffer.address < teller.buffer.bytes &&
          distance_to(*copy, teller.address()) < nearest_miss) {
        nearest_miss = distance_to(*copy, teller.address());
        followed.near_miss = near_miss_text(teller, *copy);
      }
      continue;
    }
    if (is_users) std::tie(followed.near_miss, nearest_miss) = std::pair("", UINT64_MAX);

    const uint64_t source = copy->from + within;
    const auto found = std::ranges::find_if(
        all.buffers, [&](const RecordedBuffer& each) { return source - each.address < each.bytes; });
    const RecordedBuffer* named = found != all.buffers.end() ? &*found : nullptr;
    const std::string target = teller.name_of(teller.cell);
    const bool has_no_kernel = is_users && store == kNoValue;
    if (copy->from == 0 || (has_no_kernel && named == nullptr && teller.memory.nearest(source) == nullptr)) {
      teller.say(fmt::format("{} was the last to write {}{}.", call_phrase(*copy), target,
                             copy->from == 0 ? "" : ", from the host's memory"));
      return {copy->time != all.nodes.size() && !teller.request.must_stay};
    }
    if (has_no_kernel && named != nullptr && all.nodes[all.holder(source)].kind == ValueNode::kInput) {
      teller.say(fmt::format("{} copied {} from {}[{}].", call_phrase(*copy), target, named->name,
                             (source - named->address) / named->element_bytes));
      return {};
    }
    move_to_source(teller, *copy, source, named);
    if (is_users)
      teller.say(fmt::format("{} copied {} from {}.", call_phrase(*copy), target, teller.name_of(teller.cell)));
  }
  return followed;
}

}  // namespace emu
