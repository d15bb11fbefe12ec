#include "grader/course/toml_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/base/errors.h"
#include "grader/base/files.h"
#include "grader/base/text.h"

namespace lab {
namespace {

constexpr int64_t kFormat = 1;

toml::table parse(const fs::path& file) {
  try {
    return toml::parse(decode_text(read_file(file, kMegabyte)), shown(file));
  } catch (const toml::parse_error& error) {
    reject(error.source(), fmt::format("{}.", error.description()));
  }
}

}  // namespace

void reject(const toml::source_region& where, std::string_view problem) {
  throw UsageError(fmt::format("{}:{}: {}", where.path ? *where.path : "course.toml", where.begin.line, problem));
}

toml::table parse_settings(const fs::path& file) {
  toml::table root = parse(file);
  const toml::node& format = required(root, "format");
  if (format.value_exact<int64_t>() != kFormat) {
    reject(
        format.source(),
        fmt::format("this lab reads format = {} only, written without quotes. Is the file from a newer lab?", kFormat));
  }
  return root;
}

void check_table(const toml::node& node, std::string_view name, const std::vector<std::string>& keys) {
  if (!node.is_table()) reject(node.source(), fmt::format("{} must be a table.", name));
  for (const auto& [key, value] : *node.as_table()) {
    if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
    reject(value.source(), fmt::format("{} has no setting \"{}\". It has: {}.", name, key.str(), joined(keys, ", ")));
  }
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) reject(table.source(), fmt::format("\"{}\" is missing.", key));
  return *table.get(key);
}

void read_limit(const toml::table& table, std::string_view key, int64_t least, int64_t most, unsigned& limit) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return;
  const int64_t value = node->value_exact<int64_t>().value_or(0);
  if (value < least || value > most) {
    reject(node->source(), fmt::format("{} must be a whole number from {} to {}.", key, least, most));
  }
  limit = static_cast<unsigned>(value);
}

}  // namespace lab
