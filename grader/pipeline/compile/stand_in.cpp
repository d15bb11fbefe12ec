#include "grader/pipeline/compile/stand_in.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "grader/pipeline/compile/device_link.h"
#include "grader/pipeline/compile/emulation.h"
#include "grader/pipeline/compile/nvcc_line.h"
#include "grader/pipeline/compile/nvidia_libraries.h"
#include "grader/pipeline/compile/toolkit.h"
#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/process/process.h"
#include "grader/support/text.h"

namespace lab {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_named(const NvccArgument& argument, Names names) {
  return std::ranges::find(names, argument.name) != names.end();
}

class StandIn {
 public:
  explicit StandIn(const std::vector<std::string>& words)
      : arguments_(parse_nvcc_line(words)), wanted_(named_capabilities(arguments_)), toolkit_(prepare_toolkit()) {}

  ProcessResult run() {
    if (has({"-dlink"})) {
      const auto output = std::ranges::find(arguments_, "-o", &NvccArgument::name);
      return compile_for_host(device_link_code(arguments_), output != arguments_.end() ? output->value : "a_dlink.o");
    }
    if (links()) add_object(device_link_code(arguments_));
    int capability = emulated_capability(wanted_);
    if (has({"-E", "-M", "-MM", "-run"}))
      return run_process({.words = command(capability), .streams = Streams::kShared});

    ProcessResult result = run_process({.words = command(capability)});
    // Code for a newer GPU still builds. What the emulator lacks of it is `unsupported` when it runs.
    if (!result.succeeded() && !contains(result.output, "ld returned") && !wanted_.empty() &&
        wanted_.back() > capability) {
      ProcessResult newer = run_process({.words = command(wanted_.back())});
      if (!contains(newer.output, "Unsupported gpu architecture")) {
        result = std::move(newer);
        capability = wanted_.back();
      }
    }
    if (!result.succeeded() && add_object(unsupported_stubs(result.output)))
      result = run_process({.words = command(capability)});
    if (has({"-v", "-dryrun"})) result.output = as_our_toolkit(result.output, capability);
    return result;
  }

 private:
  [[nodiscard]] bool has(Names names) const {
    return std::ranges::any_of(arguments_, [&](const NvccArgument& each) { return is_named(each, names); });
  }

  [[nodiscard]] bool links() const { return !has({"-c", "-dc", "-dw", "-lib", "-cuda", "-E", "-M", "-MM"}); }

  [[nodiscard]] std::vector<std::string> command(int capability) const {
    std::vector<std::string> words = emulator_flags(capability);
    // The runtime is linked as usual, from our folder, since CMake copies the link command that it sees.
    words.erase(std::ranges::find(words, "-cudart"), words.end());
    words.insert(words.begin(), {installation().nvcc.string(), "-G"});
    if (!has({"-ccbin"})) words.insert(words.end(), {"-ccbin", installation().host_compiler.string()});
    // Sources that are compiled and linked in one step have no objects for device_link_code to read.
    if (links())
      words.insert(words.end(),
                   {"-nodlink", "-I" + toolkit_.own_headers().string(), "-L" + toolkit_.libraries().string()});
    // Not as inputs, which -x would make sources.
    for (const std::string& object : objects_) words.insert(words.end(), {"-Xlinker", object});
    for (const NvccArgument& argument : arguments_) {
      if (argument.name == "-l") {
        for (const std::string& file : items_of(argument.value)) {
          const fs::path ours = toolkit_.libraries() / ("lib" + file.substr(0, file.find("_static")) + ".so");
          if (!is_nvidia_library(file) || fs::exists(ours)) words.push_back("-l" + file);
        }
      } else if (!is_named(argument, {"-arch", "-code", "-gencode", "-G", "-lineinfo", "-dopt", "-Ofc", "-dlto", "-lto",
                                      "-Xptxas", "-Xnvlink", "-Xfatbin", "-compress-mode", "-res-usage", "-nodlink"})) {
        words.insert(words.end(), argument.words.begin(), argument.words.end());
      }
    }
    words.insert(words.end(),
                 {"-Xcompiler", has({"-g"}) ? "-gdwarf-4" : "-gdwarf-4,-g1", "-Xcompiler=-fno-optimize-sibling-calls"});
    return words;
  }

  [[nodiscard]] ProcessResult compile_for_host(const std::string& code, const std::string& object) const {
    const fs::path source = scratch_.path() / "generated.cpp";
    write_file(source, code);
    return run_process(
        {.words = {installation().host_compiler.string(), "-fPIC", "-c", source.string(), "-o", object}});
  }

  /// To the link. Returns false if there is no code.
  bool add_object(const std::string& code) {
    if (code.empty()) return false;
    objects_.push_back(scratch_.path() / fmt::format("generated{}.o", objects_.size()));
    const ProcessResult result = compile_for_host(code, objects_.back());
    if (!result.succeeded()) throw LabError("The host's compiler failed:\n" + result.output);
    return true;
  }

  /// CMake reads, in nvcc's list of steps, where the toolkit is and whether it took the architectures.
  [[nodiscard]] std::string as_our_toolkit(const std::string& log, int capability) const {
    std::string architectures;
    for (const int each : wanted_) architectures += fmt::format("-arch compute_{} ", each);
    const std::string ours = fmt::format("-arch compute_{} ", capability);
    std::string text;
    for (const std::string_view original : split_lines(log)) {
      std::string line(original);
      if (line.starts_with("#$ TOP=")) line = "#$ TOP=" + toolkit_.root.string();
      if (const size_t at = line.find(ours); at != std::string::npos && !wanted_.empty())
        line.replace(at, ours.size(), architectures);
      text += line + "\n";
    }
    return text;
  }

  std::vector<NvccArgument> arguments_;
  std::vector<int> wanted_;
  EmulatedToolkit toolkit_;
  ScratchFolder scratch_;
  std::vector<std::string> objects_;
};

/// Questions about nvcc itself, and files for a real GPU, are none of the emulator's business.
bool is_for_real_nvcc(const std::vector<std::string>& words) {
  constexpr std::array kQuestions = {"--version",       "-V",       "--help",          "-h",
                                     "--list-gpu-code", "-code-ls", "--list-gpu-arch", "-arch-ls"};
  const auto makes_gpu_file = [](const NvccArgument& each) {
    return is_named(each, {"-ptx", "-cubin", "-fatbin", "-optix-ir"});
  };
  return std::ranges::find_first_of(words, kQuestions) != words.end() ||
         std::ranges::any_of(parse_nvcc_line(words), makes_gpu_file);
}

}  // namespace

int stand_in_for_nvcc(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"--toolkit"}) {
    fmt::print("{}\n", prepare_toolkit().root.string());
    return 0;
  }
  std::vector<std::string> unchanged = words;
  unchanged.insert(unchanged.begin(), installation().nvcc.string());
  const ProcessResult result =
      is_for_real_nvcc(words) ? run_process({.words = unchanged, .streams = Streams::kShared}) : StandIn(words).run();
  (void)std::fputs(result.output.c_str(), stderr);
  constexpr int kSignalBase = 128;
  return result.ending == Ending::kExited ? result.code : kSignalBase + result.code;
}

}  // namespace lab
