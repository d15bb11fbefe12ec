// Reading settings. An unknown key is an error, since a misspelt setting would otherwise be passed over in silence.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// Throws UsageError with the file and the line. All the functions here end so for a mistake.
[[noreturn]] void reject(const toml::source_region& where, std::string_view problem);

/// The file must say `format = 1`.
toml::table parse_settings(const std::filesystem::path& file);

void check_table(const toml::node& node, std::string_view name, const std::vector<std::string>& keys);
const toml::node& required(const toml::table& table, std::string_view key);

/// Leaves `limit` as it is if the table lacks the key.
void read_limit(const toml::table& table, std::string_view key, int64_t least, int64_t most, unsigned& limit);

/// Looks for mistakes in a [slurm] table, so that every command names them and not only one with --slurm.
void check_slurm_table(const toml::node& node);

}  // namespace lab
