#include "grader/teaching/submissions/definitions.h"

#include <algorithm>
#include <cctype>

#include "grader/support/text.h"

namespace lab {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t past(std::string_view text, std::string_view mark, size_t from) {
  const size_t at = text.find(mark, from);
  return at == std::string_view::npos ? text.size() : at + mark.size();
}

/// Where `end` or the line's end next stands with no backslash before it.
size_t unescaped(std::string_view text, char end, size_t i) {
  while (i < text.size() && text[i] != end && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return std::min(i, text.size());
}

/// The length of the comment, literal, word or single character that `text` starts with.
size_t token_length(std::string_view text) {
  constexpr size_t kLongestDelimiter = 16;
  if (text.starts_with("//")) return unescaped(text, '\n', 2);
  if (text.starts_with("/*")) return past(text, "*/", 2);
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("R\"")) {
    const size_t open = text.substr(0, kLongestDelimiter + 3).find('(');
    if (open != std::string_view::npos) return past(text, std::string(")").append(text, 2, open - 2) + '"', open);
  }
  if (text[0] == '"' || text[0] == '\'') {
    const size_t end = unescaped(text, text[0], 1);
    return end < text.size() && text[end] == text[0] ? end + 1 : end;
  }
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  size_t length = 0;
  while (length < text.size() && (is_word_character(text[length]) || (is_number && text[length] == '\''))) ++length;
  return std::max<size_t>(length, 1);
}

/// Hands out the tokens that the compiler would see, as far as that can be told without expanding macros.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      const std::string_view token = next_on_line();
      if (token == "#") {
        skip_directive();
      } else if (!token.empty() && dead_depth_ == 0) {
        return token;
      }
    }
    return "";
  }

 private:
  /// Empty at the end of a line.
  std::string_view next_on_line() {
    while (!rest_.empty()) {
      const std::string_view token = rest_.substr(0, token_length(rest_));
      rest_.remove_prefix(token.size());
      if (token == "\n") break;
      const bool is_blank = token[0] == '\\' || std::isspace(static_cast<unsigned char>(token[0])) != 0;
      if (!is_blank && !token.starts_with("//") && !token.starts_with("/*")) return token;
    }
    return "";
  }

  void skip_directive() {
    const std::string_view name = next_on_line();
    std::string condition;
    for (std::string_view token = name; !token.empty();) condition += token = next_on_line();
    if (name.starts_with("if") && (dead_depth_ > 0 || (name == "if" && (condition == "0" || condition == "false")))) {
      ++dead_depth_;
    } else if ((name == "endif" && dead_depth_ > 0) || (name.starts_with("el") && dead_depth_ == 1)) {
      --dead_depth_;
    }
  }

  std::string_view rest_;
  size_t dead_depth_ = 0;  ///< How many conditions deep we are in an `#if 0`.
};

bool may_end_type(std::string_view token) {
  return token == "*" ||
         (!token.empty() && is_word_character(token[0]) && token != "return" && token != "else" && token != "do");
}

}  // namespace

std::set<std::string> defined_functions(std::string_view text) {
  std::set<std::string> names;
  Tokens tokens(text);
  std::string_view before_last;
  std::string_view last;
  std::string_view function;  // Its parameters are being read, or have just been.
  size_t depth = 0;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    const bool is_attribute = last.starts_with("__") || last == "noexcept";
    if (token == "(" && may_end_type(before_last) && may_end_type(last) && !is_attribute && depth == 0) {
      function = last;
      depth = 1;
    } else if (token == "{" || token == ";" || token == "}") {
      // A bracket that was left open is the compiler's to report.
      if (token == "{" && !function.empty() && last != "=") names.emplace(function);
      function = "";
      depth = 0;
    } else if (depth > 0) {
      depth += token == "(" ? 1 : 0;
      depth -= token == ")" ? 1 : 0;
    } else if (!contains(" noexcept try - > void ( ) true false ", std::string(" ").append(token) + ' ')) {
      function = "";
    }
    before_last = last;
    last = token;
  }
  return names;
}

}  // namespace lab
