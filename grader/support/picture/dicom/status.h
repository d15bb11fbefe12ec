// How read_dicom answers. `read_dicom IN OUT` writes a Shape to OUT, and then its pixels: of 8 bits or 16, as their
// number shows. Beyond that it has only this status, so nothing of a file's header can reach a message.
#pragma once

#include <cstdint>

namespace lab {

/// Apart from the statuses of a program that could not start, or gave up.
enum class DicomStatus : uint8_t {
  kRead = 0,
  kDamaged = 10,
  kTruncated,
  kNoPicture,
  kTooLarge,
  kUnsupported,
  kCannotWrite,
};

}  // namespace lab
