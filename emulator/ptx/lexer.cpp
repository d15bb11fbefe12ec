#include "emulator/ptx/lexer.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "emulator/ptx/syntax.h"

namespace emu::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

}  // namespace

Lexer::Lexer(std::string_view text) : rest_(text) { advance(); }

bool Lexer::at_number() const { return !at_end() && is_digit(token_[0]); }
bool Lexer::at_name() const { return !at_end() && starts_name(token_[0]); }

std::string_view Lexer::next() {
  if (at_end()) fail("more text");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(token);
}

std::string_view Lexer::name() {
  if (!at_name()) fail("a name");
  return next();
}

uint64_t Lexer::integer() {
  std::string_view digits = token_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char marker = static_cast<char>(digits[1] | ' ');
    base = marker == 'x' ? 16 : (marker == 'b' ? 2 : 8);
    digits.remove_prefix(base == 8 ? 1 : 2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) fail("an integer");
  advance();
  return value;
}

std::string_view Lexer::braced_text() {
  if (token_ != "{") fail("{");
  const char* start = rest_.data();
  for (int depth = 1; depth > 0;) {
    const auto* mark = std::ranges::find_if(rest_, [](char c) { return c == '{' || c == '}' || c == '/' || c == '"'; });
    rest_.remove_prefix(mark - rest_.begin());
    advance();
    if (at_end()) fail("}");
    depth += static_cast<int>(token_ == "{") - static_cast<int>(token_ == "}");
  }
  const std::string_view inside(start, token_.data() - start);
  advance();
  return inside;
}

void Lexer::fail(std::string_view expected) const {
  constexpr size_t kShown = 40;
  const std::string found = at_end() ? "the end" : "'" + std::string(token_.substr(0, kShown)) + "'";
  throw SyntaxError("expected " + std::string(expected) + " and found " + found);
}

void Lexer::skip_blanks() {
  const auto skip_past = [&](std::string_view end) {
    const size_t at = rest_.find(end, 2);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
  };
  while (!rest_.empty()) {
    if (rest_.starts_with("//")) {
      skip_past("\n");
    } else if (rest_.starts_with("/*")) {
      skip_past("*/");
    } else if (static_cast<unsigned char>(rest_[0]) <= ' ') {
      rest_.remove_prefix(1);
    } else {
      return;
    }
  }
}

size_t Lexer::token_length() const {
  const char first = rest_[0];
  size_t length = 1;
  if (first == '"') {
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    if (length >= rest_.size()) throw SyntaxError("a string has no end");
    return length + 1;
  }
  if (!starts_name(first) && !is_digit(first) && first != '.') return 1;
  // An opcode keeps its dotted modifiers; directives, which inline assembly may run together, are split.
  for (; length < rest_.size(); ++length) {
    const char c = rest_[length];
    const bool signed_exponent = (c == '-' || c == '+') && is_digit(first) && (rest_[length - 1] | ' ') == 'e' &&
                                 rest_.substr(0, length).find_first_not_of("0123456789.") == length - 1;
    if (c == ':' && rest_.substr(length).starts_with("::")) {
      ++length;
    } else if (c == '%' || !(starts_name(c) || is_digit(c) || (c == '.' && first != '.') || signed_exponent)) {
      break;  // Inline assembly may leave out the space before a register's %.
    }
  }
  return length;
}

void Lexer::advance() {
  skip_blanks();
  token_ = rest_.substr(0, rest_.empty() ? 0 : token_length());
  rest_.remove_prefix(token_.size());
}

}  // namespace emu::ptx
