// For the benchmark, a call is one frame. The camera stays open for as long as the frames keep their size.
#include "grader/exercise/harness/hand_over.h"
#include "problem_sets/09_camera/camera.h"

void lab::call_entry_point(const std::vector<Argument>& arguments, const std::vector<double>& parameters) {
  struct Opened {
    Camera* camera = nullptr;
    size_t pixels = 0;
  };
  static Opened opened;
  const size_t pixels = arguments[0].shape.cells();
  if (pixels != opened.pixels) {
    if (opened.camera != nullptr) your_camera_close(opened.camera);
    opened = {nullptr, pixels};
    if (your_camera_open(&opened.camera, pixels) != CameraStatus::kOk) {
      throw DeviceError("your_camera_open failed", false);
    }
  }
  const CameraStatus status =
      your_camera_convert(opened.camera, arguments[0].as<unsigned short>(), arguments[1].as<unsigned int>(), pixels,
                          static_cast<unsigned short>(parameters[0]), static_cast<unsigned short>(parameters[1]));
  if (status != CameraStatus::kOk) throw DeviceError("your_camera_convert failed", false);
}
