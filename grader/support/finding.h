// What the stages tell each other about an answer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// In order of precedence: where cases disagree, the earliest of their verdicts is the answer's.
enum class Verdict : uint8_t {
  kTodo,
  kCompileError,
  kFault,
  kCrash,
  kTimeout,
  kRule,
  kWrong,
  kUnsupported,
  kError,
  kPass
};

constexpr std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::kTodo: return "todo";
    case Verdict::kCompileError: return "compile-error";
    case Verdict::kFault: return "fault";
    case Verdict::kCrash: return "crash";
    case Verdict::kTimeout: return "timeout";
    case Verdict::kRule: return "rule";
    case Verdict::kWrong: return "wrong";
    case Verdict::kUnsupported: return "unsupported";
    case Verdict::kError: return "error";
    case Verdict::kPass: return "pass";
  }
  return "error";
}

/// Our own limits and failures leave an answer without a mark, which is not the same as a zero.
constexpr bool is_marked(Verdict verdict) { return verdict != Verdict::kUnsupported && verdict != Verdict::kError; }

/// A line of the user's source. It carries its own text, so that a result can be shown without the file.
struct Location {
  std::string file;  ///< Empty where no line is known.
  int line = 0;
  std::string text;

  bool operator==(const Location&) const = default;
};

enum class Severity : uint8_t { kError, kWarning };

struct Finding {
  std::string kind;
  std::string message;  ///< What happened, in whole sentences.
  std::string advice;   ///< What to try; may be empty.
  Severity severity = Severity::kError;
  Location location;
  Location other;  ///< A second line that the message speaks of.
};

/// Why a stage stopped an answer. The likeliest cause comes first.
struct Failure {
  Verdict verdict = Verdict::kError;
  std::vector<Finding> findings;
};

}  // namespace lab
