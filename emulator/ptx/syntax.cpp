#include "emulator/ptx/syntax.h"

namespace emu::ptx {

std::optional<Type> type_named(std::string_view name) {
  if (name == "pred") return Type{Type::kPredicate, 32};
  if (name == "f16x2") return Type{Type::kHalfPair, 32};
  // In the order of Type::Kind.
  const size_t kind = name.empty() ? std::string_view::npos : std::string_view("busf").find(name[0]);
  if (kind == std::string_view::npos || name == "f8") return std::nullopt;
  for (const unsigned bits : {8U, 16U, 32U, 64U}) {
    if (name.substr(1) == std::to_string(bits)) return Type{static_cast<Type::Kind>(kind), bits};
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "reg") return Space::kRegister;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::kParameter;
  if (name == "global") return Space::kGlobal;
  if (name == "const") return Space::kConstant;
  if (name == "shared" || name == "shared::cta") return Space::kShared;
  if (name == "local") return Space::kLocal;
  return std::nullopt;
}

}  // namespace emu::ptx
