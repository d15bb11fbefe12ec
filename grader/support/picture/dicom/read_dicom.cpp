// Decodes one DICOM file with GDCM. It is a program of its own because GDCM aborts on many a damaged file, and prints
// parts of the header as it does.
#include <gdcmAttribute.h>
#include <gdcmImageApplyLookupTable.h>
#include <gdcmImageReader.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <vector>

#include "grader/support/picture/dicom/status.h"
#include "grader/support/picture/picture.h"

namespace lab {
namespace {

using Colours = gdcm::PhotometricInterpretation;
using Levels = std::vector<float>;

struct Refusal : std::exception {
  explicit Refusal(DicomStatus why) : status(why) {}
  DicomStatus status;
};

void require(bool holds, DicomStatus otherwise) {
  if (!holds) throw Refusal(otherwise);
}

/// Notices a value that the file ends in the middle of. GDCM would fill the rest of the pixels with zeros.
class WatchedFile : public std::filebuf {
 public:
  explicit WatchedFile(const char* name) { open(name, std::ios::in | std::ios::binary); }
  [[nodiscard]] bool ended_early() const { return ended_early_; }

 private:
  std::streamsize xsgetn(char* into, std::streamsize wanted) override {
    constexpr std::streamsize kTagBytes = 4;  // Every file ends with the attempt to read one more of these.
    const std::streamsize got = std::filebuf::xsgetn(into, wanted);
    // Only the last value counts: GDCM starts again when it has misread a file that is not encoded as it claims.
    if (wanted > kTagBytes) ended_early_ = got < wanted;
    return got;
  }

