#include "grader/exercise/floats.h"
#include "grader/exercise/signature.h"
#include "grader/support/picture/picture.h"

namespace lab {
namespace {

/// A double exposure: each picture at half brightness, with a column of the matrix for each of R, G and B.
Case case_from_picture(const PictureInput& input) {
  const size_t widest = kMaxPictureSide / 3;
  Array first = shrunk_to(to_8_bit(input.picture, 3), kMaxFloatPixels);
  if (first.shape.cols > widest) first = resized(first, first.shape.rows, widest);
  const Canvas canvas{first.shape.rows, first.shape.cols};

  const auto other = input.options.find("--with");
  const std::string file = other == input.options.end() ? input.pictures + "/pattern.png" : other->second;
  const Array second = resized(to_8_bit(load_picture(file), 3), canvas.rows, canvas.cols);

  const Shape shape{canvas.rows, 3 * canvas.cols};
  Case test = case_with(*input.signature, {as_floats(first, shape, 0.5), as_floats(second, shape, 0.5)});
  test.canvas = canvas;
  return test;
}

const Registration kMatrixAdd({
    .case_from_picture = case_from_picture,
});

}  // namespace
}  // namespace lab
