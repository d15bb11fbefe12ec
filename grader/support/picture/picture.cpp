#include "grader/support/picture/picture.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <opencv2/imgproc.hpp>

#include "grader/support/errors.h"
#include "grader/support/files.h"
#include "grader/support/installation.h"
#include "grader/support/picture/codecs.h"
#include "grader/support/picture/dicom.h"
#include "grader/support/picture/format.h"
#include "grader/support/picture/quirks.h"
#include "grader/support/text.h"

namespace lab {
namespace {

constexpr size_t kMaxFileBytes = 512 * kMegabyte;

/// OpenCV reads these as it loads, and then refuses a larger picture from its header alone. They are set at the start,
/// because later another thread may be reading the environment.
[[gnu::constructor]] void set_codec_limits() {
  setenv("OPENCV_IO_MAX_IMAGE_PIXELS", std::to_string(kMaxPicturePixels).c_str(), 1);
  setenv("OPENCV_IO_MAX_IMAGE_WIDTH", std::to_string(kMaxPictureSide).c_str(), 1);
  setenv("OPENCV_IO_MAX_IMAGE_HEIGHT", std::to_string(kMaxPictureSide).c_str(), 1);
}

const Codecs& codecs() {
  static const Codecs* const kLoaded = [] {
    void* module = dlopen((installation().libraries / "liblab_codecs.so").c_str(), RTLD_LAZY);
    void* entry = module == nullptr ? nullptr : dlsym(module, "lab_codecs");
    if (entry == nullptr) throw LabError(fmt::format("The picture codecs cannot be loaded: {}.", dlerror()));
    return reinterpret_cast<decltype(&lab_codecs)>(entry)();
  }();
  return *kLoaded;
}

/// The decoders print their own complaints, which would only bury our message.
class QuietStderr {
 public:
  QuietStderr() : saved_(dup(STDERR_FILENO)) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  QuietStderr(const QuietStderr&) = delete;
  QuietStderr& operator=(const QuietStderr&) = delete;
  ~QuietStderr() {
    dup2(saved_, STDERR_FILENO);
    close(saved_);
  }

 private:
  int saved_;
};

/// A view of the picture's own bytes, for reading only.
cv::Mat view_of(const Array& picture) {
  const Shape& shape = picture.shape;
  const int type = CV_MAKETYPE(picture.scalar == Scalar::kU16 ? CV_16U : CV_8U, static_cast<int>(shape.channels));
  return {static_cast<int>(shape.rows), static_cast<int>(shape.cols), type,
          const_cast<std::byte*>(picture.bytes.data())};
}

Array array_of(const cv::Mat& mat) {
  Array picture(mat.depth() == CV_16U ? Scalar::kU16 : Scalar::kU8,
                {static_cast<size_t>(mat.rows), static_cast<size_t>(mat.cols), static_cast<size_t>(mat.channels())});
  mat.copyTo(view_of(picture));
  return picture;
}

/// OpenCV's files are blue first; ours are red first.
cv::Mat red_and_blue_swapped(const cv::Mat& mat) {
  if (mat.channels() < 3) return mat;
  cv::Mat swapped;
  cv::cvtColor(mat, swapped, mat.channels() == 3 ? cv::COLOR_BGR2RGB : cv::COLOR_BGRA2RGBA);
  return swapped;
}

[[noreturn]] void refuse_size(const fs::path& file) {
  throw UsageError(fmt::format("{} is too large: a picture may have {} pixels, and {} on a side. Shrink it first.",
                               shown(file), grouped(kMaxPicturePixels), grouped(kMaxPictureSide)));
}

void check_format(const fs::path& file, std::string_view bytes) {
  if (bytes.empty()) throw UsageError(fmt::format("{} is empty.", shown(file)));
  const Format format = format_of(bytes);
  if (!format.supported) {
    const std::string what = format.name.empty() ? "not a picture" : fmt::format("in {} format, not one", format.name);
    throw UsageError(fmt::format("{} is {} that the lab can read. Use PNG, JPEG, TIFF, BMP, PNM, WebP or DICOM.",
                                 shown(file), what));
  }
  if (is_cut_short(bytes)) {
    throw UsageError(fmt::format("{} is truncated: the {} data stops before the picture ends. Copy or save it again.",
                                 shown(file), format.name));
  }
}

cv::Mat decode(const fs::path& file, std::string& bytes, Alpha alpha, bool in_colour = false) {
  const Codecs& loaded = codecs();
  try {
    const QuietStderr quiet;
    return loaded.decode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), alpha == Alpha::kKeep,
                         in_colour);
  } catch (const cv::Exception& error) {
    if (contains(error.err, "CV_IO_MAX_IMAGE")) refuse_size(file);
    return {};
  }
}

/// Many programs write BMP with a fourth byte that is always 0, and mean nothing by it.
bool is_wholly_transparent(const cv::Mat& mat) { return !mat.empty() && mat.channels() == 4 && cv::sum(mat)[3] == 0; }

