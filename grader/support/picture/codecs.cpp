#include "grader/support/picture/codecs.h"

#include <opencv2/imgcodecs.hpp>

namespace {

// IMREAD_UNCHANGED would ignore a photograph's orientation, and IMREAD_COLOR would drop the low 8 of 16 bits.
// IMREAD_LOAD_GDAL picks no decoder in imdecode: it only leaves the channels as the file has them.
cv::Mat decode(const cv::Mat& bytes, bool keep_alpha, bool in_colour) {
  if (in_colour) return cv::imdecode(bytes, cv::IMREAD_COLOR);
  return cv::imdecode(bytes, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR | (keep_alpha ? cv::IMREAD_LOAD_GDAL : 0));
}

std::vector<unsigned char> encode_png(const cv::Mat& picture) {
  // Above this, small files are not worth the seconds that packing them tightly takes.
  constexpr size_t kLargePixels = 1'000'000;
  const std::vector<int> tight = {cv::IMWRITE_PNG_COMPRESSION, 6};
  std::vector<unsigned char> bytes;
  cv::imencode(".png", picture, bytes, picture.total() > kLargePixels ? std::vector<int>{} : tight);
  return bytes;
}

std::vector<unsigned char> encode_quickly(const cv::Mat& picture, bool is_exact) {
  constexpr int kQuality = 80;
  std::vector<unsigned char> bytes;
  if (is_exact) {
    cv::imencode(".png", picture, bytes);
  } else {
    cv::imencode(".jpg", picture, bytes, {cv::IMWRITE_JPEG_QUALITY, kQuality, cv::IMWRITE_JPEG_OPTIMIZE, 1});
  }
  return bytes;
}

}  // namespace

const lab::Codecs* lab_codecs() {
  static constexpr lab::Codecs kCodecs{decode, encode_png, encode_quickly};
  return &kCodecs;
}
