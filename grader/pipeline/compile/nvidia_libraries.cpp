#include "grader/pipeline/compile/nvidia_libraries.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "grader/pipeline/compile/diagnostics.h"
#include "grader/support/text.h"

namespace lab {
namespace {

constexpr auto kNvidiaLibraries = std::to_array<NvidiaLibrary>({
    {"cublas", "cuBLAS", "cublas"},
    {"cufft", "cuFFT", "cufft"},
    {"curand", "cuRAND's host API", "curand"},
    {"cusparse", "cuSPARSE", "cusparse"},
    {"cusolver", "cuSOLVER", "cusolver"},
    {"cudnn", "cuDNN", "cudnn"},
    {"nvrtc", "NVRTC", "nvrtc"},
    {"nvjpeg", "nvJPEG", "nvjpeg"},
    {"nccl", "NCCL", "nccl"},
    {"npp", "NPP", ""},
    {"nppi", "NPP", ""},
    {"npps", "NPP", ""},
    {"cu", "the CUDA driver API", "cuda"},
    {"cuda", "the CUDA runtime", ""},
});

}  // namespace

const NvidiaLibrary* nvidia_library_of(const std::string& symbol) {
  // Their functions have C linkage; a C++ function of the user's shows with its parameters.
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto capital = std::ranges::find_if(symbol, [](unsigned char c) { return std::isupper(c) != 0; });
  if (!std::ranges::all_of(symbol, is_plain) || capital == symbol.end()) return nullptr;
  for (const NvidiaLibrary& library : kNvidiaLibraries) {
    if (library.prefix == std::string_view(symbol.begin(), capital)) return &library;
  }
  return nullptr;
}

bool is_nvidia_library(const std::string& file) {
  const std::string stem = file.substr(0, file.find("_static"));
  constexpr std::array kOthers = {"cudart", "cudadevrt", "cublasLt", "culibos", "nvToolsExt"};
  return stem.starts_with("npp") || std::ranges::find(kOthers, stem) != kOthers.end() ||
         std::ranges::find(kNvidiaLibraries, stem, &NvidiaLibrary::file) != kNvidiaLibraries.end();
}

std::string unsupported_stubs(std::string_view log) {
  std::string stubs;
  for (const LinkProblem& problem : link_problems(log)) {
    const NvidiaLibrary* library = problem.is_missing ? nvidia_library_of(problem.symbol) : nullptr;
    if (library == nullptr) continue;
    stubs += fmt::format("void {0}() {{ cudaEmulatorUnsupported(\"{0}, which belongs to {1}\"); }}\n", problem.symbol,
                         library->name);
  }
  return stubs.empty() ? "" : "extern \"C\" {\nvoid cudaEmulatorUnsupported(const char*);\n" + stubs + "}\n";
}

}  // namespace lab
