// OpenCV's codecs, as a module that is loaded on first use. Distributions link them against more than a hundred
// libraries, and loading those would slow every command down.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace lab {

struct Codecs {
  /// Empty if the bytes are no picture. Throws cv::Exception for one with too many pixels.
  cv::Mat (*decode)(const cv::Mat& bytes, bool keep_alpha, bool in_colour);
  std::vector<unsigned char> (*encode_png)(const cv::Mat& picture);
  /// A PNG that is packed for speed, or else a JPEG.
  std::vector<unsigned char> (*encode_quickly)(const cv::Mat& picture, bool is_exact);
};

}  // namespace lab

extern "C" const lab::Codecs* lab_codecs();
