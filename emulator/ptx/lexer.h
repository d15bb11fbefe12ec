#pragma once

#include <cstdint>
#include <string_view>

namespace emu::ptx {

/// Splits PTX into words, numbers, strings and single marks, looking one token ahead. Throws SyntaxError.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  /// Empty at the end of the text.
  std::string_view peek() const { return token_; }
  bool at_end() const { return token_.empty(); }
  bool at_number() const;
  bool at_name() const;
  bool at_directive() const { return token_.starts_with('.'); }

  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view name();
  uint64_t integer();

  /// At an opening brace: skips past its partner and returns what lies between the two.
  std::string_view braced_text();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void skip_blanks();
  size_t token_length() const;
  void advance();

  std::string_view rest_;
  std::string_view token_;
};

}  // namespace emu::ptx