  bool ended_early_ = false;
};

void check_size(size_t rows, size_t cols, size_t frames) {
  require(std::max(rows, cols) <= kMaxPictureSide && rows * cols * frames <= kMaxPicturePixels, DicomStatus::kTooLarge);
}

template <uint16_t Element>
size_t image_attribute(const gdcm::DataSet& header) {
  gdcm::Attribute<0x0028, Element> attribute{};
  attribute.SetFromDataSet(header);
  return static_cast<uint32_t>(attribute.GetValue());
}

void check_header(const char* name) {
  const gdcm::Tag pixel_data(0x7fe0, 0x0010);
  WatchedFile file(name);
  std::istream stream(&file);
  gdcm::Reader reader;
  reader.SetStream(stream);
  require(reader.ReadUpToTag(pixel_data, {pixel_data}),
          file.ended_early() ? DicomStatus::kTruncated : DicomStatus::kDamaged);
  const gdcm::DataSet& header = reader.GetFile().GetDataSet();
  const size_t rows = image_attribute<0x0010>(header);
  const size_t cols = image_attribute<0x0011>(header);
  require(rows * cols > 0, file.ended_early() ? DicomStatus::kTruncated : DicomStatus::kNoPicture);
  check_size(rows, cols, std::max<size_t>(1, image_attribute<0x0008>(header)));
}

template <typename Stored>
Levels levels_as(const std::vector<char>& bytes, size_t count) {
  require(count * sizeof(Stored) <= bytes.size(), DicomStatus::kDamaged);
  Levels levels(count);
  for (size_t i = 0; i < count; ++i) {
    Stored value{};
    std::memcpy(&value, &bytes[i * sizeof value], sizeof value);
    levels[i] = static_cast<float>(value);
  }
  return levels;
}

/// The stored values of the first frame.
Levels decode(const gdcm::Image& image, size_t count) {
  std::vector<char> bytes(image.GetBufferLength());
  // Where raw pixels are fewer than the header says, GDCM makes up the rest.
  if (const gdcm::ByteValue* raw = image.GetDataElement().GetByteValue()) {
    const bool is_subsampled = image.GetPhotometricInterpretation() == Colours::YBR_FULL_422;
    const size_t needed = count * image.GetPixelFormat().GetBitsAllocated() / 8;
    require(raw->GetLength() >= (is_subsampled ? needed / 3 * 2 : needed), DicomStatus::kTruncated);
  }
  require(image.GetBuffer(bytes.data()), DicomStatus::kDamaged);
  switch (image.GetPixelFormat().GetScalarType()) {
    case gdcm::PixelFormat::UINT8: return levels_as<uint8_t>(bytes, count);
    case gdcm::PixelFormat::INT8: return levels_as<int8_t>(bytes, count);
    case gdcm::PixelFormat::UINT16: return levels_as<uint16_t>(bytes, count);
    case gdcm::PixelFormat::INT16: return levels_as<int16_t>(bytes, count);
    case gdcm::PixelFormat::UINT32: return levels_as<uint32_t>(bytes, count);
    case gdcm::PixelFormat::INT32: return levels_as<int32_t>(bytes, count);
    default: throw Refusal(DicomStatus::kUnsupported);
  }
}

/// Whole numbers of 16 bits cannot hold the file's own units, which may be negative or fractions. So its range is
/// spread over theirs, which keeps every level apart. Of a rescaling, only the direction is then left.
void spread(Levels& levels, bool is_reversed) {
  const auto [least, most] = std::minmax_element(levels.begin(), levels.end());
  const double black = is_reversed ? *most : *least;
  const double range = (is_reversed ? *least : *most) - black;
  for (float& level : levels) level = range == 0 ? 0 : static_cast<float>((level - black) / range * UINT16_MAX);
}

Levels interleaved(const Levels& planes) {
  const size_t pixels = planes.size() / 3;
  Levels levels(planes.size());
  for (size_t i = 0; i < levels.size(); ++i) levels[i] = planes[i % 3 * pixels + i / 3];
  return levels;
}

/// From JPEG's brightness and two differences.
void convert_to_rgb(Levels& levels, float white) {
  for (size_t i = 0; i < levels.size(); i += 3) {
    const float grey = levels[i];
    const float blue = levels[i + 1] - (white + 1) / 2;
    const float red = levels[i + 2] - (white + 1) / 2;
    levels[i] = grey + 1.402F * red;
    levels[i + 1] = grey - 0.344136F * blue - 0.714136F * red;
    levels[i + 2] = grey + 1.772F * blue;
  }
}

template <typename Pixel>
void write_as(const char* name, const Shape& shape, const Levels& levels) {
  std::vector<Pixel> pixels(levels.size());
  std::transform(levels.begin(), levels.end(), pixels.begin(), [](float level) {
    return static_cast<Pixel>(std::lround(std::clamp<float>(level, 0, std::numeric_limits<Pixel>::max())));
  });
  std::ofstream file(name, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&shape), sizeof shape);
  file.write(reinterpret_cast<const char*>(pixels.data()), static_cast<std::streamsize>(pixels.size() * sizeof(Pixel)));
  file.close();
  require(file.good(), DicomStatus::kCannotWrite);
}

/// GDCM decodes these without complaint, and mixes up their bytes.
bool would_be_misread(const gdcm::Image& image) {
  const gdcm::PixelFormat& format = image.GetPixelFormat();
  const gdcm::TransferSyntax::TSType syntax = image.GetTransferSyntax();
  if (format.GetSamplesPerPixel() > 1)
    return format.GetBitsAllocated() > (syntax == gdcm::TransferSyntax::RLELossless ? 8 : 16);
  return format.GetBitsAllocated() > 16 && syntax == gdcm::TransferSyntax::ExplicitVRBigEndian;
}

void write_picture(const gdcm::Image& image, const char* name) {
  require(!would_be_misread(image), DicomStatus::kUnsupported);
  const gdcm::PixelFormat& format = image.GetPixelFormat();
  const Shape shape{image.GetRows(), image.GetColumns(), format.GetSamplesPerPixel()};
  Levels levels = decode(image, shape.values());
  const Colours::PIType colours = image.GetPhotometricInterpretation();

  if (colours == Colours::MONOCHROME1 || colours == Colours::MONOCHROME2) {
    require(shape.channels == 1, DicomStatus::kDamaged);
    spread(levels, (colours == Colours::MONOCHROME1) != (image.GetSlope() < 0));
    write_as<uint16_t>(name, shape, levels);
    return;
  }
  const bool is_ybr = colours == Colours::YBR_FULL || colours == Colours::YBR_FULL_422;
  // The JPEG 2000 decoder undoes its own two transforms.
  const bool is_rgb = colours == Colours::RGB || colours == Colours::YBR_ICT || colours == Colours::YBR_RCT;
  require((is_ybr || is_rgb) && shape.channels == 3, DicomStatus::kUnsupported);
  if (image.GetPlanarConfiguration() == 1) levels = interleaved(levels);
  if (is_ybr) convert_to_rgb(levels, static_cast<float>(format.GetMax()));
  (format.GetBitsAllocated() == 8 ? write_as<uint8_t> : write_as<uint16_t>)(name, shape, levels);
}

void convert(const char* from, const char* to) {
  check_header(from);
  WatchedFile file(from);
  std::istream stream(&file);
  gdcm::ImageReader reader;
  reader.SetStream(stream);
  const bool was_read = reader.Read();
  // A deflated file is read in large blocks, the last of which is always short.
  const bool is_deflated = reader.GetFile().GetHeader().GetDataSetTransferSyntax().IsEncoded();
  require(is_deflated || !file.ended_early(), DicomStatus::kTruncated);
  require(was_read, DicomStatus::kDamaged);

  // Compressed data has a size of its own, and GDCM believes that one.
  const gdcm::Image& image = reader.GetImage();
  check_size(image.GetRows(), image.GetColumns(), image.GetNumberOfDimensions() > 2 ? image.GetDimension(2) : 1);
  require(image.GetRows() > 0 && image.GetColumns() > 0, DicomStatus::kDamaged);
  if (image.GetPhotometricInterpretation() != Colours::PALETTE_COLOR) {
    write_picture(image, to);
    return;
  }
  gdcm::ImageApplyLookupTable palette;
  palette.SetInput(image);
  require(palette.Apply(), DicomStatus::kDamaged);
  write_picture(palette.GetOutput(), to);
}

}  // namespace
}  // namespace lab

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  try {
    lab::convert(argv[1], argv[2]);
  } catch (const lab::Refusal& refusal) {
    return static_cast<int>(refusal.status);
  } catch (...) {
    return static_cast<int>(lab::DicomStatus::kDamaged);
  }
}
