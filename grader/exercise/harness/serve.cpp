#include "grader/exercise/harness/serve.h"

#include <cstdlib>
#include <fstream>

namespace lab {
namespace {

[[noreturn]] void give_up(const std::string& reply_file, const std::string& reason) {
  std::ofstream(reply_file) << reason;
  std::exit(EXIT_FAILURE);
}

Job read_job(const std::string& file) {
  try {
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    std::string bytes(static_cast<size_t>(stream.tellg()), '\0');
    stream.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return decode_job(bytes);
  } catch (const std::exception& error) {
    give_up(file + reply::kSetupError, std::string("the input could not be loaded (") + error.what() + ")");
  }
}

void write_reply(const Job& job, const std::string& job_file) {
  std::ofstream stream(job_file + reply::kBuffers, std::ios::binary);
  for (const Buffer& buffer : job.buffers) {
    const auto& bytes = buffer.array.bytes;
    stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  }
  stream.close();
  if (!stream) give_up(job_file + reply::kSetupError, "the output could not be saved; is the disk full?");
}

void write_timing(const Timing& timing, const std::string& job_file) {
  std::ofstream stream(job_file + reply::kTiming, std::ios::binary);
  const auto write = [&](double seconds) { stream.write(reinterpret_cast<const char*>(&seconds), sizeof seconds); };
  write(timing.seconds);
  for (const double lap : timing.laps) write(lap);
}

}  // namespace

void serve(const std::string& job_file, const Call& call) {
  Job job = read_job(job_file);
  try {
    write_timing(call_with_buffers(job, call), job_file);
  } catch (const DeviceError& error) {
    give_up(job_file + (error.is_setup ? reply::kSetupError : reply::kCallError), error.what());
  }
  write_reply(job, job_file);
}

}  // namespace lab