/// EXIF's orientations 1 to 4 leave a picture, mirror it, turn it over and flip it; 5 to 8 transpose it first.
cv::Mat upright(const cv::Mat& mat, unsigned orientation) {
  if (orientation < 2 || orientation > 8) return mat;
  cv::Mat turned = orientation > 4 ? cv::Mat(mat.t()) : mat;
  const unsigned flip = (orientation - 1) % 4;
  if (flip == 1 || flip == 2) cv::flip(turned, turned, 1);
  if (flip == 2 || flip == 3) cv::flip(turned, turned, 0);
  return turned;
}

/// A camera of 10 or 12 bits leaves the top ones of 16 empty. Scaled like any other, its picture would be black.
double white_of(const Array& picture) {
  constexpr unsigned kMostCameraBits = 12;
  if (picture.scalar != Scalar::kU16) return UINT8_MAX;
  double brightest = 0;
  cv::minMaxIdx(view_of(picture).reshape(1), nullptr, &brightest);
  const unsigned bits = std::max<unsigned>(8, std::bit_width(static_cast<unsigned>(brightest)));
  return bits > kMostCameraBits ? UINT16_MAX : (1U << bits) - 1;
}

}  // namespace

Array load_picture(const fs::path& file, Alpha alpha) {
  std::string bytes = read_file(file, kMaxFileBytes);
  check_format(file, bytes);
  if (format_of(bytes).name == "DICOM") {
    build_part("lab_dicom");
    std::optional<Array> picture = load_dicom(file, installation().libraries / "read_dicom");
    if (!picture) refuse_size(file);
    return std::move(*picture);
  }

  const Touches touches = work_round_quirks(bytes);
  if (!touches.refusal.empty()) {
    throw UsageError(fmt::format("{} is {}, which the lab cannot read. Save it as PNG.", shown(file), touches.refusal));
  }
  cv::Mat mat = decode(file, bytes, alpha, touches.in_colour);
  if (mat.channels() == 2) mat = decode(file, bytes, Alpha::kDrop);  // No Array holds grey with alpha.
  if (format_of(bytes).name == "BMP" && is_wholly_transparent(mat)) mat = decode(file, bytes, Alpha::kDrop);
  if (mat.empty()) {
    throw UsageError(fmt::format("{} is damaged or truncated, or is a kind of {} that this OpenCV cannot decode.",
                                 shown(file), format_of(bytes).name));
  }
  if (static_cast<size_t>(std::max(mat.rows, mat.cols)) > kMaxPictureSide) refuse_size(file);
  if (mat.depth() != CV_8U && mat.depth() != CV_16U) {
    throw UsageError(fmt::format("{} has signed or floating-point pixels. Save it with 8 or 16 bits.", shown(file)));
  }
  if (touches.invert) cv::bitwise_not(mat, mat);
  if (touches.gain != 1) mat.convertTo(mat, mat.type(), touches.gain);
  return array_of(red_and_blue_swapped(upright(mat, touches.orientation)));
}

void save_png(const Array& picture, const fs::path& file) {
  const std::vector<unsigned char> bytes = codecs().encode_png(red_and_blue_swapped(view_of(picture)));
  write_file(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string encoded(const Array& picture, Encoding encoding) {
  const auto bytes = codecs().encode_quickly(red_and_blue_swapped(view_of(picture)), encoding == Encoding::kPng);
  return {bytes.begin(), bytes.end()};
}

Array to_8_bit(const Array& picture, size_t channels) {
  cv::Mat mat;
  view_of(picture).convertTo(mat, CV_8U, UINT8_MAX / white_of(picture));
  if (picture.shape.channels == channels) return array_of(mat);
  if (mat.channels() != 3) cv::cvtColor(mat, mat, mat.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_RGBA2RGB);
  if (channels != 3) cv::cvtColor(mat, mat, channels == 1 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGB2RGBA);
  return array_of(mat);
}

Array resized(const Array& picture, size_t rows, size_t cols) {
  cv::Mat mat;
  cv::resize(view_of(picture), mat, cv::Size(static_cast<int>(cols), static_cast<int>(rows)), 0, 0,
             rows * cols < picture.shape.cells() ? cv::INTER_AREA : cv::INTER_NEAREST);
  return array_of(mat);
}

Array shrunk_to(const Array& picture, size_t max_pixels) {
  const Shape& shape = picture.shape;
  if (shape.cells() <= max_pixels) return picture;
  const double scale = std::sqrt(static_cast<double>(max_pixels) / static_cast<double>(shape.cells()));
  const auto scaled = [&](size_t side, size_t most) {
    return std::clamp<size_t>(static_cast<size_t>(static_cast<double>(side) * scale), 1, most);
  };
  const size_t rows = scaled(shape.rows, max_pixels);
  return resized(picture, rows, scaled(shape.cols, max_pixels / rows));
}

}  // namespace lab
