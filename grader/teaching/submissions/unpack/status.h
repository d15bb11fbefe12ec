// How unpack is called, and how it answers.
//
//   unpack ARCHIVE FOLDER REPORT BYTES ENTRIES ARCHIVE_BYTES SOURCE_BYTES FOLDER_DEPTH
//
// It fills FOLDER with plain folders and files, and nothing else. Only text and archives keep their contents.
// REPORT is strings that each end in a zero byte: for each entry that was refused, the empty file that stands in for
// it and the reason; then the bytes and the entries that were used up.
#pragma once

#include <cstdint>

namespace lab {

/// Apart from the statuses of a program that could not start, or gave up.
enum class UnpackStatus : uint8_t { kUnpacked = 0, kDamaged = 10, kTooManyBytes, kTooManyEntries, kCannotWrite };

}  // namespace lab
