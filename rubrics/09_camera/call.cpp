// Plays the camera: opens it, passes it one frame after another, and closes it.
#include <cuda_runtime_api.h>

#include <array>
#include <chrono>
#include <cstring>
#include <string>

#include "emulator/include/cuda_emulator.h"
#include "grader/exercise/harness/hand_over.h"
#include "problem_sets/09_camera/camera.h"
#include "rubrics/09_camera/parameters.h"

namespace lab::camera {
namespace {

bool is_emulated() { return cudaEmulatorBeginRound != nullptr; }

void check(CameraStatus status, const std::string& function) {
  constexpr std::array kNames = {"kOk",           "kNoInputMemory", "kNoOutputMemory",
                                 "kCopyInFailed", "kCopyOutFailed", "kDeviceFailed"};
  if (status == CameraStatus::kOk) return;
  const auto index = static_cast<size_t>(status);
  const cudaError_t error = cudaGetLastError();
  throw DeviceError(function + " reported " + (index < kNames.size() ? kNames[index] : "an unknown status") +
                        (error == cudaSuccess ? "" : std::string(" (") + cudaGetErrorString(error) + ")"),
                    false);
}

/// The pinned memory that all frames pass through. Without any, each is used where it lies.
template <typename Pixel>
class Slot {
 public:
  Slot(size_t pixels, FrameMemory memory, const char* name, bool is_output)
      : bytes_(pixels * sizeof(Pixel)), memory_(memory) {
    if (memory == FrameMemory::kAnswers) pinned_ = your_frame_alloc(bytes_);
    if (memory == FrameMemory::kPinned && cudaMallocHost(&pinned_, bytes_) != cudaSuccess) {
      throw DeviceError("there is no pinned memory for a frame", true);
    }
    if (pinned_ != nullptr && is_emulated()) cudaEmulatorNameBuffer(pinned_, bytes_, sizeof(Pixel), name, is_output);
  }

  /// Returns where the answer will find the frame.
  Pixel* load(Pixel* frame) const {
    if (pinned_ == nullptr) return frame;
    copy(pinned_, frame);
    return static_cast<Pixel*>(pinned_);
  }
  void store(Pixel* frame) const {
    if (pinned_ != nullptr) copy(frame, pinned_);
  }
  void free() const {
    if (memory_ == FrameMemory::kAnswers && pinned_ != nullptr) your_frame_free(pinned_);
    if (memory_ == FrameMemory::kPinned) cudaFreeHost(pinned_);
  }

 private:
  void copy(void* to, const void* from) const {
    std::memcpy(to, from, bytes_);
    if (is_emulated()) cudaEmulatorMoveWriters(to, from, bytes_);
  }

  size_t bytes_;
  FrameMemory memory_;
  void* pinned_ = nullptr;
};

void convert(Camera* camera, const unsigned short* in, unsigned int* out, size_t pixels, const double* window) {
  if (is_emulated()) cudaEmulatorBeginRound();
  const auto start = std::chrono::steady_clock::now();
  check(your_camera_convert(camera, in, out, pixels, static_cast<unsigned short>(window[0]),
                            static_cast<unsigned short>(window[1])),
        "your_camera_convert");
  record_lap(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  if (is_emulated()) cudaEmulatorEndRound(out, pixels * sizeof(*out));
}

void play(const Argument& frames_in, const Argument& frames_out, const std::vector<double>& parameters) {
  const size_t frames = frames_in.shape.rows;
  const size_t pixels = frames_in.shape.cols;
  const size_t passes = is_emulated() ? 1 : static_cast<size_t>(parameters[kPasses]);
  const auto memory = static_cast<FrameMemory>(parameters[kFrameMemory]);
  const Slot<unsigned short> in(pixels, memory, "h_in", false);
  const Slot<unsigned int> out(pixels, memory, "h_out", true);
  Camera* camera = nullptr;
  check(your_camera_open(&camera, pixels + static_cast<size_t>(parameters[kSparePixels])), "your_camera_open");

  const std::vector<unsigned int> poison(frames_out.as<unsigned int>(), frames_out.as<unsigned int>() + pixels);
  for (size_t turn = 0; turn < passes * frames; ++turn) {
    const size_t frame = turn % frames;
    unsigned short* values = frames_in.as<unsigned short>() + frame * pixels;
    unsigned int* result = frames_out.as<unsigned int>() + frame * pixels;
    std::memcpy(result, poison.data(), pixels * sizeof(*result));
    convert(camera, in.load(values), out.load(result), pixels, &parameters[kWindows + 2 * frame]);
    out.store(result);
    in.store(values);
  }

  if (camera != nullptr) your_camera_close(camera);
  in.free();
  out.free();
}

}  // namespace
}  // namespace lab::camera

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  camera::play(arguments[0], arguments[1], parameters);
}
