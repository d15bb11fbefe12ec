#include "grader/pipeline/compile/course_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/support/errors.h"
#include "grader/support/text.h"

namespace lab {
namespace {

void require_one_of(const NvccArgument& flag, const std::vector<std::string>& known) {
  if (std::ranges::find(known, flag.value) != known.end()) return;
  throw UsageError(fmt::format("{} takes {}, not \"{}\".", flag.name, joined(known, ", "), flag.value));
}

void apply_setting(const NvccArgument& flag, BuildRequest& request) {
  const auto& [kind, name, value, words] = flag;
  if (name == "-std") {
    require_one_of(flag, {"c++03", "c++11", "c++14", "c++17", "c++20"});
    request.standard = value;
  } else if (name == "-rdc") {
    require_one_of(flag, {"true", "false"});
    request.relocatable = value == "true";
  } else if (name == "-x") {
    require_one_of(flag, {"cu"});
    request.all_cuda = true;
  } else if (name == "-O") {
    require_one_of(flag, {"0", "1", "2", "3", "4"});
    // A tail call would leave the user's line out of the stack, where findings look for it.
    request.compile_flags.insert(request.compile_flags.end(), {"-O" + value, "-Xcompiler=-fno-optimize-sibling-calls"});
  } else if (name == "-U") {
    std::erase_if(request.defines,
                  [&](const std::string& each) { return each.substr(0, each.find('=')) == flag.value; });
    request.compile_flags.push_back("-U" + value);
  } else if (name == "-include") {
    const bool is_here = fs::is_regular_file(value);
    if (is_here) request.include_folders.push_back(fs::absolute(value).parent_path());
    request.compile_flags.insert(request.compile_flags.end(),
                                 {name, is_here ? fs::path(value).filename().string() : value});
  } else if (name == "-L") {
    for (const std::string& each : folders_of(value)) {
      const std::string folder = fs::absolute(each).string();
      request.link_flags.insert(request.link_flags.end(), {"-L" + folder, "-Xlinker", "-rpath=" + folder});
    }
  } else if (name == "-Xlinker") {
    for (const std::string& item : items_of(value))
      request.link_flags.insert(request.link_flags.end(), {"-Xlinker", item});
  } else if (name == "-Xcompiler") {
    // The host compiler links too, where -fopenmp and its kin add their libraries.
    request.compile_flags.insert(request.compile_flags.end(), {name, value});
    for (const std::string& item : items_of(value)) request.link_flags.push_back(item);
  }
}

}  // namespace

void apply_nvcc_flags(const std::vector<NvccArgument>& flags, BuildRequest& request) {
  request.own_flags = !flags.empty();
  request.capability = emulated_capability(named_capabilities(flags));
  for (const NvccArgument& flag : flags) {
    if (flag.kind == NvccArgument::Kind::kPhase) {
      throw UsageError(fmt::format("exec builds a whole program and runs it, so it takes no {}. `lab nvcc` does.",
                                   flag.words.front()));
    }
    if (flag.name == "-optf") throw UsageError("exec reads no file of options. Give them on the command line.");
    if (flag.kind == NvccArgument::Kind::kSetting) apply_setting(flag, request);
    if (flag.kind == NvccArgument::Kind::kLanguage)
      request.compile_flags.insert(request.compile_flags.end(), flag.words.begin(), flag.words.end());
  }
}

}  // namespace lab
