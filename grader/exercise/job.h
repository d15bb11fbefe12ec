// What the grader hands to the student's process for one call of the entry point, and the files that carry it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/support/array.h"

namespace lab {

enum class Role : uint8_t {
  kInput,
  kSpareInput,  ///< A second copy of an input, which an answer may use instead or ignore.
  kOutput,
};

enum class Memory : uint8_t { kDevice, kHost };

struct Buffer {
  std::string name;  ///< The entry point's name for it.
  Role role = Role::kInput;
  Memory memory = Memory::kDevice;
  Array array;
  /// If set, the answer gets a buffer of this shape. It holds zeros, except for its first and its last corner, which
  /// are those of `array`. Along a side that grows, a corner is a quarter of `array`; along the other it is the whole.
  Shape enlarged;
  /// For an estimate: an enlarged input is filled by repeating `array`, and nothing is taken back.
  bool repeats = false;

  [[nodiscard]] bool is_enlarged() const { return enlarged.rows != 0; }
  /// As the answer sees it.
  [[nodiscard]] const Shape& shape() const { return is_enlarged() ? enlarged : array.shape; }
  /// Where a cell of `array` lies in that shape.
  [[nodiscard]] size_t enlarged_cell(size_t cell) const;

  bool operator==(const Buffer&) const = default;
};

/// One row of a corner, in bytes.
struct CornerRow {
  size_t offset = 0;           ///< In the buffer's array.
  size_t enlarged_offset = 0;  ///< In what the answer gets.
  size_t bytes = 0;
};

/// For a buffer that is not enlarged, there is one that holds everything.
std::vector<CornerRow> corner_rows(const Buffer& buffer);

/// Between two arrays like the buffer's own.
void copy_corners(const Buffer& buffer, const Array& from, Array& to);

struct Job {
  std::vector<Buffer> buffers;     ///< In an exercise's, at least one is an output.
  std::vector<double> parameters;  ///< Arguments that are neither buffers nor their sizes.

  bool operator==(const Job&) const = default;
};

/// In place of the block of each launch. Zeros leave the launches as they are.
struct Block {
  unsigned x = 0;
  unsigned y = 0;

  bool operator==(const Block&) const = default;
};

/// A program that is built with the timer takes its last two parameters for a block.
Job with_block(Job job, Block block);

/// By the host's clock, in the student's process. It means something only on a GPU.
struct Timing {
  double seconds = 0;        ///< Of the whole call, until the device had finished.
  std::vector<double> laps;  ///< What the call passed to record_lap.
};

/// Both ends are built together and run on one machine, so the format is native and has no version.
std::string encode_job(const Job& job);
/// Throws std::runtime_error if `bytes` ends early.
Job decode_job(std::string_view bytes);

/// The harness answers the file JOB with one of these beside it, named JOB + suffix.
namespace reply {

/// The bytes of every buffer after the call, in order. Their sizes are known, so the grader has nothing to parse.
inline constexpr const char* kBuffers = ".buffers";
/// Beside the buffers: a Timing as doubles, the whole call first.
inline constexpr const char* kTiming = ".timing";
/// CUDA's words for an error that came before the call, or that no answer could cause.
inline constexpr const char* kSetupError = ".setup-error";
/// CUDA's words for an error that the call left behind.
inline constexpr const char* kCallError = ".call-error";

}  // namespace reply
}  // namespace lab
