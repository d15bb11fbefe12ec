// The estimated time of all that the host asks for between two marks: kernels, copies, waits and allocations.
#pragma once

#include <map>

#include "emulator/report/report.h"

namespace emu {

/// Work starts when the host has asked for it, its stream is free, and so is its engine: the multiprocessors, or one
/// direction of the bus. Stream 0 also waits for all others. Outside the marks, this does nothing.
class CallTime {
 public:
  void begin();
  /// Writes the estimate to the report.
  void end();

  void add_kernel(const Launch& launch, uint64_t stream);
  /// A memset or a copy within the device. `bytes` are those read and those written.
  void add_device_copy(uint64_t bytes, uint64_t stream);
  void add_bus_copy(uint64_t bytes, uint64_t stream, bool is_upload, bool is_pinned);
  void add_wait();
  /// A buffer costs its time when it is freed. One that is kept serves later calls too.
  void add_free(uint64_t bytes);

 private:
  enum Engine : uint8_t { kMultiprocessors, kUpload, kDownload };

  void enqueue(Engine engine, uint64_t stream, double us);
  void blame(Cause cause, double us, const Place& place);
  double all_done() const;

  const GpuFigures* gpu_ = nullptr;
  double host_ = 0;
  std::array<double, 3> engines_{};
  std::map<uint64_t, double> streams_;
  double memory_bytes_ = 0;
  uint64_t steps_ = 0;
  uint64_t launches_ = 0;
  std::map<Cause, std::map<Place, double>> blame_;
};

}  // namespace emu
