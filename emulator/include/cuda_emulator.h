// What a program can tell the emulator beyond the CUDA API. The symbols are weak, so the same object file links
// against NVIDIA's runtime too: test the function's address before you call it.
#pragma once

#include <cstddef>

extern "C" {

/// Names a buffer in findings and adds it to the report's `buffers`. `start` is device or host memory. An output's
/// bytes keep their values but count as never written, so that computing with them is a finding.
__attribute__((weak, visibility("default"))) void cudaEmulatorNameBuffer(const void* start, size_t bytes,
                                                                         size_t element_bytes, const char* name,
                                                                         bool is_output);

/// These enclose one round of work that the program repeats, such as a frame, for the report's `rounds`. When it ends,
/// `result` must be ready for the host to read: a copy or a kernel that may still be writing it is a finding.
/// From the first round on, the order of copies is checked even where the other checks are off.
__attribute__((weak, visibility("default"))) void cudaEmulatorBeginRound();
__attribute__((weak, visibility("default"))) void cudaEmulatorEndRound(const void* result, size_t bytes);

/// Fills a whole buffer with copies of a pattern, for an estimate. However large the buffer is, that takes little
/// memory.
__attribute__((weak, visibility("default"))) void cudaEmulatorRepeat(const void* buffer, const void* pattern,
                                                                     size_t bytes);

/// These enclose the calls whose time is estimated as a whole, for the report's `call`. Without CUDA_EMULATOR_ESTIMATE
/// they do nothing.
__attribute__((weak, visibility("default"))) void cudaEmulatorBeginEstimate();
__attribute__((weak, visibility("default"))) void cudaEmulatorEndEstimate();

/// Fills in the report's `origin`: whether these bytes were first seen on the host or on the device. It looks at what
/// has crossed between the two since the first output was named. It ends the use of the names given so far.
__attribute__((weak, visibility("default"))) void cudaEmulatorTraceOutput(const void* start, size_t bytes,
                                                                          size_t value_bytes);

/// Saves which thread, or which copy, last wrote each element, if CUDA_EMULATOR_WRITERS names a file for that. A
/// trace that was asked for ends here, and is saved too.
__attribute__((weak, visibility("default"))) void cudaEmulatorSaveWriters(const void* start, size_t bytes,
                                                                          size_t element_bytes);
/// Host code has copied these bytes by itself. Their writers go along.
__attribute__((weak, visibility("default"))) void cudaEmulatorMoveWriters(const void* to, const void* from,
                                                                          size_t bytes);
}
