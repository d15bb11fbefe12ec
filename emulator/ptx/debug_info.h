// What the DWARF sections of a -G module say about the user's variables: their names, types and homes.
#pragma once

#include "emulator/ptx/syntax.h"

namespace emu::ptx {

/// Typedefs, const and volatile are already taken off.
struct DebugType {
  enum Kind : uint8_t { kOther, kSigned, kUnsigned, kFloat, kBool, kPointer, kReference, kStruct, kArray };
  struct Member {
    std::string name;
    size_t offset = 0;
    const DebugType* type = nullptr;
  };

  Kind kind = kOther;
  size_t bytes = 0;
  const DebugType* element = nullptr;  ///< Of an array, a pointer or a reference. Null for void.
  std::vector<size_t> lengths;         ///< Of an array's dimensions. 0 where one is not known.
  std::vector<Member> members;
  bool has_one_subscript = false;  ///< Whether an element is written a[1, 2], as in Python.

  bool is_integer() const { return kind == kSigned || kind == kUnsigned; }
};

/// The code between two labels.
struct LabelRange {
  std::string_view from;
  std::string_view to;
};

struct DebugHome {
  LabelRange range;
  std::string symbol;  ///< A register, a parameter, or a variable that the value lies in.
  uint64_t offset = 0;
};

struct DebugVariable {
  std::string name;
  const DebugType* type = nullptr;
  uint64_t file = 0;
  uint64_t line = 0;
  bool is_parameter = false;
  LabelRange scope;
  std::vector<DebugHome> homes;
};

struct DebugInfo {
  /// By the label at which the function begins. A variable comes after those that it hides.
  std::map<std::string_view, std::vector<DebugVariable>> functions;
  std::map<std::string, const DebugType*, std::less<>> symbols;
  std::map<size_t, DebugType> types;  ///< Owns them.
};

/// Never throws. It leaves out what it cannot read, since no verdict depends on it.
DebugInfo read_debug_info(const Module& module);

}  // namespace emu::ptx
