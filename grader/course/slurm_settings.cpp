#include "grader/course/slurm_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "grader/course/toml_file.h"
#include "grader/support/environment.h"
#include "grader/support/files.h"
#include "grader/support/text.h"

namespace lab {
namespace {

constexpr size_t kLongestWord = 200;

/// The settings are printed for `sbatch $(lab slurm-options)`, so none may hold a space or a wildcard.
bool is_word_with(std::string_view text, std::string_view punctuation) {
  const auto is_allowed = [&](unsigned char c) {
    return std::isalnum(c) != 0 || punctuation.find(c) != punctuation.npos;
  };
  return !text.empty() && !text.starts_with('-') && std::all_of(text.begin(), text.end(), is_allowed);
}

bool is_name(std::string_view text) { return is_word_with(text, "_-.,:/+@"); }
bool is_features(std::string_view text) { return is_word_with(text, "_-.,:|&"); }
bool is_count(std::string_view text) { return is_digits(text) && !text.starts_with('0'); }

/// "gpu", "gpu:1", "gpu:a100:1", or "none" at a site whose GPUs come with the partition.
bool is_gres(std::string_view text) { return is_name(text) && !is_digits(text) && !text.ends_with(":0"); }

/// "1" or "a100:1".
bool is_gpus(std::string_view text) { return is_name(text) && is_count(text.substr(text.rfind(':') + 1)); }

/// A number alone would be megabytes to Slurm, which few people mean.
bool is_memory(std::string_view text) {
  return contains("MGTmgt", text.substr(text.size() - 1)) && is_count(text.substr(0, text.size() - 1));
}

/// Up to three numbers between colons, perhaps after days and a dash. Zero would ask for no limit at all.
bool is_time(std::string_view text) {
  if (text.find_first_of("123456789") == text.npos) return false;
  if (const size_t dash = text.find('-'); dash != text.npos) {
    if (!is_digits(text.substr(0, dash))) return false;
    text.remove_prefix(dash + 1);
  }
  for (int field = 0; field < 3; ++field) {
    const size_t colon = text.find(':');
    if (!is_digits(text.substr(0, colon))) return false;
    if (colon == text.npos) return true;
    text.remove_prefix(colon + 1);
  }
  return false;
}

struct TextSetting {
  const char* key;
  std::string SlurmSettings::*member;
  bool (*is_valid)(std::string_view);
  const char* wanted;
};

constexpr const char* kName = "a name in quotes, of letters, digits and _-.,:/+@ only";
constexpr const char* kTime = R"(a time such as 15 (minutes), "01:30:00" or "2-00:00:00")";
constexpr std::array<TextSetting, 12> kTextSettings{{
    {"partition", &SlurmSettings::partition, is_name, kName},
    {"cpu_partition", &SlurmSettings::cpu_partition, is_name, kName},
    {"account", &SlurmSettings::account, is_name, kName},
    {"qos", &SlurmSettings::qos, is_name, kName},
    {"reservation", &SlurmSettings::reservation, is_name, kName},
    {"constraint", &SlurmSettings::constraint, is_features, R"(features such as "a100" or "a100|h100")"},
    {"time", &SlurmSettings::time, is_time, kTime},
    {"class_time", &SlurmSettings::class_time, is_time, kTime},
    {"gres", &SlurmSettings::gres, is_gres, R"(a resource such as "gpu:1" or "gpu:a100:1")"},
    {"gpus", &SlurmSettings::gpus, is_gpus, R"(a count such as 1, or a type and a count such as "a100:1")"},
    {"cpus", &SlurmSettings::cpus, is_count, "a whole number from 1"},
    {"memory", &SlurmSettings::memory, is_memory, R"(a size with its unit, such as "8G" or "6000M")"},
}};

std::optional<std::string> text_of(const toml::node& node) {
  if (const auto number = node.value_exact<int64_t>()) return std::to_string(*number);
  // To TOML, 00:15:00 without quotes is a time of day.
  if (const auto time = node.value_exact<toml::time>()) {
    return fmt::format("{:02}:{:02}:{:02}", time->hour, time->minute, time->second);
  }
  return node.value_exact<std::string>();
}

void read_text(const toml::table& table, const TextSetting& setting, SlurmSettings& settings) {
  const toml::node* node = table.get(setting.key);
  if (node == nullptr) return;
  const std::optional<std::string> text = text_of(*node);
  if (!text || text->size() > kLongestWord || !(text->empty() || setting.is_valid(*text))) {
    reject(node->source(), fmt::format("{} must be {}.", setting.key, setting.wanted));
  }
  settings.*setting.member = *text;
}

std::vector<std::string> modules_of(const toml::node& node) {
  constexpr const char* kProblem = R"(modules must be a list of names, such as ["gcc/12", "cuda/12.4"].)";
  if (!node.is_array()) reject(node.source(), kProblem);
  std::vector<std::string> modules;
  for (const toml::node& entry : *node.as_array()) {
    modules.push_back(entry.value_or(std::string()));
    if (modules.back().size() > kLongestWord || !is_name(modules.back())) reject(entry.source(), kProblem);
  }
  return modules;
}

void read_table(const toml::node& node, SlurmSettings& settings) {
  std::vector<std::string> keys(kTextSettings.size());
  std::transform(kTextSettings.begin(), kTextSettings.end(), keys.begin(), [](const auto& text) { return text.key; });
  keys.insert(keys.end(), {"modules", "answers_per_task", "tasks_at_once", "login_warning"});
  check_table(node, "[slurm]", keys);
  const toml::table& table = *node.as_table();

  // Either way of asking for a GPU replaces the other.
  if (table.contains("gres") || table.contains("gpus")) settings.gres = settings.gpus = "";
  for (const TextSetting& setting : kTextSettings) read_text(table, setting, settings);
  if (!settings.gres.empty() && !settings.gpus.empty()) {
    reject(table.get("gpus")->source(), "gres and gpus both ask for the GPU. Keep the one that your site wants.");
  }
  if (const toml::node* modules = table.get("modules")) settings.modules = modules_of(*modules);
  read_limit(table, "answers_per_task", 1, 100'000, settings.answers_per_task);
  read_limit(table, "tasks_at_once", 1, 1000, settings.tasks_at_once);
  if (const toml::node* warning = table.get("login_warning")) {
    if (!warning->is_boolean()) reject(warning->source(), "login_warning must be true or false, without quotes.");
    settings.login_warning = warning->value_or(true);
  }
}

}  // namespace

void check_slurm_table(const toml::node& node) {
  SlurmSettings unused;
  read_table(node, unused);
}

fs::path user_settings_file() {
  const fs::path config = environment_value("XDG_CONFIG_HOME");
  const fs::path home = environment_value("HOME", "/");
  return (config.is_absolute() ? config : home / ".config") / "cuda-image-lab/settings.toml";
}

SlurmSettings load_slurm_settings(const fs::path& course_folder) {
  SlurmSettings settings;
  const toml::table course = parse_settings(course_folder / "course.toml");
  if (const toml::node* table = course.get("slurm")) read_table(*table, settings);

  std::error_code unreachable;
  if (!fs::exists(user_settings_file(), unreachable)) return settings;
  const toml::table own = parse_settings(user_settings_file());
  check_table(own, "the file", {"format", "slurm"});
  if (const toml::node* table = own.get("slurm")) read_table(*table, settings);
  return settings;
}

}  // namespace lab
