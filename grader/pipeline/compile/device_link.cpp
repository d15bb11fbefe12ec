#include "grader/pipeline/compile/device_link.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <set>

#include "grader/pipeline/compile/nvidia_libraries.h"
#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/process/process.h"
#include "grader/support/text.h"

namespace lab {
namespace {

/// CMake lists the objects in such files.
std::vector<NvccArgument> with_options_files(const std::vector<NvccArgument>& arguments) {
  std::vector<NvccArgument> all = arguments;
  for (const NvccArgument& argument : arguments) {
    if (argument.name != "-optf") continue;
    std::ifstream file(argument.value);
    std::vector<std::string> words;
    for (std::string word; file >> std::quoted(word);) words.push_back(word);
    std::ranges::move(parse_nvcc_line(words), std::back_inserter(all));
  }
  return all;
}

std::vector<std::string> objects_and_archives(const std::vector<NvccArgument>& arguments) {
  std::vector<std::string> files;
  for (const NvccArgument& argument : arguments) {
    const fs::path word = argument.words.front();
    if (argument.name.empty() && (word.extension() == ".o" || word.extension() == ".a" || word.extension() == ".obj"))
      files.push_back(word);
    for (const NvccArgument& folder : arguments) {
      if (argument.name != "-l" || folder.name != "-L") continue;
      const fs::path stem = fs::path(folder.value) / ("lib" + argument.value);
      if (!fs::exists(stem.string() + ".so")) files.push_back(stem.string() + ".a");
    }
  }
  // NVIDIA's own archives are never linked.
  std::erase_if(files, [](const fs::path& file) {
    return !fs::is_regular_file(file) || is_nvidia_library(file.stem().string().erase(0, 3));
  });
  return files;
}

}  // namespace

std::string device_link_code(const std::vector<NvccArgument>& arguments) {
  std::vector<std::string> words = objects_and_archives(with_options_files(arguments));
  if (words.empty()) return "";
  words.insert(words.begin(), {installation().nm.string(), "--undefined-only"});
  const ProcessResult listing = run_process({.words = std::move(words)});
  constexpr std::string_view kPrefix = " __cudaRegisterLinkedBinary_";
  std::set<std::string_view> ids;
  for (const std::string_view line : split_lines(listing.output)) {
    if (const size_t at = line.find(kPrefix); at != std::string_view::npos)
      ids.insert(line.substr(at + kPrefix.size()));
  }
  std::string code;
  for (const std::string_view id : ids) {
    code += fmt::format(R"(extern char __fatbinwrap_{0};
[[gnu::weak]] void __cudaRegisterLinkedBinary_{0}(void* contents, void*, void* id, void* keep) {{
  cudaEmulatorRegisterLinkedBinary(contents, &__fatbinwrap_{0}, id, keep);
}}
)",
                        id);
  }
  if (code.empty()) return "";
  return "extern \"C\" {\nvoid cudaEmulatorRegisterLinkedBinary(void*, void*, void*, void*);\n" + code + "}\n";
}

}  // namespace lab
