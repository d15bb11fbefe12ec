// The environment variables that steer an emulated process.
#pragma once

namespace emu::option {

/// The file that records are appended to (report.h). Without it, findings are printed on standard error.
inline constexpr const char* kReport = "CUDA_EMULATOR_REPORT";

/// "all" makes every check on every block. "sampled", the default, does so until a kernel has run for long, and then
/// looks for races and undefined values in a sample. "bounds" leaves out those checks, and that for unfinished streams.
inline constexpr const char* kChecks = "CUDA_EMULATOR_CHECKS";

/// "1" fills in each launch's counters.
inline constexpr const char* kCounters = "CUDA_EMULATOR_COUNTERS";

/// A file that holds an EstimateRequest (gpu.h). Each launch then gets an estimate of its time on that GPU.
inline constexpr const char* kEstimate = "CUDA_EMULATOR_ESTIMATE";

/// PTX files, separated by line feeds, that run in place of the PTX inside the program: the optimised build of the
/// same sources.
inline constexpr const char* kPtx = "CUDA_EMULATOR_PTX";

/// For code that is compiled while the program runs. The first has the files, separated by line feeds, that its source
/// may have come from. With "1" in the second it is optimised, and not compiled with -G.
inline constexpr const char* kSources = "CUDA_EMULATOR_SOURCES";
inline constexpr const char* kOptimise = "CUDA_EMULATOR_OPTIMISE";

/// Folders, separated by line feeds, whose files are not the user's. Each is a real path that ends with a slash.
inline constexpr const char* kLibraries = "CUDA_EMULATOR_LIBRARIES";

/// How many warp instructions may run without any block finishing, before that counts as an endless loop.
inline constexpr const char* kMaxSteps = "CUDA_EMULATOR_MAX_STEPS";

/// The order in which blocks start and a block's warps take turns: "ascending" (the default), "descending", or a whole
/// number, which is the seed of a shuffled order. In that, others also get a turn after each atomic or volatile read:
/// blocks in step with an even seed, and at random with an odd one.
inline constexpr const char* kOrder = "CUDA_EMULATOR_ORDER";

/// Each launch runs blocks from both ends of its grid for about this many warp instructions, and leaves out the rest.
/// Memory that those would have written stays as it was, so unset values are not looked for. Races are looked for
/// in the first blocks that run.
inline constexpr const char* kSampleSteps = "CUDA_EMULATOR_SAMPLE_STEPS";

/// How many multiprocessors the device has: 8 by default, and at most 1,024.
inline constexpr const char* kMultiprocessors = "CUDA_EMULATOR_MULTIPROCESSORS";

/// A file in which the running kernel's percentage of ended blocks, and its name, are kept up to date.
inline constexpr const char* kProgress = "CUDA_EMULATOR_PROGRESS";

/// The file that cudaEmulatorSaveWriters writes (writers.h). Without it, nobody notes who wrote what.
inline constexpr const char* kWriters = "CUDA_EMULATOR_WRITERS";

/// A file that holds a TraceRequest (trace.h). The program must be compiled with -G.
inline constexpr const char* kTrace = "CUDA_EMULATOR_TRACE";

/// How many devices the program sees, from 1 (the default) to kMostDevices.
inline constexpr const char* kDevices = "CUDA_EMULATOR_DEVICES";
inline constexpr int kMostDevices = 8;

/// Each device's memory in GiB. A program may have as much pinned memory too.
inline constexpr const char* kMemory = "CUDA_EMULATOR_MEMORY";
inline constexpr int kUsualGib = 4;
inline constexpr int kMostGib = 256;

/// "1" keeps to plain C++ on a processor that has AVX2. Results are the same either way.
inline constexpr const char* kPortable = "CUDA_EMULATOR_PORTABLE";
/// "1" keeps to AVX2 on a processor that has AVX-512.
inline constexpr const char* kNoAvx512 = "CUDA_EMULATOR_NO_AVX512";

/// The exit status of a process that the emulator stopped, after an `unsupported` or an `endless-loop` finding.
inline constexpr int kStoppedStatus = 86;

}  // namespace emu::option
