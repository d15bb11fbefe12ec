// Every function of the toolkit's runtime exists, so that a program which only mentions one still links. These weak
// definitions serve where no other file has a real one. No CUDA header is included, since their types do not match.
#include <cstdint>
#include <string>

namespace emu {
[[noreturn]] void stop_unsupported(const std::string& feature, uint32_t line);
}

#define EMULATOR_FUNCTION(name) \
  extern "C" [[gnu::weak]] void name() { missing(#name); }

namespace {
[[noreturn, gnu::noinline]] void missing(const char* name) { emu::stop_unsupported(name, 0); }
}  // namespace

#include "function_names.inc"
