// A template or an f-string changes some words, and a program may join several strings. So lines are compared by their
// words: the stretch that agrees best with a stretch of a file is placed first, and then what is above and below it.
#include "emulator/driver/source_strings.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace emu::driver {
namespace {

struct Line {
  std::string text;                ///< Without spaces, and without a last semicolon, which a library may have added.
  std::vector<std::string> words;  ///< Sorted.
  int blanks = 0;                  ///< The places that a template fills in: {n}, ${n}, %(n)s or %d.
};

std::vector<Line> lines_of(std::istream&& in) {
  std::vector<Line> lines;
  for (std::string text; std::getline(in, text);) {
    Line& line = lines.emplace_back();
    std::ranges::copy_if(text, std::back_inserter(line.text), [](unsigned char c) { return std::isspace(c) == 0; });
    for (size_t at = 0; at + 1 < text.size(); ++at) {
      const bool is_name_next = std::isalpha(static_cast<unsigned char>(text[at + 1])) != 0;
      line.blanks +=
          (text[at] == '{' && is_name_next) || (text[at] == '%' && (is_name_next || text[at + 1] == '(')) ? 1 : 0;
    }
    if (line.text.ends_with(';')) line.text.pop_back();
    std::ranges::replace_if(
        text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    std::istringstream words(text);
    for (std::string word; words >> word;) line.words.push_back(word);
    std::ranges::sort(line.words);
  }
  return lines;
}

/// Twice the number of its words for a line that is there as it stands or with its blanks filled in, and below 0 for
/// one that has little in common.
int agreement(const Line& line, const Line& original) {
  const auto words = static_cast<int>(line.words.size());
  const auto found = static_cast<int>(std::ranges::count_if(
      line.words, [&](const std::string& word) { return std::ranges::binary_search(original.words, word); }));
  const bool is_filled_in = original.blanks > 0 && found + original.blanks >= words && 2 * found >= words;
  return is_filled_in || (found == words && original.text.find(line.text) != std::string::npos) ? 2 * words
                                                                                                : 2 * found - words - 1;
}

struct File {
  std::string path;
  std::vector<Line> lines;
};

/// Lines of the source, from `first` to before `end`, and the line of `file` that the first is.
struct Stretch {
  size_t first = 0;
  size_t end = 0;
  const File* file = nullptr;
  size_t line = 0;
  int score = 0;
};

Stretch best_stretch(const std::vector<Line>& source, size_t first, size_t end, const File& file) {
  constexpr int kLeastScore = 14;  // Less may be chance, unless the line is a whole string.
  Stretch best;
  std::vector<Stretch> ending(file.lines.size() + 1);  // The best that end just before each line of the file.
  for (size_t i = first; i < end; ++i) {
    for (size_t j = file.lines.size(); j-- > 0;) {
      Stretch stretch = ending[j].score > 0 ? ending[j] : Stretch{i, i, &file, j};
      stretch.end = i + 1;
      stretch.score += source[i].words.empty() ? 0 : agreement(source[i], file.lines[j]);
      ending[j + 1] = stretch;
      const auto is_quoted = [&] {
        return std::ranges::any_of(std::string_view("\"'"), [&](char quote) {
          return file.lines[j].text.find(quote + source[i].text) != std::string::npos;
        });
      };
      if (stretch.score > best.score && (stretch.score >= kLeastScore || is_quoted())) best = stretch;
    }
  }
  // A closing brace has no words, but has instructions.
  while (best.file != nullptr && best.end < end && source[best.end].words.empty() &&
         best.line + best.end - best.first < file.lines.size())
    ++best.end;
  return best;
}

std::string directive(size_t line, const std::string& path) {
  std::string escaped;
  for (const char c : path) escaped += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return "#line " + std::to_string(line + 1) + " \"" + escaped + "\"\n";
}

/// Fills in the directive that goes before each line, where one does.
void place(const std::vector<Line>& source, size_t first, size_t end, const std::vector<File>& files,
           std::vector<std::string>& directives) {
  if (first == end) return;
  Stretch best;
  for (const File& file : files)
    best = std::ranges::max(best, best_stretch(source, first, end, file), {}, &Stretch::score);
  if (best.file == nullptr) {
    directives[first] = directive(first, "<generated>");
    return;
  }
  directives[best.first] = directive(best.line, best.file->path);
  place(source, first, best.first, files, directives);
  place(source, best.end, end, files, directives);
}

}  // namespace
}  // namespace emu::driver

const char* cudaEmulatorPlaceSource(const char* source, const char* files) {
  using namespace emu::driver;
  std::vector<File> originals;
  std::istringstream paths(files);
  for (std::string path; std::getline(paths, path);) originals.push_back({path, lines_of(std::ifstream(path))});
  const std::vector<Line> lines = lines_of(std::istringstream(source));
  std::vector<std::string> directives(lines.size());
  place(lines, 0, lines.size(), originals, directives);

  thread_local std::string placed;
  placed.clear();
  std::istringstream in(source);
  size_t index = 0;
  for (std::string text; std::getline(in, text); ++index) {
    // A directive cannot stand inside a macro that goes on over several lines.
    if (index == 0 || !lines[index - 1].text.ends_with('\\')) placed += directives[index];
    placed += text + '\n';
  }
  return placed.c_str();
}
